//! The rows that move through a stage together.

use std::rc::Rc;

use pigiron_columns::{Chunk, Column};
use pigiron_nested::tuples::Cursor;
use pigiron_plan::ValueId;
use pigiron_text::Records;

use crate::segment;
use crate::task::Task;

/// A position is a file's number above an offset of this many bits.
pub const OFFSET_BITS: u32 = 44;

/// A batch of records as it was read.
pub struct Scanned {
    pub records: Records,
    pub path: Rc<str>,
    pub file: usize,
    /// The fewest fields that a record has.
    pub narrowest: usize,
    pub warns_of_missing: bool,
}

/// Some rows, and the values that have been computed for them so far.
#[derive(Clone, Default)]
pub struct Batch {
    pub rows: usize,
    /// Ascending by value.
    known: Vec<(ValueId, Column)>,
    /// Where the reading of some columns of tuples has got to.
    pub cursors: Vec<(ValueId, Cursor)>,
    /// The records that the rows still are, until a join.
    pub scanned: Option<Rc<Scanned>>,
    /// Which of them, if not all.
    pub selection: Option<Vec<u32>>,
}

impl Batch {
    pub fn of_records(scanned: Scanned) -> Self {
        Self { rows: scanned.records.len(), scanned: Some(Rc::new(scanned)), ..Self::default() }
    }

    /// So many rows, with nothing known of them.
    pub fn of_rows(rows: usize) -> Self {
        Self { rows, ..Self::default() }
    }

    /// Rows whose columns are `values`.
    pub fn of(rows: Chunk, values: &[ValueId]) -> Self {
        let mut batch = Self::of_rows(rows.rows);
        values.iter().zip(rows.columns).for_each(|(&value, column)| batch.remember(value, column));
        batch
    }

    pub fn known(&self, value: ValueId) -> Option<&Column> {
        self.known.binary_search_by_key(&value, |known| known.0).ok().map(|index| &self.known[index].1)
    }

    pub fn remember(&mut self, value: ValueId, column: Column) {
        match self.known.binary_search_by_key(&value, |known| known.0) {
            Ok(index) => self.known[index].1 = column,
            Err(index) => self.known.insert(index, (value, column)),
        }
    }

    /// The given rows, which are ascending and distinct.
    pub fn select(self, rows: &[u32]) -> Self {
        if rows.len() == self.rows {
            return self;
        }
        let known = self.known.iter().map(|(value, column)| (*value, column.take(rows))).collect();
        Self { known, ..self.records_of(rows) }
    }

    /// The given rows, with nothing computed for them.
    pub fn records_of(&self, rows: &[u32]) -> Self {
        let selection =
            self.scanned.as_ref().map(|_| rows.iter().map(|&row| self.record(row as usize) as u32).collect());
        Self { rows: rows.len(), scanned: self.scanned.clone(), selection, ..Self::default() }
    }

    /// The record that `row` is.
    pub fn record(&self, row: usize) -> usize {
        self.selection.as_ref().map_or(row, |selection| selection[row] as usize)
    }

    /// Bytes that sort as the rows do in the input. Rows that are no longer records share their batch's.
    pub fn place(&self, task: &Task, row: usize) -> Vec<u8> {
        match &self.scanned {
            Some(scanned) => {
                segment::place_of_record(&scanned.path, scanned.records.offset(self.record(row)))
            }
            None => task.segment.place.borrow().clone(),
        }
    }

    /// Where `row` was read, as the end of a sentence; empty if that is no longer known.
    pub fn describe_place(&self, row: usize) -> String {
        let place = |scanned: &Rc<Scanned>| {
            format!(
                " in the record at offset {} of {}",
                scanned.records.offset(self.record(row)),
                scanned.path
            )
        };
        self.scanned.as_ref().map(place).unwrap_or_default()
    }
}
