//! Charsets other than UTF-8. Text is cut as bytes, and each field converted by itself.

use std::borrow::Cow;

use encoding_rs::{EUC_JP, Encoding, GB18030, GBK, UTF_8, WINDOWS_1252, mem};

use crate::error::excerpt;
use crate::{Error, Result};

#[derive(Clone, Copy, Debug)]
pub(crate) enum Charset {
    /// The web's labels make ISO-8859-1 a name of windows-1252. Java's do not.
    Latin1,
    Other(&'static Encoding),
}

impl Charset {
    /// The charset called `name`; `None` for UTF-8.
    pub fn named(name: &str) -> Result<Option<Self>> {
        let unsupported = || {
            Error::Arguments(format!(
                "-charset={name} is not supported: use UTF-8 or a charset that extends ASCII, such as \
                 ISO-8859-1, windows-1252 or Shift_JIS, and convert UTF-16 to UTF-8 first"
            ))
        };
        let encoding = Encoding::for_label(name.as_bytes())
            .or_else(|| Encoding::for_label(name.replace(['-', '_'], "").as_bytes()))
            .filter(|encoding| encoding.is_ascii_compatible())
            .ok_or_else(unsupported)?;
        Ok(match encoding {
            _ if encoding == UTF_8 => None,
            _ if encoding == WINDOWS_1252 && !name.contains("1252") => Some(Self::Latin1),
            _ => Some(Self::Other(encoding)),
        })
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Latin1 => "ISO-8859-1",
            Self::Other(encoding) => encoding.name(),
        }
    }

    /// Whether `byte` can occur inside a character, where a search for a delimiter would find it.
    pub fn can_trail(self, byte: u8) -> bool {
        match self {
            Self::Latin1 => false,
            Self::Other(encoding) if encoding.is_single_byte() => false,
            Self::Other(encoding) if encoding == EUC_JP => byte >= 0x80,
            Self::Other(encoding) => {
                byte >= 0x40 || byte.is_ascii_digit() && [GBK, GB18030].contains(&encoding)
            }
        }
    }

    /// Malformed bytes become U+FFFD.
    pub fn decode(self, bytes: &[u8]) -> Cow<'_, str> {
        match self {
            Self::Latin1 => mem::decode_latin1(bytes),
            Self::Other(encoding) => encoding.decode_without_bom_handling(bytes).0,
        }
    }

    /// Fails unless decoding gives `utf8` back.
    pub fn encode(self, utf8: &[u8]) -> Result<Cow<'_, [u8]>> {
        let encoded = str::from_utf8(utf8).ok().and_then(|text| match self {
            Self::Latin1 => mem::is_str_latin1(text).then(|| mem::encode_latin1_lossy(text)),
            Self::Other(encoding) => Some(encoding.encode(text).0).filter(|bytes| self.decode(bytes) == text),
        });
        encoded.ok_or_else(|| Error::Unencodable { value: excerpt(utf8), charset: self.name() })
    }
}
