//! Java's arithmetic. Ints are computed as longs and floats as doubles, then narrowed: for these
//! operations that gives the same bits.

use pigiron_columns::{Column, NO_ROW, Type, rows_where};
use pigiron_plan::{Expr, Op};

use super::Evaluator;
use crate::batch::Batch;
use crate::counters::Count;
use crate::{Error, Result};

impl Evaluator {
    pub(super) fn arithmetic(&self, expr: &Expr, batch: &mut Batch) -> Result<Column> {
        let left = self.eval(&expr.args[0], batch)?;
        let mut right = self.eval_where(&expr.args[1], |row| !left.is_null(row), batch)?;
        if let Op::Divide | Op::Remainder = expr.op {
            let is_zero = |row| match &right {
                Column::Reals(reals) => reals.get(row).is_some_and(|real| real.to_bits() == 0),
                _ => right.integers().get(row) == Some(0),
            };
            let zeros = rows_where(batch.rows, |row| is_zero(row) && !left.is_null(row));
            if let (Op::Remainder, Some(&row)) = (&expr.op, zeros.first()) {
                return Err(Error::RemainderByZero { place: batch.describe_place(row as usize) });
            }
            if !zeros.is_empty() {
                self.task.count(Count::DivideByZero, zeros.len());
                right = right.patched(&zeros, &right.take(&vec![NO_ROW; zeros.len()]));
            }
        }
        Ok(narrow(apply(&expr.op, &left, &right), expr.of))
    }
}

/// A zero divisor can only be lying under a null.
fn apply(op: &Op, left: &Column, right: &Column) -> Column {
    if let Column::Reals(left) = left {
        let right = right.reals();
        return Column::Reals(match op {
            Op::Add => left.zip(right, |a, b| a + b),
            Op::Subtract => left.zip(right, |a, b| a - b),
            Op::Multiply => left.zip(right, |a, b| a * b),
            _ => left.zip(right, |a, b| a / b),
        });
    }
    let (left, right) = (left.integers(), right.integers());
    Column::Integers(match op {
        Op::Add => left.zip(right, i64::wrapping_add),
        Op::Subtract => left.zip(right, i64::wrapping_sub),
        Op::Multiply => left.zip(right, i64::wrapping_mul),
        Op::Divide => left.zip(right, |a, b| if b == 0 { 0 } else { a.wrapping_div(b) }),
        _ => left.zip(right, |a, b| if b == 0 { 0 } else { a.wrapping_rem(b) }),
    })
}

pub fn negate(column: &Column, of: Type) -> Column {
    match column {
        Column::Reals(reals) => Column::Reals(reals.map(|real| -real)),
        _ => narrow(Column::Integers(column.integers().map(i64::wrapping_neg)), of),
    }
}

fn narrow(column: Column, to: Type) -> Column {
    match to {
        Type::Int => Column::Integers(column.integers().map(|long| i64::from(long as i32))),
        Type::Float => Column::Reals(column.reals().map(|double| f64::from(double as f32))),
        _ => column,
    }
}
