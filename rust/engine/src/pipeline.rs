//! Builds the streams that run a stage's plan.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use pigiron_plan::{Exchange, Join, NodeId, Operator, Scope, Strategy};
use pigiron_text::DialectSpec;
use serde::Deserialize;

use crate::batch::Batch;
use crate::counters::Count;
use crate::eval::Evaluator;
use crate::memory::Reservation;
use crate::operators::extents::Reopenable;
use crate::operators::rank::Offsets;
use crate::operators::{aggregate, inbox, join, limit, rank, sample_keys, scan, sort, steps, unnest};
use crate::stream::{self, Boxed, Poll};
use crate::wire::{block, rows, stuffing};
use crate::{Error, Extent, Output, Result, exchange, sink};

/// Where the rows of a node's streamed input come from.
#[derive(Clone, Copy)]
pub enum Driver {
    /// Whatever Pig hands the task.
    Inbox,
    /// The blocks of one partition, among those that Pig hands the task.
    Partition(u32),
    /// All files of its LOAD.
    AllFiles,
    Extent(Extent),
}

/// By node and, for a join, by side.
type Reservations = HashMap<(NodeId, usize), Rc<Reservation>>;

#[derive(Clone)]
pub struct Pipeline {
    pub evaluator: Evaluator,
    /// A node that is started again for each partition keeps its share of the memory in between.
    reservations: Rc<RefCell<Reservations>>,
}

impl Pipeline {
    pub fn new(evaluator: Evaluator) -> Self {
        Self { evaluator, reservations: Rc::default() }
    }

    /// The stream of a stage's output.
    pub fn output(&self) -> Result<Boxed<Output>> {
        let (evaluator, plan) = (&self.evaluator, &self.evaluator.task.plan);
        let node = &plan.nodes[plan.outputs[0]];
        let rows = self.open(node.inputs[0], Driver::Inbox)?;
        match &node.operator {
            Operator::ToPig { values, .. } => Ok(sink::rows(evaluator, rows, values)),
            Operator::ToText { dialect, values, is_listed } => {
                sink::text(evaluator, rows, &DialectSpec::deserialize(dialect)?, values, *is_listed)
            }
            Operator::Exchange(sent) => {
                let sample =
                    node.inputs.get(1).map(|&sample| self.open(sample, Driver::AllFiles)).transpose()?;
                Ok(exchange::open(evaluator, sent, rows, sample))
            }
            other => Err(Error::Internal(format!("a stage cannot end in {other:?}"))),
        }
    }

    /// The stream of a node's rows.
    pub fn open(&self, id: NodeId, driver: Driver) -> Result<Boxed<Batch>> {
        let (evaluator, task) = (&self.evaluator, &self.evaluator.task);
        let node = &task.plan.nodes[id];
        let input = || self.open(node.inputs[0], driver);
        let other_input = || self.open(node.inputs[1], Driver::AllFiles);
        let rows = match (&node.operator, driver) {
            (operator, Driver::Inbox) if works_by_partition(operator) => return Ok(self.each_partition(id)),
            (Operator::Scan(scan), Driver::Extent(extent)) => scan::open(task, scan, extent)?,
            (Operator::Scan(_), _) => return self.each_extent(id, driver),
            (Operator::Join(own), Driver::Extent(extent)) if own.strategy == Strategy::Merge => join::merged(
                evaluator,
                own,
                [self.reopenable(node.inputs[0])?, self.reopenable(node.inputs[1])?],
                extent,
            )?,
            (Operator::Join(own), _) if own.strategy == Strategy::Merge => {
                return self.each_extent(id, driver);
            }
            (Operator::Join(own), _) => self.hash_join(id, own, driver)?,
            (Operator::FromPig(from), _) => {
                let (values, types) = (from.packed.clone(), task.plan.types(&from.packed));
                let decode = move |bytes| Ok(Some(Batch::of(rows::decode(bytes, &types), &values)));
                stream::map(inbox::blocks(task, Exchange::MAIN, 0), decode)
            }
            (&Operator::Receive { exchange, ref values, is_stuffed }, _) => {
                let (task, values) = (Rc::clone(task), values.clone());
                let partition =
                    if let Driver::Partition(partition) = driver { Some(partition) } else { None };
                stream::map(inbox::blocks(&task, exchange, partition.unwrap_or(0)), move |bytes| {
                    let rows = block::decode(if is_stuffed { stuffing::unstuff(bytes) } else { bytes });
                    task.count(Count::RowsProbed, partition.map_or(0, |_| rows.rows));
                    Ok(Some(Batch::of(rows, &values)))
                })
            }
            (Operator::Aggregate(own), _) => {
                aggregate::open(evaluator, input()?, own, self.reservation(id, 0))
            }
            (Operator::Sort(own), _) => sort::open(evaluator, input()?, own, self.reservation(id, 0))?,
            (&Operator::Filter { condition, pace }, _) => {
                return Ok(steps::filter(evaluator, input()?, condition, pace));
            }
            (Operator::Compute { values, pace }, _) => {
                return Ok(steps::compute(evaluator, input()?, values, *pace));
            }
            (Operator::Repeat { times, tag, columns }, _) => {
                steps::repeat(evaluator, input()?, *times, *tag, &columns.kept)
            }
            (Operator::Unnest { bag, tuple, columns }, _) => {
                unnest::open(evaluator, input()?, *bag, *tuple, &columns.kept)
            }
            (Operator::Union { values, .. }, _) => {
                let (own, values) = (self.clone(), values.clone());
                stream::flat_map(
                    stream::of(node.inputs.clone().into_iter().enumerate().rev()),
                    move |(index, input)| {
                        Ok(steps::merge(&own.evaluator, own.open(input, driver)?, &values, index))
                    },
                )
            }
            (Operator::SemiJoin { key, other_key }, _) => {
                return Ok(join::semi::open(evaluator, (input()?, key), (other_input()?, other_key)));
            }
            (Operator::Limit(own), _) => return Ok(limit::open(evaluator, input()?, own.rows)),
            (Operator::Rank(own), _) => return Ok(rank::number(evaluator, input()?, own)),
            (&Operator::RankTotals { rank, is_dense, outputs }, _) => {
                rank::totals(evaluator, input()?, rank, is_dense, outputs)
            }
            (&Operator::RankOffsets { rank, output, totals, is_dense, .. }, _) => rank::add_offsets(
                evaluator,
                input()?,
                other_input()?,
                Offsets { rank, output, totals, is_dense },
            ),
            (Operator::SampleKeys { key, outputs }, _) => {
                sample_keys::open(evaluator, input()?, key, *outputs)
            }
            (other, _) => return Err(Error::Internal(format!("a stage cannot hold {other:?}"))),
        };
        Ok(steps::bounded(task, rows))
    }

    fn reservation(&self, node: NodeId, part: usize) -> Rc<Reservation> {
        Rc::clone(
            self.reservations
                .borrow_mut()
                .entry((node, part))
                .or_insert_with(|| self.evaluator.task.reserve()),
        )
    }

    fn each_partition(&self, id: NodeId) -> Boxed<Batch> {
        // These reservations last until the last partition is done, and no longer.
        let own = Self::new(self.evaluator.clone());
        let plan = &self.evaluator.task.plan;
        let exchanges = plan.below(&[id]).into_iter().filter_map(|node| match plan.operator(node) {
            Operator::Receive { exchange, .. } => Some(*exchange),
            _ => None,
        });
        inbox::each_partition(&self.evaluator.task, exchanges.collect(), move |partition| {
            own.open(id, Driver::Partition(partition))
        })
    }

    fn each_extent(&self, id: NodeId, driver: Driver) -> Result<Boxed<Batch>> {
        let (task, rows) = (&self.evaluator.task, self.reopenable(id)?);
        if let Driver::AllFiles = driver { rows.over_all_files(task) } else { Ok(rows.over_splits(task)) }
    }

    /// The part of the plan that ends in `id`, which must stream a LOAD.
    pub fn reopenable(&self, id: NodeId) -> Result<Reopenable> {
        let (plan, own) = (&self.evaluator.task.plan, self.clone());
        let Operator::Scan(scan) = plan.operator(plan.driver(id)) else {
            return Err(Error::Internal("rows that do not come from files cannot be read again".into()));
        };
        Ok(Reopenable { load: scan.load, open: Rc::new(move |extent| own.open(id, Driver::Extent(extent))) })
    }

    fn hash_join(&self, id: NodeId, own: &Join, driver: Driver) -> Result<Boxed<Batch>> {
        let (evaluator, plan) = (&self.evaluator, &self.evaluator.task.plan);
        let mut sides = Vec::new();
        for (index, &input) in plan.nodes[id].inputs.iter().enumerate() {
            let side = join::Side::new(evaluator, &own.sides[index]);
            let is_driven = index == own.streamed || own.strategy == Strategy::Shuffle;
            let open =
                || Ok(side.keyed(self.open(input, if is_driven { driver } else { Driver::AllFiles })?));
            let is_side_scan = !is_driven && matches!(plan.operator(plan.driver(input)), Operator::Scan(_));
            let rows = if is_side_scan {
                join::table_cache::open(&evaluator.task, input as i32, open)?
            } else {
                open()?
            };
            sides.push((rows, side.empty()));
        }
        Ok(join::hashed(&evaluator.task, own, sides, |side| self.reservation(id, side)))
    }
}

/// Whether a node takes a reducer's rows one partition at a time.
fn works_by_partition(operator: &Operator) -> bool {
    match operator {
        Operator::Join(join) => join.strategy == Strategy::Shuffle && !join.is_unpartitioned,
        Operator::Aggregate(aggregate) => aggregate.scope == Scope::Partition,
        Operator::Sort(sort) => sort.scope == Scope::Partition,
        _ => false,
    }
}

/// Runs a stream until it wants more input or ends.
pub fn drain<T>(rows: &mut Boxed<T>, mut take: impl FnMut(T) -> Result<bool>) -> Result<()> {
    while let Poll::Ready(item) = rows.poll()? {
        if !take(item)? {
            break;
        }
    }
    Ok(())
}
