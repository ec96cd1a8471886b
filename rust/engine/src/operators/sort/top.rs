//! The first rows of each group in some order, in memory that is bounded by the result.
//!
//! Rows are collected, and from time to time sorted and cut back to the limit. The last row that a
//! group keeps is then its cut-off, and a later row that does not beat it is dropped on arrival.

use pigiron_aggregate::Groups;
use pigiron_columns::{Chunk, Column, Texts, rows_where};
use pigiron_plan::Sort;

use super::keys;
use crate::Result;
use crate::batch::Batch;
use crate::counters::Count;
use crate::eval::Evaluator;
use crate::memory::BATCH_BYTES;
use crate::spill::Sorter;
use crate::stream::{self, Boxed, Poll};

/// The rows that are collected before they are first cut back.
const FIRST_ROWS: usize = 1 << 14;
/// With this many rows kept, a map task looks at whether cutting back pays.
const TRIAL_ROWS: usize = 1 << 15;
/// When it does not pay, this many times as many rows are passed on before it is tried again.
const PASSED_PER_TRIED: usize = 16;

/// Its rows have the whole key, the group's key, and then the columns.
pub struct Top {
    evaluator: Evaluator,
    sort: Sort,
    sorter: Sorter,
    limit: usize,
    /// The groups that have all the rows they may keep, and the key of each one's last.
    full_groups: Groups,
    cut_offs: Texts,
    rows_seen: usize,
    next_cut: usize,
}

impl Top {
    pub fn new(evaluator: &Evaluator, sort: &Sort, sorter: Sorter, limit: usize) -> Self {
        let (evaluator, sort) = (evaluator.clone(), sort.clone());
        let (full_groups, cut_offs) = Default::default();
        Self { evaluator, sort, sorter, limit, full_groups, cut_offs, rows_seen: 0, next_cut: FIRST_ROWS }
    }

    /// Adds a batch, and returns whether all that is held still fits.
    fn add(&mut self, mut batch: Batch) -> Result<bool> {
        self.rows_seen += batch.rows;
        let (whole, group) = keys(&self.evaluator, &self.sort, &mut batch)?;
        let full = self.full_groups.find(&group);
        let cut_offs = self.cut_offs.take(&full);
        let better = rows_where(batch.rows, |row| {
            cut_offs.get(row).is_none_or(|cut_off| whole.get(row) < Some(cut_off))
        });
        if better.is_empty() {
            return Ok(true);
        }
        let mut rows = self.evaluator.chunk(&self.sort.columns.kept, &mut batch.select(&better))?;
        rows.columns.splice(..0, [whole, group].map(|keys| Column::Texts(keys.take(&better))));
        self.evaluator.task.count(Count::RowsSorted, rows.rows);
        let fits = self.sorter.add(&rows);
        if fits && self.sorter.rows_held() < self.next_cut {
            return Ok(true);
        }
        self.cut_back();
        Ok(fits || self.sorter.has_much_room())
    }

    fn cut_back(&mut self) {
        self.forget_cut_offs();
        let (mut counter, before) = (Counter::new(self.limit), self.sorter.rows_held());
        for rows in self.sorter.drain(BATCH_BYTES) {
            let (kept, last) = counter.first_rows(&rows);
            self.sorter.add(&rows.take(&kept));
            self.full_groups.assign(&rows.columns[1].texts().take(&last));
            self.cut_offs.append(&rows.columns[0].texts().take(&last));
        }
        // A cut that freed little is not tried again so soon.
        let held = self.sorter.rows_held();
        self.next_cut = FIRST_ROWS.max(held * if 2 * held > before { 4 } else { 2 });
    }

    fn forget_cut_offs(&mut self) {
        (self.full_groups, self.cut_offs) = Default::default();
    }

    fn limited(&self, sorted: Boxed<Chunk>) -> Boxed<Chunk> {
        let mut counter = Counter::new(self.limit);
        stream::map(sorted, move |rows| {
            Ok(Some(rows.take(&counter.first_rows(&rows).0)).filter(|rows| rows.rows > 0))
        })
    }

    /// Gives the first rows of each group, in order.
    pub fn complete(mut self, input: Boxed<Batch>) -> Boxed<Chunk> {
        // A reducer gets rows that map tasks have thinned out, so it rarely gains from an early cut.
        self.next_cut = if self.sort.group.parts.is_empty() { FIRST_ROWS } else { usize::MAX };
        let add = |top: &mut Self, batch| {
            if !top.add(batch)? {
                top.forget_cut_offs();
                top.sorter.spill()?;
            }
            Ok(())
        };
        stream::collect(input, self, add, |mut top| top.sorter.finish().map(|sorted| top.limited(sorted)))
    }

    /// Gives at least those rows, and drops others for as long as that pays.
    pub fn partial(mut self, mut input: Boxed<Batch>) -> Boxed<Chunk> {
        let mut rows_to_pass = 0usize;
        stream::chain(move || {
            loop {
                match input.poll()? {
                    Poll::Ready(mut batch) if rows_to_pass > 0 => {
                        rows_to_pass = rows_to_pass.saturating_sub(batch.rows);
                        let rows = self.evaluator.chunk(&self.sort.columns.kept, &mut batch)?;
                        return Ok(Poll::Ready(stream::of(std::iter::once(rows))));
                    }
                    Poll::Ready(batch) => {
                        let cut = self.next_cut;
                        let (fits, held) = (self.add(batch)?, self.sorter.rows_held());
                        let pays = self.sort.group.parts.is_empty() || 10 * held < 9 * self.rows_seen;
                        if fits && (pays || held < TRIAL_ROWS || cut == self.next_cut) {
                            continue;
                        }
                        rows_to_pass = if pays { 0 } else { PASSED_PER_TRIED * self.rows_seen };
                    }
                    // Cut-offs hold only for later rows, and the next segment may be an earlier one.
                    Poll::Pending if self.evaluator.task.segment.is_ending.get() && self.rows_seen > 0 => {}
                    Poll::Done if self.rows_seen > 0 => {}
                    Poll::Pending => return Ok(Poll::Pending),
                    Poll::Done => return Ok(Poll::Done),
                }
                self.forget_cut_offs();
                (self.rows_seen, self.next_cut) = (0, FIRST_ROWS);
                let sorted = stream::of(self.sorter.drain(BATCH_BYTES));
                return Ok(Poll::Ready(self.limited(sorted)));
            }
        })
    }
}

/// Counts the rows of each group in a sorted stream.
struct Counter {
    limit: usize,
    group: Option<Vec<u8>>,
    count: usize,
}

impl Counter {
    fn new(limit: usize) -> Self {
        Self { limit, group: None, count: 0 }
    }

    /// The rows that are within the limit, and those of them that reach it.
    fn first_rows(&mut self, rows: &Chunk) -> (Vec<u32>, Vec<u32>) {
        let (mut kept, mut last, mut group) = (Vec::new(), Vec::new(), self.group.as_deref());
        for (row, key) in (0..).zip(rows.columns[1].texts().iter()) {
            self.count = if std::mem::replace(&mut group, key) == key { self.count + 1 } else { 1 };
            kept.extend((self.count <= self.limit).then_some(row));
            last.extend((self.count == self.limit).then_some(row));
        }
        self.group = group.map(<[u8]>::to_vec);
        (kept, last)
    }
}
