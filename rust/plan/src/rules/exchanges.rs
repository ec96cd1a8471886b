//! Puts an exchange wherever a node needs rows that are in other tasks, and leaves it out where the
//! rows are already partitioned as the node needs them.

use std::collections::BTreeMap;

use pigiron_columns::Type;
use pigiron_sort::Bound;

use super::reducers::{ONE, SmallResults};
use super::sides::WINDOWS;
use super::unions::{self, Branch};
use super::{Planner, aggregates, layout, ranks, skew};
use crate::prune::demand;
use crate::{
    Aggregate, Bounds, Columns, Distribution, Exchange, Function, Join, Key, Layout, Limit, NodeId, NullKeys, Op,
    Operator, Reducers, Sample, Scope, Size, Slices, Sort, Strategy, ValueId,
};

/// Sampling less than this would take longer than the partitions save.
const FEWEST_SAMPLED_BYTES: u64 = 16 << 20;
/// A sorted file gives one bound for each window, so there is a window for this much of it.
const BYTES_PER_WINDOW: u64 = 64 << 20;
const MOST_WINDOWS: u64 = 256;
const WINDOWS_FOR_A_SIZE: u64 = 6;
/// What a group takes, roughly, and how many of those a sample may have missed.
const GROUP_BYTES: u64 = 256;

pub fn insert(planner: &mut Planner) {
    let wanted = demand(planner.plan).wanted.into_iter().map(Vec::from_iter).collect();
    let mut rule = Exchanges {
        planner,
        wanted,
        small: SmallResults::new(),
        cheap_bytes: BTreeMap::new(),
        merged_count: None,
    };
    for node in rule.planner.plan.bottom_up() {
        match rule.planner.plan.operator(node).clone() {
            Operator::Join(join) if join.strategy == Strategy::Shuffle => rule.join(node, join),
            Operator::Aggregate(aggregate) => rule.aggregate(node, aggregate),
            Operator::Sort(sort) => rule.sort(node, sort),
            Operator::Limit(limit) => rule.limit(node, limit),
            // Stock's RANK ends in a map task, whose part files have other names than a reducer's.
            Operator::Rank(rank)
                if (rank.layout.is_visible && !rule.planner.context.is_tez) || !rule.is_single(node) =>
            {
                ranks::add_offsets(rule.planner.plan, node, rank)
            }
            _ => {}
        }
    }
    rule.allow_merging_of_single_reducers();
}

struct Exchanges<'a, 'b> {
    planner: &'a mut Planner<'b>,
    /// The values that are asked for on the rows of each node that the plan had before this rule.
    wanted: Vec<Vec<ValueId>>,
    small: SmallResults,
    /// For the nodes that were sampled, [`Exchange::cheap_bytes`].
    cheap_bytes: BTreeMap<NodeId, u64>,
    /// The number of reducers of the shuffles that Pig may merge, once there is one. It is 0 if Pig counts them.
    merged_count: Option<u32>,
}

impl Exchanges<'_, '_> {
    fn input(&self, node: NodeId) -> NodeId {
        self.planner.plan.input(node)
    }

    fn size(&self, node: NodeId) -> Size {
        self.planner.size(node, &self.small)
    }

    fn set(&mut self, node: NodeId, operator: Operator) {
        self.planner.plan.nodes[node].operator = operator;
    }

    /// Whether all rows of `node` are in one reducer.
    fn is_single(&self, node: NodeId) -> bool {
        let exchange = self.planner.plan.exchange(self.planner.plan.driver(node));
        exchange.is_some_and(|exchange| exchange.reducers.is_fixed && exchange.reducers.count == 1)
    }

    /// Whether `node` can run in the reducer that makes its input. That reducer is then kept single.
    fn stays_in_reducer(&mut self, node: NodeId, reducers: Reducers) -> bool {
        let stays = reducers == ONE && self.is_single(self.input(node));
        let driver = self.planner.plan.driver(self.input(node));
        if stays && let Operator::Exchange(exchange) = &mut self.planner.plan.nodes[driver].operator {
            (exchange.reducers.is_exclusive, exchange.reducers.is_read_at_launch) = (true, false);
        }
        stays
    }

    /// Puts a shuffle between `node` and one of its inputs.
    fn shuffle(&mut self, node: NodeId, input: usize, mut exchange: Exchange) -> NodeId {
        let (plan, is_tez) = (&mut *self.planner.plan, self.planner.context.is_tez);
        let (source, reducers) = (plan.nodes[node].inputs[input], &mut exchange.reducers);
        let is_by_stock = matches!(exchange.distribution, Distribution::StockHash { .. });
        // On MapReduce, Pig merges the GROUPs that follow a SPLIT into one job with one PARALLEL. That
        // saves jobs, and is harmless among those that have the same.
        let count = if reducers.is_fixed { reducers.count } else { 0 };
        let follows_split = matches!(plan.operator(plan.driver(source)), Operator::Split(_));
        let may_merge = is_by_stock
            && plan.nodes[node].inputs.len() == 1
            && plan.is_in_map(source)
            && (!follows_split || *self.merged_count.get_or_insert(count) == count);
        reducers.is_exclusive = reducers.is_fixed && (is_tez || !may_merge);
        reducers.is_read_at_launch =
            !is_tez && !reducers.is_exclusive && !matches!(exchange.distribution, Distribution::Hash { .. });
        // Only the map tasks of a job know the number of its reducers.
        let needs_map = reducers.is_read_at_launch && !plan.is_in_map(source);
        let is_partial = matches!(
            plan.operator(source),
            Operator::Aggregate(Aggregate { scope: Scope::Partial, .. })
                | Operator::Sort(Sort { scope: Scope::Partial, .. })
        );
        exchange.cheap_bytes =
            self.cheap_bytes.get(&if is_partial { plan.input(source) } else { source }).copied();
        let added = plan.insert_below(node, input, Operator::Exchange(exchange));
        if needs_map {
            self.split_below(added);
        }
        added
    }

    /// Ends the stage just before `node`, with all that `node` needs computed.
    fn split_below(&mut self, node: NodeId) -> NodeId {
        let all = Vec::from_iter(demand(self.planner.plan).wanted.swap_remove(self.input(node)));
        self.planner.plan.insert_below(node, 0, Operator::Split(Columns { all, kept: Vec::new() }))
    }

    /// Where no reducer can be merged with a larger number, merging only saves jobs.
    fn allow_merging_of_single_reducers(&mut self) {
        let (plan, context) = (&mut *self.planner.plan, self.planner.context);
        let shuffles = |operator: &Operator| matches!(operator, Operator::Exchange(exchange) if exchange.distribution.is_shuffle());
        let nodes: Vec<_> =
            plan.bottom_up().into_iter().filter(|&node| shuffles(plan.operator(node))).collect();
        let is_single = |&node: &NodeId| {
            plan.exchange(node)
                .is_some_and(|exchange| exchange.reducers.is_fixed && exchange.reducers.count == 1)
        };
        if !context.is_tez && !context.has_parallel && nodes.iter().all(is_single) {
            for node in nodes {
                if let Operator::Exchange(exchange) = &mut plan.nodes[node].operator {
                    exchange.reducers = ONE;
                }
            }
        }
    }

    /// A sample of `key` on the rows of `node`, if they are enough to be worth one.
    fn sample(&mut self, node: NodeId, key: &Key, reducers: Reducers, is_needed: bool) -> Option<Sample> {
        self.sample_of(node, key, self.wanted.get(node).cloned().unwrap_or_default(), reducers, is_needed)
    }

    /// The same, where `values` are what will be sent.
    fn sample_of(
        &mut self,
        node: NodeId,
        key: &Key,
        values: Vec<ValueId>,
        reducers: Reducers,
        is_needed: bool,
    ) -> Option<Sample> {
        let bytes = self.planner.text_bytes(node);
        let windows = (bytes / BYTES_PER_WINDOW).clamp(WINDOWS, MOST_WINDOWS);
        let windows = windows.max(if is_needed { 3 * u64::from(reducers.count) } else { 0 });
        let sample = (is_needed || bytes >= FEWEST_SAMPLED_BYTES)
            .then(|| self.planner.sample(node, key, values, windows))??;
        self.note_cost(node, &sample);
        Some(sample)
    }

    fn note_cost(&mut self, node: NodeId, sample: &Sample) {
        if !sample.needs_jvm && !sample.has_gaps {
            self.cheap_bytes.insert(node, sample.sent_bytes);
        }
    }

    /// The distribution that brings each key's rows together, for a GROUP or a join with stock's layout.
    /// The reducers will hold about `bytes`.
    fn by_key(
        &self,
        key: Key,
        is_visible: bool,
        bytes: u64,
        sample: Option<Sample>,
        reducers: Reducers,
    ) -> Distribution {
        let (slices, nulls) = (self.planner.slices(bytes, reducers), NullKeys::Keep);
        if !is_visible {
            return Distribution::Hash { key, slices, nulls, hot: Vec::new(), position: None, role: None };
        }
        Distribution::StockHash { slices: sorted_slices(&key, sample, slices), key, nulls }
    }

    fn join(&mut self, node: NodeId, mut join: Join) {
        let mut reducers = self.planner.reducers(join.layout, self.size(node));
        let inputs = self.planner.plan.nodes[node].inputs.clone();
        let distributions = if layout::has_stock_layout(&join) {
            let distributions = self.stock_distributions(&join, &inputs, reducers);
            self.note_costs_of_sides(&join, &inputs);
            distributions
        } else {
            self.note_costs_of_sides(&join, &inputs);
            reducers = self.for_sent_bytes(reducers, join.layout, &inputs);
            self.free_distributions(node, &mut join, reducers)
        };
        for (turn, side) in (0..).zip(join.read_order()) {
            let (distribution, keeps_order) = (distributions[side].clone(), join.keeps_order);
            self.shuffle(
                node,
                side,
                Exchange { distribution, reducers, turn, keeps_order, ..Exchange::default() },
            );
        }
        self.set(node, Operator::Join(join));
    }

    fn note_costs_of_sides(&mut self, join: &Join, inputs: &[NodeId]) {
        for (side, &input) in join.sides.iter().zip(inputs) {
            if !self.cheap_bytes.contains_key(&input) && self.planner.text_bytes(input) >= FEWEST_SAMPLED_BYTES {
                let values = self.wanted.get(input).cloned().unwrap_or_default();
                let sample = self.planner.sample(input, &side.key, values, WINDOWS_FOR_A_SIZE);
                sample.inspect(|sample| self.note_cost(input, sample));
            }
        }
    }

    fn for_sent_bytes(&self, reducers: Reducers, layout: Layout, inputs: &[NodeId]) -> Reducers {
        let plan = &self.planner.plan;
        // A fixed number would keep Pig from merging the shuffles of one LOAD into one job.
        let sent = |&input: &NodeId| match plan.operator(plan.driver(input)) {
            Operator::Split(_) => None,
            _ => self.cheap_bytes.get(&input).copied(),
        };
        let sent: Option<u64> = inputs.iter().map(sent).sum();
        sent.map_or(reducers, |sent| self.planner.fewer_reducers(reducers, layout, sent))
    }

    fn stock_distributions(
        &mut self,
        join: &Join,
        inputs: &[NodeId],
        reducers: Reducers,
    ) -> Vec<Distribution> {
        let largest =
            (0..inputs.len()).max_by_key(|&side| self.planner.text_bytes(inputs[side])).unwrap_or(0);
        let sample = self.sample(inputs[largest], &join.sides[largest].key, reducers, false);
        // The sorted result of a partition is held beside its table.
        let bytes = sample.as_ref().map_or(0, |sample| 2 * sample.bytes);
        let slices = sorted_slices(&join.sides[largest].key, sample, self.planner.slices(bytes, reducers));
        let distribution = |side: &crate::JoinSide| Distribution::StockHash {
            key: side.key.clone(),
            slices: slices.clone(),
            nulls: if side.is_preserved { NullKeys::Keep } else { NullKeys::Drop },
        };
        join.sides.iter().map(distribution).collect()
    }

    fn free_distributions(&mut self, node: NodeId, join: &mut Join, reducers: Reducers) -> Vec<Distribution> {
        let shared = self.planner.shared_keys(node, join, reducers.count);
        let inputs = self.planner.plan.nodes[node].inputs.clone();
        let built: u64 =
            join.probe_order()[1..].iter().map(|&side| self.planner.text_bytes(inputs[side])).sum();
        // Few joins use more than half of their columns.
        let slices = self.planner.slices(built / 2, reducers);
        let has_roles = !shared.is_empty() && join.sides.iter().any(|side| side.is_preserved);
        let plan = &mut *self.planner.plan;
        let distribution = |(index, side): (usize, &mut crate::JoinSide)| {
            side.role = has_roles.then(|| plan.given(Type::Int));
            let scatters = reducers.count > 1 && (side.is_preserved || !shared.is_empty());
            Distribution::Hash {
                key: side.key.clone(),
                slices,
                nulls: if side.is_preserved { NullKeys::Scatter } else { NullKeys::Drop },
                hot: skew::hot_keys(&shared, index),
                position: scatters.then(|| plan.position(inputs[index])).flatten(),
                role: side.role,
            }
        };
        join.sides.iter_mut().enumerate().map(distribution).collect()
    }

    fn aggregate(&mut self, node: NodeId, aggregate: Aggregate) {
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

    fn sort(&mut self, node: NodeId, sort: Sort) {
        let input = self.input(node);
        if sort.scope != Scope::Global {
            let scope = if self.arrives_in_ranges(input) { Scope::Partition } else { Scope::Task };
            return self.set(node, Operator::Sort(Sort { scope, ..sort }));
        }
        let is_top = sort.limit.is_some() && sort.group.parts.is_empty();
        let mut reducers = if is_top { ONE } else { self.planner.reducers(sort.layout, self.size(input)) };
        if is_top {
            self.small.insert(node, 0);
        } else if sort.group.parts.is_empty() && self.planner.context.is_tez && !reducers.is_fixed {
            // A range's reducer depends on their number, which Tez does not tell the sending task.
            let count =
                self.planner.reducers_for(self.size(input).bytes, self.planner.context.bytes_per_reducer);
            reducers = Reducers { count, ..ONE };
        }
        if self.stays_in_reducer(node, reducers) {
            return self.set(node, Operator::Sort(Sort { scope: Scope::Task, ..sort }));
        }
        let mut distribution = if is_top {
            Distribution::Single
        } else if sort.group.parts.is_empty() {
            self.by_range(input, &sort, reducers)
        } else {
            let sample = self.sample(input, &sort.group, reducers, false);
            let bytes = sample.as_ref().map_or(self.planner.text_bytes(input) / 2, |sample| sample.bytes);
            self.by_key(sort.group.clone(), sort.layout.is_visible, bytes, sample, reducers)
        };
        if let Distribution::StockHash { slices: Slices::Hashed(count), .. } = &mut distribution {
            // The groups must come out in order, so without ranges they are sorted all at once.
            *count = 1;
        }
        self.set(node, Operator::Sort(Sort { scope: Scope::Partition, ..sort.clone() }));
        if sort.limit.is_some() {
            // The keys go along as columns, so that they are not computed again for the exchange.
            let keys = [sort.group.values(), sort.order.values()].concat();
            let mut partial = Sort { scope: Scope::Partial, ..sort };
            partial.columns.all.extend(keys);
            self.planner.plan.insert_below(node, 0, Operator::Sort(partial));
        }
        let exchange = self.shuffle(
            node,
            0,
            Exchange {
                distribution: distribution.clone(),
                reducers,
                keeps_order: true,
                ..Exchange::default()
            },
        );
        if let Distribution::Range { key, bounds: Bounds::Sampled { outputs, .. }, .. } = distribution {
            self.sample_at_run_time(exchange, key, outputs);
        }
    }

    /// Whether `node` works through partitions that are ascending ranges of its key.
    fn arrives_in_ranges(&self, node: NodeId) -> bool {
        let plan = &self.planner.plan;
        match plan.operator(node) {
            Operator::Exchange(exchange) => {
                matches!(exchange.distribution, Distribution::StockHash { slices: Slices::Ranged(_), .. })
            }
            Operator::Aggregate(Aggregate { scope: Scope::Partition, .. })
            | Operator::Join(_)
            | Operator::Union { is_local: true, .. } => self.arrives_in_ranges(plan.input(node)),
            _ => false,
        }
    }

    fn by_range(&mut self, input: NodeId, sort: &Sort, reducers: Reducers) -> Distribution {
        let (key, divides_keys) = (sort.order.clone(), !sort.keeps_ties_together);
        let bounds = match self.sample(input, &key, reducers, reducers != ONE) {
            Some(sample) if !sample.keys.is_empty() && (reducers == ONE || !sample.is_rough) => {
                let ranges = reducers.count * self.planner.slices(sample.bytes, reducers);
                Bounds::Planned(Bound::choose(sample.keys, ranges as usize, divides_keys))
            }
            _ if reducers == ONE => return Distribution::Single,
            _ => Bounds::Sampled {
                outputs: [Type::Bytearray, Type::Bytearray, Type::Long].map(|of| self.planner.plan.given(of)),
                slices: self.planner.slices(self.size(input).bytes, reducers),
            },
        };
        Distribution::Range { key, bounds, divides_keys }
    }

    /// Has the stage that makes the rows leave a sample of their keys, for the stage that partitions them.
    fn sample_at_run_time(&mut self, exchange: NodeId, key: Key, outputs: [ValueId; 3]) {
        let mut split = self.input(exchange);
        if !matches!(self.planner.plan.operator(split), Operator::Split(_)) {
            split = self.split_below(exchange);
        }
        let plan = &mut *self.planner.plan;
        let sample =
            plan.add(Operator::SampleKeys { key, outputs }, vec![split], plan.nodes[exchange].origin);
        let broadcast = plan.broadcast(sample);
        plan.nodes[exchange].inputs.push(broadcast);
    }

    fn limit(&mut self, node: NodeId, limit: Limit) {
        self.small.insert(node, 0);
        self.set(node, Operator::Limit(Limit { scope: Scope::Task, ..limit.clone() }));
        if !self.stays_in_reducer(node, ONE) {
            self.planner.plan.insert_below(
                node,
                0,
                Operator::Limit(Limit { scope: Scope::Partial, ..limit }),
            );
            let distribution = Distribution::Single;
            self.shuffle(
                node,
                0,
                Exchange { distribution, reducers: ONE, keeps_order: true, ..Exchange::default() },
            );
        }
    }
}

/// Ranges of the key if their order is known here, so that each partition can be sorted by itself.
fn sorted_slices(key: &Key, sample: Option<Sample>, count: u32) -> Slices {
    match sample {
        Some(sample) if key.parts.iter().all(|part| part.serialised.is_none()) => {
            Slices::Ranged(Bound::choose(sample.keys, count as usize, false))
        }
        _ => Slices::Hashed(count),
    }
}
