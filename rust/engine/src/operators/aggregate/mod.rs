//! GROUP and DISTINCT.
//!
//! An aggregate gives rows of the same shape as it takes: a column for each input of its accumulators.
//! So before a shuffle it may aggregate as much or as little as pays, and after one it can spill what
//! it has and aggregate that again.

mod combiner;
mod table;

use std::rc::Rc;

use pigiron_columns::{Chunk, Column};
use pigiron_plan::{Aggregate, Scope};

use crate::batch::Batch;
use crate::counters::Count;
use crate::eval::Evaluator;
use crate::memory::{BATCH_BYTES, Reservation};
use crate::spill::Partitions;
use crate::stream::{self, Boxed, Poll};
pub use table::native;
use table::{Spec, Table};

/// With this many groups, a map task looks at whether aggregating pays.
const TRIAL_GROUPS: usize = 1 << 16;
/// A table in a map task gets no larger, because it would leave the processor's cache for little gain.
const MOST_PARTIAL_BYTES: usize = 128 << 20;
/// When aggregating does not pay, this many times as many rows are passed on before it is tried again.
const PASSED_PER_TRIED: usize = 16;

pub fn open(
    evaluator: &Evaluator,
    input: Boxed<Batch>,
    aggregate: &Aggregate,
    reservation: Rc<Reservation>,
) -> Boxed<Batch> {
    let inputs: Vec<_> = aggregate.accumulators.iter().flat_map(|each| each.inputs.clone()).collect();
    let outputs: Vec<_> = aggregate.accumulators.iter().flat_map(|each| each.outputs.clone()).collect();
    let (own, is_merging) = (evaluator.clone(), inputs == outputs || aggregate.scope == Scope::Partition);
    let rows = stream::map(input, move |mut batch| {
        own.task.count(Count::RowsAggregated, if is_merging { 0 } else { batch.rows });
        own.chunk(&inputs, &mut batch).map(Some)
    });
    let spec = Spec::new(evaluator, aggregate);
    let groups = match aggregate.scope {
        Scope::Partial => partial(spec, rows, reservation),
        _ => complete(spec, rows, reservation, 0),
    };
    stream::map(groups, move |rows| Ok(Some(Batch::of(rows, &outputs))))
}

/// Aggregates while that shrinks the rows, and gives up its groups whenever memory runs out.
fn partial(spec: Rc<Spec>, mut input: Boxed<Chunk>, reservation: Rc<Reservation>) -> Boxed<Chunk> {
    let (mut table, mut rows_to_pass) = (Table::new(&spec), 0usize);
    stream::chain(move || {
        loop {
            let rows = match input.poll()? {
                Poll::Ready(rows) => rows,
                Poll::Pending if spec.evaluator.task.segment.is_ending.get() && table.groups() > 0 => break,
                Poll::Pending => return Ok(Poll::Pending),
                Poll::Done => break,
            };
            if rows_to_pass > 0 {
                rows_to_pass = rows_to_pass.saturating_sub(rows.rows);
                return Ok(Poll::Ready(stream::of(std::iter::once(rows))));
            }
            table.add(&rows)?;
            let is_full = !reservation.hold(table.bytes()) || table.bytes() > MOST_PARTIAL_BYTES;
            let pays = if is_full {
                2 * table.rows_added() >= 3 * table.groups()
            } else {
                may_pay(&table, reservation.share())
            };
            if is_full || !pays {
                rows_to_pass = if pays { 0 } else { PASSED_PER_TRIED * table.rows_added() };
                break;
            }
        }
        let groups = std::mem::replace(&mut table, Table::new(&spec)).finish()?;
        Ok((groups.rows > 0).then(|| stream::of(groups.slices(BATCH_BYTES))).into())
    })
}

/// Early on few keys have come round again. If the keys come at random, those few tell how many there
/// are, and so whether they will all fit.
fn may_pay(table: &Table, room: usize) -> bool {
    let (rows, groups) = (table.rows_added(), table.groups());
    let keys = rows.saturating_mul(rows) / (2 * (rows - groups)).max(1);
    groups < TRIAL_GROUPS
        || 10 * rows >= 11 * groups
        || keys.saturating_mul(table.bytes() / groups) <= room.min(MOST_PARTIAL_BYTES)
}

/// Gives each group once. What does not fit is spilled by hash, and each partition is aggregated alone.
fn complete(spec: Rc<Spec>, input: Boxed<Chunk>, reservation: Rc<Reservation>, depth: u64) -> Boxed<Chunk> {
    let (own, held) = (Rc::clone(&spec), Rc::clone(&reservation));
    let add = move |(table, spilled): &mut (Table, Option<Partitions>), rows: Chunk| {
        table.add(&rows)?;
        if held.hold(table.bytes()) {
            return Ok(());
        } else if table.groups() == 1 {
            // No partitioning makes one group smaller, but finishing it moves a large bag to files.
            let group = std::mem::replace(table, Table::new(&own)).finish()?;
            return table.add(&group);
        }
        let spilled = spilled.get_or_insert_with(|| Partitions::new(&own.evaluator.task, depth));
        spill(&own, std::mem::replace(table, Table::new(&own)), spilled)
    };
    stream::collect(input, (Table::new(&spec), None), add, move |(table, spilled)| {
        let Some(mut spilled) = spilled else { return Ok(stream::of(table.finish()?.slices(BATCH_BYTES))) };
        spill(&spec, table, &mut spilled)?;
        let partitions = stream::of(spilled.finish()?.into_iter().filter(|partition| partition.bytes() > 0));
        Ok(stream::flat_map(partitions, move |partition| {
            Ok(complete(Rc::clone(&spec), Box::new(partition), Rc::clone(&reservation), depth + 1))
        }))
    })
}

fn spill(spec: &Spec, table: Table, partitions: &mut Partitions) -> crate::Result<()> {
    partitions.write(table.finish()?, |rows| Column::Texts(spec.keys(rows)))
}
