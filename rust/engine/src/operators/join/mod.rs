//! The joins. This sets up their operators, and turns what those give into batches.

pub mod build_table;
mod hash;
pub mod keyed;
mod merge;
mod rounds;
pub mod semi;
pub mod sorted_input;
pub mod table_cache;

use std::rc::Rc;

use pigiron_columns::{Chunk, Column, rows_where};
use pigiron_join::Role;
use pigiron_plan::{Join, Strategy};

use super::extents::Reopenable;
use crate::batch::Batch;
use crate::counters::Count;
use crate::eval::Evaluator;
use crate::memory::{BATCH_BYTES, Reservation};
use crate::stream::{self, Boxed};
use crate::task::Task;
use crate::{Extent, Result};
use build_table::JoinSpec;
use keyed::Keyed;
pub use keyed::Side;

pub fn merged(
    evaluator: &Evaluator,
    join: &Join,
    inputs: [Reopenable; 2],
    extent: Extent,
) -> Result<Boxed<Batch>> {
    Ok(batches(&evaluator.task, join, Box::new(merge::MergeJoin::open(evaluator, join, inputs, extent)?)))
}

/// The streamed side probes a table of each of the others. A side is its rows and its empty columns.
pub fn hashed(
    task: &Rc<Task>,
    join: &Join,
    sides: Vec<(Boxed<Keyed>, Vec<Column>)>,
    reservation: impl Fn(usize) -> Rc<Reservation>,
) -> Boxed<Batch> {
    let mut sides: Vec<_> = sides.into_iter().enumerate().collect();
    let (_, (mut joined, mut probe)) = sides.remove(join.streamed);
    for (side, (rows, build)) in sides {
        let spec = JoinSpec {
            task: Rc::clone(task),
            reservation: reservation(side),
            probe: probe.clone(),
            build: build.clone(),
            keeps_probe: join.sides[join.streamed].is_preserved,
            keeps_build: join.sides[side].is_preserved,
            matches_once: join.sides[side].is_only_tested,
            keeps_order: join.keeps_order,
            is_only_table: join.strategy == Strategy::Replicated,
        };
        joined = hash::open(Rc::new(spec), joined, rows, 0);
        probe.extend_from_slice(&build[1..]);
    }
    batches(task, join, joined)
}

/// Joined rows share their text, which the next operator may copy, so they are cut to size in bytes.
fn batches(task: &Rc<Task>, join: &Join, joined: Boxed<Keyed>) -> Boxed<Batch> {
    let sides = join.probe_order().into_iter().map(|side| &join.sides[side]);
    let values: Rc<[_]> = sides.flat_map(|side| &side.carried).map(|crossing| crossing.after).collect();
    let (task, streamed) = (Rc::clone(task), &join.sides[join.streamed]);
    let first_role = streamed.role.map(|_| streamed.carried.len());
    stream::flat_map(joined, move |joined| {
        let mut rows = Chunk::new(joined.into_columns()?);
        rows.columns.remove(0);
        if let Some(first_role) = first_role {
            rows = real_rows(rows, first_role);
        }
        task.count(Count::RowsJoined, rows.rows);
        task.keep_alive()?;
        let values = Rc::clone(&values);
        Ok(stream::of(rows.slices(BATCH_BYTES).map(move |rows| Batch::of(rows, &values))))
    })
}

/// Drops the role columns, and the rows that exist only because a hot key was shared.
fn real_rows(mut rows: Chunk, first_role: usize) -> Chunk {
    let (right, left) = (rows.columns.remove(rows.columns.len() - 1), rows.columns.remove(first_role));
    rows.take(&rows_where(rows.rows, |row| Role::keeps(left.integers().get(row), right.integers().get(row))))
}
