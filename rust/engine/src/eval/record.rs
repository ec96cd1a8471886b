//! Values that come straight from a record.

use pigiron_columns::{Column, Numbers, Texts, TextsBuilder, list};
use pigiron_plan::{Expr, Op};

use super::repeat;
use crate::batch::{Batch, OFFSET_BITS, Scanned};
use crate::counters::Count;
use crate::task::Task;
use crate::{Error, Result};

/// Whether `expr` is a field that a filter need not move along. One that is missing from some record
/// is kept, so that it warns once.
pub fn is_cheaper_to_cut_again(expr: &Expr, batch: &Batch) -> bool {
    matches!((&expr.op, &batch.scanned), (Op::Field(index), Some(scanned)) if *index < scanned.narrowest)
}

pub fn read(task: &Task, op: &Op, batch: &Batch) -> Result<Column> {
    let Some(scanned) = &batch.scanned else { return Err(Error::Internal(format!("{op:?} has no record"))) };
    let (records, selection) = (&scanned.records, batch.selection.as_deref());
    let each_record = (0..batch.rows).map(|row| batch.record(row));
    Ok(Column::Texts(match *op {
        Op::Field(index) => {
            if scanned.warns_of_missing && index >= scanned.narrowest {
                task.count(
                    Count::MissingField,
                    each_record.filter(|&record| records.width(record) <= index).count(),
                );
            }
            records.field(index, selection)
        }
        Op::Fields => fields(scanned, each_record.map(|record| record as u32).collect()),
        Op::Record => records.whole(selection),
        Op::FilePath => repeat(scanned.path.as_bytes(), batch.rows),
        Op::FileName => repeat(scanned.path.rsplit('/').next().unwrap_or_default().as_bytes(), batch.rows),
        _ => {
            let position = |record| (scanned.file as i64) << OFFSET_BITS | records.offset(record) as i64;
            return Ok(Column::Integers(Numbers::new(each_record.map(position).collect(), None)));
        }
    }))
}

/// Each field is cut from the records that have it, so one very wide record costs only its own size.
fn fields(scanned: &Scanned, chosen: Vec<u32>) -> Texts {
    let records = &scanned.records;
    let (mut columns, mut wide_enough) = (Vec::new(), chosen.clone());
    // CSVLoader finds no field in an empty line.
    wide_enough.retain(|&record| records.width(record as usize) > 0);
    while !wide_enough.is_empty() {
        columns.push(records.field(columns.len(), Some(&wide_enough)));
        wide_enough.retain(|&record| records.width(record as usize) > columns.len());
    }
    let mut lists = TextsBuilder::with_capacity(chosen.len(), columns.iter().map(list::size_of_items).sum());
    let mut columns: Vec<_> = columns.iter().map(Texts::iter).collect();
    for record in chosen {
        let own = &mut columns[..records.width(record as usize)];
        lists.push_with(|list| own.iter_mut().for_each(|column| list::push(list, column.next().flatten())));
    }
    lists.finish()
}

pub fn item(task: &Task, lists: &Texts, index: usize) -> Column {
    let mut missing = 0;
    let item = |row| {
        let item = list::items(lists.get(row).unwrap_or_default()).nth(index);
        missing += usize::from(item.is_none());
        item.flatten()
    };
    let items = (0..lists.len()).map(item).collect();
    task.count(Count::MissingField, missing);
    Column::Texts(items)
}
