//! Translates a whitelisted part of `java.util.regex` for the regex crate.
//!
//! Accepted: literals, `.`, flat classes, `\d \w \s \b` and their opposites, `^`, `$`, groups, `|`, greedy and
//! lazy repetition, and a leading `(?i)`. On these, the regex crate prefers the match that Java's
//! backtracking finds first. Each method returns `None` on anything else.

use super::class;
use crate::utf16::LINE_ENDS;

/// Keeps the parser's recursion, and the regex crate's, shallow.
const MAX_DEPTH: usize = 32;

/// What a pattern holds that limits where its translation is exact.
#[derive(Default)]
pub struct Features {
    /// A `.`.
    pub dot: bool,
    /// A `$`, which in Java also matches before a final line end.
    pub dollar: bool,
    /// A `\b` or `\B`.
    pub word_boundary: bool,
    /// A `|` outside all groups.
    pub outer_alternatives: bool,
    /// A group that captures inside a loop, where Java may keep what it backtracked out of.
    pub repeated_capture: bool,
    /// Something for which Pig's `RegexInit` is sure to choose `java.util.regex`.
    pub java_only: bool,
    /// Something that dk.brics.automaton reads in another way.
    pub automaton_differs: bool,
}

/// The pattern in the regex crate's syntax, with the same groups.
pub fn translate(java: &str) -> Option<(String, Features)> {
    if java.chars().any(|c| c.len_utf16() > 1) {
        return None;
    }
    let mut parser = Parser { rest: java, ..Parser::default() };
    parser.ignore_case = parser.eat("(?i)");
    parser.features.java_only = parser.ignore_case;
    parser.alternatives(0)?;
    parser.rest.is_empty().then_some((parser.out, parser.features))
}

/// What Java's `.` becomes.
pub fn dot() -> String {
    format!("[^{}]", String::from_iter(LINE_ENDS))
}

/// Whether a part of a pattern can match no text. Java and Rust repeat such a part differently.
type Nullable = bool;

#[derive(Default)]
struct Parser<'a> {
    rest: &'a str,
    out: String,
    features: Features,
    ignore_case: bool,
    captures: usize,
}

impl Parser<'_> {
    fn next(&mut self) -> Option<char> {
        let c = self.rest.chars().next()?;
        self.rest = &self.rest[c.len_utf8()..];
        Some(c)
    }

    fn eat(&mut self, prefix: &str) -> bool {
        self.rest.strip_prefix(prefix).map(|rest| self.rest = rest).is_some()
    }

    /// Copies `token`, which both syntaxes share, if it comes next.
    fn copy(&mut self, token: &str) -> bool {
        let found = self.eat(token);
        self.out += if found { token } else { "" };
        found
    }

    /// Like [`Self::copy`], for a token that the automaton lacks.
    fn copy_java_only(&mut self, token: &str) -> bool {
        let found = self.copy(token);
        self.features.java_only |= found;
        found
    }

    fn alternatives(&mut self, depth: usize) -> Option<Nullable> {
        let mut nullable = self.sequence(depth)?;
        while self.copy("|") {
            self.features.outer_alternatives |= depth == 0;
            nullable |= self.sequence(depth)?;
        }
        Some(nullable)
    }

    fn sequence(&mut self, depth: usize) -> Option<Nullable> {
        let is_end = |rest: &str| rest.is_empty() || rest.starts_with(['|', ')']);
        self.features.automaton_differs |= is_end(self.rest);
        let mut nullable = true;
        while !is_end(self.rest) {
            nullable &= self.repetition(depth)?;
        }
        Some(nullable)
    }

    fn repetition(&mut self, depth: usize) -> Option<Nullable> {
        let captures_before = self.captures;
        let nullable = self.atom(depth)?;
        let (least, loops) = match () {
            () if self.copy("?") => (0, false),
            () if self.copy("*") => (0, true),
            () if self.copy("+") => (1, true),
            () if self.copy("{") => (self.bounds()?, true),
            () => return Some(nullable),
        };
        self.copy_java_only("?");
        self.features.repeated_capture |= loops && self.captures > captures_before;
        (!nullable).then_some(least == 0)
    }

    /// The rest of `{n}`, `{n,}` or `{n,m}`; returns n.
    fn bounds(&mut self) -> Option<u8> {
        let (bounds, _) = self.rest.split_once('}')?;
        bounds.bytes().all(|byte| byte.is_ascii_digit() || byte == b',').then_some(())?;
        let (least, most) = bounds.split_once(',').unwrap_or((bounds, bounds));
        let least: u8 = least.parse().ok()?;
        // The regex crate drops the groups in `{0}`, and with them their numbers.
        let valid = most.is_empty() || most.parse::<u8>().ok()? >= least.max(1);
        (valid && self.copy(bounds) && self.copy("}")).then_some(least)
    }

    fn atom(&mut self, depth: usize) -> Option<Nullable> {
        if self.copy("(") {
            self.captures += usize::from(!self.copy_java_only("?:"));
            let nullable = (depth < MAX_DEPTH).then(|| self.alternatives(depth + 1))??;
            return self.copy(")").then_some(nullable);
        }
        if self.assertion() {
            return Some(true);
        }
        if self.copy("[") {
            self.class()?;
        } else if self.eat(".") {
            self.features.dot = true;
            self.out += &dot();
        } else if !self.named_class() {
            let c = self.literal("?*+{}]")?;
            self.out += &format!("[{}]", class::range(c, c, self.ignore_case));
        }
        Some(false)
    }

    fn assertion(&mut self) -> bool {
        let known = [("^", "^"), ("$", "$"), (r"\b", r"(?-u:\b)"), (r"\B", r"(?-u:\B)")];
        let Some((java, rust)) = known.into_iter().find(|(java, _)| self.eat(java)) else { return false };
        self.features.java_only = true;
        self.features.dollar |= java == "$";
        self.features.word_boundary |= java.starts_with('\\');
        self.out += rust;
        true
    }

    fn named_class(&mut self) -> bool {
        let letter = self.rest.strip_prefix('\\').and_then(|rest| rest.chars().next());
        let Some(members) = letter.and_then(class::named) else { return false };
        self.rest = &self.rest[2..];
        self.features.java_only = true;
        self.out += members;
        true
    }

    /// The rest of a class. A bare `-` stands for itself only at either end.
    fn class(&mut self) -> Option<()> {
        self.copy_java_only("^");
        if self.rest.starts_with(']') {
            return None;
        }
        if self.eat("-") {
            self.out += r"\-";
        }
        while !self.copy("]") {
            if self.eat("-]") {
                self.out += r"\-]";
                break;
            }
            if !self.named_class() {
                let first = self.literal("[]-")?;
                let is_range = !self.rest.starts_with("-]") && self.eat("-");
                let last = if is_range { self.literal("[]-")? } else { first };
                (first <= last).then_some(())?;
                self.out += &class::range(first, last, self.ignore_case);
            }
        }
        Some(())
    }

    /// One character that stands for itself; those in `reserved` need a backslash.
    fn literal(&mut self, reserved: &str) -> Option<char> {
        if self.rest.starts_with("&&") {
            return None;
        }
        let c = self.next()?;
        if c != '\\' {
            self.features.automaton_differs |= c == '"';
            return (!reserved.contains(c)).then_some(c);
        }
        let escaped = self.next()?;
        // To the automaton, `\t` is a t.
        self.features.automaton_differs |= escaped.is_ascii_alphabetic();
        match escaped {
            't' => Some('\t'),
            'n' => Some('\n'),
            'f' => Some('\x0C'),
            'r' => Some('\r'),
            _ => (escaped.is_ascii_punctuation() || escaped == ' ').then_some(escaped),
        }
    }
}
