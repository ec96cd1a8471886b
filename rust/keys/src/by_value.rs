//! Key bytes that sort by value.
//!
//! ```text
//! null      00
//! integer   80 + n, or 7F - n if it is negative, and then its n significant bytes
//! real      01, and then the eight bytes of its rank
//! text      each byte plus 2, and then 01; a byte from FD up is FF and then itself
//! ```
//!
//! A descending part has every bit inverted.

use std::rc::Rc;

use pigiron_columns::order::{rank_real, rank_utf16, unrank_real};
use pigiron_columns::{Buffer, Column, Span, Texts, Type, list};

use crate::{Codec, Part};

const NULL: u8 = 0;
const END: u8 = 1;
const SHIFT: u8 = 2;
const ESCAPE: u8 = 0xFF;
const FIRST_ESCAPED: u8 = ESCAPE - SHIFT;
/// The most that a number takes.
const NUMBER_BYTES: usize = 9;

/// Works a column at a time. Each key has room for its longest form, and its span grows into that.
pub fn encode(codec: &Codec, columns: &[Column], rows: usize) -> Texts {
    let numbers = columns.iter().filter(|column| !matches!(column, Column::Texts(_))).count();
    let mut room = vec![numbers * NUMBER_BYTES; rows];
    for (column, part) in columns.iter().zip(&codec.parts) {
        if let Column::Texts(texts) = column {
            let (factor, more) = if part.is_row { (2, NUMBER_BYTES) } else { (growth(texts, part), 1) };
            room.iter_mut()
                .zip(texts.spans())
                .for_each(|(room, span)| *room += factor * span.len as usize + more);
        }
    }
    let mut size = 0;
    let mut spans: Vec<_> = (room.iter())
        .map(|room| {
            size += room;
            Span { start: (size - room) as u32, len: 0 }
        })
        .collect();
    let mut bytes = vec![0; size + 16];
    for (column, part) in columns.iter().zip(&codec.parts) {
        let mut keys = Keys { bytes: &mut bytes, spans: &mut spans, is_descending: part.is_descending };
        match column {
            Column::Integers(integers) => keys.add(integers.iter(), put_integer),
            Column::Reals(reals) => keys.add(reals.iter(), put_real),
            Column::Texts(rows) if part.is_row => keys.add(rows.iter(), put_row),
            // Inside a tuple Pig compares UTF-16 units.
            Column::Texts(texts) if codec.is_tuple && part.of == Type::Chararray => {
                keys.add(texts.iter(), |text, to| put_shifted(text, to, rank_utf16))
            }
            Column::Texts(texts) if growth(texts, part) == 1 => {
                keys.add(texts.iter(), |text, to| put_shifted(text, to, |byte| byte))
            }
            Column::Texts(texts) => keys.add(texts.iter(), put_escaped),
        }
    }
    Texts::new(Rc::new(Buffer::new(bytes)), spans)
}

/// UTF-8 has no byte that needs an escape.
fn growth(texts: &Texts, part: &Part) -> usize {
    if part.of == Type::Chararray || texts.is_ascii() { 1 } else { 2 }
}

struct Keys<'a> {
    bytes: &'a mut [u8],
    spans: &'a mut [Span],
    is_descending: bool,
}

impl Keys<'_> {
    /// `put` writes a value and returns its length.
    #[inline(always)]
    fn add<T>(&mut self, values: impl Iterator<Item = Option<T>>, put: impl Fn(T, &mut [u8]) -> usize) {
        for (span, value) in self.spans.iter_mut().zip(values) {
            let to = &mut self.bytes[(span.start + span.len) as usize..];
            let len = put_nullable(value, to, &put);
            if self.is_descending {
                to[..len].iter_mut().for_each(|byte| *byte = !*byte);
            }
            span.len += len as u32;
        }
    }
}

#[inline(always)]
fn put_nullable<T>(value: Option<T>, to: &mut [u8], put: impl Fn(T, &mut [u8]) -> usize) -> usize {
    to[0] = NULL;
    value.map_or(1, |value| put(value, to))
}

#[inline(always)]
fn put_integer(integer: i64, to: &mut [u8]) -> usize {
    let sign = integer >> 63;
    let len = 8 - (integer ^ sign).leading_zeros() / 8;
    to[0] = (0x80 + len as u8) ^ sign as u8;
    to[1..NUMBER_BYTES].copy_from_slice(&integer.wrapping_shl(64 - 8 * len).to_be_bytes());
    1 + len as usize
}

#[inline(always)]
fn put_real(real: f64, to: &mut [u8]) -> usize {
    to[0] = END;
    to[1..NUMBER_BYTES].copy_from_slice(&(rank_real(real) ^ i64::MIN).to_be_bytes());
    NUMBER_BYTES
}

#[inline(always)]
fn put_shifted(text: &[u8], to: &mut [u8], rank: impl Fn(u8) -> u8) -> usize {
    to.iter_mut().zip(text).for_each(|(to, &byte)| *to = rank(byte).wrapping_add(SHIFT));
    to[text.len()] = END;
    text.len() + 1
}

fn put_escaped(text: &[u8], to: &mut [u8]) -> usize {
    let mut len = 0;
    for &byte in text {
        to[len] = ESCAPE;
        len += usize::from(byte >= FIRST_ESCAPED);
        to[len] = if byte >= FIRST_ESCAPED { byte } else { byte + SHIFT };
        len += 1;
    }
    to[len] = END;
    len + 1
}

/// Pig sorts a tuple with fewer fields first.
fn put_row(row: &[u8], to: &mut [u8]) -> usize {
    let start = put_integer(list::items(row).count() as i64, to);
    list::items(row).fold(start, |len, field| len + put_nullable(field, &mut to[len..], put_escaped))
}

/// Takes one ascending part, which is not null, off the front of a tuple's key.
pub fn decode(key: &mut &[u8], of: Type) -> Column {
    let mut next = || *key.split_off_first().expect("a key ends with a whole part");
    match of {
        Type::Boolean | Type::Int | Type::Long => {
            let tag = next();
            let sign = -i64::from(tag < 0x80);
            let integer = (0..(tag ^ sign as u8) - 0x80).fold(sign, |all, _| all << 8 | i64::from(next()));
            Column::Integers([Some(integer)].into_iter().collect())
        }
        Type::Float | Type::Double => {
            let rank = (0..NUMBER_BYTES).fold(0, |all, _| all << 8 | i64::from(next())) ^ i64::MIN;
            Column::Reals([Some(unrank_real(rank))].into_iter().collect())
        }
        Type::Chararray | Type::Bytearray | Type::Datum => {
            let text = std::iter::from_fn(|| match next() {
                END => None,
                ESCAPE => Some(next()),
                byte if of == Type::Chararray && byte - SHIFT > 0xF4 => Some(byte - SHIFT - 7),
                byte => Some(byte - SHIFT),
            });
            Column::Texts([Some(text.collect::<Vec<_>>())].into_iter().collect())
        }
    }
}
