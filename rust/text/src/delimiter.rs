//! From the text of an argument to the bytes that it stands for.

use crate::charset::Charset;
use crate::{Error, Result, Storage};

/// The field delimiter. Whatever stock accepts keeps stock's meaning, except that `NewPigStorage` and
/// `-charset` do not cut it down to one byte.
pub(crate) fn field(
    text: &str,
    storage: Storage,
    charset: Option<Charset>,
    has_charset: bool,
) -> Result<Vec<u8>> {
    let unquoted = between_quotes(text);
    let cut_down = !unquoted.is_ascii() || unquoted.starts_with("\\t") && unquoted.len() > 2;
    match stock_byte(unquoted) {
        Some(_) if cut_down && (storage == Storage::New || has_charset) => strict(unquoted, charset),
        Some(byte) => Ok(vec![byte]),
        None => strict(text, charset),
    }
}

/// As `StorageUtil.parseSingleQuotedString`.
fn between_quotes(text: &str) -> &str {
    let Some((_, rest)) = text.split_once('\'') else { return text };
    let mut chars = rest.char_indices();
    while let Some((at, char)) = chars.next() {
        match char {
            '\'' => return &rest[..at],
            '\\' => _ = chars.next(),
            _ => {}
        }
    }
    text
}

/// As `StorageUtil.parseFieldDel`: `\u` is decimal, and everything wraps to 8 bits.
fn stock_byte(text: &str) -> Option<u8> {
    if let [unit] = text.encode_utf16().collect::<Vec<_>>()[..] {
        return Some(unit as u8);
    }
    let number = match text.strip_prefix('\\')?.split_at_checked(1)? {
        ("t", _) => return Some(b'\t'),
        ("x", digits) => i32::from_str_radix(digits, 16),
        ("u", digits) => digits.parse(),
        _ => return None,
    };
    number.ok().map(|number| number as u8)
}

/// A delimiter: not empty, and with no unknown escape.
pub(crate) fn strict(text: &str, charset: Option<Charset>) -> Result<Vec<u8>> {
    match unescape(text, charset)? {
        (bytes, _) if bytes.is_empty() => {
            Err(Error::Arguments("A delimiter or escape cannot be empty".into()))
        }
        (bytes, true) => Ok(bytes),
        (_, false) => Err(Error::Arguments(format!(
            "'{text}' has an unknown escape: use \\t, \\n, \\r, \\b, \\f, \\0, \\s (space), \\\\, \\xHH (a byte) \
             or \\uHHHH (a character)"
        ))),
    }
}

/// The bytes of `text`, and whether every escape was known. An unknown one, such as `\N`, stays as it is.
pub(crate) fn unescape(text: &str, charset: Option<Charset>) -> Result<(Vec<u8>, bool)> {
    let (mut bytes, mut known, mut rest) = (Vec::new(), true, text);
    while let Some(first) = rest.chars().next() {
        let hex = |digits: usize| {
            let digits =
                rest.get(2..2 + digits).filter(|text| text.bytes().all(|b| b.is_ascii_hexdigit()))?;
            u32::from_str_radix(digits, 16).ok()
        };
        let escaped = match rest.as_bytes() {
            [b'\\', b'x', ..] => {
                if let Some(byte) = hex(2) {
                    bytes.push(byte as u8);
                    rest = &rest[4..];
                    continue;
                }
                None
            }
            [b'\\', b'u', ..] => hex(4).and_then(char::from_u32).map(|char| (char, 6)),
            [b'\\', letter, ..] => b"tnrbf0s\\"
                .iter()
                .position(|known| known == letter)
                .map(|i| (b"\t\n\r\x08\x0c\0 \\"[i] as char, 2)),
            _ => Some((first, first.len_utf8())),
        };
        known &= escaped.is_some();
        let (char, used) = escaped.unwrap_or(('\\', 1));
        let utf8 = char.to_string().into_bytes();
        match charset.map(|charset| (charset.name(), charset.encode(&utf8))) {
            None => bytes.extend(&utf8),
            Some((_, Ok(encoded))) => bytes.extend(encoded.iter()),
            Some((name, Err(_))) => return Err(Error::Arguments(format!("-charset={name} has no '{char}'"))),
        }
        rest = &rest[used..];
    }
    Ok((bytes, known))
}
