//! Cuts a plan at its exchanges, splits and unions. Each piece is a stage: one of Pig's operators.

use std::collections::{BTreeMap, BTreeSet};

use crate::context::Context;
use crate::explain;
use crate::expr::{Expr, Function, Op};
use crate::graph::Plan;
use crate::node::{Distribution, Exchange, Node, NodeId, Operator, Reducers, Strategy};
use crate::prune::demand;
use crate::tasks::TaskSize;

/// A plan that one task runs, and what Java must know to wire it into Pig's.
#[derive(Debug)]
pub struct Stage {
    /// The plan, which has one output.
    pub plan: Plan,
    /// One line for EXPLAIN.
    pub description: String,
    /// Its main input.
    pub source: Source,
    /// The stages whose broadcasts it takes before its main input, in that order.
    pub broadcasts: Vec<usize>,
    /// Its output.
    pub sink: Sink,
    /// The LOADs that it reads by itself.
    pub side_loads: Vec<(usize, SideUse)>,
    /// The callbacks that it may call.
    pub callbacks: BTreeSet<usize>,
    /// The script's operators that it has a part in, in order.
    pub origins: Vec<usize>,
    /// The size of its tasks, if that is not to be stock's.
    pub task_size: Option<TaskSize>,
}

/// Where a stage's main input comes from. Stages are named by their numbers.
#[derive(Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Source {
    /// The splits of a LOAD. Those of a merge join's left side must not be combined.
    Load {
        load: usize,
        is_merged: bool,
    },
    /// These columns of the rows of one of Pig's operators.
    Pig {
        origin: usize,
        columns: Vec<usize>,
    },
    Split(usize),
    Union(Vec<usize>),
    Shuffle {
        senders: Vec<usize>,
        reducers: Reducers,
    },
}

/// What a stage gives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Sink {
    /// The plan's output of this number.
    Output(usize),
    Forward,
    Broadcast,
    Shuffle,
}

/// How a stage reads a LOAD beside its main input.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SideUse {
    /// Whole, as a side of a replicated join.
    Replicated,
    /// Whole, for its keys alone. Another stage reads it in earnest.
    Keys,
    /// In part, as the right side of a merge join.
    Searched,
}

pub fn cut(plan: &Plan, context: &Context) -> Vec<Stage> {
    let mut cutter = Cutter { plan, context, stages: Vec::new(), splits: BTreeMap::new() };
    for (number, &output) in plan.outputs.iter().enumerate() {
        cutter.stage(plan.nodes[output].clone(), Sink::Output(number));
    }
    cutter.stages
}

/// The plan of a stage that has no exchange below it.
pub fn extract(plan: &Plan, root: NodeId) -> Plan {
    let mut stage = Plan { values: plan.values.clone(), nodes: plan.nodes.clone(), outputs: vec![root] };
    stage.prune();
    stage
}

struct Cutter<'a> {
    plan: &'a Plan,
    context: &'a Context,
    stages: Vec<Stage>,
    /// The stage that feeds each SPLIT.
    splits: BTreeMap<NodeId, usize>,
}

/// A stage while its nodes are being copied.
#[derive(Default)]
struct Draft {
    nodes: Vec<Node>,
    source: Option<Source>,
    broadcasts: Vec<usize>,
    side_loads: Vec<(usize, SideUse)>,
    is_merged: bool,
}

impl Cutter<'_> {
    /// Makes the stage that ends in `root`, after those that feed it, and returns its number.
    fn stage(&mut self, root: Node, sink: Sink) -> usize {
        let mut draft = Draft::default();
        let root = self.copy_inputs(root, None, &mut draft);
        let mut plan = Plan { values: self.plan.values.clone(), nodes: draft.nodes, outputs: vec![root] };
        let callbacks = drop_unused_values(&mut plan);
        let mut origins: Vec<_> = plan.nodes.iter().map(|node| node.origin).collect();
        origins.dedup();
        self.stages.push(Stage {
            description: explain::describe(&plan, root, self.context),
            plan,
            source: draft.source.expect("every stage has a main input"),
            broadcasts: draft.broadcasts,
            sink,
            side_loads: draft.side_loads,
            callbacks,
            origins,
            task_size: None,
        });
        self.stages.len() - 1
    }

    /// Copies a node and all below it in the same stage. Inputs are visited in the order in which the
    /// task reads them, which is the main one last.
    fn copy_inputs(&mut self, mut node: Node, side_use: Option<SideUse>, draft: &mut Draft) -> NodeId {
        let (order, other_use) = match &node.operator {
            Operator::Join(join) if join.strategy == Strategy::Merge => {
                (join.read_order(), SideUse::Searched)
            }
            Operator::Join(join) => (join.read_order(), SideUse::Replicated),
            _ => ((0..node.inputs.len()).rev().collect(), SideUse::Keys),
        };
        draft.is_merged |= other_use == SideUse::Searched && side_use.is_none();
        for &index in &order {
            let is_main = Some(&index) == order.last();
            let side_use = side_use.or((!is_main).then_some(other_use));
            node.inputs[index] = self.copy(node.inputs[index], side_use, draft);
        }
        draft.nodes.push(node);
        draft.nodes.len() - 1
    }

    fn copy(&mut self, id: NodeId, side_use: Option<SideUse>, draft: &mut Draft) -> NodeId {
        let mut node = self.plan.nodes[id].clone();
        match &node.operator {
            Operator::Scan(scan) => match side_use {
                Some(side_use) => draft.side_loads.push((scan.load, side_use)),
                None => draft.source = Some(Source::Load { load: scan.load, is_merged: draft.is_merged }),
            },
            Operator::FromPig(rows) => {
                let columns =
                    (0..rows.values.len()).filter(|&column| rows.packed.contains(&rows.values[column]));
                draft.source = Some(Source::Pig { origin: node.origin, columns: columns.collect() });
            }
            Operator::Split(columns) => {
                let sender = self
                    .splits
                    .get(&id)
                    .copied()
                    .unwrap_or_else(|| self.forward(&node, 0, columns.kept.clone()));
                self.splits.insert(id, sender);
                draft.source = Some(Source::Split(sender));
                node = receiver(&node, &forwarding(columns.kept.clone()));
            }
            Operator::Union { values, is_local: false } => {
                let senders = (0..node.inputs.len())
                    .map(|input| self.forward(&node, input, self.plan.merged_from(values, input)));
                draft.source = Some(Source::Union(senders.collect()));
                node = receiver(&node, &forwarding(values.clone()));
            }
            Operator::Exchange(exchange) => {
                let exchange = self.send(id, exchange.clone(), draft);
                node = receiver(&node, &exchange);
            }
            _ => {}
        }
        self.copy_inputs(node, side_use, draft)
    }

    fn forward(&mut self, node: &Node, input: usize, values: Vec<usize>) -> usize {
        let operator = Operator::Exchange(forwarding(values));
        self.stage(Node { operator, inputs: vec![node.inputs[input]], origin: node.origin }, Sink::Forward)
    }

    /// Makes the stage that feeds an exchange, and notes it as an input of the draft.
    fn send(&mut self, id: NodeId, mut exchange: Exchange, draft: &mut Draft) -> Exchange {
        let is_shuffle = exchange.distribution.is_shuffle();
        exchange.id = id as u32;
        // On MapReduce, what a reducer sends waits in a temporary file for the next job.
        exchange.is_stuffed =
            !(is_shuffle && (self.context.is_tez || self.plan.is_in_map(self.plan.input(id))));
        let root = Node { operator: Operator::Exchange(exchange.clone()), ..self.plan.nodes[id].clone() };
        let sender = self.stage(root, if is_shuffle { Sink::Shuffle } else { Sink::Broadcast });
        match &mut draft.source {
            _ if !is_shuffle => draft.broadcasts.push(sender),
            Some(Source::Shuffle { senders, reducers }) => {
                senders.push(sender);
                reducers.is_exclusive |= exchange.reducers.is_exclusive;
            }
            source => *source = Some(Source::Shuffle { senders: vec![sender], reducers: exchange.reducers }),
        }
        exchange
    }
}

fn forwarding(values: Vec<usize>) -> Exchange {
    let distribution = Distribution::Forward;
    Exchange {
        id: Exchange::MAIN,
        distribution,
        values,
        keeps_order: true,
        is_stuffed: true,
        ..Exchange::default()
    }
}

fn receiver(node: &Node, exchange: &Exchange) -> Node {
    let Exchange { id, is_stuffed, .. } = *exchange;
    let operator = Operator::Receive { exchange: id, values: exchange.values.clone(), is_stuffed };
    Node { operator, inputs: Vec::new(), origin: node.origin }
}

/// Leaves only a type where the stage computes no value, and returns the callbacks that it may call.
fn drop_unused_values(plan: &mut Plan) -> BTreeSet<usize> {
    let computed = demand(plan).computed;
    let mut callbacks = BTreeSet::new();
    for (value, expr) in plan.values.iter_mut().enumerate() {
        if !computed.contains(&value) && !matches!(expr.op, Op::Carried { .. } | Op::Merged(_)) {
            *expr = Expr::leaf(expr.of, Op::Given);
        }
        expr.walk(&mut |op| callbacks.extend(op.callback()));
    }
    for node in &plan.nodes {
        if let Operator::Aggregate(aggregate) = &node.operator {
            let functions = aggregate.accumulators.iter().map(|each| each.function);
            callbacks.extend(functions.filter_map(|each| {
                if let Function::Combine(callback) = each { Some(callback) } else { None }
            }));
        }
    }
    callbacks
}
