//! Java's view of UTF-8 text: lengths and indexes in UTF-16 units.

use crate::answers::Undecided;

/// The units of the character that `byte` begins; 0 if it begins none.
#[inline]
fn units(byte: u8) -> usize {
    usize::from(byte & 0xC0 != 0x80) + usize::from(byte >= 0xF0)
}

/// `String.length()`.
#[inline]
pub fn len(text: &[u8]) -> usize {
    if text.is_ascii() { text.len() } else { text.iter().map(|&byte| units(byte)).sum() }
}

/// The offset in bytes of unit `index`, which is at most the length. Inside a surrogate pair there is none.
#[inline]
pub fn offset(text: &[u8], index: usize) -> Result<usize, Undecided> {
    if text[..index].is_ascii() {
        return Ok(index);
    }
    let mut seen = 0;
    let found = text.iter().position(|&byte| {
        let reached = seen >= index && units(byte) > 0;
        seen += if reached { 0 } else { units(byte) };
        reached
    });
    if seen == index { Ok(found.unwrap_or(text.len())) } else { Err(Undecided) }
}

/// The offset of the character after the one at `at`; past the end if there is none at `at`.
pub fn next_character(text: &[u8], at: usize) -> usize {
    (at + 1..).find(|&next| text.get(next).is_none_or(|&byte| units(byte) > 0)).unwrap_or(usize::MAX)
}

/// The text of a chararray.
pub fn decode(text: &[u8]) -> Result<&str, Undecided> {
    str::from_utf8(text).map_err(|_| Undecided)
}

/// What ends a line for `java.util.regex`.
pub const LINE_ENDS: [char; 5] = ['\n', '\r', '\u{85}', '\u{2028}', '\u{2029}'];
