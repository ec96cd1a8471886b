//! The merge of two sorted batches.

use std::cmp::Ordering;
use std::ops::Range;

use pigiron_columns::{Column, NO_ROW};

use crate::Pairs;

/// A place in a left and a right batch of ascending keys, none of them null.
///
/// Each right row meets the whole run of equal left rows, so the left batch is used up only when
/// the right side has passed its last key.
#[derive(Debug, Default)]
pub struct Merge {
    left: usize,
    right: usize,
    /// How many rows of the left run the current right row has met.
    met: usize,
    /// Where the last run of left rows that had a match ends.
    matched_until: usize,
}

impl Merge {
    /// The first left row that is not done with.
    pub fn left(&self) -> usize {
        self.left
    }

    /// The first right row that is not done with.
    pub fn right(&self) -> usize {
        self.right
    }

    /// Moves to the end of a left batch of `len` rows, when there are no more right rows, and
    /// returns those that have neither matched nor been padded.
    pub fn finish_left(&mut self, len: usize) -> Range<usize> {
        std::mem::replace(&mut self.left, len).max(self.matched_until)..len
    }

    /// Moves to the start of another left batch.
    pub fn start_left(&mut self) {
        *self = Self { right: self.right, ..Self::default() };
    }

    /// Moves to `row` of another right batch.
    pub fn start_right(&mut self, row: usize) {
        self.right = row;
    }

    /// Goes on until a batch is used up or there are `limit` pairs. Unmatched left rows are padded
    /// if `pad_left`, and unmatched right rows if they are in `pad_right`.
    pub fn next_pairs(
        &mut self,
        (left, right): (&Column, &Column),
        pad_left: bool,
        pad_right: Range<usize>,
        limit: usize,
    ) -> Pairs {
        let ends = (left.len(), right.len());
        match left {
            Column::Texts(left) => {
                let right = right.texts();
                self.walk(|l, r| left.get(l).cmp(&right.get(r)), ends, pad_left, pad_right, limit)
            }
            _ => {
                let (left, right) = (left.integers().values(), right.integers().values());
                self.walk(|l, r| left[l].cmp(&right[r]), ends, pad_left, pad_right, limit)
            }
        }
    }

    fn walk(
        &mut self,
        compare: impl Fn(usize, usize) -> Ordering,
        (left_end, right_end): (usize, usize),
        pad_left: bool,
        pad_right: Range<usize>,
        limit: usize,
    ) -> Pairs {
        let mut pairs = Pairs::default();
        while self.left < left_end && self.right < right_end && pairs.left.len() < limit {
            let left = self.left + self.met;
            let order = if left < left_end { compare(left, self.right) } else { Ordering::Greater };
            match order {
                Ordering::Equal => {
                    pairs.push(left as u32, self.right as u32);
                    self.met += 1;
                    self.matched_until = left + 1;
                }
                Ordering::Less if left < self.matched_until => self.left = self.matched_until,
                Ordering::Less => {
                    if pad_left {
                        pairs.push(left as u32, NO_ROW);
                    }
                    self.left += 1;
                }
                Ordering::Greater => {
                    if self.met == 0 && pad_right.contains(&self.right) {
                        pairs.push(NO_ROW, self.right as u32);
                    }
                    self.right += 1;
                    self.met = 0;
                }
            }
        }
        pairs
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pairs_runs_and_pads_both_sides_at_any_limit() {
        let keys = |keys: &[i64]| Column::Integers(keys.iter().copied().map(Some).collect());
        let (left, right) = (keys(&[1, 3, 3, 4]), keys(&[2, 3, 3, 9]));
        for limit in 1..9 {
            let (mut merge, mut found) = (Merge::default(), Vec::new());
            while merge.left() < 4 {
                let pairs = merge.next_pairs((&left, &right), true, 0..4, limit);
                assert!(pairs.left.len() <= limit);
                found.extend(pairs.left.into_iter().zip(pairs.right));
            }
            assert_eq!(found, [(0, NO_ROW), (NO_ROW, 0), (1, 1), (2, 1), (1, 2), (2, 2), (3, NO_ROW)]);
            assert_eq!(merge.right(), 3);
        }
    }
}
