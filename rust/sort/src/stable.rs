//! Sorts row numbers by their keys, eight bytes at a time.

use pigiron_columns::Texts;

use crate::{common_prefix, digit};

/// The memory that sorting takes for each row, beside its key.
pub const SORT_BYTES_PER_ROW: usize = size_of::<u128>() + size_of::<u32>();

/// The rows in the order of their keys, and equal keys in the order of their rows; `None` if they
/// are in that order already. No key may begin with another.
///
/// Each row is one number: eight bytes of its key above its row number. Those numbers are sorted,
/// and each run that ties is sorted again on the next eight bytes.
pub fn sorted_rows(keys: &Texts) -> Option<Vec<u32>> {
    if keys.iter().is_sorted() {
        return None;
    }
    let key = |entry: u128| keys.get(entry as u32 as usize).unwrap_or_default();
    let mut entries: Vec<u128> = (0..keys.len() as u128).collect();
    let mut unsorted = vec![(0..entries.len(), common_prefix(keys.iter().flatten()))];
    while let Some((range, depth)) = unsorted.pop() {
        let run = &mut entries[range.clone()];
        run.iter_mut()
            .for_each(|entry| *entry = u128::from(digit(key(*entry), depth)) << 64 | *entry as u32 as u128);
        run.sort_unstable();
        let mut start = range.start;
        for tie in run.chunk_by(|a, b| a >> 64 == b >> 64) {
            if tie.len() > 1 && key(tie[0]).len() > depth + 8 {
                unsorted.push((start..start + tie.len(), depth + 8));
            }
            start += tie.len();
        }
    }
    Some(entries.iter().map(|&entry| entry as u32).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn agrees_with_a_plain_stable_sort() {
        let mut random = fastrand::Rng::with_seed(1);
        for rows in 0..300 {
            let prefix = vec![7; random.usize(..20)];
            let mut key = |_| {
                let middle: Vec<u8> =
                    (0..random.usize(..22)).map(|_| 1 + u8::from(random.u8(..9) == 0)).collect();
                [&prefix[..], &middle, &[0]].concat()
            };
            let keys: Vec<_> = (0..rows).map(&mut key).collect();
            let mut expected: Vec<u32> = (0..rows).collect();
            expected.sort_by_key(|&row| &keys[row as usize]);
            let sorted = sorted_rows(&keys.iter().map(Some).collect());
            assert_eq!(sorted.unwrap_or((0..rows).collect()), expected);
        }
    }
}
