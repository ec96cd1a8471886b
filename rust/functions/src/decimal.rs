//! ROUND_TO. Java rounds the digits that it would print, not the binary value.

use pigiron_columns::Column;
use pigiron_text::print::shortest_digits;

use crate::Kernel;
use crate::answers::{reals, required, unless_null};

/// The numbers of Java's `RoundingMode`s.
pub const HALF_UP: i64 = 4;
const HALF_EVEN: i64 = 6;

/// The magnitude of `value`, rounded to so many decimal places: its digits, and their power of ten.
pub fn rounded(value: f64, places: i32, mode: i64) -> Option<(u64, i32)> {
    let (digits, exponent) = shortest_digits(value)?;
    // There are at most 17 digits, so to drop 19 is like dropping any more.
    let unit = 10u64.pow((-places - exponent).clamp(0, 19) as u32);
    let (kept, dropped) = (digits / unit, digits % unit);
    let is_raised = match mode {
        0 => true,
        1 => false,
        2 => value > 0.0,
        3 => value < 0.0,
        HALF_UP => 2 * dropped >= unit,
        5 => 2 * dropped > unit,
        HALF_EVEN => 2 * dropped + kept % 2 > unit,
        _ => return None,
    };
    Some((kept + u64::from(is_raised && dropped > 0), exponent.max(-places)))
}

/// Rounds a float or a double.
pub fn round_to(is_float: bool) -> Kernel {
    let round = move |value: f64, places: i64, mode| {
        let (digits, exponent) = rounded(value, (places.abs() <= 30).then_some(places as i32)?, mode)?;
        // One division of exact numbers is correctly rounded.
        let magnitude = match (is_float, digits, -exponent) {
            (_, 0, _) => return Some(0.0),
            (true, ..0x100_0000, places @ 0..=10) => (digits as f32 / 10u64.pow(places as u32) as f32).into(),
            (false, ..0x20_0000_0000_0000, places @ 0..=19) => {
                digits as f64 / 10u64.pow(places as u32) as f64
            }
            (true, ..) => format!("{digits}e{exponent}").parse::<f32>().ok()?.into(),
            (false, ..) => format!("{digits}e{exponent}").parse().ok()?,
        };
        Some(f64::copysign(magnitude, value))
    };
    Box::new(move |arguments| {
        let (places, modes) = (arguments[1].integers(), arguments.get(2).map(Column::integers));
        reals(arguments[0].reals().iter().enumerate().map(|(row, value)| {
            let mode = required(
                modes
                    .map_or(Some(HALF_EVEN), |modes| modes.get(row))
                    .filter(|mode| (0..=HALF_EVEN).contains(mode)),
            )?;
            unless_null(value, |value| required(round(value, required(places.get(row))?, mode)))
        }))
    })
}
