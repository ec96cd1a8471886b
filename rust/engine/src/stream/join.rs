//! Sets up a join's operators, and turns what they give into batches.

use std::rc::Rc;

use pigiron_columns::Column;
use pigiron_join::Role;

use super::hash_join::{HashJoin, Shape};
use super::keyed::take;
use super::merge_join::MergeJoin;
use super::{Boxed, Driver, Keyed, Poll, Side, Stream, inbox, map, next, open, shared, sieve};
use crate::batch::{Batch, rows_where};
use crate::eval::Evaluator;
use crate::plan::{Join, Strategy, ValueId};
use crate::task::{Count, Task};
use crate::wire::{block, stuffing};
use crate::{Extent, Result};

/// Joined rows share their text, which a sink then copies: a batch stands for at most this much.
const BATCH_BYTES: usize = 1 << 20;

pub fn merged(evaluator: &Evaluator, join: &Rc<Join>, extent: Extent) -> Result<Boxed<Batch>> {
    Ok(batches(&evaluator.task, join, Box::new(MergeJoin::open(evaluator, join, extent)?)))
}

pub fn hashed(evaluator: &Evaluator, join: &Rc<Join>, driver: Driver) -> Result<Boxed<Batch>> {
    let joined = if join.strategy == Strategy::Shuffle {
        let (own, join) = (evaluator.clone(), Rc::clone(join));
        inbox::each_partition(&evaluator.task, move |partition| hash_joins(&own, &join, driver, partition))
    } else {
        hash_joins(evaluator, join, driver, 0)?
    };
    Ok(batches(&evaluator.task, join, joined))
}

/// The first input probes a table of each of the others. The last of them is built first.
fn hash_joins(evaluator: &Evaluator, join: &Join, driver: Driver, partition: u32) -> Result<Boxed<Keyed>> {
    let input = |index: usize, driver: Driver| -> Result<(Boxed<Keyed>, Vec<Column>)> {
        let (side, input) = (Side::new(evaluator, join, index), &join.inputs[index]);
        let empty = side.empty();
        let Some(exchange) = &input.exchange else {
            let compute = || Ok(side.keyed(open(evaluator, Rc::clone(&input.node), driver)?));
            let id = (join.id << 8 | index) as i32;
            return Ok((
                if index == 0 { compute() } else { shared::open(&evaluator.task, id, compute) }?,
                empty,
            ));
        };
        let (task, is_shuffled) = (Rc::clone(&evaluator.task), join.strategy == Strategy::Shuffle);
        let decode = move |bytes| {
            let (rows, columns) = block::decode(if is_shuffled { bytes } else { stuffing::unstuff(bytes) });
            task.count(Count::RowsProbed, if is_shuffled { rows } else { 0 });
            Ok(Some(Keyed::Computed(columns)))
        };
        Ok((map(inbox::blocks(&evaluator.task, exchange.id, partition), decode), empty))
    };
    let (mut joined, mut probe) = input(0, driver)?;
    for index in 1..join.inputs.len() {
        let (rows, build) = input(index, Driver::Everything)?;
        if join.sieves {
            joined = sieve::open(&evaluator.task, joined, rows, build)?;
            continue;
        }
        let shape = Shape {
            task: Rc::clone(&evaluator.task),
            probe: probe.clone(),
            build: build.clone(),
            keeps_probe: join.inputs[0].preserved,
            keeps_build: join.inputs[index].preserved,
        };
        joined = Box::new(HashJoin::new(Rc::new(shape), joined, rows, 0));
        probe.extend_from_slice(&build[1..]);
    }
    Ok(joined)
}

fn batches(task: &Rc<Task>, join: &Join, joined: Boxed<Keyed>) -> Boxed<Batch> {
    let carried = |input| task.plan.carried.by(join.id, input);
    Box::new(Batches {
        task: Rc::clone(task),
        joined,
        values: (0..join.inputs.len()).flat_map(carried).map(|crossing| crossing.after).collect(),
        first_role: join.has_roles().then(|| 1 + carried(0).len()),
        sieves: join.sieves,
        waiting: Vec::new(),
    })
}

struct Batches {
    task: Rc<Task>,
    joined: Boxed<Keyed>,
    values: Vec<ValueId>,
    /// The column of the first input's roles; the second's come last.
    first_role: Option<usize>,
    sieves: bool,
    /// Rows that did not fit the last batch, the next of them last.
    waiting: Vec<Vec<Column>>,
}

impl Stream<Batch> for Batches {
    fn poll(&mut self) -> Result<Poll<Batch>> {
        loop {
            self.task.keep_alive()?;
            let Some(columns) = self.waiting.pop() else {
                let Some(joined) = next!(self.joined) else { return Ok(Poll::Done) };
                let columns = joined.into_columns()?;
                self.waiting.push(match self.first_role {
                    Some(first) => real_rows(columns, first),
                    None => columns,
                });
                continue;
            };
            let rows = columns[0].len() as u32;
            if rows > 1 && columns.iter().map(Column::bytes).sum::<usize>() > BATCH_BYTES {
                let halves = [rows / 2..rows, 0..rows / 2];
                self.waiting.extend(halves.map(|half| take(&columns, &half.collect::<Vec<_>>())));
            } else if rows > 0 {
                self.task.count(Count::RowsJoined, if self.sieves { 0 } else { rows as usize });
                let values = self.values.iter().copied().zip(columns.into_iter().skip(1));
                return Ok(Poll::Ready(Batch::of_columns(rows as usize, values)));
            }
        }
    }
}

/// Drops the role columns, and the rows that exist only because a hot key was shared.
fn real_rows(mut columns: Vec<Column>, first_role: usize) -> Vec<Column> {
    let (right, left) = (columns.remove(columns.len() - 1), columns.remove(first_role));
    let kept = rows_where(left.len(), |row| Role::keeps(left.integers().get(row), right.integers().get(row)));
    take(&columns, &kept)
}
