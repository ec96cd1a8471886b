//! Arithmetic in the calendar, where months and even days differ in length.

use chrono::{Datelike, Months, NaiveDateTime};
use pigiron_nested::datetime::{DAY, DateTime, HOUR, MINUTE, SECOND};

use super::parse::{digits, fraction, skip};
use super::zone::Zone;

/// An ISO 8601 duration, such as `P1M2DT3H`.
pub struct Period {
    /// The years and the months, both in months.
    months: [i64; 2],
    /// The weeks and the days, both in days.
    days: [i64; 2],
    millis: i64,
}

impl Period {
    /// Reads one, and multiplies it by `sign`.
    pub fn parse(mut text: &[u8], sign: i64) -> Option<Self> {
        let text = &mut text;
        (skip(text, b'P') && !text.is_empty()).then_some(())?;
        let months = [12 * sign * amount(text, b'Y'), sign * amount(text, b'M')];
        let days = [7 * sign * amount(text, b'W'), sign * amount(text, b'D')];
        let mut millis = 0;
        if text.len() > 1 && skip(text, b'T') {
            millis = HOUR * amount(text, b'H') + MINUTE * amount(text, b'M');
            if text.contains(&b'.') {
                millis += SECOND * i64::from(digits(text, 9)?.0);
                millis += i64::from(skip(text, b'.').then(|| fraction(text, 3))??);
                skip(text, b'S').then_some(())?;
            } else {
                millis += SECOND * amount(text, b'S');
            }
        }
        text.is_empty().then_some(Self { months, days, millis: sign * millis })
    }

    /// Joda-Time adds one field after another, and settles on a real day and hour after each.
    #[inline]
    pub fn add_to<'a>(&self, time: DateTime, zone: &'a Zone) -> Option<DateTime<'a>> {
        let settle = |local: i64| zone.at(local - i64::from(zone.offset_of_local(local)?));
        let mut time = zone.at(time.millis)?;
        for months in self.months.into_iter().filter(|&months| months != 0) {
            let (local, count) = (time.local()?, Months::new(months.unsigned_abs().try_into().ok()?));
            let moved =
                if months < 0 { local.checked_sub_months(count) } else { local.checked_add_months(count) };
            time = settle(moved?.and_utc().timestamp_millis())?;
        }
        for days in self.days.into_iter().filter(|&days| days != 0) {
            time = settle(time.millis + i64::from(time.offset) + days * DAY)?;
        }
        if self.millis == 0 { Some(time) } else { zone.at(time.millis + self.millis) }
    }
}

/// Takes a number and this unit if they come next; else it is zero.
fn amount(text: &mut &[u8], unit: u8) -> i64 {
    let mut rest = *text;
    let sign = if skip(&mut rest, b'-') { -1 } else { 1 };
    let Some((number, _)) = digits(&mut rest, 9).filter(|_| skip(&mut rest, unit)) else { return 0 };
    *text = rest;
    sign * i64::from(number)
}

/// The whole months from one local time to a later one. A month's last day counts as any later day.
pub fn whole_months(from: NaiveDateTime, to: NaiveDateTime) -> i64 {
    let months = 12 * (to.year() - from.year()) + to.month() as i32 - from.month() as i32;
    let day =
        if to.day() == u32::from(to.num_days_in_month()) { from.day().min(to.day()) } else { from.day() };
    i64::from(months) - i64::from((to.day(), to.time()) < (day, from.time()))
}

/// The whole years, with Joda-Time's way of making up for a leap day in only one of the two.
pub fn whole_years(from: NaiveDateTime, to: NaiveDateTime) -> i64 {
    const LEAP_DAY: u32 = 60;
    let (mut start, mut end) = ((from.ordinal(), from.time()), (to.ordinal(), to.time()));
    match (from.date().leap_year(), to.date().leap_year()) {
        (true, false) if start.0 >= LEAP_DAY => start.0 -= 1,
        (false, true) if start.0 >= LEAP_DAY && end.0 >= LEAP_DAY => end.0 -= 1,
        _ => {}
    }
    i64::from(to.year() - from.year()) - i64::from(end < start)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_malformed_duration_is_undecided() {
        for text in
            "|P|1D|P1|P1DT|PT|P1H|PT1D|P1D1Y|P1.5D|PT1.5H|PT1.5|PT.5S|P--1D|P1D |P9999999999D".split('|')
        {
            assert!(Period::parse(text.as_bytes(), 1).is_none(), "{text}");
        }
    }
}
