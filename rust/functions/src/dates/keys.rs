//! Datetimes as the keys of stock's shuffle, where their zones count.

use pigiron_nested::datetime::{DateTime, MINUTE};

use crate::jvm::{Ask, Memo};

/// What the JVM has said of each zone in answer to one question.
pub struct ZoneNumbers {
    ask: Ask,
    question: &'static str,
    known: Memo<Vec<i32>>,
}

impl ZoneNumbers {
    pub fn new(ask: &Ask, question: &'static str) -> Self {
        Self { ask: ask.clone(), question, known: Memo::default() }
    }

    pub fn of(&mut self, time: DateTime) -> Option<&[i32]> {
        let offset = time.offset.to_le_bytes();
        let numbers = self.known.get(if time.zone.is_empty() { &offset } else { time.zone }, || {
            let zone = format!("{} {}", time.offset, str::from_utf8(time.zone).ok()?);
            (self.ask)(self.question, &zone)?.split(' ').map(|number| number.parse().ok()).collect()
        });
        numbers.map(Vec::as_slice)
    }
}

/// `DateTime.hashCode`, given the answers to `chronologyHash`.
pub fn hash(time: DateTime, hashes: &mut ZoneNumbers) -> Option<i32> {
    Some(((time.millis ^ (time.millis >> 32)) as i32).wrapping_add(*hashes.of(time)?.first()?))
}

/// Appends it as Pig's `BinInterSedes` writes a field of a tuple.
pub fn write_field(time: DateTime, out: &mut Vec<u8>) {
    const MARK: u8 = 48;
    out.push(MARK);
    out.extend(time.millis.to_be_bytes());
    out.extend(((i64::from(time.offset) / MINUTE) as i16).to_be_bytes());
}

/// Appends it as a whole key, given the answers to `endOfKey`.
pub fn write(time: DateTime, ends: &mut ZoneNumbers, out: &mut Vec<u8>) -> Option<()> {
    // The first byte says that the key is not null.
    out.push(0);
    out.extend(time.millis.to_be_bytes());
    out.extend(ends.of(time)?.iter().map(|&byte| byte as u8));
    Some(())
}
