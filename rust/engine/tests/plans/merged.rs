//! Merge joins.

use fastrand::Rng;
use pigiron_engine::Error;
use pigiron_plan::Layout;

use crate::cluster::{Cluster, Sampling};
use crate::joins::{LONG_KEY, Plan, Relation, Side, any_key};
use crate::tables::Table;
use crate::{any_kind, for_seeds};

const ROWS: usize = 300;

fn sorted_tables(count: usize, rng: &mut Rng) -> Vec<Table> {
    (0..count).map(|_| Table::random(rng, ROWS).sorted(rng)).collect()
}

fn merge(plan: &mut Plan, left: Relation, right: Relation, kind: [bool; 2], rng: &mut Rng) -> Relation {
    let mut side = |relation: Relation, is_preserved| Side {
        keyed_by: rng.usize(..relation.tables()),
        ..relation.side(is_preserved)
    };
    let sides = vec![side(left, kind[0]), side(right, kind[1])];
    plan.join("merge", sides, Layout::default())
}

/// Merges two tables, or three with the first merge on either side of the second. The number is
/// that of the joins that the planner can run as merges.
fn merge_all(tables: &[Table], rng: &mut Rng) -> (Cluster, Relation, usize) {
    let mut plan = Plan::new(any_key(rng));
    let (left, right) = (plan.scan(&tables[0], rng), plan.scan(&tables[1], rng));
    let (mut kind, goes_right) = (any_kind(rng), tables.len() > 2 && rng.bool());
    // The planner does not search rows that may be padding.
    kind[1] &= !goes_right;
    let mut root = merge(&mut plan, left, right, kind, rng);
    if let Some(third) = tables.get(2) {
        let third = plan.scan(third, rng);
        let (left, right) = if goes_right { (third, root) } else { (root, third) };
        root = merge(&mut plan, left, right, any_kind(rng), rng);
    }
    (store(plan, &root, rng), root, tables.len() - 1 - usize::from(goes_right))
}

/// The planner merges only files that do not change.
fn store(plan: Plan, root: &Relation, rng: &mut Rng) -> Cluster {
    let mut cluster = plan.store(root, rng);
    cluster.context.loads.iter_mut().for_each(|load| load.is_stable = true);
    cluster
}

fn assert_merges(mut cluster: Cluster, root: &Relation, merges: usize, seed: u64) {
    root.assert_given(cluster.run(), seed);
    // A sample may show that a filter leaves too little to search.
    if let Sampling::Blind = cluster.sampling {
        assert_eq!(cluster.explained.matches("merge join").count(), merges, "seed {seed}");
    }
}

#[test]
fn sorted_inputs_give_the_rows_of_nested_loops() {
    for_seeds(150, |rng, seed| {
        let (cluster, root, merges) = merge_all(&sorted_tables(2, rng), rng);
        assert_merges(cluster, &root, merges, seed);
    });
}

#[test]
fn a_merge_is_streamed_into_another_but_never_searched() {
    for_seeds(60, |rng, seed| {
        let (cluster, root, merges) = merge_all(&sorted_tables(3, rng), rng);
        assert_merges(cluster, &root, merges, seed);
    });
}

#[test]
fn a_run_of_one_key_may_span_batches_splits_and_files() {
    for_seeds(8, |rng, seed| {
        let run = |len: usize, after: i64| {
            Table::of_keys([1, after - 5].into_iter().chain(vec![5; len]).chain([after]).map(Some))
        };
        let (long, short) = (run(9000, 7), Table { filler: 100_000, ..run(3, 8) });
        let (cluster, root, merges) =
            merge_all(&if seed % 2 == 0 { [long, short] } else { [short, long] }, rng);
        assert_merges(cluster, &root, merges, seed);
    });
}

/// Swaps two rows, or moves the table's first rows to its end.
fn disturb(table: &mut Table, rng: &mut Rng) {
    let len = table.rows.len();
    if len > 1 {
        let (row, other) = (rng.usize(1..len), rng.usize(..len));
        match rng.u8(..3) {
            0 => table.rows.swap(row - 1, row),
            1 => table.rows.swap(row, other),
            _ => table.rows.rotate_left(row),
        }
    }
}

#[test]
fn disorder_anywhere_gives_an_error_or_all_the_rows() {
    let mut errors = 0;
    for_seeds(200, |rng, seed| {
        let mut tables = sorted_tables(if seed % 4 == 0 { 3 } else { 2 }, rng);
        let victim = rng.usize(..tables.len());
        disturb(&mut tables[victim], rng);
        let (mut cluster, root, _) = merge_all(&tables, rng);
        match cluster.run() {
            Err(Error::Disorder { .. }) => errors += 1,
            outcome => root.assert_given(outcome, seed),
        }
    });
    assert!(errors > 30, "only {errors} cases were refused");
}

#[test]
fn disorder_far_past_the_last_left_key_is_reported_with_its_place() {
    let rng = &mut Rng::with_seed(1);
    let mut plan = Plan::new(LONG_KEY);
    let left = plan.scan(&Table::of_keys([Some(1)]), rng);
    let right = plan.scan(&Table::of_keys((0..20_000).chain([7, 20_000]).map(Some)), rng);
    let root = merge(&mut plan, left, right, [false; 2], rng);
    let mut cluster = store(plan, &root, rng);
    cluster.sampling = Sampling::Blind;
    let message = cluster.run().unwrap_err().to_string();
    for part in ["the right input", "input1", "key 7 at offset ", " of load1/part", "after key 19999"] {
        assert!(message.contains(part), "{message}");
    }
}
