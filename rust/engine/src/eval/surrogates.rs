//! Halves of UTF-16 pairs.
//!
//! SUBSTRING can cut an emoji in two, and CONCAT can mend it. So a chararray from the JVM may hold a
//! lone surrogate, which we carry as the three bytes that UTF-8 would give it.

use std::cmp::Ordering;

use pigiron_columns::{Texts, TextsBuilder};

use crate::batch::rows_where;

fn find(text: &[u8]) -> Option<usize> {
    memchr::memchr_iter(0xED, text).find(|&at| text.get(at + 1).is_some_and(|&next| next >= 0xA0))
}

/// Java's order of strings: by UTF-16 units.
pub fn compare(a: &[u8], b: &[u8]) -> Ordering {
    let mut same = a.iter().zip(b).take_while(|(a, b)| a == b).count();
    while a.get(same).is_some_and(is_continuation) {
        same -= 1;
    }
    units(&a[same..]).cmp(units(&b[same..]))
}

fn is_continuation(byte: &u8) -> bool {
    byte & 0xC0 == 0x80
}

fn units(text: &[u8]) -> impl Iterator<Item = u32> {
    text.chunk_by(|_, next| is_continuation(next)).flat_map(|character| {
        let lead = u32::from(character[0] & (0xFF >> character[0].leading_ones()));
        match character[1..].iter().fold(lead, |point, byte| point << 6 | u32::from(byte & 0x3F)) {
            point @ 0x10000.. => [Some(0xD7C0 + (point >> 10)), Some(0xDC00 | point & 0x3FF)],
            point => [Some(point), None],
        }
        .into_iter()
        .flatten()
    })
}

/// The rows that hold one.
pub fn rows(texts: &Texts) -> Vec<u32> {
    if texts.is_ascii() {
        return Vec::new();
    }
    rows_where(texts.len(), |row| texts.get(row).and_then(find).is_some())
}

/// Java stores each as a question mark.
pub fn replace(texts: &Texts) -> Texts {
    if rows(texts).is_empty() {
        return texts.clone();
    }
    let mut replaced = TextsBuilder::default();
    for text in texts.iter() {
        let Some(mut rest) = text else {
            replaced.push(None);
            continue;
        };
        replaced.push_with(|bytes| {
            while let Some(at) = find(rest) {
                bytes.extend(rest[..at].iter().chain(b"?"));
                rest = &rest[at + 3..];
            }
            bytes.extend(rest);
        });
    }
    replaced.finish()
}
