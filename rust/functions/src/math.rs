//! Functions of one number.

use pigiron_columns::{Column, Partial};

use crate::answers::{Answer, Undecided, ensure, integers, reals, required, unless_null};
use crate::{Kernel, utf16};

/// A subclass of Pig's `DoubleBase`. IEEE 754 must fix the result of `f`: Java's `log` or `sin` may
/// differ from Rust's in the last bit.
pub fn of_double(f: impl Fn(f64) -> f64 + 'static) -> Kernel {
    Box::new(move |arguments| Column::Reals(arguments[0].reals().map(&f)).into())
}

/// The least int is its own absolute value. Pig throws on a null.
pub fn int_abs(arguments: &[Column]) -> Partial {
    integers(arguments[0].integers().iter().map(|int| Ok(Some((required(int)? as i32).wrapping_abs()))))
}

/// Like [`int_abs`].
pub fn long_abs(arguments: &[Column]) -> Partial {
    integers(arguments[0].integers().iter().map(|long| Ok(Some(required(long)?.wrapping_abs()))))
}

/// Pig throws on a null, though not on a null double.
pub fn float_abs(arguments: &[Column]) -> Partial {
    reals(arguments[0].reals().iter().map(|float| Ok(Some(required(float)?.abs()))))
}

/// `Math.round` before its saturating cast: halves go up. Adding 0.5 first would round twice.
fn round(x: f64) -> f64 {
    let floor = x.floor();
    if x - floor >= 0.5 { floor + 1.0 } else { floor }
}

/// Rounds a float to an int.
pub fn float_round(arguments: &[Column]) -> Partial {
    Column::Integers(arguments[0].reals().map(|x| i64::from(round(x) as i32))).into()
}

/// Rounds a double to a long.
pub fn double_round(arguments: &[Column]) -> Partial {
    Column::Integers(arguments[0].reals().map(|x| round(x) as i64)).into()
}

/// `Double.valueOf` on plain decimals. It is not Pig's cast: anything malformed makes the function throw.
fn decimal(bytes: Option<&[u8]>) -> Answer<f64> {
    unless_null(bytes, |bytes| {
        ensure(bytes.iter().all(|byte| matches!(byte, b'0'..=b'9' | b'.' | b'-')))?;
        utf16::decode(bytes)?.parse().map_err(|_| Undecided)
    })
}

/// An untyped value as the aggregates read it.
pub fn parse_double(arguments: &[Column]) -> Partial {
    reals(arguments[0].texts().iter().map(decimal))
}

/// ABS of an untyped value.
pub fn untyped_abs(arguments: &[Column]) -> Partial {
    reals(arguments[0].texts().iter().map(|bytes| Ok(decimal(bytes)?.map(f64::abs))))
}

/// ROUND of an untyped value.
pub fn untyped_round(arguments: &[Column]) -> Partial {
    integers(arguments[0].texts().iter().map(|bytes| Ok(decimal(bytes)?.map(|x| round(x) as i64))))
}

/// The SIZE of any number is 1.
pub fn size(arguments: &[Column]) -> Partial {
    integers((0..arguments[0].len()).map(|row| Ok((!arguments[0].is_null(row)).then_some(1))))
}
