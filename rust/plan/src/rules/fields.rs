//! Leaves out of each tuple the fields that nothing reads, so that a GROUP's bag holds only the columns
//! that are used. Such a field becomes a null, and the others keep their places.

use std::collections::BTreeSet;

use crate::prune::operands;
use crate::{Expr, Function, Op, Operator, Plan, Step, ValueId};

/// What is read of a tuple, or of the tuples of a bag.
#[derive(Clone, Debug, PartialEq)]
enum Use {
    Fields(BTreeSet<usize>),
    Whole,
}

impl Use {
    fn has(&self, index: usize) -> bool {
        !matches!(self, Self::Fields(fields) if !fields.contains(&index))
    }

    fn and(&self, other: &Self) -> Self {
        if let (Self::Fields(some), Self::Fields(more)) = (self, other) {
            Self::Fields(some | more)
        } else {
            Self::Whole
        }
    }
}

pub fn prune(plan: &mut Plan) {
    let mut uses = Uses { of_values: vec![None; plan.values.len()], has_grown: true };
    let operands: Vec<_> = plan.bottom_up().into_iter().map(|node| (node, operands(plan, node))).collect();
    while std::mem::take(&mut uses.has_grown) {
        for (node, operands) in &operands {
            match plan.operator(*node) {
                Operator::Unnest { bag, tuple, .. } => uses.add(*bag, &uses.of(*tuple)),
                _ => operands.iter().for_each(|&value| uses.add(value, &Use::Whole)),
            }
        }
        for (value, expr) in plan.values.iter_mut().enumerate().rev() {
            if let Some(used) = uses.of_values[value].clone() {
                uses.visit(expr, &used, false);
            }
        }
    }
    for (value, expr) in plan.values.iter_mut().enumerate() {
        if let Some(used) = uses.of_values[value].clone() {
            uses.visit(expr, &used, true);
        }
    }
}

struct Uses {
    of_values: Vec<Option<Use>>,
    has_grown: bool,
}

impl Uses {
    fn of(&self, value: ValueId) -> Use {
        self.of_values[value].clone().unwrap_or(Use::Fields(BTreeSet::new()))
    }

    fn add(&mut self, value: ValueId, more: &Use) {
        let all = Some(self.of(value).and(more));
        self.has_grown |= std::mem::replace(&mut self.of_values[value], all.clone()) != all;
    }

    /// Passes on what is `used` of an expression to what it is made of. If `prunes`, the rest is dropped.
    fn visit(&mut self, expr: &mut Expr, used: &Use, prunes: bool) {
        let mut of_args = Use::Whole;
        match &expr.op {
            Op::Value(value) | Op::Carried { value, .. } => self.add(*value, used),
            Op::Merged(values) => values.iter().for_each(|&value| self.add(value, used)),
            Op::Accumulated { function, value, distinct } => {
                self.add(*value, if *function == Function::Collect { used } else { &Use::Whole });
                distinct.iter().for_each(|&value| self.add(value, &Use::Whole));
            }
            Op::Guarded { body, .. } => self.add(*body, &Use::Whole),
            Op::Nested { row, step, .. } => {
                self.add(step.body(), if let Step::Map(_) = step { used } else { &Use::Whole });
                let keeps_tuples = !matches!(step, Step::Map(_) | Step::Aggregate { .. });
                of_args = if keeps_tuples { self.of(*row).and(used) } else { self.of(*row) };
            }
            Op::Item(index) => of_args = Use::Fields([*index].into()),
            Op::IsNull => of_args = Use::Fields(BTreeSet::new()),
            Op::Call { name, .. }
                if matches!(
                    name.strip_prefix("org.apache.pig.builtin."),
                    Some("BagSize" | "COUNT_STAR" | "IsEmpty")
                ) =>
            {
                of_args = Use::Fields(BTreeSet::new());
            }
            Op::Flattened(_) => of_args = used.clone(),
            Op::Choose => {
                self.visit(&mut expr.args[0], &Use::Whole, prunes);
                return expr.args[1..].iter_mut().for_each(|branch| self.visit(branch, used, prunes));
            }
            Op::Tuple(is_spread) if !is_spread.contains(&true) => {
                for (index, field) in expr.args.iter_mut().enumerate() {
                    if used.has(index) || !is_pure(field) {
                        self.visit(field, &Use::Whole, prunes);
                    } else if prunes {
                        *field = Expr::leaf(field.of, Op::Null);
                    }
                }
                return;
            }
            _ => {}
        }
        expr.args.iter_mut().for_each(|arg| self.visit(arg, &of_args, prunes));
    }
}

/// The values that it refers to do not count, because a node computes those that have an effect.
fn is_pure(expr: &Expr) -> bool {
    !matches!(expr.op, Op::Call { is_pure: false, .. }) && expr.args.iter().all(is_pure)
}
