//! Numbers rows across tasks. Each task numbers its own rows from 1. A second stage then adds the
//! totals of all that came before.
//!
//! ```text
//! rank > split -+-> totals > broadcast -.
//!               `-----------------------+-> offsets
//! ```

use pigiron_columns::Type;

use crate::{Columns, NodeId, Operator, Plan, Rank};

pub fn add_offsets(plan: &mut Plan, node: NodeId, rank: Rank) {
    let (local, origin) = (plan.given(Type::Long), plan.nodes[node].origin);
    let totals = [plan.given(Type::Bytearray), plan.given(Type::Long)];
    let columns = Columns { all: rank.columns.all.clone(), kept: Vec::new() };
    let count = Operator::RankTotals { rank: local, is_dense: rank.is_dense, outputs: totals };
    let offsets = Operator::RankOffsets {
        rank: local,
        output: rank.output,
        totals,
        is_dense: rank.is_dense,
        columns: columns.clone(),
    };
    plan.nodes[node].operator = Operator::Rank(Rank { output: local, ..rank });
    plan.insert_above(node, Operator::Split(columns));
    let split = plan.insert_above(node, offsets);
    let counted = plan.add(count, vec![split], origin);
    let broadcast = plan.broadcast(counted);
    plan.nodes[node].inputs.push(broadcast);
}
