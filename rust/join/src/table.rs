//! The hash table of a join's build side.

use hashbrown::HashTable;
use hashbrown::hash_table::Entry;
use pigiron_columns::{Column, NO_ROW};
use pigiron_keys::mix;
use xxhash_rust::xxh3::xxh3_64;

use crate::Pairs;

/// Finds the rows that have a key.
///
/// The index gives a key's first row, and further rows chain through one flat array, in the order
/// in which they were loaded:
///
/// ```text
/// keys  [7, 9, 7]    index  7 -> 0, 9 -> 1    next  [2, NO_ROW, NO_ROW]
/// ```
pub struct Table {
    keys: Column,
    index: Index,
    /// Empty if no key repeats.
    next: Vec<u32>,
}

enum Index {
    /// Integers that lie close together, as surrogate keys do, index an array.
    Dense {
        least: i64,
        first: Vec<u32>,
    },
    Hashed(HashTable<u32>),
}

impl Table {
    /// What a table adds to its keys, at most.
    pub const BYTES_PER_ROW: usize = 16;

    /// Indexes `keys`. Null keys are left out.
    pub fn new(keys: Column) -> Self {
        let rows = keys.len();
        let mut next = Vec::new();
        let mut link = |row: usize, first: &mut u32| {
            if *first != NO_ROW {
                next.resize(rows, NO_ROW);
                next[row] = *first;
            }
            *first = row as u32;
        };
        let last_to_first = (0..rows).rev().filter(|&row| !keys.is_null(row));
        let index = match &keys {
            Column::Texts(texts) => {
                let at = |row: usize| texts.get(row).unwrap_or_default();
                index_by_hash(rows, last_to_first, at, xxh3_64, link)
            }
            _ => {
                let values = keys.integers().values();
                let present = || keys.integers().iter().flatten();
                let (least, most) = (present().min().unwrap_or(0), present().max().unwrap_or(0));
                if most.abs_diff(least) < 3 * rows as u64 {
                    let mut first = vec![NO_ROW; most.abs_diff(least) as usize + 1];
                    last_to_first.for_each(|row| link(row, &mut first[values[row].abs_diff(least) as usize]));
                    Index::Dense { least, first }
                } else {
                    index_by_hash(rows, last_to_first, |row| values[row] as u64, mix, link)
                }
            }
        };
        Self { keys, index, next }
    }

    /// The number of rows, with or without a key.
    pub fn rows(&self) -> usize {
        self.keys.len()
    }

    /// A row that [`Self::find`] gave, and the later rows with the same key.
    pub fn rows_from(&self, first: u32) -> impl Iterator<Item = u32> {
        std::iter::successors(Some(first), |&row| self.next.get(row as usize).copied())
            .take_while(|&row| row != NO_ROW)
    }

    /// For each of `keys`, the first row that has it, or `NO_ROW`.
    pub fn find(&self, keys: &Column) -> Vec<u32> {
        let or_none = |row: Option<&u32>| row.copied().unwrap_or(NO_ROW);
        match (&self.index, keys) {
            (Index::Dense { least, first }, _) => (keys.integers().iter())
                .map(|key| or_none(key.and_then(|key| first.get(key.wrapping_sub(*least) as usize))))
                .collect(),
            (Index::Hashed(index), Column::Texts(keys)) => {
                let own = self.keys.texts();
                let find = |key| index.find(xxh3_64(key), |&row| own.get(row as usize) == Some(key));
                keys.iter().map(|key| or_none(key.and_then(find))).collect()
            }
            (Index::Hashed(index), _) => {
                let own = self.keys.integers().values();
                let find = |key: i64| index.find(mix(key as u64), |&row| own[row as usize] == key);
                keys.integers().iter().map(|key| or_none(key.and_then(find))).collect()
            }
        }
    }

    /// Leaves each key only its first row.
    pub fn forget_repeats(&mut self) {
        self.next = Vec::new();
    }
}

fn index_by_hash<K: Copy + Eq>(
    capacity: usize,
    rows: impl Iterator<Item = usize>,
    key_at: impl Fn(usize) -> K,
    hash: impl Fn(K) -> u64,
    mut link: impl FnMut(usize, &mut u32),
) -> Index {
    let mut index = HashTable::with_capacity(capacity);
    for row in rows {
        let key = key_at(row);
        let same = |&other: &u32| key_at(other as usize) == key;
        match index.entry(hash(key), same, |&other| hash(key_at(other as usize))) {
            Entry::Occupied(entry) => link(row, entry.into_mut()),
            Entry::Vacant(entry) => drop(entry.insert(row as u32)),
        }
    }
    Index::Hashed(index)
}

/// Walks the matches of one batch of keys.
pub struct Probe {
    /// The next match of each row.
    matches: Vec<u32>,
    row: usize,
}

impl Probe {
    /// Starts from what [`Table::find`] gave. A row without a match is paired with `NO_ROW`.
    pub fn new(first_matches: Vec<u32>) -> Self {
        Self { matches: first_matches, row: 0 }
    }

    /// Up to `limit` more pairs, or all of them if there is at most one for each row.
    pub fn next_pairs(&mut self, table: &Table, limit: usize) -> Option<Pairs> {
        if self.row >= self.matches.len() {
            return None;
        }
        if table.next.is_empty() {
            let right = std::mem::take(&mut self.matches);
            return Some(Pairs { left: (0..right.len() as u32).collect(), right });
        }
        let mut pairs = Pairs::default();
        while self.row < self.matches.len() && pairs.left.len() < limit {
            let found = &mut self.matches[self.row];
            pairs.push(self.row as u32, *found);
            *found = table.next.get(*found as usize).copied().unwrap_or(NO_ROW);
            self.row += usize::from(*found == NO_ROW);
        }
        Some(pairs)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn agrees_with_nested_loops_for_every_kind_of_index() {
        let mut random = fastrand::Rng::with_seed(1);
        for round in 0..600 {
            let stride = [1, i64::MAX / 9, 1][round % 3];
            let mut side = || -> Vec<Option<i64>> {
                let key = |_| (random.u8(..6) > 0).then(|| random.i64(-8..8) * stride);
                (0..round % 25).map(key).collect()
            };
            let (probe, build) = (side(), side());
            let column = |keys: &[Option<i64>]| match round % 3 {
                2 => Column::Texts(keys.iter().map(|key| key.map(|key| key.to_string())).collect()),
                _ => Column::Integers(keys.iter().copied().collect()),
            };
            let mut expected = Vec::new();
            for (left, key) in (0..).zip(&probe) {
                let before = expected.len();
                let same = (0..).zip(&build).filter(|(_, other)| key.is_some() && *other == key);
                expected.extend(same.map(|(right, _)| (left, right)));
                expected.extend((expected.len() == before).then_some((left, NO_ROW)));
            }
            let table = Table::new(column(&build));
            let mut walk = Probe::new(table.find(&column(&probe)));
            let batches = std::iter::from_fn(|| walk.next_pairs(&table, 1 + round % 7));
            let found: Vec<_> = batches.flat_map(|pairs| pairs.left.into_iter().zip(pairs.right)).collect();
            assert_eq!(found, expected, "round {round}");
        }
    }
}
