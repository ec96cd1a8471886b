//! Expressions: the values of a plan.

use pigiron_columns::Type;
use serde::{Deserialize, Serialize};

/// An index into [`crate::Plan::values`].
pub type ValueId = usize;

/// A typed operator and its arguments.
#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
#[allow(missing_docs)]
pub struct Expr {
    pub of: Type,
    pub op: Op,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub args: Vec<Expr>,
}

/// What an expression computes. The plain ones are Pig's operators of the same names.
#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase", deny_unknown_fields)]
#[allow(missing_docs)]
pub enum Op {
    /// Another value of the plan.
    Value(ValueId),

    /// A column that the node below provides.
    Given,
    /// A value of one input of the join below, or null where that input is padding. Above an
    /// aggregate it is the value of the group's first row.
    Carried {
        input: usize,
        value: ValueId,
    },
    /// A column of the union below, with its value in each input.
    Merged(Vec<ValueId>),
    /// `function` of `value` over each group of the aggregate below. If `distinct` has values, rows
    /// that agree in them count once.
    Accumulated {
        function: Function,
        value: ValueId,
        distinct: Vec<ValueId>,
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
    /// True for true, and false for false and for null.
    IsTrue,
    /// `?:`
    Choose,
    /// A sum of doubles with its rounding error put back.
    Compensate,
    /// Anything that the JVM can compute as `callback`, and that a native kernel may know by `name`.
    /// A pure call gives the same answer wherever and however often it is made.
    Call {
        name: String,
        callback: usize,
        is_pure: bool,
    },

    /// Computes `body` where each argument that is a datum has the type of its parameter, and has the
    /// JVM compute `callback` on the other rows.
    Guarded {
        parameters: Vec<ValueId>,
        body: ValueId,
        callback: usize,
    },
    /// A step of a nested block on each bag. Its expressions see the bag's tuples as the parameter `row`.
    Nested {
        row: ValueId,
        step: Step,
        /// If not, a null counts as an empty bag.
        keeps_null: bool,
    },
    /// What a [`Op::Guarded`] or a [`Op::Nested`] passes to its expressions.
    Parameter,
    /// The argument as a datum.
    Box,
    /// A datum that is sure to have this simple type.
    Unbox,
    /// One item of a list, which is a row of bytearrays, or one field of a tuple.
    Item(usize),
    /// A tuple of the arguments. One whose flag is set gives all its fields or items.
    Tuple(Vec<bool>),
    /// The bag of tuples that FLATTEN makes of any value. A null becomes so many nulls.
    Flattened(usize),
    /// A bag of each tuple of one bag followed by each of another. The flag says which changes faster.
    Cross {
        is_first_faster: bool,
    },
    /// A datum as bytes that are equal, and sort, as Pig compares it.
    Sortable,
    /// The number of fields in a tuple, or of items in a list.
    Width,
    /// The arguments as one encoded key, each descending if its flag says so.
    SortKey(Vec<bool>),
    /// A list of the arguments.
    List,
    /// A list or a tuple, with nulls added until it has at least so many items.
    Pad(usize),
    /// The bag of the rows that [`Function::Top`] kept.
    KeptRows {
        is_reversed: bool,
    },
    /// Texts or lists, end to end. A null counts as empty.
    Concatenate,
    /// The argument as STORE writes it.
    Print,
    /// Printed arguments with a delimiter between them.
    Delimit(Vec<u8>),
    /// The printed argument as Piggybank's `CSVExcelStorage` writes it.
    QuoteCsv(pigiron_text::piggybank::Quoting),
}

/// What is done to each bag.
#[derive(Clone, Copy, Debug, Deserialize, Serialize)]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase", deny_unknown_fields)]
#[allow(missing_docs)]
pub enum Step {
    /// Keeps the tuples for which this is true.
    Filter(ValueId),
    /// Replaces each tuple by this tuple, or by the tuples of this bag.
    Map(ValueId),
    /// Sorts by these bytes.
    Sort(ValueId),
    /// The same, and keeps only the first tuple of each key.
    Distinct(ValueId),
    /// Keeps so many tuples.
    Limit(ValueId),
    /// Gives one value for the bag.
    Aggregate { function: Function, value: ValueId },
}

impl Step {
    /// The one expression that the step computes on the tuples.
    pub fn body(self) -> ValueId {
        match self {
            Self::Filter(body)
            | Self::Map(body)
            | Self::Sort(body)
            | Self::Distinct(body)
            | Self::Limit(body) => body,
            Self::Aggregate { value, .. } => value,
        }
    }
}

/// How two values are compared.
#[derive(Clone, Copy, Debug, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
#[allow(missing_docs)]
pub enum Comparison {
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
}

/// What an accumulator does. Each passes over nulls, except `First`, and can be applied to its own
/// results, so that map tasks and reducers run the same one.
#[derive(Clone, Copy, Debug, Deserialize, Serialize, PartialEq, Eq)]
#[serde(rename_all = "camelCase")]
#[allow(missing_docs)]
pub enum Function {
    First,
    Sum,
    /// A sum that is 0, and not null, if there is nothing to add.
    Count,
    Min,
    Max,
    /// Makes one bag of tuples, or of bags.
    Collect,
    /// Keeps so many rows, from lists of a [`Op::SortKey`] and a tuple in turn.
    Top(usize),
    /// The JVM's callback of this number merges a bag of partial results into one.
    Combine(usize),
}

impl Op {
    /// The callback that this may call.
    pub fn callback(&self) -> Option<usize> {
        if let Self::Call { callback, .. } | Self::Guarded { callback, .. } = self {
            Some(*callback)
        } else {
            None
        }
    }

    /// Whether only the node that provides this value can give it.
    pub fn is_leaf(&self) -> bool {
        use Op::*;
        matches!(self, Given | Carried { .. } | Merged(_) | Accumulated { .. })
            || matches!(self, Field(_) | Fields | Record | Position | FileName | FilePath)
    }
}

impl Expr {
    /// An expression with no arguments.
    pub fn leaf(of: Type, op: Op) -> Self {
        Self { of, op, args: Vec::new() }
    }

    /// Calls `visit` on this operator and all below it, without following references.
    pub fn walk(&self, visit: &mut impl FnMut(&Op)) {
        self.walk_typed(&mut |_, op| visit(op));
    }

    /// The same, with the type of each operator's result.
    pub fn walk_typed(&self, visit: &mut impl FnMut(Type, &Op)) {
        visit(self.of, &self.op);
        self.args.iter().for_each(|arg| arg.walk_typed(visit));
    }

    /// The values that this refers to, and the bodies that it computes on other rows.
    pub fn dependencies(&self) -> Vec<ValueId> {
        let mut values = self.references();
        self.walk(&mut |op| match op {
            Op::Guarded { body, .. } => values.push(*body),
            Op::Nested { step, .. } => values.push(step.body()),
            _ => {}
        });
        values
    }

    /// The values on the same rows that this refers to.
    pub fn references(&self) -> Vec<ValueId> {
        let mut values = Vec::new();
        self.walk(&mut |op| values.extend(if let Op::Value(value) = op { Some(value) } else { None }));
        values
    }
}
