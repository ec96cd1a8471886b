//! Functions of datetimes, by the rules of Joda-Time, for the years from 1 to 9999.

pub mod keys;
mod parse;
mod pattern;
mod period;
mod zone;

use std::cell::RefCell;
use std::cmp::Ordering;

use chrono::{Datelike, NaiveDateTime, Timelike};
use pigiron_columns::Type::{self, Bytearray, Chararray, Datum, Long};
use pigiron_columns::{Column, Partial, datum};
use pigiron_nested::datetime::{DAY, DateTime, HOUR, MINUTE, SECOND};

use self::parse::Parser;
use self::pattern::Pattern;
use self::period::{Period, whole_months, whole_years};
use self::zone::{Zone, Zones};
use crate::Kernel;
use crate::answers::{Answer, built, integers, required, unless_null};
use crate::jvm::{Ask, Memo};

/// The kernel for one of Pig's classes, a comparison of datetimes or the cast of a bytearray to one.
pub fn kernel(name: &str, types: &[Type], ask: &Ask) -> Option<Kernel> {
    let default_zone = || Zone::ask(ask, "defaultZone", b"");
    Some(match (name, types) {
        ("ToDate", [Long]) => from_millis(default_zone()?),
        ("ToDateISO", [Chararray]) | (":parseDateTime", [Bytearray, ..]) => from_iso(default_zone()?),
        ("ToDate2ARGS", [Chararray, Chararray]) => from_pattern(Some(default_zone()?), ask.clone()),
        ("ToDate3ARGS", [Chararray, Chararray, Chararray]) => from_pattern(None, ask.clone()),
        ("ToString", [Datum]) => Box::new(to_iso),
        ("ToString", [Datum, Chararray]) => to_pattern(ask.clone()),
        ("AddDuration", [Datum, Chararray]) => add(1, ask),
        ("SubtractDuration", [Datum, Chararray]) => add(-1, ask),

        ("ToMilliSeconds", [Datum]) => of_one(|time| Some(time.millis)),
        ("ToUnixTime", [Datum]) => of_one(|time| Some(time.millis / SECOND)),
        ("GetYear", [Datum]) => field(|local| local.year()),
        ("GetMonth", [Datum]) => field(|local| local.month()),
        ("GetDay", [Datum]) => field(|local| local.day()),
        ("GetHour", [Datum]) => field(|local| local.hour()),
        ("GetMinute", [Datum]) => field(|local| local.minute()),
        ("GetSecond", [Datum]) => field(|local| local.second()),
        ("GetMilliSecond", [Datum]) => field(|local| local.nanosecond() / 1_000_000),
        ("GetWeek", [Datum]) => field(|local| local.iso_week().week()),
        ("GetWeekYear", [Datum]) => field(|local| local.iso_week().year()),

        ("YearsBetween", [Datum, Datum]) => between_in_calendar(whole_years, ask),
        ("MonthsBetween", [Datum, Datum]) => between_in_calendar(whole_months, ask),
        ("WeeksBetween", [Datum, Datum]) => between::<{ 7 * DAY }>(),
        ("DaysBetween", [Datum, Datum]) => between::<DAY>(),
        ("HoursBetween", [Datum, Datum]) => between::<HOUR>(),
        ("MinutesBetween", [Datum, Datum]) => between::<MINUTE>(),
        ("SecondsBetween", [Datum, Datum]) => between::<SECOND>(),
        ("MilliSecondsBetween", [Datum, Datum]) => between::<1>(),

        (":EqualToExpr", [Datum, Datum]) => compare(Ordering::is_eq),
        (":NotEqualToExpr", [Datum, Datum]) => compare(Ordering::is_ne),
        (":LessThanExpr", [Datum, Datum]) => compare(Ordering::is_lt),
        (":LTOrEqualToExpr", [Datum, Datum]) => compare(Ordering::is_le),
        (":GreaterThanExpr", [Datum, Datum]) => compare(Ordering::is_gt),
        (":GTOrEqualToExpr", [Datum, Datum]) => compare(Ordering::is_ge),
        _ => return None,
    })
}

/// A value of another class is for Pig to refuse.
#[inline(always)]
fn datetime(value: Option<&[u8]>) -> Answer<DateTime<'_>> {
    unless_null(value, |bytes| required(DateTime::read(datum::Datum(bytes))))
}

/// A column that is null where `source` is. Elsewhere `write` appends a value, or leaves the row undecided.
#[inline(always)]
fn each(source: &Column, mut write: impl FnMut(usize, &[u8], &mut Vec<u8>) -> Option<()>) -> Partial {
    let source = source.texts();
    built(source.len(), |row, out| {
        Ok(unless_null(source.get(row), |value| required(write(row, value, out)))?.is_some())
    })
}

fn from_millis(zone: Zone) -> Kernel {
    Box::new(move |arguments| {
        let millis = arguments[0].integers();
        built(millis.len(), |row, out| {
            Ok(unless_null(millis.get(row), |millis| required(zone.at(millis)))?
                .map(|time| time.write(out))
                .is_some())
        })
    })
}

fn from_iso(zone: Zone) -> Kernel {
    Box::new(move |arguments| {
        each(&arguments[0], |_, text, out| parse::iso(text, &zone).map(|time| time.write(out)))
    })
}

/// Without a `zone`, the third argument names one.
fn from_pattern(zone: Option<Zone>, ask: Ask) -> Kernel {
    let known: RefCell<(Memo<Parser>, Memo<Zone>)> = RefCell::default();
    Box::new(move |arguments| {
        let (parsers, zones) = &mut *known.borrow_mut();
        let (patterns, ids) = (arguments[1].texts(), arguments[arguments.len() - 1].texts());
        each(&arguments[0], |row, text, out| {
            let (pattern, id) = (patterns.get(row)?, ids.get(row)?);
            let zone = zone.as_ref().or_else(|| zones.get(id, || Zone::ask(&ask, "zoneOfToDate", id)))?;
            parsers.get(pattern, || Parser::new(pattern, &ask))?.parse(text, zone).map(|time| time.write(out))
        })
    })
}

fn to_iso(arguments: &[Column]) -> Partial {
    each(&arguments[0], |_, time, out| DateTime::read(datum::Datum(time))?.print(out))
}

fn to_pattern(ask: Ask) -> Kernel {
    let known: RefCell<Memo<Pattern>> = RefCell::default();
    Box::new(move |arguments| {
        let (mut known, patterns) = (known.borrow_mut(), arguments[1].texts());
        each(&arguments[0], |row, time, out| {
            let pattern = patterns.get(row)?;
            known
                .get(pattern, || Pattern::new(pattern, &ask))?
                .print(DateTime::read(datum::Datum(time))?, out)
        })
    })
}

fn add(sign: i64, ask: &Ask) -> Kernel {
    let known = RefCell::new((Memo::default(), Zones::new(ask)));
    Box::new(move |arguments| {
        let (periods, zones) = &mut *known.borrow_mut();
        let (times, texts) = (arguments[0].texts(), arguments[1].texts());
        built(times.len(), |row, out| {
            let Some((time, text)) = datetime(times.get(row))?.zip(texts.get(row)) else { return Ok(false) };
            let period = required(periods.get(text, || Period::parse(text, sign)))?;
            required(period.add_to(time, required(zones.of(time))?))?.write(out);
            Ok(true)
        })
    })
}

fn of_one(f: impl Fn(DateTime) -> Option<i64> + 'static) -> Kernel {
    Box::new(move |arguments| {
        integers(
            arguments[0].texts().iter().map(|value| unless_null(datetime(value)?, |time| required(f(time)))),
        )
    })
}

fn field<T: Into<i64>>(f: impl Fn(NaiveDateTime) -> T + 'static) -> Kernel {
    of_one(move |time| time.local().map(|local| f(local).into()))
}

fn of_two(f: impl Fn(DateTime, DateTime) -> Option<i64> + 'static) -> Kernel {
    Box::new(move |arguments| {
        let pairs = arguments[0].texts().iter().zip(arguments[1].texts().iter());
        integers(pairs.map(|(a, b)| unless_null(datetime(a)?.zip(datetime(b)?), |(a, b)| required(f(a, b)))))
    })
}

fn compare(holds: impl Fn(Ordering) -> bool + 'static) -> Kernel {
    of_two(move |a, b| Some(holds(a.millis.cmp(&b.millis)).into()))
}

fn between<const UNIT: i64>() -> Kernel {
    of_two(|to, from| Some(to.millis.wrapping_sub(from.millis) / UNIT))
}

/// Both are read on the clocks of the second argument's zone.
fn between_in_calendar(whole: fn(NaiveDateTime, NaiveDateTime) -> i64, ask: &Ask) -> Kernel {
    let zones = RefCell::new(Zones::new(ask));
    of_two(move |to, from| {
        let (to, from) = (zones.borrow_mut().of(from)?.at(to.millis)?.local()?, from.local()?);
        Some(if to < from { -whole(to, from) } else { whole(from, to) })
    })
}
