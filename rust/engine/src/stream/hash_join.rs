//! A hash join of two inputs, which spills both if its table would not fit.

use std::rc::Rc;

use pigiron_columns::Column;

use super::round::{Gathered, Round};
use super::spilled_join::{Partitions, join_partitions};
use super::{Boxed, Keyed, Poll, Stream, next};
use crate::Result;
use crate::task::Task;

/// What is the same for a join and for the joins of its spilled partitions.
pub struct Shape {
    pub task: Rc<Task>,
    /// Each side's columns, with no rows.
    pub probe: Vec<Column>,
    pub build: Vec<Column>,
    pub keeps_probe: bool,
    pub keeps_build: bool,
}

/// ```text
/// Gathering -> Probing -> Padding
///     `-> SpillingBuild -> SpillingProbe -> Spilled
/// ```
enum Phase {
    Gathering(Gathered),
    Probing(Round),
    Padding(Round),
    SpillingBuild(Partitions),
    SpillingProbe { build: Partitions, probe: Partitions },
    Spilled(Boxed<Keyed>),
    Changing,
}

pub struct HashJoin {
    shape: Rc<Shape>,
    probe: Boxed<Keyed>,
    build: Boxed<Keyed>,
    /// How often these rows have been spilled.
    depth: u64,
    phase: Phase,
}

impl HashJoin {
    pub fn new(shape: Rc<Shape>, probe: Boxed<Keyed>, build: Boxed<Keyed>, depth: u64) -> Self {
        Self {
            phase: Phase::Gathering(Gathered::new(&shape.task, shape.build.clone())),
            shape,
            probe,
            build,
            depth,
        }
    }

    /// Moves on when the input of the current phase has ended.
    fn end_phase(&mut self) {
        self.phase = match std::mem::replace(&mut self.phase, Phase::Changing) {
            Phase::Gathering(gathered) => Phase::Probing(Round::new(&self.shape, gathered)),
            Phase::Probing(round) => Phase::Padding(round),
            Phase::SpillingBuild(build) => {
                Phase::SpillingProbe { build, probe: Partitions::new(&self.shape.task, self.depth) }
            }
            Phase::SpillingProbe { build, probe } => {
                Phase::Spilled(join_partitions(&self.shape, probe, build))
            }
            last => last,
        };
    }
}

impl Stream<Keyed> for HashJoin {
    fn poll(&mut self) -> Result<Poll<Keyed>> {
        loop {
            match &mut self.phase {
                Phase::Gathering(gathered) => match next!(self.build).map(Keyed::into_columns).transpose()? {
                    Some(columns) if gathered.add(&columns) => {}
                    Some(columns) => {
                        log::info!(
                            "a join's table does not fit in pigiron.memory, so its inputs are spilled"
                        );
                        let mut partitions = Partitions::new(&self.shape.task, self.depth);
                        partitions.write(&gathered.columns)?;
                        partitions.write(&columns)?;
                        self.phase = Phase::SpillingBuild(partitions);
                    }
                    None => self.end_phase(),
                },
                Phase::Probing(round) => match round.next_matches() {
                    Some(joined) => return Ok(Poll::Ready(joined)),
                    None => match next!(self.probe) {
                        Some(rows) => drop(round.probe(rows, self.shape.keeps_probe)?),
                        None => self.end_phase(),
                    },
                },
                Phase::Padding(round) => return Ok(round.next_unmatched().into()),
                Phase::SpillingBuild(build) => match next!(self.build) {
                    Some(rows) => build.write(&rows.into_columns()?)?,
                    None => self.end_phase(),
                },
                Phase::SpillingProbe { probe, .. } => match next!(self.probe) {
                    Some(rows) => probe.write(&rows.into_columns()?)?,
                    None => self.end_phase(),
                },
                Phase::Spilled(joined) => return joined.poll(),
                Phase::Changing => unreachable!("end_phase always sets a phase"),
            }
        }
    }
}
