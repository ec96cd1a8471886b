//! The strategies of joins, and how their sides reach them.

use pigiron_plan::{CommonKey, Layout, Note, Sample, SideUse};

use crate::script::Script;
use crate::{FREE, GB, KB, MB, VISIBLE, parallel};

/// Joins a gigabyte with `b`.
fn join(asked: &str, bytes: u64, is_filtered: bool, layout: Layout) -> Script {
    let mut script = Script::on_tez();
    let (a, b) = (script.load("a", GB), script.load("b", bytes));
    let b = if is_filtered { script.filter(&b) } else { b };
    let joined = script.join(asked, [&a, &b], layout);
    script.store(&joined);
    script
}

#[test]
fn a_small_side_is_replicated_unless_the_layout_is_visible() {
    join("plain", KB, false, FREE).assert_stages(&["splits: scan a > replicated join [scan b] > text"]);
    join("plain", KB, false, parallel(3, VISIBLE)).assert_stages(&[
        "splits: scan b > shuffle as stock does",
        "splits: scan a > shuffle as stock does",
        "[0, 1] to 3: blocks > shuffle join [blocks] > sort > text",
    ]);
}

#[test]
fn a_sample_decides_whether_a_larger_side_is_replicated() {
    let mut script = join("plain", 100 * MB, false, FREE);
    script.samples.insert("b", Sample { bytes: 10 * MB, ..Sample::default() });
    script.assert_stages(&["splits: scan a > replicated join [scan b] > text"]);
    for sample in
        [Sample { bytes: 90 * MB, ..Sample::default() }, Sample { is_rough: true, ..Sample::default() }]
    {
        script.samples.insert("b", sample);
        script.assert_stages(&[
            "splits: scan b > shuffle",
            "splits: scan a > shuffle",
            "[0, 1] to about 5: blocks > shuffle join [blocks] > text",
        ]);
    }
}

#[test]
fn a_side_is_broadcast_if_it_is_costly_to_read_or_may_change() {
    let script = || join("replicated", 10 * MB, false, FREE);
    assert_eq!(script().stages()[0].side_loads, [(1, SideUse::Replicated)]);
    let mut scripts = [script(), script(), script()];
    scripts[0].context.loads[1].is_near = false;
    scripts[1].context.loads[1].is_stable = false;
    let files = &mut scripts[2].context.loads[1].files;
    files.resize(17, files[0]);
    for script in scripts {
        script.assert_stages(&[
            "splits: scan b > broadcast",
            "splits after [0]: scan a > replicated join [blocks] > text",
        ]);
    }
}

#[test]
fn a_selective_side_filters_the_other_before_the_shuffle() {
    let mut script = join("plain", 10 * MB, true, parallel(2, VISIBLE));
    script.samples.insert("b", Sample { rows: 1000, selectivity: 0.01, ..Sample::default() });
    let stage = &script.stages()[1];
    assert_eq!(stage.description, "scan a > semi-join filter [scan b > filter] > shuffle as stock does");
    assert_eq!(stage.side_loads, [(1, SideUse::Keys)]);
    script.samples.insert("b", Sample { rows: 1000, selectivity: 0.9, ..Sample::default() });
    assert_eq!(script.stages()[1].description, "scan a > shuffle as stock does");
}

#[test]
fn a_merge_searches_its_right_side_unless_a_filter_leaves_gaps() {
    let mut script = join("merge", MB, true, FREE);
    script.assert_stages(&["single splits: scan a > merge join [scan b > filter] > text"]);
    assert_eq!(script.stages()[0].side_loads, [(1, SideUse::Searched)]);
    script.samples.insert("b", Sample { has_gaps: true, ..Sample::default() });
    script.assert_stages(&["splits: scan a > replicated join [scan b > filter] > text"]);
}

#[test]
fn a_hot_key_gets_several_reducers_unless_the_layout_is_visible() {
    let notes = |layout| {
        let mut script = join("plain", GB, false, parallel(10, layout));
        let common_keys = vec![CommonKey { hash: 1, text: "7".into(), share: 0.19 }];
        script.samples.insert("a", Sample { rows: 1000, common_keys, ..Sample::default() });
        script.notes()
    };
    let remark = "hot key 7 in joined has 19.0% of the rows of input0 and gets 6 of 10 reducers";
    assert_eq!(notes(FREE)[1..], [Note::Remark(remark.into()), Note::Strategy(2, "skewed".into())]);
    assert_eq!(notes(VISIBLE), [Note::Strategy(2, "shuffle".into())]);
}

#[test]
fn a_split_goes_when_a_side_scan_takes_one_of_its_two_uses() {
    let mut script = Script::on_tez();
    let a = script.load("a", KB);
    let a = script.plan.split(&a);
    let some = script.filter(&a);
    let joined = script.join("replicated", [&a, &some], FREE);
    script.store(&joined);
    script.assert_stages(&["splits: scan a > replicated join [scan a > filter] > text"]);
}
