//! Works out which values each node must pass on. Nothing else is computed, held, shuffled or spilled.

use std::collections::BTreeSet;

use crate::expr::{Op, ValueId};
use crate::graph::Plan;
use crate::node::{Bounds, Columns, Crossing, Distribution, Key, NodeId, Operator};

type Values = BTreeSet<ValueId>;

/// What pruning found.
pub struct Demand {
    /// For each node, the values that are asked for on its rows.
    pub wanted: Vec<Values>,
    /// The values that are computed from others or from a record, on some node's rows.
    pub computed: Values,
}

impl Plan {
    /// Tells each node which of its values are used.
    pub fn prune(&mut self) {
        demand(self);
    }
}

/// Prunes a plan, from its outputs down.
pub fn demand(plan: &mut Plan) -> Demand {
    let mut demand = Demand { wanted: vec![Values::new(); plan.nodes.len()], computed: Values::new() };
    for node in plan.bottom_up().into_iter().rev() {
        let mut operator = plan.operator(node).clone();
        let mut pruning =
            Pruning { plan, node, wanted: demand.wanted[node].clone(), computed: &mut demand.computed };
        let needs = pruning.needs(&mut operator);
        for (&input, values) in plan.nodes[node].inputs.iter().zip(needs) {
            demand.wanted[input].extend(values);
        }
        plan.nodes[node].operator = operator;
    }
    demand
}

/// The values that a node computes for its own work, whatever is asked of it.
pub fn operands(plan: &Plan, node: NodeId) -> Vec<ValueId> {
    let mut pruning = Pruning { plan, node, wanted: Values::new(), computed: &mut Values::new() };
    pruning.needs(&mut plan.operator(node).clone()).concat()
}

struct Pruning<'a> {
    plan: &'a Plan,
    node: NodeId,
    wanted: Values,
    computed: &'a mut Values,
}

impl Pruning<'_> {
    /// What the node needs of each of its inputs.
    fn needs(&mut self, operator: &mut Operator) -> Vec<Vec<ValueId>> {
        let wanted: Vec<_> = self.wanted.iter().copied().collect();
        match operator {
            Operator::Scan(_) => {
                let fields = self.provided(&[]);
                self.computed.extend(fields);
                Vec::new()
            }
            Operator::FromPig(rows) => {
                let used = self.provided(&[]);
                rows.packed = rows.values.iter().copied().filter(|value| used.contains(value)).collect();
                Vec::new()
            }
            Operator::Receive { values, .. } => {
                self.provided(values);
                Vec::new()
            }
            Operator::Filter { condition, .. } => vec![[wanted, vec![*condition]].concat()],
            Operator::Compute { values, .. } => vec![[&wanted[..], values].concat()],
            Operator::SemiJoin { key, other_key } => {
                vec![[wanted, key.values()].concat(), other_key.values()]
            }
            Operator::Repeat { tag, columns, .. } => vec![without(self.keep(columns), *tag)],
            Operator::Unnest { bag, tuple, columns } => {
                vec![[without(self.keep(columns), *tuple), vec![*bag]].concat()]
            }
            Operator::Split(columns) => vec![self.keep(columns)],
            Operator::Union { values, .. } => {
                *values = self.provided(&[]);
                let inputs = 0..self.plan.nodes[self.node].inputs.len();
                inputs.map(|input| self.plan.merged_from(values, input)).collect()
            }
            Operator::Join(join) => {
                join.sides.iter_mut().for_each(|side| side.carried.clear());
                for after in self.provided(&[]) {
                    if let Op::Carried { input, value } = self.plan.values[after].op {
                        join.sides[input].carried.push(Crossing { before: value, after });
                    }
                }
                let needs = join.sides.iter().map(|side| {
                    let carried = side.carried.iter().map(|crossing| crossing.before);
                    carried.chain(side.key.values()).chain(side.position).chain(side.role).collect()
                });
                needs.collect()
            }
            Operator::Aggregate(aggregate) => {
                let outputs: Vec<_> =
                    aggregate.accumulators.iter().flat_map(|each| each.outputs.clone()).collect();
                let mut needs = aggregate.key.values();
                needs.extend(aggregate.accumulators.iter().flat_map(|each| &each.inputs));
                // Until it is lowered, an aggregate's functions are still in the values above it.
                for value in self.provided(&outputs) {
                    match &self.plan.values[value].op {
                        Op::Carried { value, .. } => needs.push(*value),
                        Op::Accumulated { value, distinct, .. } => {
                            needs.extend(distinct.iter().chain([value]))
                        }
                        _ => {}
                    }
                }
                vec![needs]
            }
            Operator::Sort(sort) => {
                self.plan.frontier(sort.limit, &[], self.computed);
                vec![[self.keep(&mut sort.columns), sort.group.values(), sort.order.values()].concat()]
            }
            Operator::Limit(limit) => {
                self.plan.frontier([limit.rows], &[], self.computed);
                vec![self.keep(&mut limit.columns)]
            }
            Operator::Rank(rank) => {
                vec![[without(self.keep(&mut rank.columns), rank.output), rank.key.values()].concat()]
            }
            Operator::RankTotals { rank, .. } => vec![vec![*rank]],
            Operator::RankOffsets { rank, output, totals, columns, .. } => {
                vec![[without(self.keep(columns), *output), vec![*rank]].concat(), totals.to_vec()]
            }
            Operator::SampleKeys { key, .. } => vec![key.values()],
            Operator::Exchange(exchange) => {
                // At the end of a stage's plan nothing asks for them, and they are settled already.
                if !self.plan.outputs.contains(&self.node) {
                    // A null that stands in for another input's column need not be sent.
                    exchange.values = wanted
                        .into_iter()
                        .filter(|&value| !matches!(self.plan.values[value].op, Op::Null))
                        .collect();
                }
                exchange_needs(&exchange.distribution, exchange.values.clone())
            }
            Operator::ToText { values, .. } | Operator::ToPig { values, .. } => vec![values.clone()],
            Operator::ToSample { key, values } => vec![[&key.values()[..], values].concat()],
        }
    }

    /// The values that the node itself must give, so that all that is wanted can be computed from them.
    fn provided(&mut self, available: &[ValueId]) -> Vec<ValueId> {
        self.plan.frontier(self.wanted.iter().copied(), available, self.computed)
    }

    fn keep(&mut self, columns: &mut Columns) -> Vec<ValueId> {
        columns.kept = self.provided(&columns.all);
        columns.kept.clone()
    }
}

fn exchange_needs(distribution: &Distribution, sent: Vec<ValueId>) -> Vec<Vec<ValueId>> {
    let with_hashes = |key: &Key| key.parts.iter().flat_map(|part| part.hash).chain(key.values()).collect();
    match distribution {
        Distribution::Forward | Distribution::Broadcast | Distribution::Single => vec![sent],
        Distribution::Hash { key, position, role, .. } => {
            let sent = sent.into_iter().filter(|value| Some(value) != role.as_ref());
            vec![sent.chain(key.values()).chain(*position).collect()]
        }
        Distribution::StockHash { key, .. } => vec![[sent, with_hashes(key)].concat()],
        Distribution::Range { key, bounds: Bounds::Sampled { outputs, .. }, .. } => {
            vec![[sent, key.values()].concat(), outputs.to_vec()]
        }
        Distribution::Range { key, .. } => vec![[sent, key.values()].concat()],
    }
}

fn without(values: Vec<ValueId>, unwanted: ValueId) -> Vec<ValueId> {
    values.into_iter().filter(|&value| value != unwanted).collect()
}

impl Plan {
    /// Follows `wanted` down to leaves and to the values that are `available`, and returns those.
    /// All that lies between is added to `computed`.
    pub(crate) fn frontier(
        &self,
        wanted: impl IntoIterator<Item = ValueId>,
        available: &[ValueId],
        computed: &mut Values,
    ) -> Vec<ValueId> {
        let available: Values = available.iter().copied().collect();
        let (mut waiting, mut seen, mut frontier) = (Vec::from_iter(wanted), Values::new(), Values::new());
        while let Some(value) = waiting.pop() {
            if available.contains(&value) || self.values[value].op.is_leaf() {
                frontier.insert(value);
            } else if seen.insert(value) {
                waiting.extend(self.values[value].dependencies());
            }
        }
        computed.extend(seen);
        frontier.into_iter().collect()
    }

    /// What each column of a union is in one of its inputs.
    pub fn merged_from(&self, columns: &[ValueId], input: usize) -> Vec<ValueId> {
        let source = |&column: &ValueId| match &self.values[column].op {
            Op::Merged(values) => Some(values[input]),
            _ => None,
        };
        columns.iter().filter_map(source).collect()
    }
}
