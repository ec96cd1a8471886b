//! Moves the formatting of stored columns to before the joins.
//!
//! There a number is still the text that was read, which can often be copied, and a row is
//! formatted once however many matches it has. Neighbouring columns of one input then cross the
//! join as a single piece of the output line.

use std::collections::HashMap;

use pigiron_columns::Type;
use pigiron_text::{Dialect, Writer};

use super::{Expr, Op, Plan, Sink, Strategy, ValueId};
use crate::Result;

pub fn push_down(plan: &mut Plan) -> Result<()> {
    let Sink::Text { dialect, values, listed: false } = &plan.sink else { return Ok(()) };
    let writer = Writer::new(&Dialect::parse(dialect)?);
    let mut parts: Vec<_> = values.clone().into_iter().map(|value| printed(plan, value)).collect();
    if let Some(delimiter) = writer.verbatim_delimiter() {
        let mut crossings = HashMap::new();
        for join in plan.root.joins() {
            for input in (0..join.inputs.len()).filter(|&input| !join.pads(input)) {
                let is_copied = join.strategy == Strategy::Shuffle
                    || (join.strategy == Strategy::Replicated && input > 0);
                crossings.insert((join.id, input), is_copied);
            }
        }
        parts = Grouping { plan, delimiter, crossings }.group(&parts);
    }
    if let Sink::Text { values, .. } = &mut plan.sink {
        *values = parts;
    }
    Ok(())
}

fn add(plan: &mut Plan, op: Op, args: &[ValueId]) -> ValueId {
    let reference =
        |&value: &ValueId| Expr { of: plan.values[value].of, op: Op::Value(value), args: Vec::new() };
    let args = args.iter().map(reference).collect();
    plan.values.push(Expr { of: Type::Bytearray, op, args });
    plan.values.len() - 1
}

fn printed(plan: &mut Plan, value: ValueId) -> ValueId {
    let value = plan.resolve(value);
    match plan.values[value] {
        Expr { of: Type::Bytearray, .. } | Expr { of: Type::Chararray, op: Op::Cast, .. } => value,
        Expr { op: Op::Joined { join, input, value }, .. } => {
            let value = printed(plan, value);
            add(plan, Op::Joined { join, input, value }, &[])
        }
        _ => add(plan, Op::Print, &[value]),
    }
}

struct Grouping<'a> {
    plan: &'a mut Plan,
    delimiter: &'a [u8],
    /// The inputs that are never padding, which would lose a piece's delimiters, and whether their
    /// rows are copied on the way, which is when one piece is cheaper than several.
    crossings: HashMap<(usize, usize), bool>,
}

impl Grouping<'_> {
    fn group(&mut self, parts: &[ValueId]) -> Vec<ValueId> {
        let origin = |&part: &ValueId| match self.plan.values[part].op {
            Op::Joined { join, input, value } if self.crossings.contains_key(&(join, input)) => {
                (Some((join, input)), value)
            }
            _ => (None, part),
        };
        let origins: Vec<_> = parts.iter().map(origin).collect();
        let mut grouped = Vec::new();
        for run in origins.chunk_by(|a, b| a.0 == b.0) {
            let values: Vec<_> = run.iter().map(|&(_, value)| value).collect();
            let Some((join, input)) = run[0].0 else {
                grouped.extend(values);
                continue;
            };
            let mut pieces = self.group(&values);
            if self.crossings[&(join, input)] && pieces.len() > 1 {
                pieces = vec![add(self.plan, Op::Delimit(self.delimiter.to_vec()), &pieces)];
            }
            grouped.extend(
                pieces.into_iter().map(|value| add(self.plan, Op::Joined { join, input, value }, &[])),
            );
        }
        grouped
    }
}
