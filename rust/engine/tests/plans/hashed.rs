//! Replicated and shuffled joins.

use fastrand::Rng;
use pigiron_keys::mix;
use pigiron_plan::{CommonKey, Layout, Sample};

use crate::cluster::{Cluster, Sampling};
use crate::joins::{LONG_KEY, Plan, Relation, Side, any_key};
use crate::tables::Table;
use crate::{any_kind, any_layout, assert_same, for_seeds, one_of, visible};

const ROWS: usize = 300;

/// Joins `first` to a random table in any outer way that Pig allows, or to two.
fn join_any(plan: &mut Plan, first: Relation, rng: &mut Rng) -> Relation {
    let (kind, asked) = (any_kind(rng), one_of(rng, &["plain", "plain", "replicated", "skewed"]));
    let keyed_by = rng.usize(..first.tables());
    let mut sides = vec![Side { keyed_by, ..first.side(kind[0]) }];
    for _ in 0..if kind == [false; 2] && sides[0].relation.tables() == 1 { rng.usize(1..3) } else { 1 } {
        sides.push(plan.scan(&Table::random(rng, ROWS), rng).side(kind[1] && asked != "replicated"));
    }
    plan.join(asked, sides, any_layout(rng))
}

#[test]
fn joins_and_chains_of_them_give_the_rows_of_nested_loops() {
    for_seeds(120, |rng, seed| {
        let mut plan = Plan::new(any_key(rng));
        let mut root = plan.scan(&Table::random(rng, ROWS), rng);
        while root.tables() < 2 || (root.tables() < 3 && rng.bool()) {
            root = join_any(&mut plan, root, rng);
        }
        root.assert_given(plan.store(&root, rng).run(), seed);
    });
}

/// A sample that calls any keys hot, among them the one that a random table may have many of.
fn any_hot_keys(rng: &mut Rng) -> Sample {
    let keys: Vec<_> = (0..ROWS as u64).filter(|&key| key == ROWS as u64 / 2 || rng.u8(..8) == 0).collect();
    let common =
        |key: u64| CommonKey { hash: mix(key) as i64, text: key.to_string(), share: rng.f64() / 2.0 };
    Sample {
        rows: 1000,
        selectivity: 1.0,
        common_keys: keys.into_iter().map(common).collect(),
        ..Sample::default()
    }
}

#[test]
fn sharing_any_keys_among_partitions_changes_no_row() {
    for_seeds(120, |rng, seed| {
        let (mut plan, kind) = (Plan::new(LONG_KEY), any_kind(rng));
        let inputs = if kind == [false; 2] { rng.usize(2..4) } else { 2 };
        let side = |input: usize| plan.scan(&Table::random(rng, ROWS), rng).side(kind[input.min(1)]);
        let sides = (0..inputs).map(side).collect();
        let root =
            plan.join("skewed", sides, Layout { parallel: Some(rng.u32(2..9)), is_visible: rng.bool() });
        let mut cluster = plan.store(&root, rng);
        // Without a sample of the left side, the planner shares all other keys too.
        let samples = (0..inputs).map(|input| (input > 0 || rng.bool()).then(|| any_hot_keys(rng)));
        cluster.sampling = Sampling::Given(samples.collect());
        root.assert_given(cluster.run(), seed);
        assert!(cluster.explained.contains("hot key"), "seed {seed}");
    });
}

/// A join in one reducer or none, on a budget of 4 KB. The first table is streamed.
fn starved(asked: &str, tables: [Table; 2], kind: [bool; 2], rng: &mut Rng) -> (Cluster, Relation) {
    let mut plan = Plan::new(any_key(rng));
    let side = |(table, is_preserved): (&Table, bool)| plan.scan(table, rng).side(is_preserved);
    let sides = tables.iter().zip(kind).map(side).collect();
    let root = plan.join(asked, sides, visible(1));
    let mut cluster = plan.store(&root, rng);
    (cluster.memory, cluster.sampling) = (4 << 10, Sampling::Blind);
    (cluster, root)
}

/// Half of the build side is one key, and most keys of either side have no match.
fn lopsided(rng: &mut Rng) -> [Table; 2] {
    let probe = (0..200).map(|row| (row % 9 > 0).then_some(row / 2 * 70));
    let hot = one_of(rng, &[70, 71]);
    let build = (0..16_000).map(|row| (row % 50 > 0).then_some(if row % 2 == 0 { hot } else { row / 3 }));
    [Table::of_keys(probe), Table::of_keys(build)]
}

#[test]
fn a_table_far_over_the_budget_spills_and_so_does_one_key() {
    for_seeds(8, |rng, seed| {
        let asked = if seed % 8 < 4 { "skewed" } else { "plain" };
        let (mut cluster, root) = starved(asked, lopsided(rng), [seed % 2 > 0, seed % 4 > 1], rng);
        root.assert_given(cluster.run(), seed);
        assert!(cluster.count("SPILLED_BYTES") > 0, "seed {seed}");
    });
}

#[test]
fn a_replicated_join_keeps_the_order_of_both_sides_when_it_spills() {
    for_seeds(4, |rng, seed| {
        let mut tables = lopsided(rng);
        rng.shuffle(&mut tables[0].rows);
        let (mut cluster, root) = starved("replicated", tables, [seed % 2 > 0, false], rng);
        cluster.reorders_splits = false;
        assert_same(&cluster.lines(), &root.expected(), seed);
        assert!(cluster.count("SPILLED_BYTES") > 0, "seed {seed}");
    });
}

#[test]
fn a_spill_that_cannot_be_written_names_the_directory_and_the_remedy() {
    let rng = &mut Rng::with_seed(0);
    let (mut cluster, _) = starved("plain", lopsided(rng), [false; 2], rng);
    let not_a_directory = tempfile::NamedTempFile::new().unwrap();
    cluster.spill_directory = not_a_directory.path().into();
    let message = cluster.run().unwrap_err().to_string();
    let start = format!("cannot spill to {}: ", not_a_directory.path().display());
    assert!(message.starts_with(&start) && message.contains("raise pigiron.memory"), "{message}");
}
