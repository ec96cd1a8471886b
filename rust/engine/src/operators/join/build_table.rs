//! One table in memory, and the probing of it.

use std::rc::Rc;

use fixedbitset::FixedBitSet;
use pigiron_columns::{Column, NO_ROW, rows_where};
use pigiron_join::{Probe, Table};

use super::keyed::Keyed;
use crate::Result;
use crate::memory::Reservation;
use crate::task::Task;

/// The most rows that a join makes at once.
pub const BATCH_ROWS: usize = 4096;

/// What is the same for a join of two inputs and for the joins of its spilled partitions.
#[derive(Clone)]
pub struct JoinSpec {
    pub task: Rc<Task>,
    pub reservation: Rc<Reservation>,
    /// Each side's columns, with no rows.
    pub probe: Vec<Column>,
    pub build: Vec<Column>,
    pub keeps_probe: bool,
    pub keeps_build: bool,
    /// Whether a probe row is joined to its first match alone.
    pub matches_once: bool,
    /// Whether a spill must leave the rows in the order of the probe side.
    pub keeps_order: bool,
    /// Whether no other table follows this one, so that what it leaves of its share is free for others.
    pub is_only_table: bool,
}

/// Build rows, gathered for as long as the memory allows.
pub struct Gathered {
    pub columns: Vec<Column>,
    reservation: Rc<Reservation>,
    bytes: usize,
}

impl Gathered {
    pub fn new(reservation: &Rc<Reservation>, empty: Vec<Column>) -> Self {
        Self { columns: empty, reservation: Rc::clone(reservation), bytes: 0 }
    }

    /// Adds the rows unless they do not fit. The first always do, so that every join gets on.
    pub fn add(&mut self, more: &[Column]) -> bool {
        let bytes =
            self.bytes + more.iter().map(Column::bytes).sum::<usize>() + more[0].len() * Table::BYTES_PER_ROW;
        let fits = self.columns[0].is_empty() || bytes <= self.reservation.share();
        if fits {
            self.bytes = bytes;
            self.reservation.hold(bytes);
            self.columns.iter_mut().zip(more).for_each(|(column, more)| column.append(more));
        }
        fits
    }
}

impl Drop for Gathered {
    fn drop(&mut self) {
        self.reservation.hold(0);
    }
}

pub struct BuildTable {
    spec: Rc<JoinSpec>,
    build: Gathered,
    table: Table,
    /// The build rows that found a match or were padded; empty if they are not kept.
    settled: FixedBitSet,
    padded_until: usize,
    probing: Option<(Vec<Column>, Probe)>,
}

impl BuildTable {
    pub fn new(spec: &Rc<JoinSpec>, build: Gathered) -> Self {
        let mut table = Table::new(build.columns[0].clone());
        if spec.matches_once {
            table.forget_repeats();
        }
        let settled = FixedBitSet::with_capacity(if spec.keeps_build { table.rows() } else { 0 });
        Self { spec: Rc::clone(spec), build, table, settled, padded_until: 0, probing: None }
    }

    /// Starts on a batch, and returns its rows that have a match.
    pub fn probe(&mut self, mut rows: Keyed, pad: bool) -> Result<Vec<u32>> {
        let mut found = self.table.find(rows.keys());
        let matched = rows_where(found.len(), |row| found[row] != NO_ROW);
        if !pad && matched.len() < found.len() {
            found = matched.iter().map(|&row| found[row as usize]).collect();
            rows = rows.select(&matched);
        }
        if !found.is_empty() {
            self.probing = Some((rows.into_columns()?, Probe::new(found)));
        }
        Ok(matched)
    }

    /// More joined rows of the batch.
    pub fn next_matches(&mut self) -> Option<Keyed> {
        let (columns, probe) = self.probing.as_mut()?;
        let Some(pairs) = probe.next_pairs(&self.table, BATCH_ROWS) else {
            self.probing = None;
            return None;
        };
        if self.spec.keeps_build {
            pairs
                .right
                .iter()
                .filter(|&&row| row != NO_ROW)
                .for_each(|&row| self.settled.insert(row as usize));
        }
        Some(Keyed::paired(columns, &self.build.columns, &pairs))
    }

    /// More of the build rows that an outer join keeps, once all probing is over.
    pub fn next_unmatched(&mut self) -> Option<Keyed> {
        let unmatched = (self.padded_until..self.settled.len()).filter(|&row| !self.settled[row]);
        let rows: Vec<u32> = unmatched.take(BATCH_ROWS).map(|row| row as u32).collect();
        self.padded_until = *rows.last()? as usize + 1;
        Some(Keyed::right_only(&self.spec.probe, &self.build.columns, rows))
    }
}
