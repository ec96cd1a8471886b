//! Record delimiters.

use crate::error::excerpt;

pub(crate) const CTRL_B: u8 = 2;

/// What ends a record.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Ending {
    /// LF, CRLF or CR.
    Lines,
    Bytes(Vec<u8>),
    /// Ctrl-B, with the LF or CRLF after it if there is one.
    CtrlBAndNewline,
}

impl Ending {
    /// The bytes that it is made of.
    pub fn bytes(&self) -> &[u8] {
        match self {
            Self::Lines => b"\n\r",
            Self::Bytes(bytes) => bytes,
            Self::CtrlBAndNewline => b"\x02\n\r",
        }
    }

    /// The form that a store writes.
    pub fn written(&self) -> &[u8] {
        if let Self::Bytes(bytes) = self { bytes } else { &self.bytes()[..1] }
    }

    pub fn describe(&self) -> String {
        if *self == Self::Lines { "a line end".into() } else { format!("'{}'", excerpt(self.written())) }
    }

    pub fn occurs_in(&self, text: &[u8]) -> bool {
        (0..text.len()).any(|at| self.length(&text[at..], true).is_some())
    }

    /// The length of the delimiter that `rest` starts with, unless that depends on bytes yet to be read.
    #[inline(always)]
    pub(super) fn length(&self, rest: &[u8], last: bool) -> Option<usize> {
        match (self, rest) {
            (Self::Lines, [b'\n', ..]) => Some(1),
            (Self::Lines, [b'\r', b'\n', ..]) => Some(2),
            (Self::Lines, [b'\r', more @ ..]) => (last || !more.is_empty()).then_some(1),
            (Self::Bytes(bytes), _) => starts_with(rest, bytes).then_some(bytes.len()),
            (Self::CtrlBAndNewline, [CTRL_B, b'\n', ..]) => Some(2),
            (Self::CtrlBAndNewline, [CTRL_B, b'\r', b'\n', ..]) => Some(3),
            (Self::CtrlBAndNewline, [CTRL_B] | [CTRL_B, b'\r']) => last.then_some(1),
            (Self::CtrlBAndNewline, [CTRL_B, ..]) => Some(1),
            _ => None,
        }
    }
}

/// Delimiters are too short to be worth a call to `memcmp`.
#[inline(always)]
pub(super) fn starts_with(text: &[u8], prefix: &[u8]) -> bool {
    text.len() >= prefix.len() && text.iter().zip(prefix).all(|(a, b)| a == b)
}
