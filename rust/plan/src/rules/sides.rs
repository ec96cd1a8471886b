//! Side scans: parts of a plan that any task, or the client, can compute for itself from the files.

use super::Planner;
use crate::stages;
use crate::{Key, LoadInfo, NodeId, Operator, Plan, Sample, Strategy, ValueId};

/// The fewest windows of a sample.
pub const WINDOWS: u64 = 48;

impl<'a> Planner<'a> {
    /// A copy of `node` as a single stage over text files, if computing it again gives the same rows
    /// and has no effect. `is_readable` says which LOADs may be streamed.
    pub(super) fn copy(
        &mut self,
        node: NodeId,
        is_side: bool,
        is_readable: fn(&LoadInfo) -> bool,
    ) -> Option<NodeId> {
        let mut copy = self.plan.nodes[node].clone();
        match &mut copy.operator {
            Operator::Scan(scan) if is_readable(&self.context.loads[scan.load]) => scan.is_side = is_side,
            Operator::Split(_) => return self.copy(copy.inputs[0], is_side, is_readable),
            Operator::Filter { condition: value, .. } | Operator::Unnest { bag: value, .. }
                if self.plan.is_pure(&[*value]) =>
            {
                copy.inputs[0] = self.copy(copy.inputs[0], is_side, is_readable)?;
            }
            Operator::SemiJoin { .. } => return self.copy(copy.inputs[0], is_side, is_readable),
            Operator::Join(join) if join.strategy != Strategy::Shuffle => {
                for (index, (side, input)) in join.sides.iter().zip(&mut copy.inputs).enumerate() {
                    self.plan.is_pure(&side.key.values()).then_some(())?;
                    *input = self.copy(*input, is_side || index != join.streamed, is_readable)?;
                }
            }
            _ => return None,
        }
        Some(self.plan.add(copy.operator, copy.inputs, copy.origin))
    }

    /// A copy of `node` that a task computes beside its main input.
    pub(super) fn side_scan(&mut self, node: NodeId, key: &Key) -> Option<NodeId> {
        self.plan.is_pure(&key.values()).then(|| self.copy(node, true, |load| load.is_stable))?
    }

    /// The LOADs that `node` is computed from, once for each scan.
    pub(super) fn loads_below(&self, node: NodeId) -> Vec<&'a LoadInfo> {
        let load = |node| match self.plan.operator(node) {
            Operator::Scan(scan) => Some(&self.context.loads[scan.load]),
            _ => None,
        };
        self.plan.below(&[node]).into_iter().filter_map(load).collect()
    }

    /// The size of the text that `node` is computed from, as far as it is known.
    pub(super) fn text_bytes(&self, node: NodeId) -> u64 {
        let from_pig =
            self.plan.below(&[node]).into_iter().filter_map(|node| match self.plan.operator(node) {
                Operator::FromPig(rows) => rows.size.map(|size| size.bytes),
                _ => None,
            });
        self.loads_below(node).iter().map(|load| load.text_bytes()).chain(from_pig).sum()
    }

    /// A sample of `key` and of the size of `values`, on the rows of `node`.
    pub(super) fn sample(
        &mut self,
        node: NodeId,
        key: &Key,
        values: Vec<ValueId>,
        windows: u64,
    ) -> Option<Sample> {
        let (plan, load) = self.sampling_plan(node, key, values)?;
        self.sampler.sample(plan, load, windows)
    }

    /// The files that `node` streams, in the order of their first keys.
    pub(super) fn order_files(&mut self, node: NodeId, key: &Key) -> Option<Vec<usize>> {
        let (plan, load) = self.sampling_plan(node, key, Vec::new())?;
        (load.files.len() > 1).then(|| self.sampler.order_files(plan, load))?
    }

    fn sampling_plan(
        &mut self,
        node: NodeId,
        key: &Key,
        values: Vec<ValueId>,
    ) -> Option<(Plan, &'a LoadInfo)> {
        self.plan.is_pure(&key.values()).then_some(())?;
        let copy = self.copy(node, false, |load| !load.files.is_empty())?;
        let Operator::Scan(scan) = self.plan.operator(self.plan.driver(copy)) else { return None };
        let load = &self.context.loads[scan.load];
        let root = self.plan.add(Operator::ToSample { key: key.clone(), values }, vec![copy], 0);
        Some((stages::extract(self.plan, root), load))
    }
}
