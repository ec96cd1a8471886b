//! Gathers a kernel's answers, row by row, into a column.

use std::ops::Range;
use std::rc::Rc;

use pigiron_columns::{Buffer, Column, Partial, Span, Texts};

/// The row is for Pig's own class to compute.
pub struct Undecided;

/// A value, a null, or no answer.
pub type Answer<T> = Result<Option<T>, Undecided>;

/// An argument on whose null Pig warns or throws.
#[inline]
pub fn required<T>(value: Option<T>) -> Result<T, Undecided> {
    value.ok_or(Undecided)
}

/// Gives the row up unless `sure`.
#[inline]
pub fn ensure(sure: bool) -> Result<(), Undecided> {
    if sure { Ok(()) } else { Err(Undecided) }
}

/// Answers a null with a null, and anything else with `f`.
#[inline]
pub fn unless_null<T, U>(value: Option<T>, f: impl FnOnce(T) -> Result<U, Undecided>) -> Answer<U> {
    value.map(f).transpose()
}

/// The values of `answers`, with a null for each row that it adds to `undecided`.
#[inline]
fn sift<T>(
    answers: impl Iterator<Item = Answer<T>>,
    undecided: &mut Vec<u32>,
) -> impl Iterator<Item = Option<T>> {
    answers.enumerate().map(|(row, answer)| {
        answer.unwrap_or_else(|Undecided| {
            undecided.push(row as u32);
            None
        })
    })
}

/// A column of booleans, ints or longs.
#[inline]
pub fn integers<T: Into<i64>>(answers: impl Iterator<Item = Answer<T>>) -> Partial {
    let mut undecided = Vec::new();
    let values = sift(answers, &mut undecided).map(|value| value.map(T::into)).collect();
    Partial { column: Column::Integers(values), undecided }
}

/// A column of floats or doubles.
#[inline]
pub fn reals(answers: impl Iterator<Item = Answer<f64>>) -> Partial {
    let mut undecided = Vec::new();
    let values = sift(answers, &mut undecided).collect();
    Partial { column: Column::Reals(values), undecided }
}

/// A column of parts of `source`'s values, in its buffer: `cut` gives the range of bytes for a row.
#[inline]
pub fn slices(source: &Texts, mut cut: impl FnMut(usize, Option<&[u8]>) -> Answer<Range<usize>>) -> Partial {
    let mut undecided = Vec::new();
    let ranges = sift(source.iter().enumerate().map(|(row, value)| cut(row, value)), &mut undecided);
    let spans = ranges.zip(source.spans()).map(|(range, whole)| {
        range.map_or(Span::NULL, |range| Span {
            start: whole.start + range.start as u32,
            len: range.len() as u32,
        })
    });
    let column = Column::Texts(source.with_spans(spans.collect()));
    Partial { column, undecided }
}

/// A column of new values. `write` appends that of a row, or returns false for a null.
#[inline]
pub fn built(rows: usize, mut write: impl FnMut(usize, &mut Vec<u8>) -> Result<bool, Undecided>) -> Partial {
    let (mut bytes, mut undecided) = (Vec::with_capacity(32 * rows), Vec::new());
    let span = |row| {
        let start = bytes.len();
        match write(row, &mut bytes) {
            Ok(true) => return Span { start: start as u32, len: (bytes.len() - start) as u32 },
            Ok(false) => {}
            Err(Undecided) => undecided.push(row as u32),
        }
        bytes.truncate(start);
        Span::NULL
    };
    let spans = (0..rows).map(span).collect();
    Partial { column: Column::Texts(Texts::new(Rc::new(Buffer::new(bytes)), spans)), undecided }
}

/// A column of new text, which `write` appends for each value of `source`. Nulls stay null, unless Pig
/// `warns_on_null`.
#[inline]
pub fn rewritten(
    source: &Texts,
    warns_on_null: bool,
    mut write: impl FnMut(&[u8], &mut Vec<u8>) -> Result<(), Undecided>,
) -> Partial {
    built(source.len(), |row, out| match source.get(row) {
        Some(value) => write(value, out).map(|()| true),
        None => ensure(!warns_on_null).map(|()| false),
    })
}
