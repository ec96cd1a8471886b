//! Casts between the simple types, and their printed form.

use pigiron_columns::{Column, Numbers, Partial, Span, Texts, Type};
use pigiron_plan::{Expr, Op};
use pigiron_text::cast::{self, Cast};
use pigiron_text::{digits, print, surrogates};

use super::{Callback, Evaluator};
use crate::Result;
use crate::batch::Batch;
use crate::counters::{Count, excerpt};

impl Evaluator {
    pub(super) fn cast(&self, arg: &Expr, to: Type, batch: &mut Batch) -> Result<Column> {
        let column = self.eval(arg, batch)?;
        self.convert(column, arg.of, to, batch)
    }

    fn convert(&self, column: Column, from: Type, to: Type, batch: &Batch) -> Result<Column> {
        let partial = match (&column, to) {
            _ if from == to => return Ok(column),
            (Column::Texts(texts), Type::Chararray) => cast::to_chararray(texts),
            (Column::Texts(texts), _) => self.parse(texts, from, to, batch),
            (_, Type::Chararray) => print::print(&column, from),
            (Column::Integers(integers), _) => from_integers(integers, to).into(),
            (Column::Reals(reals), _) => from_reals(reals, to).into(),
        };
        let undecided = partial.undecided.clone();
        let converted = self.settle(partial, Callback::Cast(from), std::slice::from_ref(&column), to)?;
        if let Column::Texts(texts) = &column {
            for row in undecided.into_iter().map(|row| row as usize).filter(|&row| converted.is_null(row)) {
                self.report_bad(texts.get(row).unwrap_or_default(), to, batch, row);
            }
        }
        Ok(converted)
    }

    /// Pig parses a chararray by other rules than a bytearray. They agree on plain numbers.
    fn parse(&self, texts: &Texts, from: Type, to: Type, batch: &Batch) -> Partial {
        let integers = |(numbers, undecided)| Partial { column: Column::Integers(numbers), undecided };
        let reals = |(numbers, undecided)| Partial { column: Column::Reals(numbers), undecided };
        let plain = from == Type::Chararray;
        match to {
            Type::Boolean => {
                integers(self.parse_each(texts, (|_, _| None, cast::to_boolean), false, to, batch))
            }
            Type::Int => integers(self.parse_each(texts, (digits::integer, cast::to_int), plain, to, batch)),
            Type::Long => {
                integers(self.parse_each(texts, (digits::integer, cast::to_long), plain, to, batch))
            }
            Type::Float => reals(self.parse_each(texts, (|_, _| None, cast::to_float), plain, to, batch)),
            _ => reals(self.parse_each(texts, (digits::double, cast::to_double), plain, to, batch)),
        }
    }

    fn parse_each<T: Copy + Default>(
        &self,
        texts: &Texts,
        (parse_short, parse): (impl Fn(&[u8], Span) -> Option<T>, impl Fn(&[u8]) -> Cast<T>),
        only_plain: bool,
        to: Type,
        batch: &Batch,
    ) -> (Numbers<T>, Vec<u32>) {
        let (data, mut undecided) = (texts.data(), Vec::new());
        let numbers = texts.spans().iter().enumerate().map(|(row, &span)| {
            if let Some(number) = parse_short(data, span) {
                return Some(number);
            }
            let text = texts.at(span)?;
            let cast = if only_plain && !is_plain_number(text) { Cast::Undecided } else { parse(text) };
            match cast {
                Cast::Value(number) => return Some(number),
                Cast::Malformed if !only_plain => self.discard(Count::ConversionFailed, text, to, batch, row),
                Cast::TooLarge if !only_plain => self.discard(Count::TooLarge, text, to, batch, row),
                Cast::Null if !only_plain => self.report_bad(text, to, batch, row),
                _ => undecided.push(row as u32),
            }
            None
        });
        (numbers.collect(), undecided)
    }

    #[cold]
    fn discard(&self, warning: Count, text: &[u8], to: Type, batch: &Batch, row: usize) {
        self.task.count(warning, 1);
        self.report_bad(text, to, batch, row);
    }

    /// Empty text is a missing value, not a bad one.
    #[cold]
    fn report_bad(&self, text: &[u8], to: Type, batch: &Batch, row: usize) {
        if text.is_empty() {
            return;
        }
        self.task.count(Count::BadValues, 1);
        let fault = || {
            let (shown, to) = (excerpt(text), format!("{to:?}").to_lowercase());
            format!("{shown} is no {to} and becomes null")
        };
        self.task.counters.note_bad(batch, row, fault);
        let describe = std::iter::once_with(|| fault() + &batch.describe_place(row));
        self.task.counters.show(Count::BadValues, describe);
    }

    /// A number that was read as text is not converted if its text is already what Java would print.
    pub(super) fn print(&self, arg: &Expr, batch: &mut Batch) -> Result<Column> {
        if arg.of == Type::Chararray {
            return Ok(Column::Texts(surrogates::replace(self.eval(arg, batch)?.texts())));
        }
        // The text does not follow its number through a sort or an exchange.
        let is_at_hand = |text: &&Expr| {
            batch.scanned.is_some() || matches!(text.op, Op::Value(text) if batch.known(text).is_some())
        };
        let Some(text) = self.text_cast_to(arg).filter(is_at_hand) else {
            let column = self.eval(arg, batch)?;
            return self.convert(column, arg.of, Type::Chararray, batch);
        };
        let Partial { column, undecided } = print::reprint(self.eval(text, batch)?.texts(), arg.of);
        if undecided.is_empty() {
            return Ok(column);
        }
        let rest = self.eval(arg, batch)?.take(&undecided);
        Ok(column.patched(&undecided, &self.convert(rest, arg.of, Type::Chararray, batch)?))
    }

    /// The column of bytes that `number` is the cast of.
    fn text_cast_to<'a>(&'a self, number: &'a Expr) -> Option<&'a Expr> {
        match (&number.op, number.args.first()) {
            (Op::Value(value), _) => self.text_cast_to(&self.task.plan.values[*value]),
            (Op::Cast, Some(text @ Expr { of: Type::Bytearray, op: Op::Value(_), .. })) => {
                (number.of != Type::Boolean).then_some(text)
            }
            _ => None,
        }
    }
}

fn is_plain_number(text: &[u8]) -> bool {
    let digits = text.strip_prefix(b"-").unwrap_or(text);
    !digits.is_empty() && digits.iter().all(|byte| matches!(byte, b'0'..=b'9' | b'.'))
}

fn from_integers(integers: &Numbers<i64>, to: Type) -> Column {
    match to {
        Type::Boolean => Column::Integers(integers.map(|integer| i64::from(integer != 0))),
        Type::Int => Column::Integers(integers.map(|integer| i64::from(integer as i32))),
        Type::Float => Column::Reals(integers.map(|integer| f64::from(integer as f32))),
        Type::Double => Column::Reals(integers.map(|integer| integer as f64)),
        _ => Column::Integers(integers.clone()),
    }
}

/// Rust's `as` saturates and turns NaN into 0, as Java's casts do.
fn from_reals(reals: &Numbers<f64>, to: Type) -> Column {
    match to {
        Type::Boolean => Column::Integers(reals.map(|real| i64::from(real != 0.0))),
        Type::Int => Column::Integers(reals.map(|real| i64::from(real as i32))),
        Type::Long => Column::Integers(reals.map(|real| real as i64)),
        Type::Float => Column::Reals(reals.map(|real| f64::from(real as f32))),
        _ => Column::Reals(reals.clone()),
    }
}
