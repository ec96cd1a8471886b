//! Turns the aggregate functions that the plan uses into accumulators of their nodes.
//!
//! A function of distinct values takes two aggregates. The lower one groups by the key and those
//! values, and the upper one by the key alone:
//!
//! ```text
//! COUNT(DISTINCT x), SUM(y) by k   =>   by (k, x): SUM(y)   then   by k: COUNT(x), SUM(y)
//! ```
//!
//! With several sets of distinct values, each row is first repeated once for each set, and the copy
//! for one set has nulls for the others.

use std::collections::BTreeSet;

use pigiron_columns::Type;

use crate::prune::demand;
use crate::{
    Accumulator, Aggregate, Columns, Comparison, Expr, Function, KeyPart, NodeId, Op, Operator, Plan, Scope,
    ValueId,
};

pub fn lower(plan: &mut Plan) {
    let wanted = demand(plan).wanted;
    for node in plan.bottom_up() {
        if let Operator::Aggregate(aggregate) = plan.operator(node).clone() {
            let key = aggregate
                .output_key
                .parts
                .iter()
                .flat_map(|part| part.hash.into_iter().chain(part.serialised).chain([part.value]));
            let used = plan.frontier(key.chain(wanted[node].iter().copied()), &[], &mut BTreeSet::new());
            lower_node(plan, node, aggregate, &used);
        }
    }
}

fn lower_node(plan: &mut Plan, node: NodeId, mut aggregate: Aggregate, used: &[ValueId]) {
    let mut of_distinct: Vec<(Vec<ValueId>, Vec<Accumulator>)> = Vec::new();
    for &output in used {
        let (function, input, distinct) = match std::mem::replace(&mut plan.values[output].op, Op::Given) {
            Op::Accumulated { function, value, distinct } => (function, value, distinct),
            Op::Carried { value, .. } => (Function::First, value, Vec::new()),
            other => unreachable!("an aggregate does not provide {other:?}"),
        };
        let accumulator = accumulator(plan, function, input, output);
        match of_distinct.iter_mut().find(|(values, _)| *values == distinct) {
            _ if distinct.is_empty() => aggregate.accumulators.push(accumulator),
            Some((_, accumulators)) => accumulators.push(accumulator),
            None => of_distinct.push((distinct, vec![accumulator])),
        }
    }
    if of_distinct.is_empty() {
        plan.nodes[node].operator = Operator::Aggregate(aggregate);
    } else {
        group_twice(plan, node, aggregate, of_distinct);
    }
}

fn accumulator(plan: &mut Plan, function: Function, input: ValueId, output: ValueId) -> Accumulator {
    if function != Function::Sum || plan.values[output].of != Type::Double {
        return Accumulator { function, inputs: vec![input], outputs: vec![output] };
    }
    let outputs = vec![plan.given(Type::Double), plan.given(Type::Double)];
    let args = outputs.iter().map(|&half| plan.reference(half)).collect();
    plan.values[output] = Expr { of: Type::Double, op: Op::Compensate, args };
    Accumulator { function, inputs: vec![input, plan.apply(Type::Double, Op::Real(0), &[])], outputs }
}

/// The aggregate that merges the results of `aggregate`, and gives them as the same values.
pub fn merging(aggregate: &Aggregate) -> Aggregate {
    let merge = |each: &Accumulator| Accumulator { inputs: each.outputs.clone(), ..each.clone() };
    Aggregate {
        key: aggregate.output_key.clone(),
        accumulators: aggregate.accumulators.iter().map(merge).collect(),
        ..aggregate.clone()
    }
}

fn group_twice(
    plan: &mut Plan,
    node: NodeId,
    mut lower: Aggregate,
    sets: Vec<(Vec<ValueId>, Vec<Accumulator>)>,
) {
    let mut upper = Aggregate { scope: Scope::Task, ..merging(&lower) };
    lower.shuffle_key = Some(lower.output_key.clone());
    let tag = (sets.len() > 1).then(|| plan.given(Type::Int));
    if let Some(tag) = tag {
        let accumulators = lower.accumulators.iter().chain(sets.iter().flat_map(|set| &set.1));
        let inputs = accumulators.flat_map(|each| &each.inputs).chain(sets.iter().flat_map(|set| &set.0));
        let columns = Columns { all: inputs.copied().chain(lower.key.values()).collect(), kept: Vec::new() };
        plan.insert_below(node, 0, Operator::Repeat { times: sets.len() as u32, tag, columns });
        for each in lower.accumulators.iter_mut().filter(|each| each.function != Function::First) {
            each.inputs[0] = only_in_copy(plan, Some(tag), 0, each.inputs[0]);
        }
        add_to_key(plan, &mut lower, tag);
    }
    for (copy, (values, accumulators)) in sets.into_iter().enumerate() {
        for value in values {
            let value = only_in_copy(plan, tag, copy, value);
            add_to_key(plan, &mut lower, value);
        }
        for mut accumulator in accumulators {
            let input = only_in_copy(plan, tag, copy, accumulator.inputs[0]);
            accumulator.inputs[0] = first(plan, &mut lower, input);
            upper.accumulators.push(accumulator);
        }
    }
    plan.nodes[node].operator = Operator::Aggregate(lower);
    plan.insert_above(node, Operator::Aggregate(upper));
}

fn first(plan: &mut Plan, aggregate: &mut Aggregate, input: ValueId) -> ValueId {
    let output = plan.given(plan.values[input].of);
    aggregate.accumulators.push(Accumulator {
        function: Function::First,
        inputs: vec![input],
        outputs: vec![output],
    });
    output
}

fn add_to_key(plan: &mut Plan, aggregate: &mut Aggregate, value: ValueId) {
    let output = first(plan, aggregate, value);
    aggregate.key.parts.push(KeyPart { value, ..KeyPart::default() });
    aggregate.output_key.parts.push(KeyPart { value: output, ..KeyPart::default() });
}

/// `value` in one copy of a repeated row, and null in the others.
fn only_in_copy(plan: &mut Plan, tag: Option<ValueId>, copy: usize, value: ValueId) -> ValueId {
    let Some(tag) = tag else { return value };
    let of = plan.values[value].of;
    let copy = plan.apply(Type::Int, Op::Integer(copy as i64), &[]);
    let is_own = plan.apply(Type::Boolean, Op::Compare(Comparison::Equal), &[tag, copy]);
    let args = vec![plan.reference(is_own), plan.reference(value), Expr::leaf(of, Op::Null)];
    plan.define(Expr { of, op: Op::Choose, args })
}
