//! Which joins run in the reducer that makes their inputs.

use pigiron_plan::{Layout, Operator};

use crate::script::Script;
use crate::{FREE, MB, VISIBLE, parallel};

fn join_of_counts(bytes: u64, layout: Layout) -> Script {
    let mut script = Script::on_map_reduce();
    let (a, b) = (script.load("a", bytes), script.load("b", bytes));
    let (a, b) = (script.count(&a, 0, FREE), script.count(&b, 0, FREE));
    let joined = script.join("plain", [&a, &b], layout);
    script.store(&joined);
    script
}

#[test]
fn two_small_groups_and_their_join_share_a_reducer() {
    let script = join_of_counts(MB, VISIBLE);
    script.assert_stages(&[
        "splits: scan b > partial aggregate > shuffle",
        "splits: scan a > partial aggregate > shuffle",
        "[0, 1] to 1: blocks > aggregate > shuffle join [blocks > aggregate] > sort > text",
    ]);
    let branch = |stage: &pigiron_plan::Stage| match stage.plan.operator(stage.plan.outputs[0]) {
        Operator::Exchange(exchange) => Some(exchange.branch),
        _ => None,
    };
    assert_eq!(script.stages().iter().filter_map(branch).collect::<Vec<_>>(), [0, 1]);
}

#[test]
fn a_load_is_sent_to_the_reducer_of_the_other_input() {
    let mut script = Script::on_tez();
    let (a, b) = (script.load("a", MB), script.load("b", MB));
    let counts = script.count(&a, 0, FREE);
    let joined = script.join("plain", [&counts, &b], VISIBLE);
    script.store(&joined);
    script.assert_stages(&[
        "splits: scan b > shuffle to one reducer",
        "splits: scan a > partial aggregate > shuffle",
        "[0, 1] to 1: blocks > aggregate > shuffle join [blocks] > sort > text",
    ]);
}

#[test]
fn large_results_and_several_reducers_keep_their_shuffles() {
    assert_eq!(join_of_counts(200 * MB, VISIBLE).stages().len(), 5);
    assert_eq!(join_of_counts(MB, parallel(2, VISIBLE)).stages().len(), 5);
}

#[test]
fn a_limit_keeps_its_own_reducer() {
    let mut script = Script::on_tez();
    let (a, b) = (script.load("a", MB), script.load("b", MB));
    let first = script.plan.limit(&a, 3);
    let joined = script.join("plain", [&first, &b], VISIBLE);
    script.store(&joined);
    assert_eq!(script.stages().len(), 4);
}
