//! MATCHES, REGEX_EXTRACT and REPLACE, with constant patterns.

mod class;
pub mod pieces;
mod replacement;
mod translate;

use regex::bytes::{CaptureLocations, Regex};

use crate::answers::{Undecided, ensure, integers, required, rewritten, slices, unless_null};
use crate::utf16::{self, LINE_ENDS};
use crate::{Argument, Kernel};
use replacement::Piece;
use translate::{Features, dot, translate};

/// A compiled pattern, and the texts on which it is not sure to act as Pig's.
struct Pattern {
    regex: Regex,
    /// A quicker form that gives the same on [plain](is_plain) text.
    shortened: Option<Regex>,
    features: Features,
    minds_line_ends: bool,
}

/// Whether a text has only tabs and printable ASCII.
#[inline]
fn is_plain(text: &[u8]) -> bool {
    // No early exit, so that the loop is vectorised.
    text.iter().fold(true, |plain, byte| plain & matches!(byte, b'\t' | b' '..=b'~'))
}

impl Pattern {
    /// For `Matcher.find()`.
    fn anywhere(java: &str) -> Option<Self> {
        let (rust, features) = translate(java)?;
        Some(Self {
            regex: Regex::new(&rust).ok()?,
            shortened: None,
            minds_line_ends: features.dollar,
            features,
        })
    }

    /// For `Matcher.matches()`. In a text without line ends, a `.*` at the end takes whatever is left,
    /// so the search can stop before it. One at the start can go too, unless it decides what the groups get.
    fn whole(java: &str, needs_groups: bool) -> Option<Self> {
        let (rust, features) = translate(java)?;
        let (any, is_one) = (dot() + "*", !features.outer_alternatives);
        let head = rust.strip_suffix(&any).filter(|_| is_one);
        let (rest, end) = head.map_or((&rust[..], r"\z"), |head| (head, ""));
        let tail = rest.strip_prefix(&any).filter(|tail| is_one && !needs_groups && !tail.starts_with('?'));
        let (start, rest) = tail.map_or((r"\A", rest), |tail| ("", tail));
        Some(Self {
            regex: Regex::new(&format!(r"\A(?:{rust})\z")).ok()?,
            shortened: head.or(tail).and_then(|_| Regex::new(&format!("{start}(?:{rest}){end}")).ok()),
            minds_line_ends: features.dollar,
            features,
        })
    }

    /// For MATCHES. Pig gives some patterns to dk.brics.automaton, so unless this one is sure to go to
    /// `java.util.regex`, the two must agree. The automaton's dot takes line ends too.
    fn for_either_library(java: &str) -> Option<Self> {
        let mut pattern = Self::whole(java, false)?;
        let Features { dot, java_only, automaton_differs, .. } = pattern.features;
        pattern.minds_line_ends |= dot && !java_only;
        (java_only || !automaton_differs).then_some(pattern)
    }

    /// Gives up on surrogate pairs, which Java and the automaton may cut in two, and on what
    /// `\b` takes for a letter, which changed in Java 19.
    #[inline]
    fn admit(&self, text: &[u8]) -> Result<(), Undecided> {
        if is_plain(text) {
            return Ok(());
        }
        ensure(text.iter().all(|&byte| byte < if self.features.word_boundary { 0x80 } else { 0xF0 }))?;
        ensure(!self.minds_line_ends || !utf16::decode(text)?.contains(LINE_ENDS))
    }

    /// Whether `group` exists, and captures what it does in Java.
    fn has_group(&self, group: usize) -> bool {
        group == 0 || (group < self.regex.captures_len() && !self.features.repeated_capture)
    }

    fn replace(
        &self,
        text: &[u8],
        pieces: &[Piece],
        mut groups: Option<&mut CaptureLocations>,
        out: &mut Vec<u8>,
    ) {
        let (mut copied, mut from) = (0, 0);
        while from <= text.len() {
            let found = match &mut groups {
                Some(groups) => self.regex.captures_read_at(groups, text, from),
                None => self.regex.find_at(text, from),
            };
            let Some(found) = found else { break };
            out.extend_from_slice(&text[copied..found.start()]);
            for piece in pieces {
                out.extend_from_slice(match piece {
                    Piece::Text(literal) => literal.as_bytes(),
                    Piece::Group(group) => {
                        let place = groups.as_ref().and_then(|groups| groups.get(*group));
                        place.map_or(&[], |(start, end)| &text[start..end])
                    }
                });
            }
            copied = found.end();
            // Unlike the regex crate's iterators, Java finds an empty match right after a longer one.
            from = if found.is_empty() { utf16::next_character(text, copied) } else { copied };
        }
        out.extend_from_slice(&text[copied..]);
    }
}

/// `text MATCHES pattern`.
pub fn matches(arguments: &[Argument]) -> Option<Kernel> {
    let pattern = Pattern::for_either_library(arguments[1].text()?)?;
    Some(Box::new(move |arguments| {
        let is_match = |text| match &pattern.shortened {
            Some(regex) if is_plain(text) => Ok(regex.is_match(text)),
            _ => pattern.admit(text).map(|()| pattern.regex.is_match(text)),
        };
        integers(arguments[0].texts().iter().map(|text| unless_null(text, is_match)))
    }))
}

/// `REGEX_EXTRACT(text, pattern, group)`. Where nothing matches, Pig 0.17 warns.
pub fn extract(arguments: &[Argument]) -> Option<Kernel> {
    let pattern = Pattern::anywhere(arguments[1].text()?)?;
    let group = usize::try_from(arguments[2].constant.as_ref()?.integers().get(0)?).ok()?;
    pattern.has_group(group).then_some(())?;
    Some(Box::new(move |arguments| {
        let mut groups = pattern.regex.capture_locations();
        slices(arguments[0].texts(), |_, text| {
            let Some(text) = text else { return Ok(None) };
            pattern.admit(text)?;
            required(pattern.regex.captures_read(&mut groups, text))?;
            Ok(groups.get(group).map(|(start, end)| start..end))
        })
    }))
}

/// `REPLACE(text, pattern, replacement)`. On a null, Pig 0.17 warns.
pub fn replace(arguments: &[Argument]) -> Option<Kernel> {
    let pattern = Pattern::anywhere(arguments[1].text()?)?;
    let pieces = replacement::parse(arguments[2].text()?, pattern.regex.captures_len())?;
    let last_group = pieces.iter().filter_map(Piece::group).max();
    last_group.is_none_or(|group| pattern.has_group(group)).then_some(())?;
    Some(Box::new(move |arguments| {
        let mut groups = last_group.map(|_| pattern.regex.capture_locations());
        rewritten(arguments[0].texts(), true, |text, out| {
            pattern.admit(text).map(|()| pattern.replace(text, &pieces, groups.as_mut(), out))
        })
    }))
}
