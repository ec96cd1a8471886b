//! Keeps the steps before a LIMIT from working on rows that stock Pig would never reach, where a
//! function might fail or have an effect.

use crate::{Op, Operator, Pace, Plan, Strategy, ValueId};

pub fn slow_down_before_limits(plan: &mut Plan) {
    for node in plan.bottom_up() {
        let mut pace = match plan.operator(node).clone() {
            Operator::Limit(_) => Pace::Needed,
            // How many rows Pig's own LIMIT needs is not known here.
            Operator::ToPig { values, is_limited: true } => {
                if may_fail(plan, &values) {
                    plan.insert_below(node, 0, Operator::Compute { values, pace: Pace::Free });
                }
                Pace::RowByRow
            }
            _ => continue,
        };
        for step in plan.streamed_path(plan.input(node)) {
            match plan.operator(step).clone() {
                Operator::Filter { condition, .. } if may_fail(plan, &[condition]) => {
                    plan.nodes[step].operator = Operator::Filter { condition, pace };
                }
                Operator::Compute { values, .. } => {
                    plan.nodes[step].operator = Operator::Compute { values, pace }
                }
                Operator::Filter { .. } | Operator::SemiJoin { .. } => {}
                // One row may give the LIMIT all that it needs.
                Operator::Join(join) if join.strategy != Strategy::Shuffle => pace = Pace::RowByRow,
                Operator::Unnest { .. } => pace = Pace::RowByRow,
                _ => break,
            }
        }
    }
}

fn may_fail(plan: &Plan, values: &[ValueId]) -> bool {
    plan.may_run(values, |op| matches!(op, Op::Remainder) || op.callback().is_some())
}
