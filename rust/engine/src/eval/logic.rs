//! AND, OR and `?:`. Pig skips an operand that cannot matter, so it must not warn or fail here.

use pigiron_columns::{Column, NO_ROW, Numbers, Type, rows_where};
use pigiron_plan::{Expr, Op};

use super::Evaluator;
use crate::Result;
use crate::batch::Batch;

impl Evaluator {
    /// OR if `decisive` is true and AND if it is false, in three-valued logic.
    pub(super) fn connect(&self, operands: &[Expr], decisive: bool, batch: &mut Batch) -> Result<Column> {
        let (mut decided, mut unknown) = (vec![false; batch.rows], vec![false; batch.rows]);
        for operand in operands {
            let truths = self.eval_where(operand, |row| !decided[row], batch)?;
            for (row, truth) in truths.integers().iter().enumerate() {
                decided[row] |= truth == Some(i64::from(decisive));
                unknown[row] |= truth.is_none();
            }
        }
        let values = decided.iter().map(|&decided| i64::from(decided == decisive)).collect();
        let nulls: Vec<bool> =
            unknown.iter().zip(&decided).map(|(unknown, decided)| unknown & !decided).collect();
        Ok(Column::Integers(Numbers::new(values, nulls.contains(&true).then_some(nulls))))
    }

    pub(super) fn choose(&self, expr: &Expr, batch: &mut Batch) -> Result<Column> {
        let condition = self.eval(&expr.args[0], batch)?;
        let truths = condition.integers();
        if let Some(Some(truth)) = truths.iter().next()
            && truths.iter().all(|other| other == Some(truth))
        {
            return self.eval(&expr.args[2 - truth as usize], batch);
        } else if let Op::Null = expr.args[2].op {
            let pick = |(row, truth)| if truth == Some(1) { row } else { NO_ROW };
            let picks: Vec<_> = (0..).zip(truths.iter()).map(pick).collect();
            return Ok(self.eval_where(&expr.args[1], |row| picks[row] != NO_ROW, batch)?.take(&picks));
        }
        let mut both = Column::nulls(expr.of, 0);
        both.append(&self.eval_where(&expr.args[2], |row| truths.get(row) == Some(0), batch)?);
        both.append(&self.eval_where(&expr.args[1], |row| truths.get(row) == Some(1), batch)?);
        let pick = |(row, truth): (u32, Option<i64>)| {
            truth.map_or(NO_ROW, |truth| row + truth as u32 * batch.rows as u32)
        };
        Ok(both.take(&(0..).zip(truths.iter()).map(pick).collect::<Vec<_>>()))
    }

    /// Computes `expr` for the rows that are `wanted`; the others get arbitrary values.
    pub(super) fn eval_where(
        &self,
        expr: &Expr,
        wanted: impl Fn(usize) -> bool,
        batch: &mut Batch,
    ) -> Result<Column> {
        if is_harmless(expr) {
            return self.eval(expr, batch);
        }
        let rows = rows_where(batch.rows, wanted);
        if rows.len() == batch.rows {
            return self.eval(expr, batch);
        }
        // A relation's own columns exist for every row, and are computed once for all of them.
        let mut part = batch.records_of(&rows);
        for value in expr.references() {
            part.remember(value, self.value(value, batch)?.take(&rows));
        }
        let mut picks = vec![NO_ROW; batch.rows];
        (0..).zip(&rows).for_each(|(pick, &row)| picks[row as usize] = pick);
        Ok(self.eval(expr, &mut part)?.take(&picks))
    }
}

fn is_harmless(expr: &Expr) -> bool {
    let may_complain = match expr.op {
        Op::Cast => matches!(expr.args[0].of, Type::Bytearray | Type::Chararray),
        Op::Divide | Op::Remainder | Op::Call { .. } | Op::Field(_) | Op::Item(_) => true,
        Op::Guarded { .. } | Op::Nested { .. } | Op::Cross { .. } => true,
        _ => false,
    };
    !may_complain && expr.args.iter().all(is_harmless)
}
