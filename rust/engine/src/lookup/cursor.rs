//! Looks keys up in a sorted LOAD, of which it holds one batch.
//!
//! Ascending keys read on. A key that lies behind the batch, or far ahead of it, is searched for.

use pigiron_columns::Column;
use pigiron_keys as key;
use pigiron_plan::Join;

use super::Matches;
use crate::eval::Evaluator;
use crate::operators::extents::Reopenable;
use crate::operators::join::keyed::Keyed;
use crate::operators::join::sorted_input::SortedInput;
use crate::stream::{Boxed, Poll};
use crate::{Error, Result};

/// Reading this many batches in vain costs about as much as a search.
const NEAR_BATCHES: usize = 4;

pub struct Cursor {
    input: SortedInput,
    /// What follows the batch; none at the end of the input.
    stream: Option<Boxed<Keyed>>,
    batch: Vec<Column>,
    /// No row with a greater key has been passed.
    sought: Option<Column>,
}

impl Cursor {
    pub fn new(evaluator: &Evaluator, join: &Join, file: Reopenable) -> Result<Self> {
        let mut input = SortedInput::new(evaluator, join, 1, file)?;
        input.order_files_by_key()?;
        let batch = input.side.empty();
        Ok(Self { input, stream: None, batch, sought: None })
    }

    fn jump(&mut self, offset: u64) {
        self.batch = self.input.side.empty();
        self.stream = Some(self.input.restart(offset));
    }

    /// Moves to the next batch if there is one.
    fn advance(&mut self) -> Result<bool> {
        let Some(Poll::Ready(rows)) = self.stream.as_mut().map(|stream| stream.poll()).transpose()? else {
            self.stream = None;
            return Ok(false);
        };
        self.batch = self.input.check(rows)?.keyed;
        Ok(true)
    }

    fn may_have_passed(&self, key: &Column) -> bool {
        let starts_lower = |keys: &Column| !keys.is_empty() && key::compare(keys, 0, key, 0).is_lt();
        !self.sought.as_ref().is_some_and(starts_lower) && !starts_lower(&self.batch[0])
    }

    /// A search of a compressed file can end behind the batch, and is then of no use.
    fn skip_towards(&mut self, key: &Column) -> Result<()> {
        if let (offset, Some(found)) = self.input.search(key)?
            && self.input.last_read().is_none_or(|last| key::compare(&last.key, 0, &found.key, 0).is_lt())
        {
            self.jump(offset);
        }
        Ok(())
    }

    /// The first row of the batch whose key is not less than `key`.
    fn lower_bound(&self, key: &Column) -> usize {
        match &self.batch[0] {
            Column::Texts(keys) => {
                let (mut low, mut high) = (0, keys.len());
                while low < high {
                    let middle = low.midpoint(high);
                    if keys.get(middle) < key.texts().get(0) { low = middle + 1 } else { high = middle }
                }
                low
            }
            keys => keys.integers().values().partition_point(|&other| other < key.integers().values()[0]),
        }
    }
}

impl Matches for Cursor {
    fn find(&mut self, keys: &Column, row: usize, answer: &mut Vec<u8>) -> Result<()> {
        let key = &keys.take(&[row as u32]);
        if self.may_have_passed(key) {
            self.jump(self.input.search(key)?.0);
        }
        self.sought = Some(key.clone());
        for batches in 1.. {
            let (keys, rows) = (&self.batch[0], &self.batch[1]);
            for row in self.lower_bound(key)..keys.len() {
                if key::compare(keys, row, key, 0).is_gt() {
                    return Ok(());
                }
                answer.extend_from_slice(rows.texts().get(row).unwrap_or_default());
            }
            let task = &self.input.side.evaluator.task;
            if !answer.is_empty() && answer.len() > task.reserve().share() {
                let key = self.input.side.codec().describe(key, 0);
                let what = format!("the run of key {key} in {}", self.input.alias);
                return Err(Error::TooLargeForUdf { what, memory: task.settings.memory });
            }
            if batches == NEAR_BATCHES && answer.is_empty() {
                self.skip_towards(key)?;
            }
            if !self.advance()? {
                break;
            }
        }
        Ok(())
    }

    fn verify(&mut self) -> Result<()> {
        (self.stream, self.sought, self.batch) = (None, None, self.input.side.empty());
        self.input.verify()
    }
}
