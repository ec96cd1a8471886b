//! Tuples and their fields.

use pigiron_columns::{Column, Texts, Type, list};
use pigiron_nested::tuples::{self, Cursor, Fields};
use pigiron_plan::{Expr, Op};

use super::Evaluator;
use crate::batch::Batch;
use crate::counters::Count;
use crate::{Error, Result};

impl Evaluator {
    pub(super) fn tuple(&self, args: &[Expr], is_spread: &[bool], batch: &mut Batch) -> Result<Column> {
        let columns = self.columns(args, batch)?;
        let parts = columns.iter().zip(args).zip(is_spread).map(|((column, arg), is_spread)| match arg.of {
            of if !is_spread => Fields::One(column, of),
            Type::Datum => Fields::OfTuple(column.texts()),
            _ => Fields::OfList(column.texts()),
        });
        Ok(Column::Texts(tuples::of_columns(&parts.collect::<Vec<_>>(), batch.rows)))
    }

    pub(super) fn field(&self, tuple: &Expr, index: usize, batch: &mut Batch) -> Result<Column> {
        let value = if let Op::Value(value) = tuple.op { Some(value) } else { None };
        let mut cursor = match batch.cursors.iter().position(|(other, _)| Some(*other) == value) {
            Some(known) => batch.cursors.swap_remove(known).1,
            None => Cursor::new(self.eval(tuple, batch)?.texts().clone()).ok_or(Error::NotA("tuple"))?,
        };
        let (fields, missing) = cursor.field(index);
        self.task.count(Count::MissingField, missing);
        batch.cursors.extend(value.map(|value| (value, cursor)));
        Ok(Column::Texts(fields))
    }
}

pub(super) fn widths(tuples: &Texts, of: Type) -> Column {
    Column::Integers(if of == Type::Datum {
        tuples.datums().map(|tuple| Some(tuple?.items().count() as i64)).collect()
    } else {
        tuples.iter().map(|row| Some(list::items(row?).count() as i64)).collect()
    })
}
