//! Upper and lower case.

use pigiron_columns::{Column, Partial};

use crate::answers::{Undecided, ensure, integers, required, rewritten};
use crate::utf16;

/// Whether the case of `c` is the same in Java 8's Unicode 6.2 and in every later one, Rust's included.
fn is_settled(c: char) -> bool {
    matches!(c,
        // Latin, but for the dotted capital I, whose lower case changed within Java 8.
        '\0'..='\u{12F}' | '\u{131}'..='\u{17F}' | '\u{1A0}'..='\u{1B0}' | '\u{200}'..='\u{233}'
        | '\u{1E00}'..='\u{1EFF}'
        // Combining accents, Greek and Cyrillic.
        | '\u{300}'..='\u{344}' | '\u{386}'..='\u{3CE}' | '\u{400}'..='\u{4FF}'
        // Without case: Hebrew to Tibetan, punctuation, currencies, symbols, East Asian scripts, emoji.
        | '\u{590}'..='\u{FFF}' | '\u{2000}'..='\u{20CF}' | '\u{2500}'..='\u{27BF}' | '\u{3000}'..='\u{9FFF}'
        | '\u{AC00}'..='\u{D7A3}' | '\u{FE0F}' | '\u{FFFD}' | '\u{1F300}'..='\u{1FAFF}')
}

fn settled(text: &[u8]) -> Result<&str, Undecided> {
    let text = utf16::decode(text)?;
    ensure(text.chars().all(is_settled)).map(|()| text)
}

fn push(c: char, out: &mut Vec<u8>) {
    out.extend_from_slice(c.encode_utf8(&mut [0; 4]).as_bytes());
}

/// `Character`'s mappings, unlike `String`'s, leave alone what would become several characters.
fn single(c: char, mut mapped: impl ExactSizeIterator<Item = char>) -> char {
    if mapped.len() == 1 { mapped.next().unwrap_or(c) } else { c }
}

fn simple_upper(c: char) -> char {
    single(c, c.to_uppercase())
}

fn simple_lower(c: char) -> char {
    single(c, c.to_lowercase())
}

/// `String.toUpperCase()`.
pub fn upper(arguments: &[Column]) -> Partial {
    rewritten(arguments[0].texts(), false, |text, out| {
        if text.is_ascii() {
            out.extend(text.iter().map(u8::to_ascii_uppercase));
        } else {
            settled(text)?.chars().flat_map(char::to_uppercase).for_each(|c| push(c, out));
        }
        Ok(())
    })
}

/// `String.toLowerCase()`. Unlike UPPER, it warns on a null.
pub fn lower(arguments: &[Column]) -> Partial {
    rewritten(arguments[0].texts(), true, |text, out| {
        if text.is_ascii() {
            out.extend(text.iter().map(u8::to_ascii_lowercase));
        } else {
            let text = settled(text)?;
            // Its lower case depends on Java's own idea of where a word ends.
            ensure(!text.contains('Σ'))?;
            text.chars().flat_map(char::to_lowercase).for_each(|c| push(c, out));
        }
        Ok(())
    })
}

fn map_first(arguments: &[Column], map: impl Fn(char) -> char) -> Partial {
    rewritten(arguments[0].texts(), false, |text, out| {
        let (first, rest) = text.split_at(utf16::next_character(text, 0).min(text.len()));
        settled(first)?.chars().for_each(|c| push(map(c), out));
        out.extend_from_slice(rest);
        Ok(())
    })
}

/// The first character in upper case.
pub fn upper_first(arguments: &[Column]) -> Partial {
    map_first(arguments, simple_upper)
}

/// The first character in lower case.
pub fn lower_first(arguments: &[Column]) -> Partial {
    map_first(arguments, simple_lower)
}

/// `String.equalsIgnoreCase`. Pig throws on a null.
pub fn equals_ignore_case(arguments: &[Column]) -> Partial {
    let fold = |c| simple_lower(simple_upper(c));
    integers(arguments[0].texts().iter().zip(arguments[1].texts().iter()).map(|(a, b)| {
        let (a, b) = (required(a)?, required(b)?);
        Ok(Some(if a.is_ascii() && b.is_ascii() {
            a.eq_ignore_ascii_case(b)
        } else {
            settled(a)?.chars().map(fold).eq(settled(b)?.chars().map(fold))
        }))
    }))
}
