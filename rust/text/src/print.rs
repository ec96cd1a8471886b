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
        Type::Float | Type::Double => {
            each(column.reals(), |value, out| write_real(value, of == Type::Float, out))
        }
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
        _ if value != 0.0 && !(1e-3..1e7).contains(&value.abs()) => {
            return !is_float && write_scientific(value, out);
        }
        _ if is_float => buffer.format_finite(value as f32),
        _ => buffer.format_finite(value),
    };
    out.extend_from_slice(text.as_bytes());
    true
}

fn write_scientific(value: f64, out: &mut Vec<u8>) -> bool {
    let Some((digits, exponent)) = shortest_digits(value) else { return false };
    let mut buffer = itoa::Buffer::new();
    let (first, rest) = buffer.format(digits).as_bytes().split_at(1);
    out.extend((value < 0.0).then_some(b'-'));
    out.extend([first[0], b'.']);
    out.extend_from_slice(if rest.is_empty() { b"0" } else { rest });
    out.push(b'E');
    write_integer(i64::from(exponent) + rest.len() as i64, out);
    true
}

/// The digits that every Java prints for a finite double, without zeros at their end, and their power of ten.
///
/// Before Java 19 they are not always the shortest. Java then narrows the rounding interval of a power of two,
/// prints integers below 2^63 nearly in full, and passes over a decimal that is just halfway to the next
/// double, as 2e23 is. No such decimal from 1e41 on is short enough to matter. Subnormals may be too short
/// for the two digits that Java always prints.
pub fn shortest_digits(value: f64) -> Option<(u64, i32)> {
    const FIRST_INEXACT_INTEGER: f64 = (1u64 << 53) as f64;
    let is_power_of_two = value.to_bits() << 12 == 0;
    let is_sure = match value.abs() {
        0.0 => return Some((0, 0)),
        1e-3..FIRST_INEXACT_INTEGER => true,
        f64::MIN_POSITIVE..1e-3 | 1e41..f64::INFINITY => !is_power_of_two,
        _ => false,
    };
    let mut buffer = zmij::Buffer::new();
    let text = is_sure.then(|| buffer.format_finite(value.abs()))?;
    let (mantissa, exponent) = text.split_once('e').unwrap_or((text, "0"));
    let places = mantissa.bytes().rev().position(|byte| byte == b'.').unwrap_or(0);
    let mut exponent = exponent.parse::<i32>().ok()? - places as i32;
    let mut digits =
        mantissa.bytes().filter(u8::is_ascii_digit).fold(0, |sum, digit| 10 * sum + u64::from(digit - b'0'));
    while digits % 10 == 0 {
        (digits, exponent) = (digits / 10, exponent + 1);
    }
    Some((digits, exponent))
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
