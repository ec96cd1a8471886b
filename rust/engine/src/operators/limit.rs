//! LIMIT: the first rows in input order.

use std::rc::Rc;

use pigiron_plan::ValueId;

use crate::batch::Batch;
use crate::eval::Evaluator;
use crate::stream::{self, Boxed, Poll, next};
use crate::{Error, Result};

/// The number that a LIMIT was given, which may be a scalar.
pub fn row_count(evaluator: &Evaluator, rows: ValueId) -> Result<usize> {
    let column = evaluator.value(rows, &mut Batch::of_rows(1))?;
    column.integers().get(0).map(|rows| rows.max(0) as usize).ok_or(Error::NullLimit)
}

/// A task may be given a later split before an earlier one. So it starts counting again whenever a
/// segment comes before all that it has counted, and the one reducer takes the first rows of all.
pub fn open(evaluator: &Evaluator, mut input: Boxed<Batch>, rows: ValueId) -> Boxed<Batch> {
    let (evaluator, task) = (evaluator.clone(), Rc::clone(&evaluator.task));
    let (mut limit, mut given, mut counted_origin) = (None, 0, Vec::new());
    stream::from_fn(move || {
        let (limit, segment) =
            (*limit.get_or_insert(limit.map_or_else(|| row_count(&evaluator, rows), Ok)?), &task.segment);
        loop {
            if *segment.origin.borrow() < counted_origin {
                given = 0;
                segment.last_needed.take();
            }
            if !segment.is_skipped.get() {
                counted_origin.clone_from(&segment.origin.borrow());
            }
            task.rows_needed.set(limit - given);
            if given == limit {
                if limit == 0 || !segment.may_have_others.get() {
                    return Ok(Poll::Done);
                }
                segment.is_skipped.set(true);
                segment.last_needed.replace(Some(counted_origin.clone()));
            }
            let Some(batch) = next!(input) else { return Ok(Poll::Done) };
            let kept: Vec<_> = (0..batch.rows as u32).take(limit - given).collect();
            if !kept.is_empty() {
                given += kept.len();
                return Ok(Poll::Ready(batch.select(&kept)));
            }
        }
    })
}
