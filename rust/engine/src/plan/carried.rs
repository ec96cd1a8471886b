//! Which values cross each join.

use std::collections::HashMap;

use super::{Expr, Node, Op, Plan, Sink, ValueId};

/// One column of a join's input that is used after the join.
#[derive(Clone, Copy, Debug)]
pub struct Crossing {
    pub before: ValueId,
    pub after: ValueId,
}

/// The crossings of each join's each input. Nothing else is built, shuffled or spilled.
#[derive(Debug, Default)]
pub struct Carried(HashMap<(usize, usize), Vec<Crossing>>);

impl Carried {
    pub fn of(plan: &Plan) -> Self {
        let mut wanted = match &plan.sink {
            Sink::Text { values, .. } | Sink::Rows(values) | Sink::Blocks(values) => values.clone(),
            Sink::Bundles { key, values } | Sink::Sample { key, values } => [key.as_slice(), values].concat(),
        };
        plan.root.walk(&mut |node| match node {
            Node::Filter { condition, .. } => wanted.push(*condition),
            Node::Compute { values, .. } => wanted.extend(values),
            Node::Join(join) => {
                wanted.extend(join.inputs.iter().flat_map(|i| i.key.iter().chain(&i.position)))
            }
            Node::Scan(_) | Node::Rows(_) | Node::Blocks(_) => {}
        });
        let mut used = vec![false; plan.values.len()];
        while let Some(value) = wanted.pop() {
            if !std::mem::replace(&mut used[value], true) {
                add_uses(&plan.values[value], &mut wanted);
            }
        }
        let mut carried = Self::default();
        for (after, expr) in plan.values.iter().enumerate() {
            if let (true, Op::Joined { join, input, value }) = (used[after], &expr.op) {
                carried.0.entry((*join, *input)).or_default().push(Crossing { before: *value, after });
            }
        }
        carried
    }

    pub fn by(&self, join: usize, input: usize) -> &[Crossing] {
        self.0.get(&(join, input)).map_or(&[], Vec::as_slice)
    }
}

fn add_uses(expr: &Expr, uses: &mut Vec<ValueId>) {
    if let Op::Value(value) | Op::Joined { value, .. } = expr.op {
        uses.push(value);
    }
    expr.args.iter().for_each(|arg| add_uses(arg, uses));
}
