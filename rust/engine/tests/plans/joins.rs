//! Builds a plan of joins, and beside it the rows that nested loops give.

use fastrand::Rng;
use pigiron_engine::Result;
use pigiron_plan::Layout;

use crate::builder::{self, Builder};
use crate::cluster::Cluster;
use crate::files::File;
use crate::tables::{self, ID, KEY, Row, Table, printed};
use crate::{assert_same, one_of};

/// The type and field of each part of a key.
pub type KeyParts = &'static [(&'static str, usize)];

pub const LONG_KEY: KeyParts = &[("long", KEY)];

pub fn any_key(rng: &mut Rng) -> KeyParts {
    one_of(
        rng,
        &[LONG_KEY, &[("double", KEY)], &[("chararray", KEY)], &[("chararray", KEY + 1), ("int", KEY + 2)]],
    )
}

pub struct Plan {
    builder: Builder,
    loads: Vec<Vec<File>>,
    key: KeyParts,
}

pub struct Relation {
    /// Its columns are the id and the key of each table in it.
    planned: builder::Relation,
    tables: usize,
    /// For each row, its row of each table.
    rows: Vec<Vec<Option<Row>>>,
}

/// One input of a join.
pub struct Side {
    pub relation: Relation,
    /// Which of its tables has the key.
    pub keyed_by: usize,
    pub is_preserved: bool,
}

impl Relation {
    pub fn side(self, is_preserved: bool) -> Side {
        Side { relation: self, keyed_by: 0, is_preserved }
    }

    pub fn tables(&self) -> usize {
        self.tables
    }

    /// What STORE is to write, in the order of nested loops.
    pub fn expected(&self) -> Vec<String> {
        let id = |row: &Option<Row>| printed(row.map(|row| row.id as i64));
        self.rows.iter().map(|rows| rows.iter().map(id).collect::<Vec<_>>().join("\t")).collect()
    }

    /// Checks that a run succeeded and gave these rows in any order.
    pub fn assert_given(&self, parts: Result<Vec<Vec<String>>>, seed: u64) {
        let mut lines = parts.unwrap_or_else(|error| panic!("seed {seed}: {error}")).concat();
        let mut expected = self.expected();
        lines.sort();
        expected.sort();
        assert_same(&lines, &expected, seed);
    }
}

impl Plan {
    pub fn new(key: KeyParts) -> Self {
        Self { builder: Builder::default(), loads: Vec::new(), key }
    }

    pub fn scan(&mut self, table: &Table, rng: &mut Rng) -> Relation {
        let fields = [("bytearray", ID)].iter().chain(self.key);
        let columns: Vec<_> = fields.map(|&(of, index)| self.builder.field(of, index)).collect();
        let planned = tables::scan(&mut self.builder, self.loads.len(), &columns);
        self.loads.push(table.files(rng));
        Relation { planned, tables: 1, rows: table.wanted().into_iter().map(|row| vec![Some(row)]).collect() }
    }

    pub fn join(&mut self, asked: &str, sides: Vec<Side>, layout: Layout) -> Relation {
        let inputs = sides.iter().map(|Side { relation, keyed_by, is_preserved }| {
            let start = keyed_by * (1 + self.key.len()) + 1;
            (&relation.planned, &relation.planned.columns[start..start + self.key.len()], *is_preserved)
        });
        let planned = self.builder.join(asked, &inputs.collect::<Vec<_>>(), layout);
        Relation {
            planned,
            tables: sides.iter().map(|side| side.relation.tables).sum(),
            rows: nested_loops(&sides),
        }
    }

    /// A cluster that is to store the ids of `root`.
    pub fn store(mut self, root: &Relation, rng: &mut Rng) -> Cluster {
        let ids: Vec<_> = root.planned.columns.iter().step_by(1 + self.key.len()).copied().collect();
        self.builder.store(&root.planned, &ids);
        Cluster::new(&self.builder, self.loads, rng)
    }
}

fn nested_loops(sides: &[Side]) -> Vec<Vec<Option<Row>>> {
    let (first, mut width) = (&sides[0], sides[0].relation.tables());
    let mut rows = first.relation.rows.clone();
    for side in &sides[1..] {
        let others = &side.relation.rows;
        let keys: Vec<_> = others.iter().map(|other| other[side.keyed_by].and_then(|row| row.key)).collect();
        let (mut joined, mut matched) = (Vec::new(), vec![false; others.len()]);
        for row in &rows {
            let before = joined.len();
            if let Some(key) = row[first.keyed_by].and_then(|row| row.key) {
                for other in (0..keys.len()).filter(|&other| keys[other] == Some(key)) {
                    matched[other] = true;
                    joined.push([row.as_slice(), &others[other]].concat());
                }
            }
            if first.is_preserved && joined.len() == before {
                joined.push([row.clone(), vec![None; side.relation.tables()]].concat());
            }
        }
        let unmatched = others.iter().zip(matched).filter(|(_, matched)| side.is_preserved && !matched);
        joined.extend(unmatched.map(|(other, _)| [vec![None; width], other.clone()].concat()));
        (rows, width) = (joined, width + side.relation.tables());
    }
    rows
}
