//! A datetime as a datum holds it.

use std::io::Write;

use chrono::{Datelike, NaiveDateTime, Timelike};
use pigiron_columns::datum::{self, Datum, tag};

const MINUTE: i32 = 60_000;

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
        let (millis, rest) = (datum.tag() == tag::DATETIME).then(|| datum.payload().split_first_chunk())??;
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
        Self { offset: self.offset / MINUTE * MINUTE, zone: &[], ..self }
    }

    /// What the zone's clocks show, unless the year has more than four digits or is negative.
    #[inline]
    pub fn local(self) -> Option<NaiveDateTime> {
        let local = chrono::DateTime::from_timestamp_millis(self.millis.checked_add(self.offset.into())?)?;
        Some(local.naive_utc()).filter(|local| (0..=9999).contains(&local.year()))
    }

    /// Appends what `toString` gives, if the year and the offset are usual ones.
    pub fn print(self, out: &mut Vec<u8>) -> Option<()> {
        let local = self.local().filter(|_| self.offset % MINUTE == 0)?;
        let (date, minutes) = (local.date(), self.offset.abs() / MINUTE);
        write!(out, "{:04}-{:02}-{:02}T", date.year(), date.month(), date.day()).ok()?;
        let (hour, minute, second) = (local.hour(), local.minute(), local.second());
        write!(out, "{hour:02}:{minute:02}:{second:02}.{:03}", local.nanosecond() / 1_000_000).ok()?;
        match self.offset {
            0 => write!(out, "Z"),
            offset => write!(out, "{}{:02}:{:02}", if offset < 0 { '-' } else { '+' }, minutes / 60, minutes % 60),
        }
        .ok()
    }
}
