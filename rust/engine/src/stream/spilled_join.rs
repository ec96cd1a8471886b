//! Joins inputs that were spilled, a partition at a time.

use std::rc::Rc;

use fixedbitset::FixedBitSet;
use pigiron_columns::Column;
use pigiron_join::Routing;

use super::hash_join::{HashJoin, Shape};
use super::keyed::take;
use super::round::{Gathered, Round};
use super::{BATCH_ROWS, Boxed, Keyed, Poll, Stream, chain, next};
use crate::Result;
use crate::batch::rows_where;
use crate::spill::Spill;
use crate::task::Task;

const FAN_OUT: u32 = 16;

/// One side of a join, spilled by the hash of its keys.
pub struct Partitions {
    spills: Vec<Spill>,
    depth: u64,
}

impl Partitions {
    pub fn new(task: &Rc<Task>, depth: u64) -> Self {
        Self { spills: (0..FAN_OUT).map(|_| Spill::new(task)).collect(), depth }
    }

    /// Takes a whole table as well as a batch, so it goes in slices.
    pub fn write(&mut self, columns: &[Column]) -> Result<()> {
        let rows = columns[0].len() as u32;
        for start in (0..rows).step_by(2 * BATCH_ROWS) {
            let slice = take(columns, &(start..rows).take(2 * BATCH_ROWS).collect::<Vec<_>>());
            let anywhere = || (0..slice[0].len() as u64).collect();
            let routes = Routing::plain(FAN_OUT).route(&slice[0], self.depth + 1, false, anywhere);
            for (spill, routes) in
                self.spills.iter_mut().zip(routes).filter(|(_, routes)| !routes.rows.is_empty())
            {
                spill.write(&take(&slice, &routes.rows))?;
            }
        }
        Ok(())
    }
}

/// A partition that holds most of the build side is one key, which no further spill would divide.
pub fn join_partitions(shape: &Rc<Shape>, probe: Partitions, build: Partitions) -> Boxed<Keyed> {
    let (shape, depth) = (Rc::clone(shape), build.depth + 1);
    let all: u64 = build.spills.iter().map(Spill::bytes).sum();
    let mut pairs = probe.spills.into_iter().zip(build.spills);
    chain(move || {
        let join = |(probe, build): (Spill, Spill)| -> Boxed<Keyed> {
            if build.bytes() > all / 4 * 3 {
                Box::new(InRounds::new(&shape, probe, build))
            } else {
                Box::new(HashJoin::new(Rc::clone(&shape), Box::new(probe), Box::new(build), depth))
            }
        };
        Ok(pairs.next().map(join).into())
    })
}

/// Loads as much of the build side as fits, reads the whole probe side past it, and repeats.
struct InRounds {
    shape: Rc<Shape>,
    probe: Spill,
    build: Spill,
    /// The build rows that did not fit the last round.
    held_over: Option<Vec<Column>>,
    /// None once the build side is used up, when a last pass pads the probe side.
    round: Option<Round>,
    pass: Spill,
    passed_rows: usize,
    matched: FixedBitSet,
    has_started: bool,
}

impl InRounds {
    fn new(shape: &Rc<Shape>, probe: Spill, build: Spill) -> Self {
        Self {
            shape: Rc::clone(shape),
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
        let mut gathered = Gathered::new(&self.shape.task, self.shape.build.clone());
        while self.held_over.as_ref().is_none_or(|columns| gathered.add(columns)) {
            self.held_over = None;
            let Poll::Ready(rows) = self.build.poll()? else { break };
            self.held_over = Some(rows.into_columns()?);
        }
        self.round = (!gathered.columns[0].is_empty()).then(|| Round::new(&self.shape, gathered));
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
            } else if let Some(rows) = next!(self.pass) {
                let first = self.passed_rows;
                self.passed_rows += rows.keys().len();
                self.matched.extend(round.probe(rows, false)?.into_iter().map(|row| first + row as usize));
            } else if let Some(padded) = round.next_unmatched() {
                return Ok(Poll::Ready(padded));
            } else {
                self.start_round()?;
            }
        }
        while self.shape.keeps_probe
            && let Some(rows) = next!(self.pass)
        {
            let (columns, first) = (rows.into_columns()?, self.passed_rows);
            self.passed_rows += columns[0].len();
            let unmatched = rows_where(columns[0].len(), |row| !self.matched.contains(first + row));
            if !unmatched.is_empty() {
                return Ok(Poll::Ready(Keyed::left_only(&columns, &self.shape.build, unmatched)));
            }
        }
        Ok(Poll::Done)
    }
}
