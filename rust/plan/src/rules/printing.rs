//! Moves the formatting of stored columns to before the joins, sorts and FLATTENs.
//!
//! There a number is still the text that was read, which can often be copied, and a row is formatted
//! once however many matches it has. Neighbouring columns then travel as a single piece of the line.

use pigiron_columns::Type;
use pigiron_text::{Dialect, DialectSpec, Writer};
use serde::Deserialize;

use crate::{Expr, Join, NodeId, Op, Operator, Plan, Sort, Strategy, ValueId};

pub fn push_down(plan: &mut Plan) {
    for node in plan.outputs.clone() {
        let Operator::ToText { dialect, values, is_listed: false } = plan.operator(node).clone() else {
            continue;
        };
        // If the dialect is not valid, the task says so.
        let writer = DialectSpec::deserialize(&dialect).ok().and_then(|spec| Dialect::parse(&spec).ok());
        let delimiter =
            writer.and_then(|dialect| Writer::new(&dialect).verbatim_delimiter().map(<[u8]>::to_vec));
        let input = plan.input(node);
        let values = Printing { plan, delimiter }.print(input, &values);
        plan.nodes[node].operator = Operator::ToText { dialect, values, is_listed: false };
    }
}

struct Printing<'a> {
    plan: &'a mut Plan,
    /// What lies between two fields, if the dialect writes fields without looking at them.
    delimiter: Option<Vec<u8>>,
}

impl Printing<'_> {
    /// Pieces of the output line, on the rows of `node`, that together are `values` printed.
    fn print(&mut self, node: NodeId, values: &[ValueId]) -> Vec<ValueId> {
        let values: Vec<_> = values.iter().map(|&value| self.plan.resolve(value)).collect();
        match self.plan.operator(node).clone() {
            Operator::Filter { .. } | Operator::Compute { .. } | Operator::SemiJoin { .. } => {
                self.print(self.plan.input(node), &values)
            }
            Operator::Join(join) => self.through_join(node, &join, &values),
            // The sort that orders a reducer's result has no columns of its own, and takes what is below.
            Operator::Sort(sort) if sort.limit.is_none() && sort.columns.all.is_empty() => {
                self.print(self.plan.input(node), &values)
            }
            Operator::Sort(sort) if sort.limit.is_none() => self.through(node, &sort.columns.all, &values),
            Operator::Unnest { columns, .. } => self.through(node, &columns.all, &values),
            _ => self.here(&values),
        }
    }

    fn here(&mut self, values: &[ValueId]) -> Vec<ValueId> {
        let print = |&value: &ValueId| match self.plan.values[value] {
            // A datum is printed last of all, because a large bag's text would not fit in a column.
            Expr { of: Type::Bytearray | Type::Datum, .. }
            | Expr { of: Type::Chararray, op: Op::Cast, .. } => value,
            _ => self.plan.apply(Type::Bytearray, Op::Print, &[value]),
        };
        values.iter().map(print).collect()
    }

    fn as_one(&mut self, pieces: Vec<ValueId>) -> Vec<ValueId> {
        match self.delimiter.clone() {
            Some(delimiter) if pieces.len() > 1 && !self.plan.types(&pieces).contains(&Type::Datum) => {
                vec![self.plan.apply(Type::Bytearray, Op::Delimit(delimiter), &pieces)]
            }
            _ => pieces,
        }
    }

    fn through_join(&mut self, node: NodeId, join: &Join, values: &[ValueId]) -> Vec<ValueId> {
        let origin = |&value: &ValueId| match self.plan.values[value].op {
            Op::Carried { input, value } => (Some(input), value),
            _ => (None, value),
        };
        let origins: Vec<_> = values.iter().map(origin).collect();
        let mut pieces = Vec::new();
        // Padding would lose the delimiters inside a piece, so a padded side's columns go one by one.
        for run in origins.chunk_by(|a, b| a.0 == b.0 && a.0.is_none_or(|side| !join.pads(side))) {
            let values: Vec<_> = run.iter().map(|&(_, value)| value).collect();
            let Some(side) = run[0].0 else {
                pieces.extend(self.here(&values));
                continue;
            };
            let mut printed = self.print(self.plan.nodes[node].inputs[side], &values);
            // One piece is cheaper than several only where the side's rows are copied.
            if join.strategy == Strategy::Shuffle
                || (join.strategy == Strategy::Replicated && side != join.streamed)
            {
                printed = self.as_one(printed);
            }
            pieces.extend(printed.into_iter().map(|piece| self.plan.carry(side, piece)));
        }
        pieces
    }

    /// Prints below a sort or a FLATTEN those of `values` that are among its `columns`.
    fn through(&mut self, node: NodeId, columns: &[ValueId], values: &[ValueId]) -> Vec<ValueId> {
        let columns: Vec<_> = columns.iter().map(|&column| self.plan.resolve(column)).collect();
        let mut pieces = Vec::new();
        for run in values.chunk_by(|a, b| columns.contains(a) == columns.contains(b)) {
            if !columns.contains(&run[0]) {
                pieces.extend(self.here(run));
                continue;
            }
            let mut printed = self.print(self.plan.input(node), run);
            if matches!(self.plan.operator(node), Operator::Sort(_)) {
                printed = self.as_one(printed);
            }
            if let Operator::Sort(Sort { columns, .. }) | Operator::Unnest { columns, .. } =
                &mut self.plan.nodes[node].operator
            {
                columns.all.extend(&printed);
            }
            pieces.extend(printed);
        }
        pieces
    }
}
