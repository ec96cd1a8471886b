//! The rows that move through a stage together.

use std::rc::Rc;

use pigiron_columns::Column;
use pigiron_text::Records;

use crate::plan::ValueId;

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
#[derive(Default)]
pub struct Batch {
    pub rows: usize,
    known: Vec<Option<Column>>,
    /// The records that the rows still are, until a join.
    pub scanned: Option<Rc<Scanned>>,
    /// Which of them, if not all.
    pub selection: Option<Vec<u32>>,
}

impl Batch {
    pub fn of_records(scanned: Scanned) -> Self {
        Self { rows: scanned.records.len(), scanned: Some(Rc::new(scanned)), ..Self::default() }
    }

    pub fn of_columns(rows: usize, columns: impl IntoIterator<Item = (ValueId, Column)>) -> Self {
        let mut batch = Self { rows, ..Self::default() };
        columns.into_iter().for_each(|(value, column)| batch.remember(value, column));
        batch
    }

    pub fn known(&self, value: ValueId) -> Option<&Column> {
        self.known.get(value)?.as_ref()
    }

    pub fn remember(&mut self, value: ValueId, column: Column) {
        if self.known.len() <= value {
            self.known.resize(value + 1, None);
        }
        self.known[value] = Some(column);
    }

    /// The given rows, which are ascending and distinct.
    pub fn select(self, rows: &[u32]) -> Self {
        if rows.len() == self.rows {
            return self;
        }
        let known = self.known.iter().map(|column| column.as_ref().map(|column| column.take(rows))).collect();
        Self { known, ..self.records_of(rows) }
    }

    /// The given rows, with nothing computed for them.
    pub fn records_of(&self, rows: &[u32]) -> Self {
        let selection =
            self.scanned.as_ref().map(|_| rows.iter().map(|&row| self.record(row as usize) as u32).collect());
        Self { rows: rows.len(), known: Vec::new(), scanned: self.scanned.clone(), selection }
    }

    /// The record that `row` is.
    pub fn record(&self, row: usize) -> usize {
        self.selection.as_ref().map_or(row, |selection| selection[row] as usize)
    }

    /// Where `row` was read, as the end of a sentence; empty if that is no longer known.
    pub fn place(&self, row: usize) -> String {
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

/// The rows for which `test` holds.
#[inline]
pub fn rows_where(rows: usize, test: impl Fn(usize) -> bool) -> Vec<u32> {
    // Without a branch, because a filter's outcome is hard to predict.
    let (mut chosen, mut count) = (vec![0; rows], 0);
    for row in 0..rows {
        chosen[count] = row as u32;
        count += usize::from(test(row));
    }
    chosen.truncate(count);
    chosen
}
