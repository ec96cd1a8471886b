//! The plan, as the Java planner writes it.
//!
//! A plan is a tree of nodes, which decide the rows, and a table of values, which are the columns.
//! There is no projection node: a value is computed when something first asks for it, on the rows
//! that are left by then. Exchanges cut the tree into stages. Every stage gets the whole plan, so
//! both ends of an exchange work out the same columns.

mod carried;
mod printing;

use std::rc::Rc;

use pigiron_columns::Type;
use pigiron_join::Routing;
use pigiron_text::DialectSpec;
use serde::Deserialize;
use serde::de::DeserializeOwned;

pub use carried::Carried;

use crate::Result;

/// An index into [`Plan::values`].
pub type ValueId = usize;

#[derive(Debug, Deserialize)]
pub struct Plan {
    pub values: Vec<Expr>,
    pub root: Rc<Node>,
    pub sink: Sink,
    #[serde(skip)]
    pub carried: Carried,
}

/// Reads JSON of any depth; the planner bounds it.
pub fn from_json<T: DeserializeOwned>(json: &[u8]) -> Result<T> {
    let mut reader = serde_json::Deserializer::from_slice(json);
    reader.disable_recursion_limit();
    Ok(T::deserialize(&mut reader)?)
}

impl Plan {
    pub fn parse(json: &[u8]) -> Result<Self> {
        let mut plan: Self = from_json(json)?;
        printing::push_down(&mut plan)?;
        plan.carried = Carried::of(&plan);
        Ok(plan)
    }

    pub fn is_sample(&self) -> bool {
        matches!(self.sink, Sink::Sample { .. })
    }

    pub fn types(&self, values: &[ValueId]) -> Vec<Type> {
        values.iter().map(|&value| self.values[value].of).collect()
    }

    /// The value that `value` is another name for.
    pub fn resolve(&self, value: ValueId) -> ValueId {
        match self.values[value].op {
            Op::Value(other) => self.resolve(other),
            _ => value,
        }
    }
}

#[derive(Clone, Debug, Deserialize)]
pub struct Expr {
    pub of: Type,
    pub op: Op,
    pub args: Vec<Expr>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Op {
    /// Another value of the plan.
    Value(ValueId),
    /// A column of the rows or blocks that the stage is given.
    Given,
    /// A value of one input of a join, on the join's rows; null where that input is padding.
    Joined {
        join: usize,
        input: usize,
        value: ValueId,
    },

    /// A field of the record.
    Field(usize),
    /// All its fields, as a list.
    Fields,
    /// The record uncut.
    Record,
    /// The record's file and offset, as one number.
    Position,
    FileName,
    FilePath,

    Null,
    Integer(i64),
    /// The bits of a double, because JSON has no NaN.
    Real(i64),
    Text(Vec<u8>),

    Cast,
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Negate,
    Compare(Comparison),
    And,
    Or,
    Not,
    IsNull,
    /// `?:`
    Choose,
    /// Anything that Pig can compute as the routine, and that we may know by name.
    Call {
        name: String,
        routine: i32,
    },

    /// One item of a list: a field of a row without a schema.
    Item(usize),
    /// A list of the arguments.
    List,
    /// Lists, end to end.
    Concatenate,

    /// The argument as STORE writes it.
    #[serde(skip)]
    Print,
    /// Printed arguments with a delimiter between them.
    #[serde(skip)]
    Delimit(Vec<u8>),
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Comparison {
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Node {
    Scan(Rc<Scan>),
    /// Rows that Pig produced, whose columns are these values.
    Rows(Vec<ValueId>),
    /// Blocks from another plan's sink, whose columns are these values.
    Blocks(Vec<ValueId>),
    Filter {
        input: Rc<Node>,
        condition: ValueId,
    },
    /// Computes values here and now: a user's function must see the rows that Pig would show it.
    Compute {
        input: Rc<Node>,
        values: Vec<ValueId>,
    },
    Join(Rc<Join>),
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Scan {
    pub load: usize,
    pub dialect: DialectSpec,
    /// The number of fields that the schema declares.
    pub width: Option<usize>,
    /// Whether Pig warns of a missing field; under a stored schema it does not.
    pub warns_of_missing: bool,
}

#[derive(Debug, Deserialize)]
pub struct Join {
    pub id: usize,
    pub strategy: Strategy,
    /// Whether the other inputs only decide which rows of the first go on, each at most once.
    #[serde(default)]
    pub sieves: bool,
    /// The first is streamed. An outer or merge join has two.
    pub inputs: Vec<JoinInput>,
}

#[derive(Clone, Copy, Debug, Deserialize, PartialEq, Eq)]
#[serde(rename_all = "camelCase")]
pub enum Strategy {
    Replicated,
    Shuffle,
    Merge,
}

#[derive(Debug, Deserialize)]
pub struct JoinInput {
    pub alias: String,
    pub node: Rc<Node>,
    pub key: Vec<ValueId>,
    /// Whether rows without a match are kept.
    pub preserved: bool,
    /// Present if another stage computes this input.
    pub exchange: Option<Exchange>,
    /// Each row's place in its file, if it has one of its own.
    pub position: Option<ValueId>,
}

#[derive(Debug, Deserialize)]
pub struct Exchange {
    pub id: u32,
    pub routing: Routing,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Sink {
    /// Records as STORE writes them. If `listed`, the one value is a list of the fields.
    Text { dialect: DialectSpec, values: Vec<ValueId>, listed: bool },
    /// Rows for Pig.
    Rows(Vec<ValueId>),
    /// Rows for the combiner of a GROUP, those of one key together.
    Bundles { key: Vec<ValueId>, values: Vec<ValueId> },
    /// Blocks for another plan.
    Blocks(Vec<ValueId>),
    /// The size of the values and the commonest keys, for the planner.
    Sample { key: Vec<ValueId>, values: Vec<ValueId> },
}

impl Node {
    /// Calls `visit` on this node and all below it.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Node)) {
        visit(self);
        match self {
            Node::Filter { input, .. } | Node::Compute { input, .. } => input.walk(visit),
            Node::Join(join) => join.inputs.iter().for_each(|input| input.node.walk(visit)),
            Node::Scan(_) | Node::Rows(_) | Node::Blocks(_) => {}
        }
    }

    pub fn joins(&self) -> Vec<&Rc<Join>> {
        let mut joins = Vec::new();
        self.walk(&mut |node| joins.extend(if let Node::Join(join) = node { Some(join) } else { None }));
        joins
    }
}

impl Join {
    /// Whether an input's columns can be null for want of a match.
    pub fn pads(&self, input: usize) -> bool {
        self.inputs.iter().enumerate().any(|(other, side)| other != input && side.preserved)
    }

    /// Whether shuffled rows carry a [`pigiron_join::Role`].
    pub fn has_roles(&self) -> bool {
        let has_hot_keys =
            |input: &JoinInput| input.exchange.as_ref().is_some_and(|e| !e.routing.hot.is_empty());
        self.inputs.iter().any(|input| input.preserved && has_hot_keys(input))
    }
}
