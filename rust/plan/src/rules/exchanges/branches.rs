//! Runs a join or a COGROUP of small results in the reducer that makes them, which saves a job for each.
//!
//! ```text
//! a > shuffle > aggregate > shuffle -+            a > shuffle > aggregate -+
//! b > shuffle > aggregate > shuffle -+-> join  => b > shuffle > aggregate -+-> join
//! ```
//!
//! One reducer then takes the blocks of all branches, one branch after another.

use std::collections::BTreeSet;

use super::Exchanges;
use crate::rules::unions::MOST_INPUTS;
use crate::{Aggregate, Distribution, NodeId, Operator, Scope, Size, Sort, Strategy};

/// The rows are no longer cut into partitions, so more than this would spill for longer than a job takes.
const MOST_HELD_BYTES: u64 = 128 << 20;

impl Exchanges<'_, '_> {
    pub(super) fn merge_branches(&mut self) {
        let mut unpartitioned = BTreeSet::new();
        for node in self.planner.plan.bottom_up() {
            let input = self.planner.plan.nodes[node].inputs.first().copied();
            let follows = input.is_some_and(|input| unpartitioned.contains(&input));
            let operator = match self.planner.plan.operator(node).clone() {
                Operator::Aggregate(own) if follows && own.scope == Scope::Partition => {
                    Operator::Aggregate(Aggregate { scope: Scope::Task, ..own })
                }
                Operator::Sort(own) if follows && own.scope == Scope::Partition => {
                    Operator::Sort(Sort { scope: Scope::Task, ..own })
                }
                Operator::Join(mut join) if join.strategy == Strategy::Shuffle => {
                    let streamed = (!join.keeps_order).then_some(join.streamed);
                    if !self.merge(node, &join.read_order(), streamed) {
                        continue;
                    }
                    join.is_unpartitioned = true;
                    Operator::Join(join)
                }
                union @ Operator::Union { is_local: true, .. } => {
                    let order = Vec::from_iter((0..self.planner.plan.nodes[node].inputs.len()).rev());
                    if !self.merge(node, &order, None) {
                        continue;
                    }
                    union
                }
                _ => continue,
            };
            self.set(node, operator);
            unpartitioned.insert(node);
        }
    }

    /// Takes away the shuffles below `node` that only lead from one single reducer to another, and says
    /// whether there were any. The node reads its inputs in `order`, and holds all but `streamed`.
    fn merge(&mut self, node: NodeId, order: &[usize], streamed: Option<usize>) -> bool {
        let plan = &*self.planner.plan;
        let inputs = plan.nodes[node].inputs.clone();
        let held = order.iter().filter(|&&index| Some(index) != streamed);
        let size: Size = held.map(|&index| self.size(inputs[index])).sum();
        if !size.is_known || size.bytes > MOST_HELD_BYTES || !inputs.iter().all(|&own| self.is_single(own)) {
            return false;
        }
        let branches: Vec<_> = inputs.iter().map(|&input| self.branch(plan.input(input))).collect();
        let shuffles: Vec<_> =
            branches.iter().zip(&inputs).map(|(own, &input)| own.clone().unwrap_or(vec![input])).collect();
        let all = shuffles.concat();
        // Pig would write all rows of a SPLIT to a file, where it now feeds several shuffles in one pass.
        let follows_split = |&shuffle: &NodeId| plan.follows_split(plan.input(shuffle));
        // A user's function may be slow, and stock runs the branches side by side.
        let most_branches = if plan.has_only_pure_values() { usize::MAX } else { 1 };
        if !(1..=most_branches).contains(&branches.iter().flatten().count())
            || all.len() > MOST_INPUTS
            || all.iter().any(follows_split)
        {
            return false;
        }

        let (plan, mut next_branch) = (&mut *self.planner.plan, 0);
        for &index in order {
            let first_branch = next_branch;
            for &shuffle in &shuffles[index] {
                let Operator::Exchange(exchange) = &mut plan.nodes[shuffle].operator else { continue };
                exchange.branch += first_branch;
                next_branch = next_branch.max(exchange.branch + 1);
                (exchange.reducers.is_exclusive, exchange.reducers.is_read_at_launch) = (true, false);
                if branches[index].is_none() {
                    exchange.distribution = Distribution::Single;
                }
            }
            if branches[index].is_some() {
                plan.nodes[node].inputs[index] = plan.input(inputs[index]);
            }
        }
        true
    }

    /// The shuffles into the single reducer that computes `node`, if it can share its task with others.
    fn branch(&self, node: NodeId) -> Option<Vec<NodeId>> {
        let plan = &self.planner.plan;
        let (mut waiting, mut shuffles) = (vec![self.is_single(node).then_some(node)?], Vec::new());
        while let Some(node) = waiting.pop() {
            match plan.operator(node) {
                Operator::Exchange(exchange) if exchange.distribution.is_shuffle() => shuffles.push(node),
                // A broadcast arrives before any branch, and a LIMIT leaves some of its blocks unread.
                Operator::Exchange(_) | Operator::Limit(_) => return None,
                _ => waiting.extend(&plan.nodes[node].inputs),
            }
        }
        Some(shuffles)
    }
}
