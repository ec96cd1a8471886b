//! The accumulator for one of Pig's algebraic functions that has no native form, such as a user's.
//!
//! Its values are the function's own partial results. They are collected, and from time to time the
//! JVM merges each group's into one, in the order in which they came.

use pigiron_columns::datum::{self, tag};
use pigiron_columns::{Chunk, Column, NO_ROW, Texts, TextsBuilder, Type, rows_where};

use crate::Result;
use crate::eval::{Callback, Evaluator};

/// Fewer partial results than take this much are not worth a call of the JVM.
const FEWEST_BYTES: usize = 256 << 10;
/// The JVM holds the partial results that it merges as objects, so their bag stops growing at this size.
const BAG_BYTES: usize = 64 << 10;

pub struct Combiner {
    evaluator: Evaluator,
    callback: usize,
    /// The partial results, and the group of each.
    partials: Texts,
    groups: Vec<u32>,
    /// What was left after the last merge. The next one is due when that has doubled.
    merged_bytes: usize,
}

impl Combiner {
    pub fn new(evaluator: &Evaluator, callback: usize) -> Self {
        Self {
            evaluator: evaluator.clone(),
            callback,
            partials: Texts::default(),
            groups: Vec::new(),
            merged_bytes: 0,
        }
    }

    pub fn bytes(&self) -> usize {
        // A merge holds a second copy.
        2 * (self.partials.data().len() + 12 * self.groups.len())
    }

    pub fn update(&mut self, groups: &[u32], partials: &Texts) -> Result<()> {
        let present = rows_where(partials.len(), |row| partials.get(row).is_some());
        self.partials.append(&partials.take(&present));
        self.groups.extend(present.iter().map(|&row| groups[row as usize]));
        if self.bytes() > FEWEST_BYTES.max(2 * self.merged_bytes) {
            self.merge()?;
        }
        Ok(())
    }

    /// Merges until each group has one partial result, and leaves them in the order of their groups.
    fn merge(&mut self) -> Result<()> {
        while !self.groups.is_sorted_by(|a, b| a < b) {
            let mut rows: Vec<u32> = (0..self.groups.len() as u32).collect();
            rows.sort_by_key(|&row| self.groups[row as usize]);
            let (mut bags, mut firsts, mut merged) = (TextsBuilder::default(), Vec::new(), Vec::new());
            for mut run in rows.chunk_by(|&a, &b| self.groups[a as usize] == self.groups[b as usize]) {
                while let Some(&first) = run.first() {
                    if run.len() > 1 {
                        merged.push(firsts.len() as u32);
                        run =
                            bags.push_with(|out| datum::write_with(tag::BAG, out, |bag| self.fill(bag, run)));
                    } else {
                        run = &[];
                    }
                    firsts.push(first);
                }
            }
            let bags = Chunk::new(vec![Column::Texts(bags.finish())]);
            let results = self.evaluator.ask_jvm(Callback::Numbered(self.callback), bags, Type::Datum)?;
            let partials = Column::Texts(self.partials.take(&firsts)).patched(&merged, &results);
            self.groups = firsts.iter().map(|&row| self.groups[row as usize]).collect();
            self.partials = Texts::default();
            self.partials.append(partials.texts());
        }
        self.merged_bytes = self.bytes();
        Ok(())
    }

    /// Adds at least two of `rows` to a bag, and returns the rest.
    fn fill<'a>(&self, bag: &mut Vec<u8>, rows: &'a [u32]) -> &'a [u32] {
        let (start, mut taken) = (bag.len(), 0);
        while taken < rows.len() && (taken < 2 || bag.len() - start < BAG_BYTES) {
            bag.extend_from_slice(self.partials.get(rows[taken] as usize).unwrap_or_default());
            taken += 1;
        }
        &rows[taken..]
    }

    /// One partial result for each of so many groups, or null if a group had none.
    pub fn finish(mut self, groups: usize) -> Result<Column> {
        self.merge()?;
        let mut picks = vec![NO_ROW; groups];
        (0..).zip(&self.groups).for_each(|(row, &group)| picks[group as usize] = row);
        Ok(Column::Texts(self.partials.take(&picks)))
    }
}
