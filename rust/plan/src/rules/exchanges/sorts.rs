//! The shuffles below a sort or a limit.

use pigiron_columns::Type;
use pigiron_sort::Bound;

use super::Exchanges;
use crate::rules::reducers::ONE;
use crate::{
    Aggregate, Bounds, Distribution, Exchange, Key, Limit, NodeId, Operator, Reducers, Scope, Slices, Sort,
    ValueId,
};

impl Exchanges<'_, '_> {
    pub(super) fn sort(&mut self, node: NodeId, sort: Sort) {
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

    pub(super) fn limit(&mut self, node: NodeId, limit: Limit) {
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
