//! Gathers a kernel's answers, row by row, into a column.

use std::ops::Range;

use pigiron_columns::{Column, Partial, Span, Texts, TextsBuilder};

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

/// A column of new text, which `write` appends for each value of `source`. Nulls stay null, unless Pig
/// `warns_on_null`.
#[inline]
pub fn rewritten(
    source: &Texts,
    warns_on_null: bool,
    mut write: impl FnMut(&[u8], &mut Vec<u8>) -> Result<(), Undecided>,
) -> Partial {
    let mut texts = TextsBuilder::with_capacity(source.len(), source.text_bytes());
    let mut undecided = Vec::new();
    for (row, value) in source.iter().enumerate() {
        let decided = match value {
            // A row that is given up half-way must still leave valid UTF-8.
            Some(value) => texts.push_with(|out| {
                let start = out.len();
                write(value, out).inspect_err(|_| out.truncate(start)).is_ok()
            }),
            None => {
                texts.push(None);
                !warns_on_null
            }
        };
        if !decided {
            undecided.push(row as u32);
        }
    }
    Partial { column: Column::Texts(texts.finish()), undecided }
}
