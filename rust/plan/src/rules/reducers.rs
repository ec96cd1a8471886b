//! How many reducers a shuffle gets, and into how many partitions their rows are cut.

use std::collections::{BTreeMap, BTreeSet};

use super::Planner;
use crate::tasks::SPEED_UP;
use crate::{Layout, NodeId, Operator, Reducers, Size};

/// A partition this small stays in the processor's cache.
const SLICE_BYTES: u64 = 8 << 20;
/// With more partitions than this, blocks get small.
const ENOUGH_PARTITIONS: u32 = 256;
/// What Tez gives one reducer, when it counts them at launch.
const TEZ_BYTES_PER_REDUCER: u64 = 256 << 20;

/// The sizes of results that are known to be much smaller than what they are computed from.
pub type SmallResults = BTreeMap<NodeId, u64>;

pub const ONE: Reducers =
    Reducers { count: 1, is_fixed: true, is_read_at_launch: false, is_exclusive: false };

impl Planner<'_> {
    /// The size of the files, or of the small results, that `node` is computed from.
    pub(super) fn size(&self, node: NodeId, small: &SmallResults) -> Size {
        let (mut waiting, mut seen, mut sizes) = (vec![node], BTreeSet::new(), Vec::new());
        while let Some(node) = waiting.pop() {
            match (self.plan.operator(node), small.get(&node)) {
                _ if !seen.insert(node) => {}
                (_, Some(&bytes)) => sizes.push(Size { bytes, is_known: true }),
                (Operator::Scan(scan), _) => sizes.push(self.context.loads[scan.load].size),
                (Operator::FromPig(rows), _) => sizes.extend(rows.size),
                (Operator::SemiJoin { .. }, _) => waiting.push(self.plan.input(node)),
                _ => waiting.extend(&self.plan.nodes[node].inputs),
            }
        }
        sizes.into_iter().sum()
    }

    /// The number is fixed if the script gives it or the input is small. Otherwise Pig or Tez counts
    /// at launch, as it would for stock's plan, and from the sizes that earlier jobs really wrote.
    pub(super) fn reducers(&self, layout: Layout, size: Size) -> Reducers {
        let context = self.context;
        if let Some(count) = layout.parallel {
            return Reducers { count, ..ONE };
        } else if size.is_known && size.bytes <= context.bytes_per_reducer && !context.has_estimator {
            return ONE;
        }
        let per_reducer =
            context.bytes_per_reducer.min(if context.is_tez { TEZ_BYTES_PER_REDUCER } else { u64::MAX });
        let count =
            if size.is_known { self.reducers_for(size.bytes, per_reducer) } else { ENOUGH_PARTITIONS };
        Reducers { count, is_fixed: false, ..ONE }
    }

    /// Tez counts reducers from the bytes that cross, but Pig on MapReduce from those that are read. So
    /// there the sample's `sent_bytes` decide, unless the parts can be seen or the reducers may have to
    /// run Pig's or a user's code.
    pub(super) fn fewer_reducers(&self, reducers: Reducers, layout: Layout, sent_bytes: u64) -> Reducers {
        let (context, plan) = (self.context, &*self.plan);
        let is_native = plan.outputs.iter().all(|&end| matches!(plan.operator(end), Operator::ToText { .. }))
            && plan.has_only_pure_values();
        if context.is_tez || context.has_estimator || reducers.is_fixed || layout.is_visible || !is_native {
            return reducers;
        }
        let fewest = reducers.count.div_ceil(SPEED_UP as u32);
        let count = self.reducers_for(sent_bytes, context.bytes_per_reducer).clamp(fewest, reducers.count);
        Reducers { count, ..ONE }
    }

    pub(super) fn reducers_for(&self, bytes: u64, per_reducer: u64) -> u32 {
        bytes.div_ceil(per_reducer.max(1)).clamp(1, self.context.most_reducers.max(1).into()) as u32
    }

    /// The number of partitions for each reducer, if the reducers will hold `bytes` in all.
    pub(super) fn slices(&self, bytes: u64, reducers: Reducers) -> u32 {
        let partitions = bytes / SLICE_BYTES.min(self.context.memory / 8).max(1 << 20);
        (partitions.min(ENOUGH_PARTITIONS.into()) as u32 / reducers.count).max(1)
    }
}
