//! GROUP with aggregate functions.

use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;
use pigiron_plan::Layout;
use serde_json::json;

use crate::builder::Builder;
use crate::cluster::Cluster;
use crate::files::File;
use crate::tables::{self, AMOUNT, ID, KEY, KIND, Row, Table, printed};
use crate::{any_layout, assert_same, for_seeds, one_of, visible};

/// What is stored for each group, beside the functions of all its rows.
#[derive(Clone, Copy)]
struct Query {
    key_type: &'static str,
    /// Whether the kind is a second part of the key.
    is_by_kind: bool,
    /// How many are computed of these: the number of distinct ids, the sum of the distinct amounts,
    /// and the number of distinct kinds.
    distinct_sets: usize,
}

const PLAIN: Query = Query { key_type: "long", is_by_kind: false, distinct_sets: 0 };

impl Query {
    fn cluster(self, table: &Table, layout: Layout, rng: &mut Rng) -> Cluster {
        self.cluster_of(table.files(rng), layout, rng)
    }

    fn cluster_of(self, files: Vec<File>, layout: Layout, rng: &mut Rng) -> Cluster {
        let plan = &mut Builder::default();
        let [id, amount, kind] = [ID, AMOUNT, KIND].map(|index| plan.field("long", index));
        let (key, text) = (plan.field(self.key_type, KEY), plan.field("bytearray", KEY));
        let (real, word) = (plan.field("double", AMOUNT), plan.field("chararray", AMOUNT));
        let (one, has_kind) = (plan.value("boolean", json!({"integer": 1}), &[]), plan.is_present(kind));
        let rows = tables::scan(plan, 0, &[]);
        let groups = plan.group(&rows, &[key, kind][..1 + usize::from(self.is_by_kind)], layout);
        // The key's text is the same in all rows of a group, and is taken from the first.
        let mut stored = vec![plan.carried(0, text)];
        stored.extend(&groups.columns[1..]);
        let functions = [
            ("long", "sum", one, vec![]),
            ("long", "sum", amount, vec![]),
            ("double", "sum", real, vec![]),
            ("long", "min", amount, vec![]),
            ("chararray", "max", word, vec![]),
            ("long", "sum", one, vec![id]),
            ("long", "sum", amount, vec![amount]),
            ("long", "sum", has_kind, vec![kind]),
        ];
        for (of, function, value, distinct) in &functions[..5 + self.distinct_sets] {
            stored.push(plan.accumulated(of, function, *value, distinct));
        }
        plan.store(&groups, &stored);
        Cluster::new(plan, vec![files], rng)
    }

    fn expected(self, table: &Table) -> Vec<String> {
        let mut groups: BTreeMap<_, Vec<Row>> = BTreeMap::new();
        for row in table.wanted() {
            groups.entry((row.key, self.is_by_kind.then(|| row.kind()))).or_default().push(row);
        }
        let line = |((key, kind), rows): ((Option<i64>, Option<_>), Vec<Row>)| {
            let amounts = || rows.iter().filter_map(Row::amount);
            let sum = amounts().reduce(|a, b| a + b);
            let functions = [
                rows.len().to_string(),
                printed(sum),
                sum.map_or(String::new(), |sum| format!("{sum}.0")),
                printed(amounts().min()),
                amounts().map(|amount| amount.to_string()).max().unwrap_or_default(),
                BTreeSet::from_iter(rows.iter().map(|row| row.id)).len().to_string(),
                printed(BTreeSet::from_iter(amounts()).into_iter().reduce(|a, b| a + b)),
                BTreeSet::from_iter(rows.iter().filter_map(Row::kind)).len().to_string(),
            ];
            let mut fields = vec![key.map_or(String::new(), |key| format!("{key:06}"))];
            fields.extend(kind.map(printed));
            fields.extend_from_slice(&functions[..5 + self.distinct_sets]);
            fields.join("\t")
        };
        groups.into_iter().map(line).collect()
    }

    fn assert_right(self, cluster: &mut Cluster, table: &Table, seed: u64) {
        let (mut lines, mut expected) = (cluster.lines(), self.expected(table));
        lines.sort();
        expected.sort();
        assert_same(&lines, &expected, seed);
    }
}

#[test]
fn functions_of_all_rows_and_of_distinct_values_are_right() {
    for_seeds(120, |rng, seed| {
        let query = Query {
            key_type: one_of(rng, &["long", "double", "chararray"]),
            is_by_kind: rng.bool(),
            distinct_sets: rng.usize(..4),
        };
        let mut table = Table::random(rng, 300);
        let keys = one_of(rng, &[1, 7, 300]);
        table
            .rows
            .iter_mut()
            .for_each(|row| (row.key, row.id) = (row.key.map(|key| key % keys), row.id % 200));
        query.assert_right(&mut query.cluster(&table, any_layout(rng), rng), &table, seed);
    });
}

#[test]
fn visible_groups_ascend_within_the_parts_that_stock_gives_them() {
    for_seeds(30, |rng, seed| {
        let (query, parts) = (Query { distinct_sets: rng.usize(..3), ..PLAIN }, rng.u32(1..5));
        let table = Table { filler: 100, ..Table::of_keys((0..500).map(|_| Some(rng.i64(0..300)))) };
        // Hadoop's hash of a small number is the number.
        let mut expected = vec![Vec::new(); parts as usize];
        for line in query.expected(&table) {
            expected[line[..6].parse::<usize>().unwrap() % parts as usize].push(line);
        }
        assert_same(&query.cluster(&table, visible(parts), rng).run().unwrap(), &expected, seed);
    });
}

#[test]
fn many_groups_spill_and_so_do_the_distinct_values_of_one_key() {
    for_seeds(4, |rng, seed| {
        let is_one_key = seed % 2 == 0;
        let table =
            Table::of_keys((0..24_000).map(|row| Some(if is_one_key { 5 } else { row * 7 % 20_000 })));
        let query = Query { distinct_sets: [1, 0, 2, 2][seed as usize % 4], ..PLAIN };
        let mut cluster = query.cluster(&table, Layout { parallel: Some(1), is_visible: rng.bool() }, rng);
        cluster.memory = 64 << 10;
        cluster.use_true_sizes();
        query.assert_right(&mut cluster, &table, seed);
        assert!(cluster.count("SPILLED_BYTES") > 0, "seed {seed}");
    });
}

#[test]
fn map_tasks_send_few_rows_of_few_keys() {
    for_seeds(2, |rng, seed| {
        let table = Table::of_keys((0..20_000).map(|row| Some(row % 10)));
        let mut cluster = PLAIN.cluster(&table, any_layout(rng), rng);
        cluster.memory = 1 << 30;
        PLAIN.assert_right(&mut cluster, &table, seed);
        assert!(cluster.count("ROWS_SHUFFLED") < 500, "seed {seed}");
    });
}

#[test]
fn map_tasks_pass_rows_on_once_aggregating_has_not_paid() {
    for_seeds(2, |rng, seed| {
        // Aggregated, the rows of the one key after the unique ones would be a row for each batch.
        let table = Table::of_keys((0..40_000).map(|row| Some(row.min(20_000))));
        // A file that cannot be split is all one task's.
        let text: Vec<_> = table.files(rng).iter().flat_map(|file| file.text.to_vec()).collect();
        let file = File { text: text.into(), is_searchable: false };
        let mut cluster = PLAIN.cluster_of(vec![file], any_layout(rng), rng);
        cluster.memory = 256 << 10;
        PLAIN.assert_right(&mut cluster, &table, seed);
        let shuffled = cluster.count("ROWS_SHUFFLED");
        assert!(shuffled > 21_000, "seed {seed}: {shuffled} rows");
    });
}
