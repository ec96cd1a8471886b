//! From bytes to Pig's types, exactly as `Utf8StorageConverter` does it.

use std::str::FromStr;

use pigiron_columns::{Column, Partial, Texts};

/// The outcome of a cast.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cast<T> {
    /// The value.
    Value(T),
    /// Null, without a warning.
    Null,
    /// Null, with `FIELD_DISCARDED_TYPE_CONVERSION_FAILED`.
    Malformed,
    /// Null, with `TOO_LARGE_FOR_INT`.
    TooLarge,
    /// The JVM has to decide.
    Undecided,
}

impl<T> Cast<T> {
    fn and_then<U>(self, next: impl FnOnce(T) -> Cast<U>) -> Cast<U> {
        match self {
            Self::Value(value) => next(value),
            Self::Null => Cast::Null,
            Self::Malformed => Cast::Malformed,
            Self::TooLarge => Cast::TooLarge,
            Self::Undecided => Cast::Undecided,
        }
    }
}

const POWERS_OF_TEN: [f64; 16] =
    [1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15];

/// As `bytesToInteger`: whatever is not plain digits is read as a double and cut toward zero.
#[inline]
pub fn to_int(text: &[u8]) -> Cast<i64> {
    match plain_integer(text).filter(|&value| i32::try_from(value).is_ok()) {
        Some(value) => Cast::Value(value),
        None => unusual_int(text),
    }
}

fn unusual_int(text: &[u8]) -> Cast<i64> {
    let fits = |value: f64| value > f64::from(i32::MIN) - 1.0 && value < f64::from(i32::MAX) + 1.0;
    to_double(text).and_then(|value| if fits(value) { Cast::Value(value as i64) } else { Cast::TooLarge })
}

/// As `bytesToLong`: like [`to_int`], with an optional final `L`. The doubles nearest the limits saturate.
#[inline]
pub fn to_long(text: &[u8]) -> Cast<i64> {
    plain_integer(text).map_or_else(|| unusual_long(text), Cast::Value)
}

fn unusual_long(text: &[u8]) -> Cast<i64> {
    let number = match trim(text) {
        _ if text.is_empty() => return Cast::Null,
        [number @ .., b'l' | b'L'] | number => number,
    };
    // With a plus sign even plain digits go through a double.
    if let Some(value) = parse(number).filter(|_| number[0] != b'+') {
        return Cast::Value(value);
    }
    let fits = |value: f64| value.abs() <= i64::MAX as f64;
    java_real(number).and_then(|value| if fits(value) { Cast::Value(value as i64) } else { Cast::TooLarge })
}

/// As `bytesToBoolean`; 1 is true.
#[inline]
pub fn to_boolean(text: &[u8]) -> Cast<i64> {
    match text {
        _ if text.eq_ignore_ascii_case(b"true") => Cast::Value(1),
        _ if text.eq_ignore_ascii_case(b"false") => Cast::Value(0),
        // Java folds the long s to an s, if the JVM's default charset decodes it.
        [b'f' | b'F', b'a' | b'A', b'l' | b'L', 0x80..=0xFF, ..] => Cast::Undecided,
        _ => Cast::Null,
    }
}

/// As `bytesToFloat`: rounded straight to a float, then widened.
#[inline]
pub fn to_float(text: &[u8]) -> Cast<f64> {
    match plain_decimal(text) {
        // Both operands are exact as floats, so the one rounding is the right one.
        Some((sign, digits @ ..0x100_0000, scale @ ..=10)) => {
            Cast::Value(sign * f64::from(digits as f32 / POWERS_OF_TEN[scale] as f32))
        }
        _ => unusual_float(text),
    }
}

fn unusual_float(text: &[u8]) -> Cast<f64> {
    match text {
        [] => Cast::Null,
        [number @ .., b'f' | b'F'] | number => {
            java_real(number).and_then(|value: f32| Cast::Value(value.into()))
        }
    }
}

/// As `bytesToDouble`.
#[inline]
pub fn to_double(text: &[u8]) -> Cast<f64> {
    match plain_decimal(text) {
        Some((sign, digits, scale)) => Cast::Value(sign * (digits as f64 / POWERS_OF_TEN[scale])),
        None if text.is_empty() => Cast::Null,
        None => java_real(text),
    }
}

/// As `bytesToCharArray`. Rows that are not UTF-8 are undecided: Java has its own way to replace bad bytes.
pub fn to_chararray(texts: &Texts) -> Partial {
    let mut undecided = Vec::new();
    if !texts.is_ascii() {
        let invalid = |text: &[u8]| !text.is_ascii() && str::from_utf8(text).is_err();
        undecided.extend(
            (0..).zip(texts.iter()).filter(|(_, text)| text.is_some_and(invalid)).map(|(row, _)| row),
        );
    }
    Partial { column: Column::Texts(texts.clone()), undecided }
}

/// An optional minus and up to 18 digits, which cannot overflow.
#[inline(always)]
fn plain_integer(text: &[u8]) -> Option<i64> {
    let (sign, digits) = text.strip_prefix(b"-").map_or((1, text), |digits| (-1, digits));
    if !(1..=18).contains(&digits.len()) {
        return None;
    }
    let mut value = 0;
    for byte in digits {
        let digit = byte.wrapping_sub(b'0');
        if digit > 9 {
            return None;
        }
        value = value * 10 + i64::from(digit);
    }
    Some(sign * value)
}

/// The sign, the digits and the number of them after the point, if there are few enough for a double to hold.
#[inline(always)]
fn plain_decimal(text: &[u8]) -> Option<(f64, i64, usize)> {
    let (sign, number) = text.strip_prefix(b"-").map_or((1.0, text), |number| (-1.0, number));
    if !(1..=15).contains(&number.len()) {
        return None;
    }
    let (mut digits, mut scale) = (0, None);
    for (at, &byte) in number.iter().enumerate() {
        match byte {
            b'0'..=b'9' => digits = digits * 10 + i64::from(byte - b'0'),
            b'.' if scale.is_none() && number.len() > 1 => scale = Some(number.len() - at - 1),
            _ => return None,
        }
    }
    Some((sign, digits, scale.unwrap_or(0)))
}

/// As `String.trim`, which takes control characters too.
fn trim(text: &[u8]) -> &[u8] {
    let end = text.iter().rposition(|&byte| byte > b' ').map_or(0, |at| at + 1);
    &text[text.iter().position(|&byte| byte > b' ').unwrap_or(0)..end]
}

fn parse<T: FromStr>(text: &[u8]) -> Option<T> {
    str::from_utf8(text).ok()?.parse().ok()
}

/// As `Double.valueOf` and `Float.valueOf`. Rust reads the same decimals, but has no suffixes or hex, and
/// takes `inf` and `nan` in any case.
fn java_real<T: FromStr>(text: &[u8]) -> Cast<T> {
    let text = trim(text);
    let ([b'+' | b'-', unsigned @ ..] | unsigned) = text;
    let ([bare @ .., b'f' | b'F' | b'd' | b'D'] | bare) = text;
    let value = match unsigned {
        b"NaN" => parse(unsigned),
        b"Infinity" => parse(text),
        [b'0', b'x' | b'X', hex @ ..] if hex.iter().any(|byte| matches!(byte, b'p' | b'P')) => {
            return Cast::Undecided;
        }
        [b'0'..=b'9' | b'.', ..] => parse(bare),
        _ => None,
    };
    value.map_or(Cast::Malformed, Cast::Value)
}
