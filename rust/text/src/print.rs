//! From Pig's types to text, exactly as `StorageUtil.putField` does it.

use pigiron_columns::{Column, Numbers, Partial, TextsBuilder, Type};

pub use crate::reprint::reprint;

/// The text of each value of `column`, which has the type `of`.
///
/// Before Java 19, `toString` does not always choose the shortest digits. Floats and doubles outside the
/// ranges where it does are undecided.
pub fn print(column: &Column, of: Type) -> Partial {
    match of {
        Type::Chararray | Type::Bytearray | Type::Datum => column.clone().into(),
        Type::Boolean => each(column.integers(), |value, out| {
            out.extend_from_slice(if value == 0 { b"false" } else { b"true" });
            true
        }),
        Type::Int | Type::Long => each(column.integers(), |value, out| {
            write_integer(value, out);
            true
        }),
        Type::Float | Type::Double => each(column.reals(), |value, out| write_real(value, of == Type::Float, out)),
    }
}

/// Appends an int or a long.
#[inline(always)]
pub fn write_integer(value: i64, out: &mut Vec<u8>) {
    out.extend_from_slice(itoa::Buffer::new().format(value).as_bytes());
}

/// Appends a float or a double if its text is sure, and returns whether it is.
#[inline(always)]
pub fn write_real(value: f64, is_float: bool, out: &mut Vec<u8>) -> bool {
    let mut buffer = zmij::Buffer::new();
    let text = match value {
        f64::INFINITY => "Infinity",
        f64::NEG_INFINITY => "-Infinity",
        _ if value.is_nan() => "NaN",
        _ if value != 0.0 && !(1e-3..1e7).contains(&value.abs()) => return false,
        _ if is_float => buffer.format_finite(value as f32),
        _ => buffer.format_finite(value),
    };
    out.extend_from_slice(text.as_bytes());
    true
}

/// `write` returns whether it is sure.
#[inline(always)]
fn each<T: Copy + Default>(numbers: &Numbers<T>, mut write: impl FnMut(T, &mut Vec<u8>) -> bool) -> Partial {
    let (mut texts, mut undecided) =
        (TextsBuilder::with_capacity(numbers.len(), numbers.len() * 12), Vec::new());
    for (row, value) in (0..).zip(numbers.iter()) {
        match value {
            None => texts.push(None),
            Some(value) if texts.push_with(|out| write(value, out)) => {}
            Some(_) => undecided.push(row),
        }
    }
    Partial { column: Column::Texts(texts.finish()), undecided }
}
