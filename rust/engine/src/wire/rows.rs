//! Rows for and from the JVM, one after another, as `pigiron.values` reads and writes them.
//!
//! A number is a byte that says whether it is there, then eight bytes if it is. Text is a list item.

use std::rc::Rc;

use pigiron_columns::{Buffer, Chunk, Column, Span, Texts, Type, list};

use super::{Cursor, Header};

pub fn encode(columns: &[Column], rows: usize) -> Vec<u8> {
    let mut bytes = Header::main(rows).start(columns.iter().map(|column| column.bytes() + rows).sum());
    (0..rows).for_each(|row| push_row(&mut bytes, columns, row));
    bytes
}

#[inline]
fn push_row(bytes: &mut Vec<u8>, columns: &[Column], row: usize) {
    for column in columns {
        let number = match column {
            Column::Integers(integers) => integers.get(row).map(i64::to_le_bytes),
            Column::Reals(reals) => reals.get(row).map(f64::to_le_bytes),
            Column::Texts(texts) => {
                list::push(bytes, texts.get(row));
                continue;
            }
        };
        bytes.push(u8::from(number.is_some()));
        if let Some(number) = number {
            bytes.extend(number);
        }
    }
}

pub fn decode(bytes: Vec<u8>, types: &[Type]) -> Chunk {
    let rows = Header::read(&bytes).rows as usize;
    let buffer = Rc::new(Buffer::new(bytes));
    let mut cursor = Cursor { bytes: buffer.bytes(), at: Header::LEN };
    let mut read = vec![(Vec::new(), Vec::new()); types.len()];
    for _ in 0..rows {
        for (of, (numbers, spans)) in types.iter().zip(&mut read) {
            if let Type::Chararray | Type::Bytearray | Type::Datum = of {
                let len = cursor.u32();
                let span = if len == list::NULL { Span::NULL } else { Span { start: cursor.at as u32, len } };
                cursor.at += span.len as usize;
                spans.push(span);
            } else {
                numbers.push((cursor.array() != [0]).then(|| cursor.i64()));
            }
        }
    }
    let real = |bits: Option<i64>| bits.map(|bits| f64::from_bits(bits as u64));
    let columns = types.iter().zip(read).map(|(of, (numbers, spans))| match of {
        Type::Boolean | Type::Int | Type::Long => Column::Integers(numbers.into_iter().collect()),
        Type::Float | Type::Double => Column::Reals(numbers.into_iter().map(real).collect()),
        Type::Chararray | Type::Bytearray | Type::Datum => {
            Column::Texts(Texts::new(Rc::clone(&buffer), spans))
        }
    });
    Chunk { rows, columns: columns.collect() }
}
