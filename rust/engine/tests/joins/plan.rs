//! Builds a plan as the Java planner does, and beside it the rows that nested loops give.

use fastrand::Rng;
use serde_json::{Value, json};

use crate::cluster::{Driver, Feed};
use crate::one_of;
use crate::tables::{File, Row, Table};

/// The type and field of each part of a key.
pub type KeyParts = &'static [(&'static str, usize)];

pub const LONG_KEY: KeyParts = &[("long", 2)];

pub fn any_key(rng: &mut Rng) -> KeyParts {
    one_of(rng, &[LONG_KEY, &[("double", 2)], &[("chararray", 2)], &[("chararray", 3), ("int", 4)]])
}

pub struct Plan {
    pub loads: Vec<Vec<File>>,
    key: KeyParts,
    values: Vec<Value>,
    /// The last number given to a join or an exchange.
    numbered: u32,
}

pub struct Relation {
    pub feed: Feed,
    node: Value,
    /// For each table in it, the values of its id and of its key.
    columns: Vec<Vec<usize>>,
    position: Option<usize>,
    /// For each row, its row of each table.
    rows: Vec<Vec<Option<Row>>>,
}

/// One input of a join.
pub struct Side {
    pub relation: Relation,
    /// Which of its tables has the key.
    pub keyed_by: usize,
    pub is_preserved: bool,
    /// Present if another stage computes it.
    pub routing: Option<Value>,
}

impl Relation {
    pub fn side(self, is_preserved: bool) -> Side {
        Side { relation: self, keyed_by: 0, is_preserved, routing: None }
    }

    pub fn tables(&self) -> usize {
        self.columns.len()
    }

    /// What STORE is to write, sorted.
    pub fn expected(&self) -> Vec<String> {
        let id = |row: &Option<Row>| row.map_or(String::new(), |row| row.id.to_string());
        let mut lines: Vec<_> =
            self.rows.iter().map(|rows| rows.iter().map(id).collect::<Vec<_>>().join("\t")).collect();
        lines.sort();
        lines
    }
}

impl Plan {
    pub fn new(key: KeyParts) -> Self {
        Self { loads: Vec::new(), key, values: Vec::new(), numbered: 0 }
    }

    fn add(&mut self, value: Value) -> usize {
        self.values.push(value);
        self.values.len() - 1
    }

    fn number(&mut self) -> u32 {
        self.numbered += 1;
        self.numbered
    }

    pub fn scan(&mut self, table: &Table, rng: &mut Rng) -> Relation {
        let load = self.loads.len();
        self.loads.push(table.files(rng));
        let field = |index: usize| expr("bytearray", json!({"field": index}), &[]);
        let mut columns = vec![self.add(field(0))];
        columns
            .extend(self.key.iter().map(|&(of, index)| self.add(expr(of, json!("cast"), &[field(index)]))));
        let is_dropped = expr("boolean", json!("isNull"), &[field(1)]);
        let condition = self.add(expr("boolean", json!("not"), &[is_dropped]));
        let scan = json!({"scan": {"load": load, "dialect": dialect(), "width": 5, "warnsOfMissing": true}});
        Relation {
            feed: Feed { replicated: Vec::new(), driver: Driver::Load(load) },
            node: json!({"filter": {"input": scan, "condition": condition}}),
            columns: vec![columns],
            position: Some(self.add(expr("long", json!("position"), &[]))),
            rows: table.rows.iter().filter(|row| row.is_wanted).map(|&row| vec![Some(row)]).collect(),
        }
    }

    pub fn join(&mut self, strategy: &str, sides: Vec<Side>) -> Relation {
        let (id, rows) = (self.number(), nested_loops(&sides));
        let position = sides[0].relation.position.filter(|_| strategy == "merge");
        let position = position.map(|position| self.joined(id, 0, position));
        let (mut inputs, mut columns, mut exchanges, mut streamed) = (vec![], vec![], vec![], None);
        for (index, Side { relation, keyed_by, is_preserved, routing }) in sides.into_iter().enumerate() {
            let exchange = self.number();
            inputs.push(json!({
                "alias": format!("input{index}"),
                "node": relation.node,
                "key": relation.columns[keyed_by][1..],
                "preserved": is_preserved,
                "exchange": routing.as_ref().map(|routing| json!({"id": exchange, "routing": routing})),
                "position": relation.position,
            }));
            for table in &relation.columns {
                columns.push(table.iter().map(|&value| self.joined(id, index, value)).collect());
            }
            if routing.is_some() {
                exchanges.insert(0, (exchange, relation.feed));
            } else if index == 0 {
                streamed = Some(relation.feed);
            }
        }
        let feed = match streamed {
            Some(Feed { replicated, driver }) => {
                exchanges.extend(replicated);
                Feed { replicated: exchanges, driver }
            }
            None => Feed { replicated: Vec::new(), driver: Driver::Shuffle(exchanges) },
        };
        let node = json!({"join": {"id": id, "strategy": strategy, "inputs": inputs}});
        Relation { feed, node, columns, position, rows }
    }

    fn joined(&mut self, join: u32, input: usize, value: usize) -> usize {
        let op = json!({"joined": {"join": join, "input": input, "value": value}});
        self.add(json!({"of": self.values[value]["of"], "op": op, "args": []}))
    }

    /// The plan that stores the ids of `root`.
    pub fn json(&self, root: &Relation) -> String {
        let ids: Vec<_> = root.columns.iter().map(|table| table[0]).collect();
        let sink = json!({"text": {"dialect": dialect(), "values": ids, "listed": false}});
        json!({"values": self.values, "root": root.node, "sink": sink}).to_string()
    }
}

fn expr(of: &str, op: Value, args: &[Value]) -> Value {
    json!({"of": of, "op": op, "args": args})
}

fn dialect() -> Value {
    json!({"storage": "stock", "delimiter": "\t", "options": "", "maxRecord": 1 << 20})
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
