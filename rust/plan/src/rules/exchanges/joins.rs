//! The shuffles below a join.

use pigiron_columns::Type;

use super::{Exchanges, FEWEST_SAMPLED_BYTES, sorted_slices};
use crate::rules::{layout, skew};
use crate::{Distribution, Exchange, Join, NodeId, NullKeys, Operator, Reducers};

const WINDOWS_FOR_A_SIZE: u64 = 6;

impl Exchanges<'_, '_> {
    pub(super) fn join(&mut self, node: NodeId, mut join: Join) {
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
            if !self.cheap_bytes.contains_key(&input)
                && self.planner.text_bytes(input) >= FEWEST_SAMPLED_BYTES
            {
                let values = self.wanted.get(input).cloned().unwrap_or_default();
                let sample = self.planner.sample(input, &side.key, values, WINDOWS_FOR_A_SIZE);
                sample.inspect(|sample| self.note_cost(input, sample));
            }
        }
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
}
