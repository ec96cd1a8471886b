//! Joins a spilled partition whose build side is mostly one key, and too large for memory.

use std::rc::Rc;

use fixedbitset::FixedBitSet;
use pigiron_columns::{Column, rows_where};

use super::build_table::{BuildTable, Gathered, JoinSpec};
use super::keyed::Keyed;
use crate::Result;
use crate::spill::Spill;
use crate::stream::{Poll, Stream};

/// Loads as much of the build side as fits, reads the whole probe side past it, and repeats.
pub struct InRounds {
    spec: Rc<JoinSpec>,
    probe: Spill,
    build: Spill,
    /// The build rows that did not fit the last round.
    held_over: Option<Vec<Column>>,
    /// None once the build side is used up, when a last pass pads the probe side.
    round: Option<BuildTable>,
    pass: Spill,
    passed_rows: usize,
    matched: FixedBitSet,
    has_started: bool,
}

impl InRounds {
    pub fn new(spec: &Rc<JoinSpec>, probe: Spill, build: Spill) -> Self {
        Self {
            spec: Rc::clone(spec),
            pass: probe.clone(),
            probe,
            build,
            held_over: None,
            round: None,
            passed_rows: 0,
            matched: FixedBitSet::new(),
            has_started: false,
        }
    }

    fn start_round(&mut self) -> Result<()> {
        self.round = None;
        let mut gathered = Gathered::new(&self.spec.reservation, self.spec.build.clone());
        while self.held_over.as_ref().is_none_or(|columns| gathered.add(columns)) {
            self.held_over = None;
            let Some(rows) = self.build.read()? else { break };
            self.held_over = Some(rows.columns);
        }
        self.round = (!gathered.columns[0].is_empty()).then(|| BuildTable::new(&self.spec, gathered));
        (self.pass, self.passed_rows, self.has_started) = (self.probe.clone(), 0, true);
        Ok(())
    }
}

impl Stream<Keyed> for InRounds {
    fn poll(&mut self) -> Result<Poll<Keyed>> {
        if !self.has_started {
            self.start_round()?;
        }
        while let Some(round) = &mut self.round {
            if let Some(joined) = round.next_matches() {
                return Ok(Poll::Ready(joined));
            } else if let Some(rows) = self.pass.read()? {
                let first = self.passed_rows;
                self.passed_rows += rows.rows;
                let is_open = |row| !self.spec.matches_once || !self.matched.contains(first + row);
                let open = rows_where(rows.rows, is_open);
                let matched = round.probe(Keyed::Computed(rows.columns).select(&open), false)?;
                self.matched.extend(matched.into_iter().map(|row| first + open[row as usize] as usize));
            } else if let Some(padded) = round.next_unmatched() {
                return Ok(Poll::Ready(padded));
            } else {
                self.start_round()?;
            }
        }
        while self.spec.keeps_probe
            && let Some(rows) = self.pass.read()?
        {
            let (columns, first) = (rows.columns, self.passed_rows);
            self.passed_rows += columns[0].len();
            let unmatched = rows_where(columns[0].len(), |row| !self.matched.contains(first + row));
            if !unmatched.is_empty() {
                return Ok(Poll::Ready(Keyed::left_only(&columns, &self.spec.build, unmatched)));
            }
        }
        Ok(Poll::Done)
    }
}
