//! The plan, questions about its shape, and the small edits that rules are made of.

use std::collections::BTreeSet;

use pigiron_columns::Type;
use pigiron_keys::{Codec, Part};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::expr::{Expr, Op, ValueId};
use crate::node::{Distribution, Exchange, Key, Node, NodeId, Operator, Strategy};

/// A script's native operators, or those of one stage.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Plan {
    /// The table of values.
    pub values: Vec<Expr>,
    /// The nodes. Those that no output leads to mean nothing.
    pub nodes: Vec<Node>,
    /// The nodes in which the plan ends. A stage has one.
    pub outputs: Vec<NodeId>,
}

/// Reads JSON of any depth; Java bounds it.
pub fn from_json<T: DeserializeOwned>(json: &[u8]) -> serde_json::Result<T> {
    let mut reader = serde_json::Deserializer::from_slice(json);
    reader.disable_recursion_limit();
    T::deserialize(&mut reader)
}

impl Plan {
    /// The types of some values.
    pub fn types(&self, values: &[ValueId]) -> Vec<Type> {
        values.iter().map(|&value| self.values[value].of).collect()
    }

    /// The codec for a key.
    pub fn codec(&self, key: &Key) -> Codec {
        let parts = key.parts.iter().map(|part| Part {
            of: self.values[part.value].of,
            is_descending: part.is_descending,
            is_row: part.is_row,
            is_serialised: part.serialised == Some(part.value),
        });
        Codec { parts: parts.collect(), collation: key.collation, is_tuple: key.is_tuple }
    }

    /// The value that `value` is another name for.
    pub fn resolve(&self, value: ValueId) -> ValueId {
        match self.values[value].op {
            Op::Value(other) => self.resolve(other),
            _ => value,
        }
    }

    /// The same, but also looking through the printing that readies a chararray to be a key.
    pub(crate) fn unprinted(&self, value: ValueId) -> ValueId {
        let value = self.resolve(value);
        match &self.values[value] {
            Expr { of: Type::Chararray, op: Op::Print, args } => match args[0].op {
                Op::Value(text) => self.unprinted(text),
                _ => value,
            },
            _ => value,
        }
    }

    /// Whether computing these values may run an operator for which `test` holds.
    pub fn may_run(&self, values: &[ValueId], test: impl Fn(&Op) -> bool) -> bool {
        let (mut waiting, mut seen, mut found) = (values.to_vec(), BTreeSet::new(), false);
        while let Some(value) = waiting.pop() {
            if seen.insert(value) {
                self.values[value].walk(&mut |op| found |= test(op));
                waiting.extend(self.values[value].dependencies());
            }
        }
        found
    }

    /// Whether computing these values again, or elsewhere, gives the same and has no effect.
    pub fn is_pure(&self, values: &[ValueId]) -> bool {
        !self.may_run(values, |op| matches!(op, Op::Call { is_pure: false, .. }))
    }

    pub(crate) fn has_only_pure_values(&self) -> bool {
        self.is_pure(&Vec::from_iter(0..self.values.len()))
    }

    /// The operator of a node.
    pub fn operator(&self, node: NodeId) -> &Operator {
        &self.nodes[node].operator
    }

    /// A node's first input.
    pub fn input(&self, node: NodeId) -> NodeId {
        self.nodes[node].inputs[0]
    }

    /// The nodes that `roots` are computed from, themselves included, each after its inputs.
    pub fn below(&self, roots: &[NodeId]) -> Vec<NodeId> {
        let (mut order, mut is_seen) = (Vec::new(), vec![false; self.nodes.len()]);
        let mut waiting: Vec<_> = roots.iter().rev().map(|&root| (root, false)).collect();
        while let Some((node, has_inputs_listed)) = waiting.pop() {
            if has_inputs_listed {
                order.push(node);
            } else if !std::mem::replace(&mut is_seen[node], true) {
                waiting.push((node, true));
                waiting.extend(self.nodes[node].inputs.iter().rev().map(|&input| (input, false)));
            }
        }
        order
    }

    /// All nodes that matter, each after its inputs.
    pub fn bottom_up(&self) -> Vec<NodeId> {
        self.below(&self.outputs)
    }

    /// The nodes through which the rows of `node` stream within its stage, from it back to the one
    /// that takes the stage's main input.
    pub fn streamed_path(&self, node: NodeId) -> Vec<NodeId> {
        let next = |&node: &NodeId| match self.operator(node) {
            Operator::Exchange(_) | Operator::Split(_) | Operator::Union { is_local: false, .. } => None,
            Operator::Join(join) => Some(self.nodes[node].inputs[join.streamed]),
            _ => self.nodes[node].inputs.first().copied(),
        };
        std::iter::successors(Some(node), next).collect()
    }

    /// The node that takes the main input of the stage that computes `node`.
    pub fn driver(&self, node: NodeId) -> NodeId {
        self.streamed_path(node).pop().unwrap_or(node)
    }

    pub(crate) fn exchange(&self, node: NodeId) -> Option<&Exchange> {
        if let Operator::Exchange(exchange) = self.operator(node) { Some(exchange) } else { None }
    }

    /// Whether the stage that computes `node` takes its rows from a SPLIT.
    pub(crate) fn follows_split(&self, node: NodeId) -> bool {
        matches!(self.operator(self.driver(node)), Operator::Split(_))
    }

    /// Whether the stage that computes `node` is sure to run in a map task.
    pub(crate) fn is_in_map(&self, node: NodeId) -> bool {
        match self.operator(self.driver(node)) {
            Operator::FromPig(rows) => !rows.may_follow_shuffle,
            operator => !matches!(operator, Operator::Exchange(_)),
        }
    }

    /// Each row's place in its file, if its rows still have one and are in its order.
    pub(crate) fn position(&mut self, node: NodeId) -> Option<ValueId> {
        let op = match self.operator(node) {
            Operator::Scan(_) => Op::Position,
            Operator::Filter { .. } | Operator::Compute { .. } | Operator::SemiJoin { .. } => {
                return self.position(self.input(node));
            }
            Operator::Join(join) if join.strategy == Strategy::Merge => {
                Op::Carried { input: 0, value: self.position(self.input(node))? }
            }
            _ => return None,
        };
        Some(self.define(Expr::leaf(Type::Long, op)))
    }

    pub(crate) fn define(&mut self, expr: Expr) -> ValueId {
        self.values.push(expr);
        self.values.len() - 1
    }

    pub(crate) fn given(&mut self, of: Type) -> ValueId {
        self.define(Expr::leaf(of, Op::Given))
    }

    pub(crate) fn reference(&self, value: ValueId) -> Expr {
        Expr::leaf(self.values[value].of, Op::Value(value))
    }

    /// A new value that applies `op` to other values.
    pub(crate) fn apply(&mut self, of: Type, op: Op, args: &[ValueId]) -> ValueId {
        let args = args.iter().map(|&arg| self.reference(arg)).collect();
        self.define(Expr { of, op, args })
    }

    /// A new value that is `value` of one input, on the rows of the join above that input.
    pub(crate) fn carry(&mut self, input: usize, value: ValueId) -> ValueId {
        self.apply(self.values[value].of, Op::Carried { input, value }, &[])
    }

    pub(crate) fn add(&mut self, operator: Operator, inputs: Vec<NodeId>, origin: usize) -> NodeId {
        self.nodes.push(Node { operator, inputs, origin });
        self.nodes.len() - 1
    }

    /// Puts a new node between `node` and one of its inputs, and returns it.
    pub(crate) fn insert_below(&mut self, node: NodeId, input: usize, operator: Operator) -> NodeId {
        let added = self.add(operator, vec![self.nodes[node].inputs[input]], self.nodes[node].origin);
        self.nodes[node].inputs[input] = added;
        added
    }

    /// Puts a new node between `node` and all that use it. The new node takes over the number, and the
    /// old node's new number is returned.
    pub(crate) fn insert_above(&mut self, node: NodeId, operator: Operator) -> NodeId {
        let (moved, origin) = (self.nodes.len(), self.nodes[node].origin);
        self.nodes.push(Node { operator, inputs: vec![moved], origin });
        self.nodes.swap(node, moved);
        moved
    }

    /// Sends the rows of `input` to every task of the node that will use the result.
    pub(crate) fn broadcast(&mut self, input: NodeId) -> NodeId {
        let exchange =
            Exchange { distribution: Distribution::Broadcast, keeps_order: true, ..Exchange::default() };
        self.add(Operator::Exchange(exchange), vec![input], self.nodes[input].origin)
    }
}
