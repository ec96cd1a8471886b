//! Quotes, escapes and byte-order marks: the bytes of a field that are not its value.

use memchr::memchr2;

use crate::scanner::Scanner;

pub(crate) const QUOTE: u8 = b'"';
pub(crate) const UTF8_MARK: &[u8] = b"\xEF\xBB\xBF";
pub(crate) const UTF16_MARKS: [&[u8]; 2] = [b"\xFF\xFE", b"\xFE\xFF"];
/// After the escape, and with nothing else in the field, Hive's and MySQL's null.
pub(crate) const NULL_LETTER: u8 = b'N';

/// Whether `text` starts with a byte-order mark.
#[inline]
pub(crate) fn starts_with_mark(text: &[u8]) -> bool {
    text.starts_with(UTF8_MARK) || UTF16_MARKS.iter().any(|mark| text.starts_with(mark))
}

/// What `byte` stands for after the escape. The letters are MySQL's, which include Hive's.
fn unescaped(byte: u8) -> u8 {
    match byte {
        b'0' => 0,
        b'b' => 0x08,
        b'n' => b'\n',
        b'r' => b'\r',
        b't' => b'\t',
        b'Z' => 0x1A,
        _ => byte,
    }
}

/// Whether `byte` cannot be escaped, because it would then mean something else.
pub(crate) fn is_escape_letter(byte: u8) -> bool {
    byte == NULL_LETTER || unescaped(byte) != byte
}

impl Scanner {
    /// Appends the value of the field `text`. As in Excel and Python, only a quote at the start opens, and text
    /// after the closing quote is kept.
    pub fn unquote(&self, text: &[u8], out: &mut Vec<u8>) {
        let (quote, escape) = (self.quote, self.any_escape().unwrap_or(self.quote));
        let mut in_quotes = self.csv && text.first() == Some(&quote);
        let mut rest = &text[usize::from(in_quotes)..];
        while let Some(at) = memchr2(quote, escape, rest) {
            out.extend_from_slice(&rest[..at]);
            let (byte, used) = match rest[at..] {
                [first, second, ..] if Some(first) == self.escape => (Some(unescaped(second)), 2),
                [first, second, ..] if in_quotes && (second == quote || second == first) => (Some(second), 2),
                [first, ..] if in_quotes && first == quote => (None, 1),
                _ => (Some(rest[at]), 1),
            };
            in_quotes &= byte.is_some();
            out.extend(byte);
            rest = &rest[at + used..];
        }
        out.extend_from_slice(rest);
    }

    /// Appends `value` in quotes.
    pub fn enclose(&self, value: &[u8], out: &mut Vec<u8>) {
        let (quote, mark) = (self.quote, self.any_escape().unwrap_or(self.quote));
        out.push(quote);
        if self.escape.is_some() {
            escape(value, mark, |_, byte| [quote, mark, b'\n', b'\r'].contains(&byte), out);
        } else {
            for &byte in value {
                out.extend([quote, mark].contains(&byte).then_some(mark));
                out.push(byte);
            }
        }
        out.push(quote);
    }
}

/// Appends `value` with `escape` before each byte that `needs` it. Line ends become letters, so that tools
/// which know only lines see one line for each record.
pub(crate) fn escape(value: &[u8], escape: u8, needs: impl Fn(usize, u8) -> bool, out: &mut Vec<u8>) {
    for (at, &byte) in value.iter().enumerate() {
        match byte {
            _ if !needs(at, byte) => out.push(byte),
            b'\n' => out.extend([escape, b'n']),
            b'\r' => out.extend([escape, b'r']),
            _ => out.extend([escape, byte]),
        }
    }
}
