//! Reads Pig's text notation for tuples, bags and maps as `Utf8StorageConverter` does: by the schema,
//! passing over whatever lies before a bracket that it waits for.
//!
//! `None` means that Pig would warn, or that the JVM has to decide for another reason.

use std::cell::RefCell;

use pigiron_columns::datum::{self, Items, Value, tag};
use pigiron_text::cast::{self, Cast};

use crate::hash_map;

/// A type, and the types inside it if the script declares them.
#[derive(Debug)]
pub struct Schema {
    tag: u8,
    inner: Vec<Schema>,
    maps: RefCell<hash_map::Writer>,
}

impl Schema {
    /// Reads a type's number. That of a tuple, a bag or a map is followed by the inner types and a zero.
    pub fn read(signature: &mut &[u8]) -> Option<Self> {
        let tag = *signature.split_off_first().filter(|&&tag| tag != 0)?;
        let inner = std::iter::from_fn(|| (tag >= tag::MAP).then(|| Self::read(signature))?);
        Some(Self { tag, inner: inner.collect(), maps: RefCell::default() })
    }

    /// Appends the datum that `text` is.
    pub fn parse(&self, mut text: &[u8], out: &mut Vec<u8>) -> Option<()> {
        let value = match self.tag {
            tag::MAP | tag::TUPLE | tag::BAG => return self.consume(&mut text, out),
            tag::BOOLEAN => sure(cast::to_boolean(text), |truth| Value::Boolean(truth != 0))?,
            tag::INT => sure(cast::to_int(text), Value::Int)?,
            tag::LONG => sure(cast::to_long(text), Value::Long)?,
            tag::FLOAT => sure(cast::to_float(text), Value::Float)?,
            tag::DOUBLE => sure(cast::to_double(text), Value::Double)?,
            tag::CHARARRAY => chararray(text)?,
            tag::BYTEARRAY => Value::Bytearray(text),
            _ => return None,
        };
        value.write(out);
        Some(())
    }

    fn consume(&self, text: &mut &[u8], out: &mut Vec<u8>) -> Option<()> {
        match self.tag {
            tag::MAP => self.consume_map(text, out),
            tag::BAG => datum::write_with(tag::BAG, out, |out| self.consume_bag(text, out)),
            _ => {
                (until(text, b"(}")?.1 == b'(').then_some(())?;
                self.consume_fields(text, out)
            }
        }
    }

    fn consume_bag(&self, text: &mut &[u8], out: &mut Vec<u8>) -> Option<()> {
        let [tuple] = &self.inner[..] else { return None };
        until(text, b"{")?;
        while until(text, b"(}")?.1 == b'(' {
            tuple.consume_fields(text, out)?;
            if until(text, b",}")?.1 == b'}' {
                break;
            }
        }
        Some(())
    }

    /// Reads what follows a tuple's opening bracket.
    fn consume_fields(&self, text: &mut &[u8], out: &mut Vec<u8>) -> Option<()> {
        let start = datum::open(tag::TUPLE, out);
        for (index, field) in self.inner.iter().enumerate() {
            let end = if index + 1 == self.inner.len() { b")" } else { b"," };
            if field.tag >= tag::MAP {
                field.consume(text, out)?;
                until(text, end)?;
            } else {
                field.parse(until(text, end)?.0, out)?;
            }
        }
        let mut is_open = self.inner.is_empty();
        while is_open {
            let (field, end) = balanced(text, b')')?;
            Value::Bytearray(field).write(out);
            is_open = end == b',';
        }
        datum::close(start, out);
        Some(())
    }

    fn consume_map(&self, text: &mut &[u8], out: &mut Vec<u8>) -> Option<()> {
        until(text, b"[")?;
        let mut parsed = Vec::with_capacity(2 * text.len() + 16);
        let mut is_open = text.strip_prefix(b"]").map(|rest| *text = rest).is_none();
        while is_open {
            chararray(Some(until(text, b"#")?.0).filter(|key| !key.is_empty())?)?.write(&mut parsed);
            let (value, end) = balanced(text, b']')?;
            match self.inner.first() {
                _ if value.is_empty() => Value::Null.write(&mut parsed),
                Some(schema) => schema.parse(value, &mut parsed)?,
                None => Value::Bytearray(value).write(&mut parsed),
            }
            is_open = end == b',';
        }
        self.maps.borrow_mut().write(Items(&parsed), hash_map::USUAL_CAPACITY, out)
    }
}

fn sure<'a, T>(cast: Cast<T>, value: impl Fn(T) -> Value<'a>) -> Option<Value<'a>> {
    match cast {
        Cast::Value(number) => Some(value(number)),
        Cast::Null => Some(Value::Null),
        _ => None,
    }
}

fn chararray(text: &[u8]) -> Option<Value<'_>> {
    (text.is_ascii() || str::from_utf8(text).is_ok()).then_some(Value::Chararray(text))
}

/// Takes the text up to the first of `ends`, and that byte.
#[inline(always)]
fn until<'a, const N: usize>(text: &mut &'a [u8], ends: &[u8; N]) -> Option<(&'a [u8], u8)> {
    Some(cut(text, text.iter().position(|byte| ends.contains(byte))?))
}

/// Takes the text up to a comma or `close` that is outside all brackets, and that byte.
#[inline]
fn balanced<'a>(text: &mut &'a [u8], close: u8) -> Option<(&'a [u8], u8)> {
    let mut awaited = Vec::new();
    for (at, &byte) in text.iter().enumerate() {
        match byte {
            b'-'..=b'Z' | b'^'..=b'z' => {}
            b'(' => awaited.push(b')'),
            b'[' => awaited.push(b']'),
            b'{' => awaited.push(b'}'),
            _ if awaited.is_empty() && (byte == b',' || byte == close) => return Some(cut(text, at)),
            b')' | b']' | b'}' if awaited.pop() != Some(byte) => return None,
            _ => {}
        }
    }
    None
}

#[inline(always)]
fn cut<'a>(text: &mut &'a [u8], at: usize) -> (&'a [u8], u8) {
    let taken = (&text[..at], text[at]);
    *text = &text[at + 1..];
    taken
}
