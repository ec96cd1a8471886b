//! Operators that take a batch at a time and hold nothing: FILTER, the calling of functions, and the
//! cutting of batches to size.

use std::rc::Rc;

use pigiron_columns::{Column, Numbers, Slices, Type, rows_where};
use pigiron_plan::{Op, Pace, ValueId};

use crate::Result;
use crate::batch::Batch;
use crate::eval::Evaluator;
use crate::memory::BATCH_BYTES;
use crate::stream::{self, Boxed, Poll};
use crate::task::Task;

/// A function's first results are awaited in a small batch, in case they are huge.
const FIRST_ROWS: usize = 16;
/// A user's function may start to give huge results at any row.
const MOST_ROWS_FOR_A_UDF: usize = 1024;

pub fn filter(evaluator: &Evaluator, input: Boxed<Batch>, condition: ValueId, pace: Pace) -> Boxed<Batch> {
    let own = evaluator.clone();
    paced(evaluator, input, &[condition], pace, move |mut batch| {
        let truths = own.value(condition, &mut batch)?;
        let truths = truths.integers();
        let kept = rows_where(batch.rows, |row| (truths.values()[row] != 0) & !truths.is_null(row));
        Ok((!kept.is_empty()).then(|| batch.select(&kept)))
    })
}

pub fn compute(evaluator: &Evaluator, input: Boxed<Batch>, values: &[ValueId], pace: Pace) -> Boxed<Batch> {
    let (own, computed) = (evaluator.clone(), values.to_vec());
    paced(evaluator, input, values, pace, move |mut batch| {
        own.values(&computed, &mut batch).map(|_| Some(batch))
    })
}

/// Gives each batch `times` times, with `values` computed only once.
pub fn repeat(
    evaluator: &Evaluator,
    input: Boxed<Batch>,
    times: u32,
    tag: ValueId,
    values: &[ValueId],
) -> Boxed<Batch> {
    let (evaluator, values) =
        (evaluator.clone(), values.iter().copied().filter(|&value| value != tag).collect::<Vec<_>>());
    stream::flat_map(input, move |mut batch| {
        let rows = evaluator.chunk(&values, &mut batch)?;
        let copies: Vec<_> = (0..times)
            .map(|copy| {
                let mut batch = Batch::of(rows.clone(), &values);
                batch.remember(tag, Column::Integers(Numbers::new(vec![copy.into(); batch.rows], None)));
                batch
            })
            .collect();
        Ok(stream::of(copies.into_iter()))
    })
}

/// The rows of one input of a union, with its columns as the union's `values`.
pub fn merge(evaluator: &Evaluator, rows: Boxed<Batch>, values: &[ValueId], input: usize) -> Boxed<Batch> {
    let (evaluator, own, values) =
        (evaluator.clone(), evaluator.task.plan.merged_from(values, input), values.to_vec());
    stream::map(rows, move |mut batch| Ok(Some(Batch::of(evaluator.chunk(&own, &mut batch)?, &values))))
}

/// Runs a step on no more rows than a LIMIT after it is sure to need. A step without effects is first
/// tried on the whole batch, which is much faster and nearly always succeeds.
fn paced(
    evaluator: &Evaluator,
    input: Boxed<Batch>,
    values: &[ValueId],
    pace: Pace,
    step: impl Fn(Batch) -> Result<Option<Batch>> + Clone + 'static,
) -> Boxed<Batch> {
    if pace == Pace::Free {
        return stream::map(input, step);
    }
    let (task, is_pure) = (Rc::clone(&evaluator.task), evaluator.task.plan.is_pure(values));
    stream::flat_map(input, move |batch| {
        if is_pure && let Ok(rows) = step(batch.clone()) {
            return Ok(stream::of(rows.into_iter()));
        }
        let task = Rc::clone(&task);
        let rows = move || match pace {
            _ if task.segment.is_skipped.get() => 0,
            Pace::RowByRow => 1,
            _ => task.rows_needed.get(),
        };
        Ok(stream::map(pieces(batch, rows), step.clone()))
    })
}

/// Cuts a batch into pieces of as many rows as `rows` says each time, and stops if it says none.
fn pieces(batch: Batch, mut rows: impl FnMut() -> usize + 'static) -> Boxed<Batch> {
    let mut start = 0;
    stream::from_fn(move || {
        if start == batch.rows {
            return Ok(Poll::Done);
        }
        let piece: Vec<_> = (start as u32..batch.rows as u32).take(rows()).collect();
        start += piece.len();
        Ok((!piece.is_empty()).then(|| batch.clone().select(&piece)).into())
    })
}

/// Keeps batches so small that the text which functions give for them stays bounded in bytes.
pub fn bounded(task: &Rc<Task>, input: Boxed<Batch>) -> Boxed<Batch> {
    let (mut gives_text, mut calls_udf) = (false, false);
    for value in &task.plan.values {
        value.walk_typed(&mut |of, op| {
            let is_computed = op.callback().is_some() || matches!(op, Op::Nested { .. } | Op::Cross { .. });
            gives_text |= is_computed && matches!(of, Type::Chararray | Type::Bytearray | Type::Datum);
            calls_udf |= matches!(op, Op::Call { is_pure: false, .. });
        });
    }
    if !gives_text {
        return input;
    }
    let most_rows = if calls_udf { MOST_ROWS_FOR_A_UDF } else { Slices::MOST_ROWS };
    let (task, last) = (Rc::clone(task), Rc::new(std::cell::Cell::new(FIRST_ROWS / 2)));
    stream::flat_map(input, move |batch| {
        let (task, last) = (Rc::clone(&task), Rc::clone(&last));
        Ok(pieces(batch, move || {
            let widest = task.widest_value.replace(task.widest_value.get() / 8 * 7);
            last.set((2 * last.get()).min(BATCH_BYTES / widest.max(1)).clamp(1, most_rows));
            last.get()
        }))
    })
}
