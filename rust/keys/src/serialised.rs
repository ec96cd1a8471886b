//! Key bytes as Pig writes them into a MapReduce shuffle, which sorts them without decoding them.

use pigiron_columns::datum::{Items, Value, tag};
use pigiron_columns::order::canonical;
use pigiron_columns::{Column, Type, list};

use crate::Codec;

// The type marks of Pig's `BinInterSedes`.
const TRUE: u8 = 0;
const FALSE: u8 = 1;
const FLOAT: u8 = 9;
const DOUBLE: u8 = 10;
const NULL: u8 = 27;
const EMPTY_TUPLE: u8 = 36;
/// The marks for a length of one, two and four bytes.
const BYTEARRAY: [u8; 3] = [13, 12, 11];
const TUPLE: [u8; 3] = [21, 20, 19];
/// The marks for 0, for 1, and for a number of one, two, four and eight bytes.
const INT: [u8; 6] = [4, 5, 7, 6, 3, 3];
const LONG: [u8; 6] = [34, 35, 31, 32, 33, 8];
const SHORT_CHARARRAY: u8 = 15;
const CHARARRAY: u8 = 14;

pub fn write(codec: &Codec, columns: &[Column], row: usize, key: &mut Vec<u8>) {
    for (column, part) in columns.iter().zip(&codec.parts) {
        if part.is_serialised {
            let null = if codec.is_tuple { NULL } else { u8::MAX };
            key.extend_from_slice(column.texts().get(row).unwrap_or(&[null]));
        } else if part.is_row {
            write_row(column.texts().get(row).unwrap_or_default(), key);
        } else if codec.is_tuple {
            write_field(column.value(part.of, row), key);
        } else {
            write_writable(column, part.of, row, key);
        }
    }
}

/// A key that is not a tuple is a flag for null, and then one of Hadoop's `Writable`s.
fn write_writable(column: &Column, of: Type, row: usize, key: &mut Vec<u8>) {
    key.push(u8::from(column.is_null(row)));
    match (column, of) {
        _ if column.is_null(row) => {}
        (Column::Integers(integers), _) => key.extend(integers.values()[row].to_be_bytes()),
        (Column::Reals(reals), _) => write_real(reals.values()[row], key),
        (Column::Texts(texts), Type::Chararray) => {
            let text = texts.get(row).unwrap_or_default();
            // This is Hadoop's variable-length int.
            let len = (text.len() as u32).to_be_bytes();
            let significant = &len[(text.len() as u32).leading_zeros().min(24) as usize / 8..];
            key.extend((text.len() > 127).then(|| 0x90 - significant.len() as u8));
            key.extend_from_slice(significant);
            key.extend_from_slice(text);
        }
        (Column::Texts(texts), _) => write_bytearray(texts.get(row), key),
    }
}

/// Appends a field of a tuple. `None` for a type that only the JVM serialises.
#[inline(always)]
pub fn write_field(value: Value, key: &mut Vec<u8>) -> Option<()> {
    match value {
        Value::Null => key.push(NULL),
        Value::Boolean(truth) => key.push(if truth { TRUE } else { FALSE }),
        Value::Int(int) => write_integer(int, INT, key),
        Value::Long(long) => write_integer(long, LONG, key),
        Value::Float(float) => {
            key.push(FLOAT);
            key.extend((canonical(float) as f32).to_be_bytes());
        }
        Value::Double(double) => {
            key.push(DOUBLE);
            write_real(double, key);
        }
        Value::Chararray(text) => {
            if text.len() < 0xFFFF {
                key.push(SHORT_CHARARRAY);
                key.extend((text.len() as u16).to_be_bytes());
            } else {
                key.push(CHARARRAY);
                key.extend((text.len() as u32).to_be_bytes());
            }
            key.extend_from_slice(text);
        }
        Value::Bytearray(bytes) => write_bytearray(Some(bytes), key),
        Value::Other(tuple) if tuple.tag() == tag::TUPLE => return write_tuple(tuple.items(), key),
        Value::Other(_) => return None,
    }
    Some(())
}

fn write_tuple(mut fields: Items, key: &mut Vec<u8>) -> Option<()> {
    write_width(fields.clone().count(), key);
    fields.try_for_each(|field| write_field(field.value(), key))
}

fn write_width(fields: usize, key: &mut Vec<u8>) {
    if fields < 10 { key.push(EMPTY_TUPLE + fields as u8) } else { write_length(fields, TUPLE, key) }
}

/// The bits of floats are in the same order as the bits of the doubles that they widen to.
fn write_real(real: f64, key: &mut Vec<u8>) {
    key.extend(canonical(real).to_be_bytes());
}

fn write_integer(integer: i64, marks: [u8; 6], key: &mut Vec<u8>) {
    let (mark, len) = match integer {
        0 | 1 => (integer as usize, 0),
        -0x80..0x80 => (2, 1),
        -0x8000..0x8000 => (3, 2),
        -0x8000_0000..0x8000_0000 => (4, 4),
        _ => (5, 8),
    };
    key.push(marks[mark]);
    key.extend_from_slice(&integer.to_be_bytes()[8 - len..]);
}

fn write_length(len: usize, marks: [u8; 3], key: &mut Vec<u8>) {
    let size = usize::from(len >= 0xFF) + usize::from(len >= 0xFFFF);
    key.push(marks[size]);
    key.extend_from_slice(&(len as u32).to_be_bytes()[4 - (1 << size)..]);
}

fn write_bytearray(bytes: Option<&[u8]>, key: &mut Vec<u8>) {
    let Some(bytes) = bytes else { return key.push(NULL) };
    write_length(bytes.len(), BYTEARRAY, key);
    key.extend_from_slice(bytes);
}

fn write_row(row: &[u8], key: &mut Vec<u8>) {
    write_width(list::items(row).count(), key);
    list::items(row).for_each(|field| write_bytearray(field, key));
}
