//! Reads datetimes from text. `None` leaves the text to Joda-Time, which takes some more forms.

use chrono::{Datelike, NaiveDate};
use pigiron_nested::datetime::{DAY, DateTime, HOUR, MINUTE, SECOND};

use super::pattern::{HALF_DAYS, MONTHS, Pattern, Token, WEEKDAYS};
use super::zone::Zone;
use crate::jvm::Ask;

/// What a number in the text is.
#[derive(Clone, Copy, PartialEq)]
enum Field {
    Year,
    Month,
    Day,
    Weekday,
    HalfDay,
    Hour,
    Minute,
    Second,
    Milli,
    Offset,
}

/// How it is written.
enum Form {
    /// Up to so many digits.
    Digits(usize),
    /// Hours from the first number to the second. The length of the day or half day counts as zero.
    Hours(i32, i32),
    /// Two digits for one of the hundred years from `first`. Unless a number follows, also a whole year.
    ShortYear {
        first: i32,
        is_before_number: bool,
    },
    Fraction(usize),
    /// One of these words or its first three letters. They count from one.
    Word(&'static [&'static str]),
    Offset,
}

enum Step {
    Literal(Vec<u8>),
    Read(Field, Form),
}

/// A pattern, made ready for reading.
pub struct Parser {
    steps: Vec<Step>,
    defaults: [i32; 10],
    has_offset: bool,
}

impl Parser {
    /// `None` also if fields could override each other, as a week and a month do.
    pub fn new(pattern: &[u8], ask: &Ask) -> Option<Self> {
        let tokens = Pattern::new(pattern, ask)?.0;
        let (mut steps, mut fields) = (Vec::new(), Vec::new());
        for (index, token) in tokens.iter().enumerate() {
            let is_before_number = tokens.get(index + 1).is_some_and(Token::is_numeric);
            let (field, form) = match *token {
                Token::Literal(ref bytes) => {
                    steps.push(Step::Literal(bytes.clone()));
                    continue;
                }
                Token::Field(b'y' | b'Y', 2) => {
                    let first = ask("firstShortYear", "")?.parse().ok()?;
                    (Field::Year, Form::ShortYear { first, is_before_number })
                }
                Token::Field(b'y' | b'Y', count) => {
                    (Field::Year, Form::Digits(if is_before_number { count } else { 9 }))
                }
                Token::Field(b'M', 3..) => (Field::Month, Form::Word(&MONTHS)),
                Token::Field(b'M', _) => (Field::Month, Form::Digits(2)),
                Token::Field(b'd', ..=2) => (Field::Day, Form::Digits(2)),
                Token::Field(b'E', _) => (Field::Weekday, Form::Word(&WEEKDAYS)),
                Token::Field(b'a', _) => (Field::HalfDay, Form::Word(&HALF_DAYS)),
                Token::Field(b'H', ..=2) => (Field::Hour, Form::Hours(0, 23)),
                Token::Field(b'k', ..=2) => (Field::Hour, Form::Hours(1, 24)),
                Token::Field(b'K', ..=2) => (Field::Hour, Form::Hours(0, 11)),
                Token::Field(b'h', ..=2) => (Field::Hour, Form::Hours(1, 12)),
                Token::Field(b'm', ..=2) => (Field::Minute, Form::Digits(2)),
                Token::Field(b's', ..=2) => (Field::Second, Form::Digits(2)),
                Token::Field(b'S', count) => (Field::Milli, Form::Fraction(count)),
                Token::Field(b'Z', _) => (Field::Offset, Form::Offset),
                Token::Field(..) => return None,
            };
            fields.push((!fields.contains(&field)).then_some(field)?);
            steps.push(Step::Read(field, form));
        }
        let has = |field| fields.contains(&field);
        let has_short_hours = steps.iter().any(|step| matches!(step, Step::Read(_, Form::Hours(_, ..=12))));
        let has_date = has(Field::Year) && has(Field::Month) && has(Field::Day);
        if (has(Field::HalfDay) && !has_short_hours) || (has(Field::Weekday) && !has_date) {
            return None;
        }
        let year = if has(Field::Month) || has(Field::Day) { 2000 } else { 1970 };
        Some(Self { steps, defaults: [year, 1, 1, 0, 1, 0, 0, 0, 0, 0], has_offset: has(Field::Offset) })
    }

    /// The result is in `zone` even if the text has an offset.
    #[inline]
    pub fn parse<'a>(&self, mut text: &[u8], zone: &'a Zone) -> Option<DateTime<'a>> {
        let (text, mut values) = (&mut text, self.defaults);
        for step in &self.steps {
            match step {
                Step::Literal(bytes) => bytes.iter().try_for_each(|&byte| skip(text, byte).then_some(()))?,
                Step::Read(field, form) => values[*field as usize] = form.read(text)?,
            }
        }
        let [year, month, day, weekday, half_day, hour, minute, second, milli, offset] = values;
        let date = date(year, month, day).filter(|_| text.is_empty())?;
        if weekday != 0 && weekday as u32 != date.weekday().number_from_monday() {
            return None;
        }
        let local = local(date, hour + 12 * (half_day - 1), minute, second, milli)?;
        if self.has_offset { zone.at(local - i64::from(offset)) } else { zone.showing(local) }
    }
}

impl Form {
    #[inline(always)]
    fn read(&self, text: &mut &[u8]) -> Option<i32> {
        match *self {
            Self::Digits(most) => Some(digits(text, most)?.0),
            Self::Hours(first, last) => {
                let hour = Some(digits(text, 2)?.0).filter(|hour| (first..=last).contains(hour))?;
                Some(if hour == last - first + 1 { 0 } else { hour })
            }
            Self::ShortYear { first, is_before_number } => {
                match digits(text, if is_before_number { 2 } else { 9 })? {
                    (year, 2) => Some(first + (year - first).rem_euclid(100)),
                    (year, count) => (!is_before_number && count < 9).then_some(year),
                }
            }
            Self::Fraction(most) => fraction(text, most),
            Self::Word(words) => word(text, words),
            Self::Offset => offset(text),
        }
    }
}

/// ISO 8601 with a whole date, and `T` or a space before any time. An offset in the text becomes the zone.
#[inline]
pub fn iso<'a>(mut text: &[u8], zone: &'a Zone) -> Option<DateTime<'a>> {
    let text = &mut text;
    let after_dash = |text: &mut &[u8]| skip(text, b'-').then(|| exactly(text, 2))?;
    let date = date(exactly(text, 4)?, after_dash(text)?, after_dash(text)?)?;
    if text.is_empty() {
        return zone.showing(local(date, 0, 0, 0, 0)?);
    }
    let hour = (skip(text, b'T') || skip(text, b' ')).then(|| exactly(text, 2))??;
    let (mut minute, mut second, mut milli) = (0, 0, 0);
    if skip(text, b':') {
        minute = exactly(text, 2)?;
        if skip(text, b':') {
            second = exactly(text, 2)?;
            if skip(text, b'.') || skip(text, b',') {
                milli = fraction(text, 9)?;
            }
        }
    }
    let local = local(date, hour, minute, second, milli)?;
    if text.is_empty() {
        return zone.showing(local);
    }
    let offset = offset(text).filter(|_| text.is_empty())?;
    Some(DateTime { millis: local - i64::from(offset), offset, zone: &[] })
}

#[inline(always)]
fn date(year: i32, month: i32, day: i32) -> Option<NaiveDate> {
    NaiveDate::from_ymd_opt(year, month as u32, day as u32).filter(|_| (1..=9999).contains(&year))
}

#[inline(always)]
fn local(date: NaiveDate, hour: i32, minute: i32, second: i32, milli: i32) -> Option<i64> {
    let time =
        i64::from(hour) * HOUR + i64::from(minute) * MINUTE + i64::from(second) * SECOND + i64::from(milli);
    (hour < 24 && minute < 60 && second < 60).then(|| i64::from(date.to_epoch_days()) * DAY + time)
}

/// Takes this byte if it comes next.
#[inline(always)]
pub fn skip(text: &mut &[u8], byte: u8) -> bool {
    text.first() == Some(&byte) && text.split_off_first().is_some()
}

/// Takes from one to `most` digits, which is at most nine, and gives their value and their number.
#[inline(always)]
pub fn digits(text: &mut &[u8], most: usize) -> Option<(i32, usize)> {
    let (mut value, mut count) = (0, 0);
    while count < most
        && let [digit @ b'0'..=b'9', rest @ ..] = *text
    {
        (value, count, *text) = (10 * value + i32::from(digit - b'0'), count + 1, rest);
    }
    (count > 0).then_some((value, count))
}

#[inline(always)]
fn exactly(text: &mut &[u8], count: usize) -> Option<i32> {
    digits(text, count).filter(|found| found.1 == count).map(|found| found.0)
}

/// The whole milliseconds in the digits after a second's decimal point.
#[inline]
pub fn fraction(text: &mut &[u8], most: usize) -> Option<i32> {
    digits(text, most).map(|(value, count)| value * 10i32.pow(9 - count as u32) / 1_000_000)
}

/// Joda-Time takes the longest word that is capitalised, in upper case or in lower case.
fn word(text: &mut &[u8], words: &[&str]) -> Option<i32> {
    let starts_with = |word: &[u8]| {
        text.get(..word.len()).is_some_and(|found| {
            let is_all = |case: fn(&u8) -> bool| found.iter().all(case);
            found.eq_ignore_ascii_case(word)
                && (found == word || is_all(u8::is_ascii_lowercase) || is_all(u8::is_ascii_uppercase))
        })
    };
    let index = words.iter().position(|word| starts_with(&word.as_bytes()[..word.len().min(3)]))?;
    let len = if starts_with(words[index].as_bytes()) { words[index].len() } else { 3 };
    *text = &text[len..];
    Some(index as i32 + 1)
}

/// `Z`, `+01`, `+0130` or `+01:30`.
fn offset(text: &mut &[u8]) -> Option<i32> {
    let sign = match text.split_off_first()? {
        b'Z' => return Some(0),
        b'+' => 1,
        b'-' => -1,
        _ => return None,
    };
    let goes_on = |text: &[u8]| matches!(text.first(), Some(b'0'..=b'9' | b':'));
    let (hours, mut minutes) = (exactly(text, 2)?, 0);
    if goes_on(text) {
        skip(text, b':');
        minutes = exactly(text, 2)?;
    }
    (hours < 24 && minutes < 60 && !goes_on(text)).then_some(sign * (60 * hours + minutes) * MINUTE as i32)
}

#[cfg(test)]
mod tests {
    use std::rc::Rc;

    use super::*;

    /// A script ends at the first text that Joda-Time refuses, so scripts cannot try many of them.
    #[test]
    fn text_that_joda_time_refuses_is_undecided() {
        let ask: Ask = Rc::new(|_, _| Some("true".into()));
        // The clocks go forward by an hour at the start of 1970.
        let forward: Ask = Rc::new(|_, _| Some(format!("Forward 0 0 3600000 {}", i64::MAX)));
        let zone = Zone::ask(&forward, "zone", b"").unwrap();
        let cases = [
            (
                "yyyy-MM-dd",
                "2024-02-29",
                "2023-02-29|2024-13-01|2024-00-01|2024-01-00|2024-01-011|2024-01|2024/01/01|",
            ),
            ("yyyyMMdd", "20240229", "202402290|2024022 | 2024022"),
            ("HH:mm:ss", "01:00:00", "24:00:00|01:60:00|01:00:60|00:59:59|00:00:00"),
            ("h a", "12 pm", "0 PM|13 PM|1 Pm|1 P"),
            ("k", "23", "0|25"),
            ("d MMM", "29 FEBRUARY", "30 Feb|1 fEb|1 Febr|1 Fe"),
            ("HH.SS Z", "01.12 -0130", "01.123 Z|01. Z|01.1 +2400|01.1 +0160|01.1 +1|01.1 +01:|01.1 +013"),
        ];
        for (pattern, good, bad) in cases {
            let parser = Parser::new(pattern.as_bytes(), &ask).unwrap();
            assert!(parser.parse(good.as_bytes(), &zone).is_some(), "{good}");
            bad.split('|').for_each(|text| assert!(parser.parse(text.as_bytes(), &zone).is_none(), "{text}"));
        }
    }
}
