//! Cuts an aggregate into a partial one, a shuffle and a final one.

use super::Exchanges;
use crate::rules::aggregates;
use crate::rules::unions::{self, Branch};
use crate::{
    Aggregate, Distribution, Exchange, Function, Key, NodeId, NullKeys, Op, Operator, Reducers, Sample,
    Scope, Slices, ValueId,
};

/// What a group takes, roughly, and how many of those a sample may have missed.
const GROUP_BYTES: u64 = 256;

impl Exchanges<'_, '_> {
    pub(super) fn aggregate(&mut self, node: NodeId, aggregate: Aggregate) {
        let input = self.input(node);
        if aggregate.scope != Scope::Global {
            // This is the upper of two aggregates, whose keys are partitioned as the lower one's are.
            let scope = if let Operator::Aggregate(lower) = self.planner.plan.operator(input) {
                lower.scope
            } else {
                Scope::Task
            };
            return self.set(node, Operator::Aggregate(Aggregate { scope, ..aggregate }));
        }
        let shuffle_key = aggregate.shuffle_key.clone().unwrap_or_else(|| aggregate.output_key.clone());
        let mut key = aggregate.key.clone();
        key.parts.truncate(shuffle_key.parts.len());
        let mut reducers = self.planner.reducers(aggregate.layout, self.size(input));
        if self.stays_in_reducer(node, reducers)
            || self.shares_join_shuffle(input, &key, &aggregate, reducers)
        {
            return self.set(node, Operator::Aggregate(Aggregate { scope: Scope::Task, ..aggregate }));
        }
        let partials = self.partial_aggregates(node, &aggregate);
        let mut samples = Vec::new();
        for (input, partial) in &partials {
            let key = Key { parts: partial.key.parts[..key.parts.len()].to_vec(), ..key };
            let values = partial.accumulators.iter().flat_map(|each| each.inputs.clone()).collect();
            samples.push(self.sample_of(*input, &key, values, reducers, false));
        }
        let bytes = |((input, _), sample): (&(NodeId, _), &Option<Sample>)| {
            sample.as_ref().map_or(self.planner.text_bytes(*input) / 4, |sample| sample.bytes)
        };
        let mut bytes = partials.iter().zip(&samples).map(bytes).sum();
        let has = |test: fn(Function) -> bool| aggregate.accumulators.iter().any(|each| test(each.function));
        let groups: Option<u64> = samples.iter().map(|sample| sample.as_ref()?.distinct_keys).sum();
        if let Some(groups) = groups.filter(|_| !has(|function| function == Function::Collect)) {
            self.small.insert(node, groups * GROUP_BYTES);
            if aggregate.shuffle_key.is_none() {
                for (input, _) in &partials {
                    self.cheap_bytes
                        .entry(*input)
                        .and_modify(|sent| *sent = (*sent).min(groups * GROUP_BYTES));
                }
                bytes = groups * GROUP_BYTES;
                if !aggregate.layout.is_visible {
                    reducers = self.planner.reducers(aggregate.layout, self.size(node));
                }
            }
        }
        let inputs: Vec<_> = partials.iter().map(|(input, _)| *input).collect();
        reducers = self.for_sent_bytes(reducers, aggregate.layout, &inputs);
        let keeps_order =
            has(|function| matches!(function, Function::Collect | Function::Top(_) | Function::Combine(_)));
        let sample = samples.into_iter().flatten().max_by_key(|sample| sample.bytes);
        let distribution = self.by_key(shuffle_key, aggregate.layout.is_visible, bytes, sample, reducers);
        let mut merging = Aggregate { scope: Scope::Partition, ..aggregates::merging(&aggregate) };
        let (partials, mut receiver): (Vec<_>, _) =
            (partials.into_iter().map(|(_, partial)| partial).collect(), node);
        if partials.len() > 1 {
            unions::merge(self.planner.plan, &mut merging, &partials);
            receiver = input;
            self.set(receiver, Operator::Union { values: Vec::new(), is_local: true });
        }
        self.set(node, Operator::Aggregate(merging));
        for (turn, (index, partial)) in (0..).zip(partials.into_iter().enumerate().rev()) {
            let partial = Operator::Aggregate(Aggregate { scope: Scope::Partial, ..partial });
            self.planner.plan.insert_below(receiver, index, partial);
            let distribution = distribution.clone();
            self.shuffle(
                receiver,
                index,
                Exchange { distribution, reducers, turn, keeps_order, ..Exchange::default() },
            );
        }
    }

    /// The aggregate on its input or, if that is a union, on each of the union's.
    fn partial_aggregates(&mut self, node: NodeId, aggregate: &Aggregate) -> Vec<(NodeId, Aggregate)> {
        let (input, plan) = (self.input(node), &mut *self.planner.plan);
        let branches = plan.nodes[input].inputs.clone();
        if !matches!(plan.operator(input), Operator::Union { .. })
            || !(2..=unions::MOST_INPUTS).contains(&branches.len())
        {
            return vec![(input, aggregate.clone())];
        }
        let own = |(index, branch)| (branch, Branch::new(plan, index).aggregate(aggregate));
        branches.into_iter().enumerate().map(own).collect()
    }

    /// Whether the rows come straight from an inner join that shuffles on the aggregate's key. If so,
    /// that shuffle is changed to give the aggregate its reducers and, if it is visible, its layout.
    fn shares_join_shuffle(
        &mut self,
        input: NodeId,
        key: &Key,
        aggregate: &Aggregate,
        reducers: Reducers,
    ) -> bool {
        let plan = &mut *self.planner.plan;
        let is_step = |&node: &NodeId| {
            matches!(plan.operator(node), Operator::Filter { .. } | Operator::Compute { .. })
        };
        let Some(node) = plan.streamed_path(input).into_iter().find(|node| !is_step(node)) else {
            return false;
        };
        let Operator::Join(join) = plan.operator(node).clone() else { return false };
        let is_key_part = |index: usize, value: ValueId| match plan.values[plan.unprinted(value)].op {
            Op::Carried { input, value } => {
                plan.unprinted(value) == plan.unprinted(join.sides[input].key.parts[index].value)
            }
            _ => false,
        };
        let has_no_hot_keys = |&input: &NodeId| matches!(plan.exchange(input), Some(Exchange { distribution: Distribution::Hash { hot, nulls: NullKeys::Drop, .. }, .. }) if hot.is_empty());
        let inputs = plan.nodes[node].inputs.clone();
        let is_shared = inputs.iter().all(has_no_hot_keys)
            && key.parts.len() == join.sides[0].key.parts.len()
            && key.values().into_iter().enumerate().all(|(index, value)| is_key_part(index, value));
        if is_shared && aggregate.layout.is_visible {
            for (side, input) in inputs.into_iter().enumerate() {
                let plan = &mut *self.planner.plan;
                let Some(old) = plan.exchange(input).cloned() else { continue };
                let Distribution::Hash { key: own, slices, nulls, .. } = old.distribution.clone() else {
                    continue;
                };
                let key = Key { is_tuple: key.is_tuple, ..own };
                plan.nodes[node].inputs[side] = plan.input(input);
                let distribution = Distribution::StockHash { key, slices: Slices::Hashed(slices), nulls };
                self.shuffle(node, side, Exchange { distribution, reducers, ..old });
            }
        }
        is_shared
    }
}
