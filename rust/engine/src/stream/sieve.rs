//! Drops, ahead of a shuffle, the rows whose keys a small input does not have.

use pigiron_columns::{Column, NO_ROW};
use pigiron_join::Table;

use super::round::Gathered;
use super::{Boxed, Keyed, Poll, map};
use crate::Result;
use crate::batch::rows_where;
use crate::task::Task;

/// If the keys do not fit, every row passes: the join after the shuffle decides anyway.
pub fn open(
    task: &Task,
    rows: Boxed<Keyed>,
    mut keys: Boxed<Keyed>,
    empty: Vec<Column>,
) -> Result<Boxed<Keyed>> {
    let mut gathered = Gathered::new(task, empty);
    while let Poll::Ready(more) = keys.poll()? {
        if !gathered.add(&more.into_columns()?) {
            return Ok(rows);
        }
    }
    let table = Table::new(gathered.columns[0].clone());
    Ok(map(rows, move |rows| {
        let _charged = &gathered;
        let found = table.find(rows.keys());
        let kept = rows_where(found.len(), |row| found[row] != NO_ROW);
        Ok((!kept.is_empty()).then(|| rows.select(&kept)))
    }))
}
