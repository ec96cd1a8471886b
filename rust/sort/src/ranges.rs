//! Cuts keys into ranges of about equal size, from a sample.

use pigiron_columns::Texts;
use serde::{Deserialize, Serialize};

use crate::{common_prefix, digit};

/// The first row of a range.
#[derive(Clone, Debug, Deserialize, Serialize, PartialEq, Eq, PartialOrd, Ord)]
pub struct Bound {
    /// Its encoded key.
    pub key: Vec<u8>,
    /// Its place in the input. This divides the rows of a hot key and still keeps them in order.
    /// If it is empty, the range has all rows of the key.
    pub place: Vec<u8>,
}

impl Bound {
    /// Bounds for at most `ranges` ranges, from sampled rows and how many rows each stands for.
    /// With `divides_keys`, a key that fills more than a range is divided.
    pub fn choose(mut sample: Vec<(Self, u64)>, ranges: usize, divides_keys: bool) -> Vec<Self> {
        sample.sort();
        let share = sample.iter().map(|(_, weight)| weight).sum::<u64>().div_ceil(ranges as u64).max(1);
        let (mut bounds, mut before) = (Vec::new(), 0);
        for run in sample.chunk_by(|a, b| a.0.key == b.0.key) {
            let is_divided = divides_keys && run.iter().map(|(_, weight)| weight).sum::<u64>() > share;
            for (index, (row, weight)) in run.iter().enumerate() {
                if before >= share * (bounds.len() as u64 + 1) && (index == 0 || is_divided) {
                    let place = if index == 0 { Vec::new() } else { row.place.clone() };
                    bounds.push(Self { key: row.key.clone(), place });
                }
                before += weight;
            }
        }
        bounds
    }
}

/// Finds the range of each row.
pub struct Ranges {
    bounds: Vec<Bound>,
    /// The number of bytes that all bounds start with, and the next eight of each bound.
    prefix: usize,
    digits: Vec<u64>,
}

impl Ranges {
    /// The ranges between ascending bounds.
    pub fn new(bounds: Vec<Bound>) -> Self {
        let prefix = common_prefix(bounds.iter().map(|bound| bound.key.as_slice()));
        Self { digits: bounds.iter().map(|bound| digit(&bound.key, prefix)).collect(), prefix, bounds }
    }

    /// The number of ranges.
    pub fn count(&self) -> u32 {
        self.bounds.len() as u32 + 1
    }

    /// The range of each key. `place` is asked only for rows whose key is divided.
    pub fn find(&self, keys: &Texts, place: impl Fn(usize) -> Vec<u8>) -> Vec<u32> {
        let Some(first) = self.bounds.first() else { return vec![0; keys.len()] };
        let prefix = &first.key[..self.prefix];
        let find = |(row, key): (usize, &[u8])| {
            if let Some((own, other)) = key.iter().zip(prefix).find(|(own, other)| own != other) {
                return if own < other { 0 } else { self.bounds.len() as u32 };
            }
            let digit = digit(key, self.prefix);
            let below = self.digits.partition_point(|&other| other < digit);
            if self.digits.get(below) != Some(&digit) {
                return below as u32;
            }
            let is_reached = |bound: &Bound| {
                *bound.key < *key
                    || (bound.key == key && (bound.place.is_empty() || bound.place <= place(row)))
            };
            (below + self.bounds[below..].partition_point(is_reached)) as u32
        };
        keys.iter().flatten().enumerate().map(find).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The range of each row, where half of the rows have one key.
    fn ranges(divides_keys: bool) -> Vec<(Vec<u8>, u32)> {
        let mut random = fastrand::Rng::with_seed(1);
        let key = |row: u32| {
            format!("a long prefix {:05}", if row.is_multiple_of(2) { 500 } else { random.u32(..1000) })
        };
        let keys: Vec<_> = (0..4000).map(key).map(String::into_bytes).collect();
        let place = |row: usize| (row as u32).to_be_bytes().to_vec();
        let sample = (0..4000).step_by(7).map(|row| (Bound { key: keys[row].clone(), place: place(row) }, 7));
        let ranges = Ranges::new(Bound::choose(sample.collect(), 8, divides_keys));
        let mut rows: Vec<_> =
            keys.iter().cloned().zip(ranges.find(&keys.iter().map(Some).collect(), place)).collect();
        rows.sort_by_key(|row| row.0.clone());
        assert!(rows.is_sorted_by_key(|row| row.1), "ranges follow the stable order");
        rows
    }

    #[test]
    fn a_hot_key_is_divided_evenly_and_in_order() {
        let rows = ranges(true);
        let sizes: Vec<_> = rows.chunk_by(|a, b| a.1 == b.1).map(<[_]>::len).collect();
        assert!(sizes.len() == 8 && sizes.iter().all(|size| (350..650).contains(size)), "{sizes:?}");
    }

    #[test]
    fn otherwise_a_key_stays_in_one_range() {
        assert!(ranges(false).windows(2).all(|pair| pair[0].0 != pair[1].0 || pair[0].1 == pair[1].1));
    }
}
