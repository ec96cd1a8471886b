//! Joda-Time's patterns, such as `yyyy-MM-dd`, and printing by them.

use chrono::{Datelike, Timelike};
use pigiron_nested::datetime::{DateTime, write_offset, write_padded};

use crate::jvm::{Ask, affirms};

pub const MONTHS: [&str; 12] = [
    "January",
    "February",
    "March",
    "April",
    "May",
    "June",
    "July",
    "August",
    "September",
    "October",
    "November",
    "December",
];
pub const WEEKDAYS: [&str; 7] =
    ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"];
pub const HALF_DAYS: [&str; 2] = ["AM", "PM"];

pub enum Token {
    Literal(Vec<u8>),
    /// A letter, and how often it is repeated.
    Field(u8, usize),
}

impl Token {
    pub fn is_numeric(&self) -> bool {
        matches!(self, Self::Field(letter, count) if b"xyYdhHmsSeDwkK".contains(letter) || (*letter == b'M' && *count <= 2))
    }
}

pub struct Pattern(pub Vec<Token>);

impl Pattern {
    /// `None` if it is malformed, or has eras, centuries, names of zones or words in another language.
    pub fn new(mut text: &[u8], ask: &Ask) -> Option<Self> {
        let mut tokens = Vec::new();
        while let Some(&letter) = text.first() {
            if !letter.is_ascii_alphabetic() {
                tokens.push(Token::Literal(Some(literal(&mut text)).filter(|bytes| !bytes.is_empty())?));
                continue;
            }
            let count = text.iter().take_while(|&&next| next == letter).count();
            text = &text[count..];
            let token = Token::Field(letter, count);
            let is_known = match letter {
                _ if token.is_numeric() => count <= 9,
                b'M' | b'E' | b'a' => affirms(ask, "hasEnglishDates"),
                _ => letter == b'Z' && count <= 2,
            };
            tokens.push(is_known.then_some(token)?);
        }
        (!tokens.is_empty()).then_some(Self(tokens))
    }

    #[inline]
    pub fn print(&self, time: DateTime, out: &mut Vec<u8>) -> Option<()> {
        // Joda-Time has several rules for the years before the first.
        let local = time.local().filter(|local| local.year() > 1)?;
        for token in &self.0 {
            match *token {
                Token::Literal(ref bytes) if bytes.len() == 1 => out.push(bytes[0]),
                Token::Literal(ref bytes) => out.extend_from_slice(bytes),
                Token::Field(b'M', count @ 3..) => write_word(MONTHS[local.month0() as usize], count, out),
                Token::Field(b'E', count) => write_word(WEEKDAYS[local.weekday() as usize], count, out),
                Token::Field(b'a', _) => out.extend(HALF_DAYS[local.hour() as usize / 12].bytes()),
                Token::Field(b'Z', count) => write_offset(time.offset, count == 2, out),
                Token::Field(letter, count) => {
                    let year = |year: i32| if count == 2 { year as u32 % 100 } else { year as u32 };
                    let number = match letter {
                        b'y' | b'Y' => year(local.year()),
                        b'x' => year(local.iso_week().year()),
                        b'M' => local.month(),
                        b'w' => local.iso_week().week(),
                        b'D' => local.ordinal(),
                        b'd' => local.day(),
                        b'e' => local.weekday().number_from_monday(),
                        b'H' => local.hour(),
                        b'k' => (local.hour() + 23) % 24 + 1,
                        b'K' => local.hour() % 12,
                        b'h' => local.hour12().1,
                        b'm' => local.minute(),
                        b's' => local.second(),
                        _ => local.nanosecond() / 10u32.pow(9 - count as u32),
                    };
                    write_padded(number, count, out);
                }
            }
        }
        Some(())
    }
}

fn write_word(word: &str, count: usize, out: &mut Vec<u8>) {
    out.extend_from_slice(&word.as_bytes()[..if count < 4 { 3 } else { word.len() }]);
}

/// Takes all up to the next letter that is not in quotes. Two quotes stand for one.
fn literal(text: &mut &[u8]) -> Vec<u8> {
    let (mut bytes, mut is_quoted) = (Vec::new(), false);
    loop {
        *text = match *text {
            [b'\'', b'\'', rest @ ..] => {
                bytes.push(b'\'');
                rest
            }
            [b'\'', rest @ ..] => {
                is_quoted = !is_quoted;
                rest
            }
            [byte, rest @ ..] if is_quoted || !byte.is_ascii_alphabetic() => {
                bytes.push(*byte);
                rest
            }
            _ => return bytes,
        };
    }
}
