//! Writes a plan's JSON as Java's translator does. The engine's tests use this too.

use pigiron_plan::{Layout, NodeId, Plan, ValueId, from_json};
use serde_json::{Value, json};

#[derive(Default)]
pub struct Builder {
    values: Vec<Value>,
    nodes: Vec<Value>,
    outputs: Vec<NodeId>,
}

#[derive(Clone)]
pub struct Relation {
    pub node: NodeId,
    pub columns: Vec<ValueId>,
}

/// One input of a join: its rows, its key, and whether rows without a match are kept.
pub type JoinInput<'a> = (&'a Relation, &'a [ValueId], bool);

/// Each value that rows are sorted by, and whether it descends.
pub type Order<'a> = &'a [(ValueId, bool)];

impl Builder {
    pub fn value(&mut self, of: &str, op: Value, args: &[ValueId]) -> ValueId {
        let args: Vec<_> =
            args.iter().map(|&arg| json!({"of": self.type_of(arg), "op": {"value": arg}})).collect();
        self.values.push(json!({"of": of, "op": op, "args": args}));
        self.values.len() - 1
    }

    fn type_of(&self, value: ValueId) -> String {
        self.values[value]["of"].as_str().expect("a type's name").into()
    }

    pub fn field(&mut self, of: &str, index: usize) -> ValueId {
        let field = self.value("bytearray", json!({"field": index}), &[]);
        if of == "bytearray" { field } else { self.value(of, json!("cast"), &[field]) }
    }

    pub fn is_present(&mut self, value: ValueId) -> ValueId {
        let is_null = self.value("boolean", json!("isNull"), &[value]);
        self.value("boolean", json!("not"), &[is_null])
    }

    pub fn carried(&mut self, input: usize, value: ValueId) -> ValueId {
        self.value(&self.type_of(value), json!({"carried": {"input": input, "value": value}}), &[])
    }

    pub fn accumulated(&mut self, of: &str, function: &str, value: ValueId, distinct: &[ValueId]) -> ValueId {
        self.value(
            of,
            json!({"accumulated": {"function": function, "value": value, "distinct": distinct}}),
            &[],
        )
    }

    fn long(&mut self, number: usize) -> ValueId {
        self.value("long", json!({"integer": number}), &[])
    }

    /// Adds a node, whose origin is its own number.
    pub fn node(&mut self, operator: Value, inputs: &[&Relation], columns: &[ValueId]) -> Relation {
        let (node, inputs) = (self.nodes.len(), Vec::from_iter(inputs.iter().map(|input| input.node)));
        self.nodes.push(json!({"operator": operator, "inputs": inputs, "origin": node}));
        Relation { node, columns: columns.to_vec() }
    }

    pub fn scan(&mut self, load: usize, width: usize, columns: &[ValueId]) -> Relation {
        let scan = json!({"load": load, "dialect": dialect(), "width": width, "warnsOfMissing": true});
        self.node(json!({"scan": scan}), &[], columns)
    }

    pub fn filter(&mut self, input: &Relation, condition: ValueId) -> Relation {
        self.node(json!({"filter": {"condition": condition}}), &[input], &input.columns)
    }

    pub fn split(&mut self, input: &Relation) -> Relation {
        self.node(json!({"split": {"all": input.columns}}), &[input], &input.columns)
    }

    pub fn union(&mut self, inputs: &[&Relation]) -> Relation {
        let merge = |column: usize| {
            let values: Vec<_> = inputs.iter().map(|input| input.columns[column]).collect();
            self.value(&self.type_of(values[0]), json!({"merged": values}), &[])
        };
        let columns: Vec<_> = (0..inputs[0].columns.len()).map(merge).collect();
        self.node(json!({"union": {}}), inputs, &columns)
    }

    pub fn join(&mut self, asked: &str, inputs: &[JoinInput], layout: Layout) -> Relation {
        let (mut sides, mut columns) = (Vec::new(), Vec::new());
        for (side, &(input, values, is_preserved)) in inputs.iter().enumerate() {
            sides.push(json!({"alias": format!("input{side}"), "key": ascending(values), "isPreserved": is_preserved}));
            columns.extend(input.columns.iter().map(|&column| self.carried(side, column)));
        }
        let join = json!({"alias": "joined", "asked": asked, "sides": sides, "layout": layout});
        self.node(json!({"join": join}), &Vec::from_iter(inputs.iter().map(|input| input.0)), &columns)
    }

    /// A row for each key, with the key's parts as its columns.
    pub fn group(&mut self, input: &Relation, by: &[ValueId], layout: Layout) -> Relation {
        let columns: Vec<_> = by.iter().map(|&part| self.carried(0, part)).collect();
        let aggregate = json!({"key": ascending(by), "outputKey": ascending(&columns), "layout": layout});
        self.node(json!({"aggregate": aggregate}), &[input], &columns)
    }

    /// Sorts each group, or all rows if `group` is empty, and keeps the first `limit` of each.
    pub fn sort(
        &mut self,
        input: &Relation,
        group: &[ValueId],
        order: Order,
        limit: Option<usize>,
        layout: Layout,
    ) -> Relation {
        let sort = json!({
            "group": ascending(group),
            "order": key(order),
            "limit": limit.map(|rows| self.long(rows)),
            "columns": {"all": input.columns},
            "layout": layout,
        });
        self.node(json!({"sort": sort}), &[input], &input.columns)
    }

    pub fn limit(&mut self, input: &Relation, rows: usize) -> Relation {
        let limit = json!({"rows": self.long(rows), "columns": {"all": input.columns}});
        self.node(json!({"limit": limit}), &[input], &input.columns)
    }

    /// Puts the rank before the other columns. Without an order it is the row's number.
    pub fn rank(&mut self, input: &Relation, order: Order, is_dense: bool, layout: Layout) -> Relation {
        let (mut input, columns) = (input.clone(), json!({"all": input.columns}));
        if !order.is_empty() {
            let sort =
                json!({"order": key(order), "columns": columns, "layout": layout, "keepsTiesTogether": true});
            input = self.node(json!({"sort": sort}), &[&input], &input.columns);
        }
        let output = self.value("long", json!("given"), &[]);
        let rank = json!({"key": key(order), "isDense": is_dense, "output": output, "columns": columns, "layout": layout});
        self.node(json!({"rank": rank}), &[&input], &[&[output], &input.columns[..]].concat())
    }

    pub fn store(&mut self, input: &Relation, values: &[ValueId]) {
        self.output(json!({"toText": {"dialect": dialect(), "values": values, "isListed": false}}), input);
    }

    pub fn output(&mut self, operator: Value, input: &Relation) {
        let output = self.node(operator, &[input], &[]);
        self.outputs.push(output.node);
    }

    pub fn plan(&self) -> Plan {
        let json = json!({"values": self.values, "nodes": self.nodes, "outputs": self.outputs});
        from_json(json.to_string().as_bytes()).expect("the plan is valid")
    }
}

fn key(order: Order) -> Value {
    let parts: Vec<_> =
        order.iter().map(|(value, descends)| json!({"value": value, "isDescending": descends})).collect();
    json!({"parts": parts, "isTuple": parts.len() > 1})
}

fn ascending(values: &[ValueId]) -> Value {
    key(&Vec::from_iter(values.iter().map(|&value| (value, false))))
}

fn dialect() -> Value {
    json!({"storage": "stock", "delimiter": "\t", "options": "", "maxRecord": 1 << 20})
}
