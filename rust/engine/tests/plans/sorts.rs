//! ORDER, LIMIT and RANK. Ties stay in input order, however the splits are cut and combined.

use std::cmp::Ordering;

use fastrand::Rng;
use pigiron_plan::{Layout, ValueId};

use crate::builder::{Builder, Relation};
use crate::cluster::{Cluster, Sampling};
use crate::files::File;
use crate::tables::{self, AMOUNT, ID, KEY, KIND, Row, Table};
use crate::{any_layout, assert_same, for_seeds, one_of, visible};

/// The fields to sort by, and whether each descends.
type Order = Vec<(usize, bool)>;

fn any_order(rng: &mut Rng) -> Order {
    let fields = one_of(rng, &[&[KEY][..], &[AMOUNT], &[KIND, AMOUNT]]);
    fields.iter().map(|&field| (field, rng.bool())).collect()
}

/// A null is less than any number.
fn compare(order: &Order, a: &Row, b: &Row) -> Ordering {
    let of = |row: &Row, field| match field {
        KEY => row.key,
        AMOUNT => row.amount(),
        _ => row.kind(),
    };
    let part = |&(field, descends): &(usize, bool)| {
        let ordering = of(a, field).cmp(&of(b, field));
        if descends { ordering.reverse() } else { ordering }
    };
    order.iter().map(part).fold(Ordering::Equal, Ordering::then)
}

fn sorted(mut rows: Vec<Row>, order: &Order) -> Vec<Row> {
    rows.sort_by(|a, b| compare(order, a, b));
    rows
}

fn ids(rows: &[Row]) -> Vec<String> {
    rows.iter().map(|row| row.id.to_string()).collect()
}

/// A script that loads one table.
struct Script {
    plan: Builder,
    rows: Relation,
}

impl Script {
    fn new() -> Self {
        let mut plan = Builder::default();
        let columns: Vec<_> = (0..=KIND).map(|field| plan.field("long", field)).collect();
        Self { rows: tables::scan(&mut plan, 0, &columns), plan }
    }

    fn key(&self, order: &Order) -> Vec<(ValueId, bool)> {
        order.iter().map(|&(field, descends)| (self.rows.columns[field], descends)).collect()
    }

    fn sort(mut self, order: &Order, limit: Option<usize>, layout: Layout) -> Self {
        self.rows = self.plan.sort(&self.rows, &[], &self.key(order), limit, layout);
        self
    }

    fn store(self, columns: &[usize], table: &Table, rng: &mut Rng) -> Cluster {
        self.store_from(columns, table.files(rng), rng)
    }

    fn store_from(mut self, columns: &[usize], files: Vec<File>, rng: &mut Rng) -> Cluster {
        self.plan.store(&self.rows, &Vec::from_iter(columns.iter().map(|&column| self.rows.columns[column])));
        Cluster::new(&self.plan, vec![files], rng)
    }
}

#[test]
fn one_sort_or_two_are_stable() {
    for_seeds(120, |rng, seed| {
        let table = Table::random(rng, 300);
        let (mut script, mut rows) = (Script::new(), table.wanted());
        for _ in 0..rng.usize(1..3) {
            let order = any_order(rng);
            (script, rows) = (script.sort(&order, None, any_layout(rng)), sorted(rows, &order));
        }
        assert_same(&script.store(&[ID], &table, rng).lines(), &ids(&rows), seed);
    });
}

#[test]
fn spilled_runs_are_merged_stably() {
    for_seeds(3, |rng, seed| {
        let (table, order) = (Table::of_keys((0..30_000).map(|_| Some(rng.i64(0..1000)))), any_order(rng));
        let mut cluster = Script::new().sort(&order, None, visible(1)).store(&[ID], &table, rng);
        (cluster.memory, cluster.sampling) = (one_of(rng, &[4 << 10, 256 << 10]), Sampling::Blind);
        assert_same(&cluster.lines(), &ids(&sorted(table.wanted(), &order)), seed);
        assert!(cluster.count("SPILLED_BYTES") > 0, "seed {seed}");
    });
}

#[test]
fn planned_and_sampled_ranges_balance_the_reducers_even_with_a_hot_key() {
    for_seeds(8, |rng, seed| {
        let (is_planned, hot) = (seed % 2 == 0, if seed % 4 < 2 { 0.9 } else { 0.0 });
        let table =
            Table::of_keys((0..4000).map(|_| Some(if rng.f64() < hot { 500 } else { rng.i64(0..1000) })));
        // At run time a key is divided only between blocks. Long lines and little memory make many.
        let (table, order) = (Table { filler: 1000, ..table }, vec![(KEY, rng.bool())]);
        // The head of a compressed file is too rough a sample to plan ranges from.
        let files = table.files(rng).into_iter().map(|file| File { is_searchable: true, ..file }).collect();
        let mut cluster = Script::new().sort(&order, None, visible(4)).store_from(&[ID], files, rng);
        cluster.use_true_sizes();
        cluster.memory = 2 << 10;
        cluster.sampling = if is_planned { Sampling::Real } else { Sampling::Blind };
        let parts = cluster.run().unwrap();
        assert_same(&parts.concat(), &ids(&sorted(table.wanted(), &order)), seed);
        assert_eq!(cluster.explained.contains("sample"), !is_planned, "seed {seed}");
        let sizes: Vec<_> = parts.iter().map(Vec::len).collect();
        assert!(sizes.iter().all(|&rows| rows < 2000), "seed {seed}: {sizes:?}");
    });
}

/// Mostly small, and now and then large enough for several batches.
fn any_table(rng: &mut Rng) -> Table {
    if rng.u8(..20) == 0 {
        Table { filler: 1, ..Table::random(rng, 20_000) }
    } else {
        Table::random(rng, 300)
    }
}

fn any_limit(rng: &mut Rng) -> usize {
    one_of(rng, &[0, 1, 3, 50, 10_000])
}

#[test]
fn the_top_rows_are_the_first_of_a_stable_sort() {
    for_seeds(60, |rng, seed| {
        let (table, order, limit) = (any_table(rng), any_order(rng), any_limit(rng));
        let mut rows = sorted(table.wanted(), &order);
        rows.truncate(limit);
        let script = Script::new().sort(&order, Some(limit), any_layout(rng));
        assert_same(&script.store(&[ID], &table, rng).lines(), &ids(&rows), seed);
    });
}

#[test]
fn each_group_keeps_its_top_rows_together_and_in_order() {
    for_seeds(80, |rng, seed| {
        let (table, by) = (any_table(rng), one_of(rng, &[KEY, KIND]));
        let order = if rng.u8(..4) == 0 { Vec::new() } else { any_order(rng) };
        let limit = (rng.u8(..4) > 0).then(|| any_limit(rng));
        let Script { mut plan, rows } = Script::new();
        let key: Vec<_> = order.iter().map(|&(field, descends)| (rows.columns[field], descends)).collect();
        let rows = plan.sort(&rows, &[rows.columns[by]], &key, limit, any_layout(rng));
        let lines = Script { plan, rows }.store(&[by, ID], &table, rng).lines();
        let fields: Vec<_> = lines.iter().map(|line| line.split_once('\t').unwrap()).collect();
        let id = |&(_, id): &(&str, &str)| id.to_string();
        let mut groups: Vec<Vec<_>> =
            fields.chunk_by(|a, b| a.0 == b.0).map(|group| group.iter().map(id).collect()).collect();

        let by = vec![(by, false)];
        let rows = sorted(sorted(table.wanted(), &order), &by);
        let top = |group: &[Row]| ids(&group[..limit.unwrap_or(usize::MAX).min(group.len())]);
        let mut expected: Vec<_> = rows.chunk_by(|a, b| compare(&by, a, b).is_eq()).map(top).collect();
        expected.retain(|group| !group.is_empty());
        groups.sort();
        expected.sort();
        assert_same(&groups, &expected, seed);
    });
}

#[test]
fn a_limit_takes_the_first_rows_of_the_files_of_a_sort_or_of_a_split() {
    for_seeds(80, |rng, seed| {
        let (table, limit) = (any_table(rng), any_limit(rng));
        let (mut script, mut rows) = (Script::new(), table.wanted());
        if rng.bool() {
            let order = any_order(rng);
            (script, rows) = (script.sort(&order, None, any_layout(rng)), sorted(rows, &order));
        }
        if rng.bool() {
            script.rows = script.plan.split(&script.rows);
            script.plan.store(&script.rows, &[script.rows.columns[KEY]]);
        }
        script.rows = script.plan.limit(&script.rows, limit);
        rows.truncate(limit);
        assert_same(&script.store(&[ID], &table, rng).lines(), &ids(&rows), seed);
    });
}

#[test]
fn ranks_run_on_across_tasks() {
    for_seeds(100, |rng, seed| {
        let table = any_table(rng);
        let order = if rng.u8(..3) == 0 { Vec::new() } else { any_order(rng) };
        let is_dense = !order.is_empty() && rng.bool();
        let mut script = Script::new();
        script.rows = script.plan.rank(&script.rows, &script.key(&order), is_dense, any_layout(rng));
        let mut lines = script.store(&[0, 1 + ID], &table, rng).lines();

        let (rows, mut expected) = (sorted(table.wanted(), &order), Vec::new());
        for (runs, ties) in
            rows.chunk_by(|a, b| !order.is_empty() && compare(&order, a, b).is_eq()).enumerate()
        {
            let rank = 1 + if is_dense { runs } else { expected.len() };
            expected.extend(ties.iter().map(|row| format!("{rank}\t{}", row.id)));
        }
        lines.sort();
        expected.sort();
        assert_same(&lines, &expected, seed);
    });
}

#[test]
fn a_sort_after_a_union_has_the_rows_of_both_inputs() {
    for_seeds(30, |rng, seed| {
        let (table, order) = (Table::random(rng, 300), vec![(KEY, rng.bool())]);
        let Script { mut plan, rows } = Script::new();
        let all = plan.split(&rows);
        let has_kind = plan.is_present(all.columns[KIND]);
        let some = plan.filter(&all, has_kind);
        let script = Script { rows: plan.union(&[&all, &some]), plan }.sort(&order, None, any_layout(rng));
        let rows = table.wanted();
        let rows = rows.iter().chain(rows.iter().filter(|row| row.kind().is_some())).copied().collect();
        let keys: Vec<_> = sorted(rows, &order).iter().map(|row| tables::printed(row.key)).collect();
        assert_same(&script.store(&[KEY], &table, rng).lines(), &keys, seed);
    });
}
