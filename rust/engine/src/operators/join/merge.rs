//! The merge join of one extent of the left input.
//!
//! An extent's share of the right input runs from its own first key to the first key of whatever
//! follows it on the left. It reads all of that share, so that disorder anywhere is seen, and pads
//! the unmatched rows in it. The first extent's share has no lower end, and the last's no upper.

use std::collections::VecDeque;
use std::ops::Range;

use pigiron_columns::{Chunk, Column, rows_where};
use pigiron_join::Merge;
use pigiron_keys as key;
use pigiron_plan::Join;

use super::build_table::BATCH_ROWS;
use super::keyed::{Keyed, take};
use super::sorted_input::{FoundKey, SortedInput, SortedRows};
use crate::eval::Evaluator;
use crate::operators::extents::Reopenable;
use crate::spill::Spill;
use crate::stream::{Boxed, Poll, Stream};
use crate::{Extent, Result};

/// One end of a share: a left key, and the right row that a search for it leads to.
struct Bound {
    left: FoundKey,
    right_row: Option<(usize, i64)>,
}

/// One input as it is being read.
struct Reading {
    input: SortedInput,
    /// None once it has ended.
    stream: Option<Boxed<Keyed>>,
    rows: Vec<Column>,
    is_preserved: bool,
}

impl Reading {
    fn len(&self) -> usize {
        self.rows[0].len()
    }

    /// Moves to the next batch, and returns its rows without a key if they are to be kept.
    fn advance(&mut self) -> Result<Option<(Vec<Column>, Column)>> {
        self.rows = self.input.side.empty();
        let Some(Poll::Ready(rows)) = self.stream.as_mut().map(|stream| stream.poll()).transpose()? else {
            self.stream = None;
            return Ok(None);
        };
        let SortedRows { keyed, keyless } = self.input.check(rows)?;
        self.rows = keyed;
        Ok(keyless.filter(|_| self.is_preserved))
    }
}

pub struct MergeJoin {
    left: Reading,
    right: Reading,
    lower: Option<Bound>,
    upper: Option<Bound>,
    merge: Merge,
    /// The right rows that have the left batch's last key, which the next batch may start with.
    run: Spill,
    /// Those rows as they are read again, and the right batch and row to go on with afterwards.
    replay: Option<(Spill, Vec<Column>, usize)>,
    ready: VecDeque<Keyed>,
}

impl MergeJoin {
    pub fn open(
        evaluator: &Evaluator,
        join: &Join,
        [left, right]: [Reopenable; 2],
        extent: Extent,
    ) -> Result<Self> {
        let (left, mut right) =
            (SortedInput::new(evaluator, join, 0, left)?, SortedInput::new(evaluator, join, 1, right)?);
        let is_first = (extent.file, extent.start) == (0, 0);
        let first_key = if is_first { None } else { left.first_key(vec![extent])? };
        let (mut lower, mut upper, mut share) = (None, None, None);
        if is_first || first_key.is_some() {
            right.order_files_by_key()?;
            let bound = |left: FoundKey| -> Result<(u64, Bound)> {
                let (offset, found) = right.search(&left.key)?;
                let right_row = found.and_then(|found| found.position).map(|position| right.rank(position));
                Ok((offset, Bound { left, right_row }))
            };
            let start;
            (start, lower) = first_key.map(bound).transpose()?.unzip();
            upper = left.first_key(left.after(extent))?.map(bound).transpose()?.map(|(_, bound)| bound);
            share = Some(right.read(right.between(start.unwrap_or(0), u64::MAX)));
        }
        let reading = |input: SortedInput, stream, index: usize| Reading {
            rows: input.side.empty(),
            input,
            stream,
            is_preserved: join.sides[index].is_preserved,
        };
        let own = Some(left.read(vec![extent]));
        Ok(Self {
            left: reading(left, own, 0),
            right: reading(right, share, 1),
            lower,
            upper,
            merge: Merge::default(),
            run: Spill::new(&evaluator.task),
            replay: None,
            ready: VecDeque::new(),
        })
    }

    /// Does one piece of work, and says whether any is left.
    fn step(&mut self) -> Result<bool> {
        let (has_left, has_right) =
            (self.merge.left() < self.left.len(), self.merge.right() < self.right.len());
        if !has_left && self.left.stream.is_some() {
            self.advance_left()?;
        } else if !has_right && self.replay.is_some() {
            self.advance_replay()?;
        } else if !has_right && self.right.stream.is_some() && (has_left || !self.has_read_share()) {
            self.advance_right()?;
        } else if has_left && has_right {
            self.merge_batches()?;
        } else if has_left {
            let unmatched = self.merge.finish_left(self.left.len());
            if self.left.is_preserved {
                self.ready.push_back(Keyed::left_only(&self.left.rows, &self.right.rows, numbers(unmatched)));
            }
        } else if has_right {
            let padded = self.paddable();
            let unmatched = numbers(padded.start.max(self.merge.right())..padded.end);
            self.ready.push_back(Keyed::right_only(&self.left.rows, &self.right.rows, unmatched));
            self.merge.start_right(self.right.len());
        } else {
            return Ok(false);
        }
        Ok(true)
    }

    fn advance_left(&mut self) -> Result<()> {
        let before = self.left.input.last_read().map(|last| last.key.clone());
        if let Some((keyless, positions)) = self.left.advance()? {
            self.ready.push_back(Keyed::left_only(&keyless, &self.right.rows, numbers(0..positions.len())));
        }
        self.merge.start_left();
        if let (Some(before), Some(last)) = (before, self.left.len().checked_sub(1)) {
            let continues = |row| key::compare(&before, 0, &self.left.rows[0], row).is_eq();
            if continues(0) {
                let interrupted = std::mem::replace(&mut self.right.rows, self.right.input.side.empty());
                self.replay = Some((self.run.clone(), interrupted, self.merge.right()));
            }
            if !continues(last) {
                self.run = Spill::new(&self.left.input.side.evaluator.task);
            }
        }
        // Files that overlap are harmless unless unmatched right rows are kept, and Pig accepts them.
        if let (None, Some(upper), Some(last)) = (&self.left.stream, &self.upper, self.left.input.last_read())
            && (self.right.is_preserved || last.file() == upper.left.file())
        {
            self.left.input.check_follows(&upper.left)?;
        }
        Ok(())
    }

    fn advance_replay(&mut self) -> Result<()> {
        let Some((mut run, interrupted, row)) = self.replay.take() else { return Ok(()) };
        if let Some(rows) = run.read()? {
            self.right.rows = rows.columns;
            self.merge.start_right(0);
            self.replay = Some((run, interrupted, row));
        } else {
            self.right.rows = interrupted;
            self.merge.start_right(row);
        }
        Ok(())
    }

    fn advance_right(&mut self) -> Result<()> {
        if let Some((keyless, positions)) = self.right.advance()? {
            let is_ours = |row| {
                let place = positions.integers().get(row).map(|position| self.right.input.rank(position));
                self.lower.as_ref().is_none_or(|lower| lower.right_row <= place)
                    && self.upper.as_ref().is_none_or(|upper| place < upper.right_row)
            };
            self.ready.push_back(Keyed::right_only(
                &self.left.rows,
                &keyless,
                rows_where(positions.len(), is_ours),
            ));
        }
        self.merge.start_right(0);
        Ok(())
    }

    fn has_read_share(&self) -> bool {
        let (Some(upper), Some(last)) = (&self.upper, self.right.input.last_read()) else { return false };
        key::compare(&last.key, 0, &upper.left.key, 0).is_ge()
            && last.position.map(|position| self.right.input.rank(position)) >= upper.right_row
    }

    fn merge_batches(&mut self) -> Result<()> {
        let (left, right, from) = (&self.left.rows, &self.right.rows, self.merge.right());
        let paddable = self.paddable();
        let pairs =
            self.merge.next_pairs((&left[0], &right[0]), self.left.is_preserved, paddable, BATCH_ROWS);
        self.ready.push_back(Keyed::paired(left, right, &pairs));
        let has_last_key = |&row: &usize| key::compare(&right[0], row, &left[0], self.left.len() - 1).is_eq();
        let run_start = (from..self.merge.right()).rev().take_while(has_last_key).last();
        match run_start {
            Some(start) if self.replay.is_none() => {
                self.run.write(&Chunk::new(take(right, &numbers(start..self.merge.right()))))
            }
            _ => Ok(()),
        }
    }

    /// The rows of the right batch that are ours to pad.
    fn paddable(&self) -> Range<usize> {
        if !self.right.is_preserved {
            return 0..0;
        }
        let (keys, rows) = (&self.right.rows[0], self.right.len());
        let reach = |bound: &Bound| {
            (0..rows).take_while(|&row| key::compare(keys, row, &bound.left.key, 0).is_lt()).count()
        };
        self.lower.as_ref().map_or(0, reach)..self.upper.as_ref().map_or(rows, reach)
    }
}

impl Stream<Keyed> for MergeJoin {
    fn poll(&mut self) -> Result<Poll<Keyed>> {
        loop {
            match self.ready.pop_front() {
                Some(rows) if !rows.keys().is_empty() => return Ok(Poll::Ready(rows)),
                None if !self.step()? => return Ok(Poll::Done),
                _ => {}
            }
        }
    }
}

fn numbers(rows: Range<usize>) -> Vec<u32> {
    (rows.start as u32..rows.end as u32).collect()
}
