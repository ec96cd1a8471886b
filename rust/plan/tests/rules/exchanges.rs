//! Where rows are shuffled, how, and to how many reducers.

use pigiron_plan::{Layout, Sample, Source};
use pigiron_sort::Bound;

use crate::script::Script;
use crate::{FREE, GB, MB, VISIBLE, parallel};

fn count(mut script: Script, bytes: u64, layout: Layout) -> Script {
    let a = script.load("a", bytes);
    let counts = script.count(&a, 0, layout);
    script.store(&counts);
    script
}

#[test]
fn a_visible_group_is_partitioned_and_sorted_as_by_stock() {
    count(Script::on_tez(), MB, parallel(3, VISIBLE)).assert_stages(&[
        "splits: scan a > partial aggregate > shuffle as stock does",
        "[0] to 3: blocks > aggregate > sort > text",
    ]);
    count(Script::on_tez(), MB, parallel(3, FREE)).assert_stages(&[
        "splits: scan a > partial aggregate > shuffle",
        "[0] to 3: blocks > aggregate > text",
    ]);
}

#[test]
fn reducers_follow_the_size_of_the_input_or_of_few_groups() {
    let stages = |reducers| {
        [
            "splits: scan a > partial aggregate > shuffle".into(),
            format!("[0] to {reducers}: blocks > aggregate > text"),
        ]
    };
    let assert_reducers =
        |script: &Script, reducers| script.assert_stages(&stages(reducers).each_ref().map(String::as_str));
    assert_reducers(&count(Script::on_tez(), GB, FREE), "1");
    assert_reducers(&count(Script::on_map_reduce(), 10 * GB, FREE), "about 10");
    let mut script = count(Script::on_tez(), 10 * GB, FREE);
    assert_reducers(&script, "about 40");
    script.samples.insert("a", Sample { distinct_keys: Some(50), ..Sample::default() });
    assert_reducers(&script, "1");
}

#[test]
fn on_map_reduce_unseen_reducers_follow_the_bytes_that_are_sent() {
    let reducers = |sent_bytes, layout| {
        let mut script = count(Script::on_map_reduce(), 80 * GB, layout);
        script.samples.insert("a", Sample { sent_bytes, ..Sample::default() });
        let Source::Shuffle { reducers, .. } = script.stages()[1].source else { panic!("no shuffle") };
        (reducers.count, reducers.is_fixed)
    };
    assert_eq!(reducers(20 * GB, FREE), (20, true));
    assert_eq!(reducers(MB, FREE), (10, true));
    assert_eq!(reducers(900 * GB, FREE), (80, true));
    assert_eq!(reducers(MB, VISIBLE), (80, false));
    assert_eq!(reducers(MB, parallel(50, FREE)), (50, true));
}

fn join_then_count(column: usize, layout: Layout) -> Script {
    let mut script = Script::on_tez();
    let (a, b) = (script.load("a", 2 * GB), script.load("b", GB));
    let joined = script.join("plain", [&a, &b], parallel(5, FREE));
    let counts = script.count(&joined, column, parallel(3, layout));
    script.store(&counts);
    script
}

#[test]
fn a_group_on_the_key_of_a_join_shares_its_shuffle() {
    join_then_count(3, FREE).assert_stages(&[
        "splits: scan b > shuffle",
        "splits: scan a > shuffle",
        "[0, 1] to 5: blocks > shuffle join [blocks] > aggregate > text",
    ]);
    join_then_count(0, VISIBLE).assert_stages(&[
        "splits: scan b > shuffle as stock does",
        "splits: scan a > shuffle as stock does",
        "[0, 1] to 3: blocks > shuffle join [blocks] > aggregate > sort > text",
    ]);
}

#[test]
fn a_group_on_another_column_shuffles_again() {
    join_then_count(1, FREE).assert_stages(&[
        "splits: scan b > shuffle",
        "splits: scan a > shuffle",
        "[0, 1] to 5: blocks > shuffle join [blocks] > partial aggregate > shuffle",
        "[2] to 3: blocks > aggregate > text",
    ]);
}

#[test]
fn a_small_group_is_ordered_and_limited_in_its_own_reducer() {
    let mut script = Script::on_map_reduce();
    let a = script.load("a", MB);
    let counts = script.count(&a, 0, FREE);
    let sorted = script.order(&counts, 1, None, VISIBLE);
    let first = script.plan.limit(&sorted, 10);
    script.store(&first);
    script.assert_stages(&[
        "splits: scan a > partial aggregate > shuffle",
        "[0] to 1: blocks > aggregate > sort > limit > text",
    ]);
}

#[test]
fn distinct_values_take_two_aggregates_and_several_sets_repeat_the_rows() {
    for (sets, repeat) in [(1, ""), (2, " > repeat")] {
        let mut script = Script::on_tez();
        let a = script.load("a", MB);
        let mut groups = script.plan.group(&a, &a.columns[..1], FREE);
        let sums =
            a.columns[1..=sets].iter().map(|&value| script.plan.accumulated("long", "sum", value, &[value]));
        groups.columns.extend(sums);
        script.store(&groups);
        script.assert_stages(&[
            &format!("splits: scan a{repeat} > partial aggregate > shuffle"),
            "[0] to 1: blocks > aggregate > aggregate > text",
        ]);
    }
}

fn order(limit: Option<usize>) -> Script {
    let mut script = Script::on_tez();
    let a = script.load("a", 4 * GB);
    let sorted = script.order(&a, 0, limit, VISIBLE);
    script.store(&sorted);
    script
}

#[test]
fn ranges_come_from_a_sample_of_the_files_or_else_of_the_rows() {
    let mut script = order(None);
    script.assert_stages(&[
        "splits: scan a > blocks",
        "split of 0: blocks > sample > broadcast",
        "split of 0 after [1]: blocks > shuffle by range [blocks]",
        "[2] to 4: blocks > sort > text",
    ]);
    let keys = (0..100).map(|key| (Bound { key: vec![key], place: Vec::new() }, 1)).collect();
    script.samples.insert("a", Sample { keys, ..Sample::default() });
    script.assert_stages(&["splits: scan a > shuffle by range", "[0] to 4: blocks > sort > text"]);
}

#[test]
fn each_task_sends_only_its_own_top_rows() {
    order(Some(10)).assert_stages(&[
        "splits: scan a > partial top > shuffle to one reducer",
        "[0] to 1: blocks > top > text",
    ]);
}

#[test]
fn ranks_need_offsets_unless_one_reducer_has_all_rows() {
    let rank = |is_sorted: bool| {
        let mut script = Script::on_tez();
        let a = script.load("a", MB);
        let ranked = script.plan.rank(&a, &[(a.columns[0], false)][..usize::from(is_sorted)], false, VISIBLE);
        script.store(&ranked);
        script
    };
    rank(true)
        .assert_stages(&["splits: scan a > shuffle to one reducer", "[0] to 1: blocks > sort > rank > text"]);
    rank(false).assert_stages(&[
        "splits: scan a > rank > blocks",
        "split of 0: blocks > rank totals > broadcast",
        "split of 0 after [1]: blocks > rank offsets [blocks] > text",
    ]);
}

/// There are 2^40 paths through this plan, so no rule may follow each of them.
#[test]
fn a_long_chain_of_splits_and_unions_is_planned_at_once() {
    let mut script = Script::on_map_reduce();
    let mut rows = script.load("a", MB);
    for _ in 0..40 {
        let all = script.plan.split(&rows);
        let some = script.filter(&all);
        rows = script.plan.union(&[&all, &some]);
    }
    let b = script.load("b", MB);
    let joined = script.join("plain", [&b, &rows], FREE);
    let counts = script.count(&joined, 1, FREE);
    let sorted = script.order(&counts, 1, None, parallel(2, VISIBLE));
    script.store(&sorted);
    let stages = script.stages();
    assert_eq!(stages.iter().filter(|stage| stage.description == "blocks > filter > blocks").count(), 40);
    assert_eq!(stages.len(), 3 * 40 + 5);
}
