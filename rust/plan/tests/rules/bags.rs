//! What a GROUP collects, and how a COGROUP's inputs reach it.

use pigiron_plan::{Op, Operator, Stage};
use serde_json::json;

use crate::script::Script;
use crate::{FREE, MB, VISIBLE, parallel};

#[test]
fn each_input_of_a_cogroup_shuffles_only_what_it_has() {
    let mut script = Script::on_map_reduce();
    let (a, b) = (script.load("a", MB), script.load("b", MB));
    let both = script.plan.union(&[&a, &b]);
    let mut groups = script.plan.group(&both, &both.columns[..1], parallel(2, VISIBLE));
    let none = script.plan.value("long", json!("null"), &[]);
    let of_b = script.plan.value("long", json!({"merged": [none, b.columns[1]]}), &[]);
    groups.columns.push(script.plan.accumulated("long", "max", of_b, &[]));
    script.store(&groups);
    script.assert_stages(&[
        "splits: scan b > partial aggregate > shuffle as stock does",
        "splits: scan a > partial aggregate > shuffle as stock does",
        "[0, 1] to 2: blocks > blocks [blocks] > aggregate > sort > text",
    ]);
    let sent = |stage: &Stage| match stage.plan.operator(stage.plan.outputs[0]) {
        Operator::Exchange(exchange) => exchange.values.len(),
        _ => 0,
    };
    assert_eq!(script.stages().iter().map(sent).collect::<Vec<_>>(), [2, 1, 0]);
}

#[test]
fn a_bag_holds_only_the_fields_that_are_read() {
    let mut script = Script::on_tez();
    let a = script.load("a", MB);
    let mut groups = script.plan.group(&a, &a.columns[..1], FREE);
    let plan = &mut script.plan;
    let tuple = plan.value("datum", json!({"tuple": [false, false, false]}), &a.columns);
    let (bag, row) =
        (plan.accumulated("datum", "collect", tuple, &[]), plan.value("datum", json!("parameter"), &[]));
    let field = plan.value("datum", json!({"item": 2}), &[row]);
    let only = plan.value("datum", json!({"tuple": [false]}), &[field]);
    let step = json!({"nested": {"row": row, "step": {"map": only}, "keepsNull": false}});
    groups.columns.push(plan.value("datum", step, &[bag]));
    script.store(&groups);
    let is_kept = script
        .stages()
        .swap_remove(0)
        .plan
        .values
        .swap_remove(tuple)
        .args
        .into_iter()
        .map(|field| !matches!(field.op, Op::Null));
    assert_eq!(is_kept.collect::<Vec<_>>(), [false, false, true]);
}
