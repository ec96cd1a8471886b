//! Functions of a large value that a join gives to many rows. Those rows share its bytes in the join's
//! table, so each function is computed once for each place in the table.

use std::collections::HashMap;
use std::rc::Weak;

use pigiron_columns::{Buffer, Chunk, Column, Span, Texts, Type};
use pigiron_plan::{Expr, Op, ValueId};

use super::Evaluator;
use crate::Result;
use crate::batch::Batch;
use crate::memory::BATCH_BYTES;

/// A shorter value is computed on faster than its result is looked up.
const LARGE_BYTES: usize = 256;

/// What one expression has given for the values in one buffer.
pub struct Results {
    buffer: Weak<Buffer>,
    /// The row of `column` for the value that starts at an offset.
    rows: HashMap<u32, u32>,
    column: Column,
}

impl Results {
    fn serves(&self, values: &Texts) -> bool {
        self.buffer.ptr_eq(&values.buffer_identity()) && self.column.bytes() < BATCH_BYTES
    }
}

impl Evaluator {
    /// The value of `expr`, if it is such a function.
    pub(super) fn of_shared_values(&self, expr: &Expr, batch: &mut Batch) -> Result<Option<Column>> {
        let Some((known, argument)) = self.shared.as_ref().zip(self.joined_argument(expr)) else {
            return Ok(None);
        };
        let values = self.value(argument, batch)?.texts().clone();
        if values.text_bytes() <= LARGE_BYTES * values.len() {
            return Ok(None);
        }
        let earlier = known.borrow_mut().remove(&std::ptr::from_ref(expr));
        let mut results = earlier.filter(|results| results.serves(&values)).unwrap_or_else(|| Results {
            buffer: values.buffer_identity(),
            rows: HashMap::new(),
            column: Column::nulls(expr.of, 0),
        });
        let mut new: Vec<Span> = Vec::new();
        let row_of = |span: &Span| {
            *results.rows.entry(span.start).or_insert_with(|| {
                new.push(*span);
                (results.column.len() + new.len() - 1) as u32
            })
        };
        let rows: Vec<_> = values.spans().iter().map(row_of).collect();
        if !new.is_empty() {
            let mut batch = Batch::of(Chunk::new(vec![Column::Texts(values.with_spans(new))]), &[argument]);
            results.column.append(&Self { shared: None, ..self.clone() }.eval(expr, &mut batch)?);
        }
        let column = results.column.take(&rows);
        known.borrow_mut().insert(expr, results);
        Ok(Some(column))
    }

    /// The datum from a join that `expr` is a pure function of, if it needs nothing else.
    fn joined_argument(&self, expr: &Expr) -> Option<ValueId> {
        let (plan, mut references) = (&self.task.plan, expr.references());
        references.dedup();
        let &[argument] = &references[..] else { return None };
        let Expr { of: Type::Datum, op: Op::Carried { .. }, .. } = plan.values[plan.resolve(argument)] else {
            return None;
        };
        let mut is_fit = plan.is_pure(&expr.dependencies());
        expr.walk(&mut |op| is_fit &= !op.is_leaf() && !matches!(op, Op::Call { is_pure: false, .. }));
        is_fit.then_some(argument)
    }
}
