//! The semi-join filter, which drops ahead of a shuffle the rows whose keys a small input does not have.

use pigiron_columns::{Column, NO_ROW, rows_where};
use pigiron_join::Table;
use pigiron_plan::Key;

use super::build_table::Gathered;
use crate::batch::Batch;
use crate::eval::Evaluator;
use crate::stream::{self, Boxed};

/// If the keys do not fit, every row passes, because the join after the shuffle decides anyway.
pub fn open(
    evaluator: &Evaluator,
    (rows, key): (Boxed<Batch>, &Key),
    (others, other_key): (Boxed<Batch>, &Key),
) -> Boxed<Batch> {
    let (own, evaluator, key, other_key) =
        (evaluator.clone(), evaluator.clone(), key.clone(), other_key.clone());
    let (reservation, of) = (own.task.reserve(), own.task.plan.codec(&key).join_key_type());
    let add = move |gathered: &mut Option<Gathered>, mut batch: Batch| {
        let keys = [own.join_key(&other_key, &mut batch)?];
        gathered.take_if(|gathered| !gathered.add(&keys));
        Ok(())
    };
    stream::collect(
        others,
        Some(Gathered::new(&reservation, vec![Column::nulls(of, 0)])),
        add,
        move |gathered| {
            reservation.settle();
            let Some(gathered) = gathered else { return Ok(rows) };
            let table = Table::new(gathered.columns[0].clone());
            Ok(stream::map(rows, move |mut batch| {
                let _held = &gathered;
                let found = table.find(&evaluator.join_key(&key, &mut batch)?);
                let kept = rows_where(found.len(), |row| found[row] != NO_ROW);
                Ok((!kept.is_empty()).then(|| batch.select(&kept)))
            }))
        },
    )
}
