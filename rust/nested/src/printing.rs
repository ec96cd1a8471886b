//! Any value as STORE writes it.

use pigiron_columns::datum::{Datum, Value, tag};
use pigiron_columns::{Texts, TextsBuilder};
use pigiron_text::print::{write_integer, write_real};
use pigiron_text::surrogates;

use crate::datetime::DateTime;

/// Prints values in one pass if it is sure of them all. Otherwise the JVM prints those that it was
/// not sure of, and a second pass puts them in.
#[derive(Default)]
pub struct Printer {
    /// The datums that the JVM has to print, in order.
    pub undecided: TextsBuilder,
    decided: Option<(Texts, usize)>,
    /// A large bag's references to its runs are left in the text as they are, for the caller to replace.
    pub runs: Vec<Vec<u8>>,
}

impl Printer {
    /// The printer for the second pass.
    pub fn with_decided(texts: Texts) -> Self {
        Self { decided: Some((texts, 0)), ..Self::default() }
    }

    /// Appends some values with commas between them.
    pub fn write_all<'a>(&mut self, values: impl Iterator<Item = Datum<'a>>, out: &mut Vec<u8>) {
        for (index, value) in values.enumerate() {
            if index > 0 {
                out.push(b',');
            }
            self.write(value, out);
        }
    }

    /// Appends one value.
    pub fn write(&mut self, datum: Datum, out: &mut Vec<u8>) {
        match datum.value() {
            Value::Null => {}
            Value::Bytearray(bytes) => out.extend_from_slice(bytes),
            Value::Chararray(text) => surrogates::write_replaced(text, out),
            _ if matches!(datum.tag(), tag::TUPLE | tag::BAG) => {
                let [open, close] = if datum.tag() == tag::BAG { *b"{}" } else { *b"()" };
                out.push(open);
                self.write_all(datum.items(), out);
                out.push(close);
            }
            _ if datum.tag() == tag::MAP => {
                out.push(b'[');
                for (index, (key, value)) in datum.entries().enumerate() {
                    out.extend((index > 0).then_some(b','));
                    self.write(key, out);
                    out.push(b'#');
                    self.write(value, out);
                }
                out.push(b']');
            }
            _ if datum.tag() == tag::RUN => {
                out.extend_from_slice(datum.0);
                self.runs.push(datum.0.to_vec());
            }
            value if write_simple(value, out).is_some() => {}
            _ => match &mut self.decided {
                Some((texts, used)) => {
                    out.extend_from_slice(texts.get(*used).unwrap_or_default());
                    *used += 1;
                }
                None => self.undecided.push(Some(datum.0)),
            },
        }
    }
}

/// Appends what `toString` gives for a boolean, a number or a datetime, if that is sure.
#[inline]
pub fn write_simple(value: Value, out: &mut Vec<u8>) -> Option<()> {
    match value {
        Value::Boolean(truth) => out.extend_from_slice(if truth { b"true" } else { b"false" }),
        Value::Int(integer) | Value::Long(integer) => write_integer(integer, out),
        Value::Float(float) => write_real(float, true, out).then_some(())?,
        Value::Double(double) => write_real(double, false, out).then_some(())?,
        Value::Other(big) if matches!(big.tag(), tag::BIGINTEGER | tag::BIGDECIMAL) => {
            out.extend_from_slice(big.payload())
        }
        Value::Other(other) => DateTime::read(other)?.print(out)?,
        _ => return None,
    }
    Some(())
}
