//! Replicated and shuffled joins.

use fastrand::Rng;
use pigiron_join::key;
use serde_json::{Value, json};

use crate::cluster::Cluster;
use crate::plan::{LONG_KEY, Plan, Relation, Side, any_key};
use crate::tables::Table;
use crate::{any_kind, for_seeds, one_of};

const ROWS: usize = 300;

fn routing(partitions: u32, hot: Vec<Value>) -> Option<Value> {
    Some(json!({"partitions": partitions, "hot": hot}))
}

/// Joins `first` to a random table in any outer way that the strategy allows, or to two.
fn join_any(plan: &mut Plan, first: Relation, is_shuffled: bool, rng: &mut Rng) -> Relation {
    let kind = any_kind(rng);
    let keyed_by = rng.usize(..first.tables());
    let mut sides = vec![Side { keyed_by, ..first.side(kind[0]) }];
    for _ in 0..if kind == [false; 2] && sides[0].relation.tables() == 1 { rng.usize(1..3) } else { 1 } {
        sides.push(plan.scan(&Table::random(rng, ROWS), rng).side(kind[1] && is_shuffled));
    }
    let partitions = if is_shuffled { one_of(rng, &[1, 3, 16]) } else { 1 };
    for (index, side) in sides.iter_mut().enumerate() {
        side.routing = routing(partitions, Vec::new()).filter(|_| is_shuffled || (index > 0 && rng.bool()));
    }
    plan.join(if is_shuffled { "shuffle" } else { "replicated" }, sides)
}

#[test]
fn joins_and_chains_of_them_give_the_rows_of_nested_loops() {
    for_seeds(120, |rng, seed| {
        let mut plan = Plan::new(any_key(rng));
        let mut root = plan.scan(&Table::random(rng, ROWS), rng);
        while root.tables() < 2 || (root.tables() < 3 && rng.bool()) {
            root = join_any(&mut plan, root, rng.bool(), rng);
        }
        Cluster::new(plan, &root, rng).assert_right(&root, seed);
    });
}

#[test]
fn sharing_any_keys_among_partitions_changes_no_row() {
    for_seeds(120, |rng, seed| {
        let (mut plan, kind, partitions) = (Plan::new(LONG_KEY), any_kind(rng), rng.u32(2..9));
        let inputs = if kind == [false; 2] { rng.usize(2..4) } else { 2 };
        let keys = (0..ROWS as u64).filter(|&key| key == ROWS as u64 / 2 || rng.u8(..4) == 0);
        let mut hashes: Vec<_> = keys.map(|key| Some(key::mix(key) as i64)).collect();
        hashes.extend((!kind[1] && rng.bool()).then_some(None));
        hashes.sort();
        let scattered = |hash: Option<i64>, rng: &mut Rng| hash.map_or(0, |_| rng.usize(..inputs));
        let hot: Vec<_> =
            hashes.into_iter().map(|hash| (hash, rng.u32(2..=partitions), scattered(hash, rng))).collect();
        let side = |input: usize| {
            let hot =
                hot.iter().map(|hot| json!({"hash": hot.0, "ways": hot.1, "scattered": hot.2 == input}));
            let relation = plan.scan(&Table::random(rng, ROWS), rng);
            Side { routing: routing(partitions, hot.collect()), ..relation.side(kind[input.min(1)]) }
        };
        let sides = (0..inputs).map(side).collect();
        let root = plan.join("shuffle", sides);
        Cluster::new(plan, &root, rng).assert_right(&root, seed);
    });
}

/// A join in one partition, on a budget of 4 KB.
fn starved(tables: [Table; 2], kind: [bool; 2], rng: &mut Rng) -> (Cluster, Relation) {
    let mut plan = Plan::new(any_key(rng));
    let side = |(table, is_preserved): (&Table, bool)| Side {
        routing: routing(1, Vec::new()),
        ..plan.scan(table, rng).side(is_preserved)
    };
    let sides = tables.iter().zip(kind).map(side).collect();
    let root = plan.join("shuffle", sides);
    let mut cluster = Cluster::new(plan, &root, rng);
    cluster.memory = 4 << 10;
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
    for_seeds(4, |rng, seed| {
        let (mut cluster, root) = starved(lopsided(rng), [seed % 2 > 0, seed % 4 > 1], rng);
        cluster.assert_right(&root, seed);
        assert!(cluster.spilled_bytes > 0, "seed {seed}");
    });
}

#[test]
fn a_spill_that_cannot_be_written_names_the_directory_and_the_remedy() {
    let rng = &mut Rng::with_seed(0);
    let (mut cluster, root) = starved(lopsided(rng), [false; 2], rng);
    let not_a_directory = tempfile::NamedTempFile::new().unwrap();
    cluster.spill_directory = not_a_directory.path().into();
    let message = cluster.run(&root).unwrap_err().to_string();
    let start = format!("cannot spill a join to {}: ", not_a_directory.path().display());
    assert!(message.starts_with(&start) && message.contains("raise pigiron.memory"), "{message}");
}
