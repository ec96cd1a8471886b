//! From Pig's types to text, exactly as `StorageUtil.putField` does it.

use pigiron_columns::{Column, Numbers, Partial, TextsBuilder, Type};

pub use crate::reprint::reprint;

/// The text of each value of `column`, which has the type `of`.
///
/// Before Java 19, `toString` does not always choose the shortest digits. Floats and doubles outside the
/// ranges where it does are undecided.
pub fn print(column: &Column, of: Type) -> Partial {
    let (mut integer, mut real) = (itoa::Buffer::new(), zmij::Buffer::new());
    let put = |text: &str, out: &mut Vec<u8>| {
        out.extend_from_slice(text.as_bytes());
        true
    };
    match of {
        Type::Chararray | Type::Bytearray => column.clone().into(),
        Type::Boolean => {
            each(column.integers(), |value, out| put(if value == 0 { "false" } else { "true" }, out))
        }
        Type::Int | Type::Long => each(column.integers(), |value, out| put(integer.format(value), out)),
        Type::Float | Type::Double => each(column.reals(), |value, out| match value {
            f64::INFINITY => put("Infinity", out),
            f64::NEG_INFINITY => put("-Infinity", out),
            _ if value.is_nan() => put("NaN", out),
            _ if value != 0.0 && !(1e-3..1e7).contains(&value.abs()) => false,
            _ if of == Type::Float => put(real.format_finite(value as f32), out),
            _ => put(real.format_finite(value), out),
        }),
    }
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
