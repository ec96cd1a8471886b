//! A datetime as a datum holds it.

use std::ops::Range;

use chrono::{Datelike, NaiveDate, NaiveDateTime, NaiveTime, Timelike};
use pigiron_columns::datum::{self, Datum, tag};
use pigiron_text::print::write_integer;

/// In milliseconds.
pub const SECOND: i64 = 1000;
/// In milliseconds.
pub const MINUTE: i64 = 60 * SECOND;
/// In milliseconds.
pub const HOUR: i64 = 60 * MINUTE;
/// In milliseconds.
pub const DAY: i64 = 24 * HOUR;

/// The years from 0 to 9999, in milliseconds since 1970.
pub const USUAL_MILLIS: Range<i64> = -719_528 * DAY..2_932_897 * DAY;

/// An instant in a zone.
#[derive(Clone, Copy, Debug)]
pub struct DateTime<'a> {
    /// Since 1970.
    pub millis: i64,
    /// How many milliseconds the zone's clocks are then ahead.
    pub offset: i32,
    /// Joda-Time's name for the zone; empty if it is only that offset.
    pub zone: &'a [u8],
}

impl<'a> DateTime<'a> {
    /// `None` for a datum of another type.
    #[inline]
    pub fn read(datum: Datum<'a>) -> Option<Self> {
        let (millis, rest) =
            (datum.tag() == tag::DATETIME).then(|| datum.payload().split_first_chunk())??;
        let (offset, zone) = rest.split_first_chunk()?;
        Some(Self { millis: i64::from_le_bytes(*millis), offset: i32::from_le_bytes(*offset), zone })
    }

    /// Appends it as a datum.
    #[inline]
    pub fn write(self, out: &mut Vec<u8>) {
        datum::write_with(tag::DATETIME, out, |out| {
            out.extend(self.millis.to_le_bytes());
            out.extend(self.offset.to_le_bytes());
            out.extend_from_slice(self.zone);
        });
    }

    /// It after Pig has serialised it, which keeps only whole minutes of the offset.
    pub fn without_zone(self) -> Self {
        Self { offset: self.offset - self.offset % MINUTE as i32, zone: &[], ..self }
    }

    /// What the zone's clocks show, unless the year has more than four digits or is negative.
    #[inline(always)]
    pub fn local(self) -> Option<NaiveDateTime> {
        let local =
            self.millis.checked_add(self.offset.into()).filter(|local| USUAL_MILLIS.contains(local))?;
        let millis = local.rem_euclid(DAY) as u32;
        let time = NaiveTime::from_num_seconds_from_midnight_opt(millis / 1000, millis % 1000 * 1_000_000)?;
        Some(NaiveDate::from_epoch_days(local.div_euclid(DAY) as i32)?.and_time(time))
    }

    /// Appends what `toString` gives, if the year and the offset are usual ones.
    pub fn print(self, out: &mut Vec<u8>) -> Option<()> {
        let local = self.local().filter(|_| self.offset % MINUTE as i32 == 0)?;
        write_padded(local.year() as u32, 4, out);
        let fields = [local.month(), local.day(), local.hour(), local.minute(), local.second()];
        for (separator, field) in b"--T::".iter().zip(fields) {
            out.push(*separator);
            write_padded(field, 2, out);
        }
        out.push(b'.');
        write_padded(local.nanosecond() / 1_000_000, 3, out);
        match self.offset {
            0 => out.push(b'Z'),
            offset => write_offset(offset, true, out),
        }
        Some(())
    }
}

/// Appends a number, with zeros in front up to `width` digits.
#[inline(always)]
pub fn write_padded(number: u32, width: usize, out: &mut Vec<u8>) {
    let digit = |unit: u32| b'0' + (number / unit % 10) as u8;
    match (width, number) {
        (2, ..100) => out.extend([digit(10), digit(1)]),
        (4, ..10_000) => out.extend([digit(1000), digit(100), digit(10), digit(1)]),
        _ => {
            let digits = number.checked_ilog10().unwrap_or(0) as usize + 1;
            out.extend(std::iter::repeat_n(b'0', width.saturating_sub(digits)));
            write_integer(number.into(), out);
        }
    }
}

/// Appends an offset's sign, hours and whole minutes.
pub fn write_offset(offset: i32, has_colon: bool, out: &mut Vec<u8>) {
    let minutes = offset.unsigned_abs() / MINUTE as u32;
    out.push(if offset < 0 { b'-' } else { b'+' });
    write_padded(minutes / 60, 2, out);
    out.extend(has_colon.then_some(b':'));
    write_padded(minutes % 60, 2, out);
}
