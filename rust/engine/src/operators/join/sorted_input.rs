//! A sorted input of a merge join: searching its files, and reading them with their order checked.

use std::rc::Rc;

use pigiron_columns::{Column, rows_where};
use pigiron_keys as key;
use pigiron_plan::{FileInfo, Join};

use super::keyed::{Keyed, Side, take};
use crate::batch::OFFSET_BITS;
use crate::eval::Evaluator;
use crate::operators::extents::Reopenable;
use crate::stream::{Boxed, Poll};
use crate::{Error, Extent, Result};

/// A search stops when this little is left; reading it costs less than another probe.
const CLOSE_ENOUGH: u64 = 32 << 10;

/// One key, and where it was read.
#[derive(Clone)]
pub struct FoundKey {
    pub key: Column,
    pub position: Option<i64>,
}

impl FoundKey {
    pub fn file(&self) -> Option<usize> {
        self.position.map(|position| (position >> OFFSET_BITS) as usize)
    }
}

pub struct SortedInput {
    pub alias: String,
    input: usize,
    pub side: Rc<Side>,
    rows: Reopenable,
    files: Vec<FileInfo>,
    /// The files' numbers, in the order in which they are read.
    order: Vec<usize>,
    is_in_key_order: bool,
    last_read: Option<FoundKey>,
}

/// A batch of a sorted input.
pub struct SortedRows {
    /// The rows that have a key, which may be none.
    pub keyed: Vec<Column>,
    /// The others, and their positions.
    pub keyless: Option<(Vec<Column>, Column)>,
}

impl SortedInput {
    pub fn new(evaluator: &Evaluator, join: &Join, input: usize, rows: Reopenable) -> Result<Self> {
        let (own, files) = (&join.sides[input], evaluator.task.host.files(rows.load)?);
        Ok(Self {
            alias: own.alias.clone(),
            input,
            side: Side::new(evaluator, own),
            order: own.file_order.clone().unwrap_or_else(|| (0..files.len()).collect()),
            is_in_key_order: own.file_order.is_some() || files.len() <= 1,
            rows,
            files,
            last_read: None,
        })
    }

    /// Puts the files in the order of their first keys, as Pig's index does, unless the planner has.
    pub fn order_files_by_key(&mut self) -> Result<()> {
        if !std::mem::replace(&mut self.is_in_key_order, true) {
            let first = |(file, info)| self.first_key(vec![Extent::whole(file, info)]);
            let firsts = self.files.iter().enumerate().map(first).collect::<Result<Vec<_>>>()?;
            self.order.sort_by(|&a, &b| match (&firsts[a], &firsts[b]) {
                (Some(a), Some(b)) => key::compare(&a.key, 0, &b.key, 0),
                (a, b) => a.is_some().cmp(&b.is_some()),
            });
        }
        Ok(())
    }

    /// Makes positions comparable in the order of reading.
    pub fn rank(&self, position: i64) -> (usize, i64) {
        let file = (position >> OFFSET_BITS) as usize;
        (self.order.iter().position(|&other| other == file).unwrap_or(0), position)
    }

    pub fn read(&self, extents: Vec<Extent>) -> Boxed<Keyed> {
        self.side.keyed(self.rows.over(extents))
    }

    /// Reads from an offset to the end, whatever was read before.
    pub fn restart(&mut self, offset: u64) -> Boxed<Keyed> {
        self.last_read = None;
        self.read(self.between(offset, u64::MAX))
    }

    /// Checks the order of all keys.
    pub fn verify(&mut self) -> Result<()> {
        let (side, batches) = (self.side.keys_only(), self.rows.over(self.between(0, u64::MAX)));
        self.last_read = None;
        Rc::clone(&side.evaluator.task).counters.uncounted(|| {
            let mut stream = side.keyed(batches);
            while let Poll::Ready(rows) = stream.poll()? {
                self.check(rows)?;
            }
            Ok(())
        })
    }

    /// The files, laid end to end, from one offset to another.
    pub fn between(&self, from: u64, to: u64) -> Vec<Extent> {
        let mut end = 0;
        let extents = self.order.iter().map(|&file| {
            let (start, len) = (end, self.files[file].len);
            end += len;
            Extent {
                file,
                start: from.saturating_sub(start).min(len),
                end: to.saturating_sub(start).min(len),
            }
        });
        extents.filter(|extent| extent.start < extent.end).collect()
    }

    /// All that follows `extent`, if the files are in the order of their names.
    pub fn after(&self, extent: Extent) -> Vec<Extent> {
        let before: u64 = self.files.iter().take(extent.file).map(|info| info.len).sum();
        self.between(before + extent.end, u64::MAX)
    }

    pub fn first_key(&self, extents: Vec<Extent>) -> Result<Option<FoundKey>> {
        self.side.evaluator.task.counters.uncounted(|| {
            let mut stream = self.read(extents);
            while let Poll::Ready(mut rows) = stream.poll()? {
                let keys = rows.keys().clone();
                if let Some(row) = (0..keys.len()).find(|&row| !keys.is_null(row)) {
                    return Ok(Some(found_key(&keys, &positions(&mut rows)?, row)));
                }
            }
            Ok(None)
        })
    }

    /// An offset before which all keys are less than `sought`, and the first key from there on,
    /// unless the offset is 0. A greater key never gives a smaller offset, even if the input is not
    /// sorted, so the tasks' shares leave no gap in which disorder could hide.
    pub fn search(&self, sought: &Column) -> Result<(u64, Option<FoundKey>)> {
        let (mut low, mut high, mut found) = (0, self.files.iter().map(|info| info.len).sum(), None);
        while high - low > CLOSE_ENOUGH {
            let mut middle = low + (high - low) / 2;
            let extent = self.between(middle, u64::MAX)[0];
            if !self.files[extent.file].is_searchable {
                let start = middle - extent.start;
                middle = if start > low { start } else { start + extent.end };
            }
            if middle >= high {
                break;
            }
            match self.first_key(self.between(middle, high))? {
                Some(first) if key::compare(&first.key, 0, sought, 0).is_lt() => {
                    (low, found) = (middle, Some(first))
                }
                _ => high = middle,
            }
        }
        Ok((low, found))
    }

    pub fn last_read(&self) -> Option<&FoundKey> {
        self.last_read.as_ref()
    }

    /// Sets apart the rows without a key, and checks that the others follow what was read before.
    pub fn check(&mut self, mut rows: Keyed) -> Result<SortedRows> {
        let mut positions = positions(&mut rows)?;
        let (mut keyed, mut keyless) = (rows.into_columns()?, None);
        let nulls = rows_where(positions.len(), |row| keyed[0].is_null(row));
        if !nulls.is_empty() {
            let others = rows_where(positions.len(), |row| !keyed[0].is_null(row));
            keyless = Some((take(&keyed, &nulls), positions.take(&nulls)));
            (keyed, positions) = (take(&keyed, &others), positions.take(&others));
        }
        let at = |row| found_key(&keyed[0], &positions, row);
        if !positions.is_empty() {
            self.check_follows(&at(0))?;
            if let Some(row) = key::first_descent(&keyed[0]) {
                return Err(self.disorder(&at(row - 1), &at(row)));
            }
            self.last_read = Some(at(positions.len() - 1));
        }
        Ok(SortedRows { keyed, keyless })
    }

    pub fn check_follows(&self, next: &FoundKey) -> Result<()> {
        match &self.last_read {
            Some(last) if key::compare(&last.key, 0, &next.key, 0).is_gt() => Err(self.disorder(last, next)),
            _ => Ok(()),
        }
    }

    fn disorder(&self, previous: &FoundKey, found: &FoundKey) -> Error {
        let place = found.file().zip(found.position).and_then(|(file, position)| {
            let opened =
                self.side.evaluator.task.host.open(self.rows.load, Extent::whole(file, &self.files[file]));
            Some(format!("offset {} of {}", position & ((1 << OFFSET_BITS) - 1), opened.ok()?.1.name))
        });
        let codec = self.side.codec();
        Error::Disorder {
            side: ["left", "right"][self.input],
            alias: self.alias.clone(),
            place: place.unwrap_or_else(|| "a row that an earlier outer join padded".into()),
            key: codec.describe(&found.key, 0),
            previous: codec.describe(&previous.key, 0),
        }
    }
}

fn positions(rows: &mut Keyed) -> Result<Column> {
    rows.positions()?.ok_or_else(|| Error::Internal("an input of a merge join has no positions".into()))
}

/// The key is copied, so that it does not keep its batch's buffer alive.
fn found_key(keys: &Column, positions: &Column, row: usize) -> FoundKey {
    let mut key = keys.emptied();
    key.append(&keys.take(&[row as u32]));
    FoundKey { key, position: positions.integers().get(row) }
}
