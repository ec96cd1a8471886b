//! Puts an exchange wherever a node needs rows that are in other tasks, and leaves it out where the
//! rows are already partitioned as the node needs them.

mod aggregates;
mod branches;
mod joins;
mod sorts;

use std::collections::BTreeMap;

use pigiron_sort::Bound;

use super::reducers::{ONE, SmallResults};
use super::sides::WINDOWS;
use super::{Planner, ranks};
use crate::prune::demand;
use crate::{
    Aggregate, Columns, Distribution, Exchange, Key, Layout, NodeId, NullKeys, Operator, Reducers, Sample,
    Scope, Size, Slices, Sort, Strategy, ValueId,
};

/// Sampling less than this would take longer than the partitions save.
const FEWEST_SAMPLED_BYTES: u64 = 16 << 20;
/// A sorted file gives one bound for each window, so there is a window for this much of it.
const BYTES_PER_WINDOW: u64 = 64 << 20;
const MOST_WINDOWS: u64 = 256;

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
    rule.merge_branches();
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
        let may_merge = is_by_stock
            && plan.nodes[node].inputs.len() == 1
            && plan.is_in_map(source)
            && (!plan.follows_split(source) || *self.merged_count.get_or_insert(count) == count);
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

    fn for_sent_bytes(&self, reducers: Reducers, layout: Layout, inputs: &[NodeId]) -> Reducers {
        let plan = &self.planner.plan;
        // A fixed number would keep Pig from merging the shuffles of one LOAD into one job.
        let sent =
            |&input: &NodeId| self.cheap_bytes.get(&input).copied().filter(|_| !plan.follows_split(input));
        let sent: Option<u64> = inputs.iter().map(sent).sum();
        sent.map_or(reducers, |sent| self.planner.fewer_reducers(reducers, layout, sent))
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
