//! The fields that `CSVExcelStorage` stores.

use pigiron_columns::Texts;
use serde::{Deserialize, Serialize};

use super::QUOTE;
use crate::masks;
use crate::records::rewritten;

/// What becomes of the line ends within a value.
#[derive(Clone, Copy, Debug, Deserialize, Serialize, PartialEq, Eq, Hash)]
#[serde(rename_all = "UPPERCASE")]
pub enum LineEnds {
    /// They stay.
    NoChange,
    /// CRLF becomes LF.
    Unix,
    /// LF becomes CRLF, and a record ends in CRLF unless its last value is null.
    Windows,
}

/// The storer's arguments, for one column.
#[derive(Clone, Copy, Debug, Deserialize, Serialize, PartialEq, Eq, Hash)]
#[serde(rename_all = "camelCase")]
pub struct Quoting {
    /// The field delimiter, which is ASCII.
    pub delimiter: u8,
    /// `YES_MULTILINE`: a line end is a reason for quotes.
    pub is_multiline: bool,
    /// The third argument.
    pub line_ends: LineEnds,
    /// Whether the column is the record's last.
    pub is_last: bool,
}

impl Quoting {
    /// The field for each printed value. A null stays null.
    pub fn fields(self, values: &Texts) -> Texts {
        let ends_in_return = self.is_last && self.line_ends == LineEnds::Windows;
        let changed = match ends_in_return {
            true => (0..).zip(values.iter()).filter_map(|(row, value)| value.map(|_| row)).collect(),
            false => masks::rows_holding(values, [self.delimiter, QUOTE, b'\n', b'\r']),
        };
        rewritten(values, &changed, |value, out| {
            let start = out.len();
            self.quote(value, out);
            if value.contains(&b'\n') {
                let quoted = out.split_off(start);
                self.convert_line_ends(&quoted, out);
            }
            out.extend(ends_in_return.then_some(b'\r'));
        })
    }

    fn quote(self, value: &[u8], out: &mut Vec<u8>) {
        let needs_quotes = memchr::memchr2(self.delimiter, QUOTE, value).is_some()
            || self.is_multiline && memchr::memchr2(b'\n', b'\r', value).is_some();
        if !needs_quotes {
            return out.extend_from_slice(value);
        }
        out.push(QUOTE);
        let mut from = 0;
        for at in memchr::memchr_iter(QUOTE, value) {
            // The next part starts with the same quote, which doubles it.
            out.extend_from_slice(&value[from..=at]);
            from = at;
        }
        out.extend_from_slice(&value[from..]);
        out.push(QUOTE);
    }

    /// Piggybank's pattern for a lone LF uses up the character before it, so it misses the second of two.
    fn convert_line_ends(self, mut field: &[u8], out: &mut Vec<u8>) {
        while let [first, rest @ ..] = field {
            field = rest;
            match (self.line_ends, *first == b'\r', rest) {
                (LineEnds::Unix, true, [b'\n', ..]) => {}
                (LineEnds::Windows, false, [b'\n', after @ ..]) => {
                    out.extend([*first, b'\r', b'\n']);
                    field = after;
                }
                _ => out.push(*first),
            }
        }
    }
}
