//! Which values are sent, where they are printed, and how many rows they are computed for at once.

use pigiron_plan::{Expr, Op, Operator, Pace, Plan, Source, Stage, ValueId};
use serde_json::json;

use crate::builder::Relation;
use crate::script::Script;
use crate::{FREE, GB, MB, VISIBLE};

/// The values that a stage sends, as expressions of fields.
fn sent(stage: &Stage) -> Vec<String> {
    let plan = &stage.plan;
    let Operator::Exchange(exchange) = plan.operator(plan.outputs[0]) else {
        panic!("{}", stage.description)
    };
    exchange.values.iter().map(|&value| show(plan, &plan.values[value])).collect()
}

fn show(plan: &Plan, expr: &Expr) -> String {
    let args = expr.args.iter().map(|arg| show(plan, arg)).collect::<Vec<_>>().join(", ");
    match &expr.op {
        Op::Value(value) => show(plan, &plan.values[*value]),
        Op::Field(index) => format!("${index}"),
        Op::Cast => args,
        Op::Delimit(_) => format!("Delimit({args})"),
        op => format!("{op:?}({args})"),
    }
}

#[test]
fn a_split_sends_only_the_columns_that_some_branch_uses() {
    let mut script = Script::on_tez();
    let a = script.load("a", MB);
    let a = script.plan.split(&a);
    script.plan.store(&a, &a.columns[..1]);
    let some = script.filter(&a);
    script.plan.store(&some, &a.columns[..1]);
    script.assert_stages(&[
        "splits: scan a > blocks",
        "split of 0: blocks > text",
        "split of 0: blocks > filter > text",
    ]);
    assert_eq!(sent(&script.stages()[0]), ["$0", "$2"]);
}

#[test]
fn pig_packs_only_the_columns_that_are_used() {
    let mut script = Script::on_tez();
    let columns = [(); 3].map(|()| script.plan.value("long", json!("given"), &[]));
    let rows = script.plan.node(json!({"fromPig": {"values": columns}}), &[], &columns);
    let counts = script.count(&rows, 1, FREE);
    script.store(&counts);
    assert_eq!(script.stages()[0].source, Source::Pig { origin: 0, columns: vec![1] });
}

#[test]
fn stored_columns_cross_a_join_as_one_printed_piece_unless_they_may_be_padding() {
    let mut script = Script::on_tez();
    let (a, b) = (script.load("a", 2 * GB), script.load("b", GB));
    let joined =
        script.plan.join("plain", &[(&a, &a.columns[..1], true), (&b, &b.columns[..1], false)], FREE);
    script.store(&joined);
    let stages = script.stages();
    assert_eq!(sent(&stages[0]), ["$0", "Print($0)", "Print($1)", "Print($2)"]);
    assert_eq!(sent(&stages[1]), ["$0", "Delimit(Print($0), Print($1), Print($2))"]);
}

#[test]
fn stored_columns_are_printed_before_a_sort_but_after_a_top() {
    let order = |limit| {
        let mut script = Script::on_tez();
        let a = script.load("a", MB);
        let sorted = script.order(&a, 1, limit, VISIBLE);
        script.store(&sorted);
        sent(&script.stages()[0])
    };
    assert_eq!(order(None), ["$1", "Delimit(Print($0), Print($1), Print($2))"]);
    assert_eq!(order(Some(5)), ["$0", "$1", "$2"]);
}

fn call(script: &mut Script, of: &str, argument: ValueId) -> ValueId {
    script.plan.value(of, json!({"call": {"name": "", "callback": 0, "isPure": false}}), &[argument])
}

/// A filter that cannot fail, and then one that calls a user's function.
fn two_filters(script: &mut Script) -> Relation {
    let a = script.load("a", MB);
    let (some, condition) = (script.filter(&a), call(script, "boolean", a.columns[0]));
    script.plan.filter(&some, condition)
}

/// The pace of each step in the first stage, in order.
fn paces(script: &Script) -> Vec<Pace> {
    let plan = &script.stages()[0].plan;
    let pace = |node| match plan.operator(node) {
        Operator::Filter { pace, .. } | Operator::Compute { pace, .. } => Some(*pace),
        _ => None,
    };
    plan.bottom_up().into_iter().filter_map(pace).collect()
}

#[test]
fn a_function_before_a_limit_sees_only_the_rows_that_are_needed() {
    for (between, pace) in [("nothing", Pace::Needed), ("join", Pace::RowByRow), ("group", Pace::Free)] {
        let mut script = Script::on_tez();
        let (rows, b) = (two_filters(&mut script), script.load("b", MB));
        let rows = match between {
            "join" => script.join("replicated", [&rows, &b], FREE),
            "group" => script.count(&rows, 0, FREE),
            _ => rows,
        };
        let first = script.plan.limit(&rows, 10);
        script.store(&first);
        assert_eq!(paces(&script), [Pace::Free, pace], "{between}");
    }
}

#[test]
fn functions_before_pigs_own_limit_see_one_row_at_a_time() {
    let mut script = Script::on_tez();
    let rows = two_filters(&mut script);
    let value = call(&mut script, "long", rows.columns[1]);
    script.plan.output(json!({"toPig": {"values": [value], "isLimited": true}}), &rows);
    assert_eq!(paces(&script), [Pace::Free, Pace::RowByRow, Pace::RowByRow]);
}
