//! Gives rows the order that stock Pig gives them where it can be seen, and a fixed one elsewhere.

use pigiron_columns::Type;

use crate::{Join, JoinKind, Key, KeyPart, NodeId, Op, Operator, Plan, Scope, Sort, Strategy};

/// Stock's reducers give their keys in ascending order. Ours hash, so their result is sorted.
pub fn sort_visible_results(plan: &mut Plan) {
    for node in plan.bottom_up() {
        let group = match plan.operator(node).clone() {
            Operator::Aggregate(aggregate)
                if aggregate.layout.is_visible && aggregate.shuffle_key.is_none() =>
            {
                aggregate.output_key.as_sorted_by_stock()
            }
            Operator::Join(join) if has_stock_layout(&join) => joined_key(plan, &join),
            _ => continue,
        };
        plan.insert_above(node, Operator::Sort(Sort { group, scope: Scope::Task, ..Sort::default() }));
    }
}

/// Whether a join must put its keys where stock's plain join does. A merge join that has to shuffle
/// does so too, which keeps each part in order.
pub fn has_stock_layout(join: &Join) -> bool {
    join.strategy == Strategy::Shuffle && join.layout.is_visible && join.asked != JoinKind::Skewed
}

/// A join's key on its own rows, from whichever side is not padding.
fn joined_key(plan: &mut Plan, join: &Join) -> Key {
    let keys: Vec<_> = join.sides.iter().map(|side| side.key.as_sorted_by_stock()).collect();
    // A key that holds only bytearrays on one side is sorted as one on every side.
    let is_serialised = |index: usize| keys.iter().all(|key| key.parts[index].serialised.is_some());
    let mut key = keys[0].clone();
    for (index, part) in key.parts.iter_mut().enumerate() {
        let mut of = |side: usize| {
            plan.carry(
                side,
                if is_serialised(index) { &keys[side] } else { &join.sides[side].key }.parts[index].value,
            )
        };
        let value = match (join.pads(0), join.pads(1)) {
            (false, _) => of(0),
            (true, false) => of(1),
            (true, true) => {
                let (left, right) = (of(0), of(1));
                let is_padded = plan.apply(Type::Boolean, Op::IsNull, &[left]);
                plan.apply(plan.values[left].of, Op::Choose, &[is_padded, right, left])
            }
        };
        *part = KeyPart { value, serialised: is_serialised(index).then_some(value), ..*part };
    }
    key
}

/// An aggregate gives its groups in an order that depends on splits and on memory, and a stable sort
/// would pass that on among its ties. So the groups' key breaks those ties.
pub fn break_ties(plan: &mut Plan) {
    for node in plan.bottom_up() {
        if matches!(plan.operator(node), Operator::Sort(sort) if !sort.keeps_ties_together)
            && let Some(key) = unique_key(plan, plan.input(node))
            && let Operator::Sort(sort) = &mut plan.nodes[node].operator
        {
            sort.order.parts.extend(key.parts.iter().map(|&part| KeyPart { hash: None, ..part }));
        }
    }
}

fn unique_key(plan: &Plan, node: NodeId) -> Option<Key> {
    match plan.operator(node) {
        Operator::Aggregate(aggregate) => Some(aggregate.output_key.clone()),
        Operator::Filter { .. } | Operator::Compute { .. } | Operator::Split(_) | Operator::Unnest { .. } => {
            unique_key(plan, plan.input(node))
        }
        _ => None,
    }
}
