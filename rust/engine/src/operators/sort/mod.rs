//! ORDER, with or without a LIMIT, for a whole relation or for each group.

mod top;

use std::rc::Rc;

use pigiron_columns::{Chunk, Column, Texts};
use pigiron_plan::{Scope, Sort};

use super::limit;
use crate::Result;
use crate::batch::Batch;
use crate::counters::Count;
use crate::eval::Evaluator;
use crate::memory::Reservation;
use crate::spill::Sorter;
use crate::stream::{self, Boxed};
use top::Top;

pub fn open(
    evaluator: &Evaluator,
    input: Boxed<Batch>,
    sort: &Sort,
    reservation: Rc<Reservation>,
) -> Result<Boxed<Batch>> {
    let (sorter, kept) = (Sorter::new(&evaluator.task, reservation), sort.columns.kept.clone());
    let sorted = match sort.limit {
        None => all(evaluator, input, sort, sorter),
        Some(rows) => {
            let top = Top::new(evaluator, sort, sorter, limit::row_count(evaluator, rows)?);
            if sort.scope == Scope::Partial { top.partial(input) } else { top.complete(input) }
        }
    };
    Ok(stream::map(sorted, move |mut rows| {
        // The keys come first, and the columns that were asked for last.
        rows.columns.drain(..rows.columns.len() - kept.len());
        Ok(Some(Batch::of(rows, &kept)))
    }))
}

/// Each row's whole key, and the part of it that is its group's.
fn keys(evaluator: &Evaluator, sort: &Sort, batch: &mut Batch) -> Result<(Texts, Texts)> {
    let (group, order) =
        (evaluator.encoded_key(&sort.group, batch)?, evaluator.encoded_key(&sort.order, batch)?);
    let whole = match (sort.group.parts.is_empty(), sort.order.parts.is_empty()) {
        (true, _) => order,
        (_, true) => group.clone(),
        _ => Texts::join(&[group.clone(), order], b"", b""),
    };
    Ok((whole, group))
}

fn all(evaluator: &Evaluator, input: Boxed<Batch>, sort: &Sort, sorter: Sorter) -> Boxed<Chunk> {
    let (evaluator, sort) = (evaluator.clone(), sort.clone());
    let add = move |sorter: &mut Sorter, mut batch: Batch| {
        let mut rows = evaluator.chunk(&sort.columns.kept, &mut batch)?;
        rows.columns.insert(0, Column::Texts(keys(&evaluator, &sort, &mut batch)?.0));
        evaluator.task.count(Count::RowsSorted, rows.rows);
        if sorter.add(&rows) { Ok(()) } else { sorter.spill() }
    };
    stream::collect(input, sorter, add, |mut sorter| sorter.finish())
}
