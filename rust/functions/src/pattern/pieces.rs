//! STRSPLIT, STRSPLITTOBAG and REGEX_EXTRACT_ALL, which give the pieces of a text as one value.

use std::ops::Range;

use pigiron_columns::datum::{self, Value, tag};

use super::{Pattern, is_plain};
use crate::answers::{built, required};
use crate::bags::write_single;
use crate::{Argument, Kernel, utf16};

/// The one ASCII character that a pattern stands for, if that is all it is.
fn literal(java: &str) -> Option<u8> {
    match *java.as_bytes() {
        [byte] if !br".$|()[{^?*+\".contains(&byte) => Some(byte),
        [b'\\', byte] if byte.is_ascii_punctuation() => Some(byte),
        _ => None,
    }
}

/// `String.split`, as a tuple or as a bag.
pub fn split(arguments: &[Argument], container: u8) -> Option<Kernel> {
    let java = arguments.get(1).map_or(Some(r"\s"), Argument::text)?;
    let (literal, pattern) = (literal(java), Pattern::anywhere(java)?);
    Some(Box::new(move |arguments| {
        let (texts, mut pieces) = (arguments[0].texts(), Vec::new());
        built(texts.len(), |row, out| {
            let limit = required(arguments.get(2).map_or(Some(0), |limits| limits.integers().get(row)))?;
            let Some(text) = texts.get(row) else { return Ok(false) };
            if let Some(byte) = literal {
                cut(text, limit, memchr::memchr_iter(byte, text).map(|at| at..at + 1), &mut pieces);
            } else {
                pattern.admit(text)?;
                cut(text, limit, pattern.find_all(text), &mut pieces);
            }
            let start = datum::open(container, out);
            for piece in pieces.drain(..).map(Value::Chararray) {
                if container == tag::BAG { write_single(piece, out) } else { piece.write(out) }
            }
            datum::close(start, out);
            Ok(true)
        })
    }))
}

#[inline(always)]
fn cut<'a>(
    text: &'a [u8],
    limit: i64,
    matches: impl Iterator<Item = Range<usize>>,
    pieces: &mut Vec<&'a [u8]>,
) {
    let (mut from, most_cuts) = (0, if limit > 0 { limit as usize - 1 } else { usize::MAX });
    // An empty match at the start gives no empty piece.
    for found in matches.filter(|found| found.end > 0).take(most_cuts) {
        pieces.push(&text[from..found.start]);
        from = found.end;
    }
    pieces.push(&text[from..]);
    while limit == 0 && from > 0 && pieces.pop_if(|last| last.is_empty()).is_some() {}
}

impl Pattern {
    /// What `Matcher.find` finds, again and again.
    fn find_all(&self, text: &[u8]) -> impl Iterator<Item = Range<usize>> {
        let mut from = 0;
        std::iter::from_fn(move || {
            let found = (from <= text.len()).then(|| self.regex.find_at(text, from))??;
            from = if found.is_empty() { utf16::next_character(text, found.end()) } else { found.end() };
            Some(found.range())
        })
    }
}

/// `REGEX_EXTRACT_ALL(text, pattern)`: the groups of a match of the whole text, or null.
pub fn extract_all(arguments: &[Argument]) -> Option<Kernel> {
    let pattern = Pattern::whole(arguments[1].text()?, true)?;
    (!pattern.features.repeated_capture).then_some(())?;
    Some(Box::new(move |arguments| {
        let (texts, mut whole) = (arguments[0].texts(), (&pattern.regex, pattern.regex.capture_locations()));
        let mut shortened = pattern.shortened.as_ref().map(|regex| (regex, regex.capture_locations()));
        built(texts.len(), |row, out| {
            let Some(text) = texts.get(row) else { return Ok(false) };
            let (regex, groups) = match &mut shortened {
                Some(shortened) if is_plain(text) => shortened,
                _ => pattern.admit(text).map(|()| &mut whole)?,
            };
            if regex.captures_read(groups, text).is_none() {
                return Ok(false);
            }
            let group = |group| {
                groups.get(group).map_or(Value::Null, |(start, end)| Value::Chararray(&text[start..end]))
            };
            datum::write_with(tag::TUPLE, out, |out| {
                (1..groups.len()).for_each(|index| group(index).write(out))
            });
            Ok(true)
        })
    }))
}
