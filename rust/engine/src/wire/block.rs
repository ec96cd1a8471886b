//! Rows for another stage or a spill file, a column at a time.
//!
//! Moving bytes is most of a shuffle's cost, so integers and lengths are stored as their distance
//! from the block's least, in as few bytes as the block needs. Text is read back in place.

use std::rc::Rc;

use pigiron_columns::{Buffer, Chunk, Column, Numbers, Span, Texts};

use super::{Cursor, Header};

const INTEGERS: u8 = 0;
const REALS: u8 = 1;
const TEXTS: u8 = 2;

pub fn encode(header: Header, columns: &[Column]) -> Vec<u8> {
    let mut bytes = header.start(columns.iter().map(|column| column.bytes() + 32).sum());
    for column in columns {
        match column {
            Column::Integers(integers) => put_numbers(INTEGERS, integers, &mut bytes),
            Column::Reals(reals) => put_numbers(REALS, &reals.map(|real| real.to_bits() as i64), &mut bytes),
            Column::Texts(texts) => {
                bytes.push(TEXTS);
                let length = |span: &Span| if span.is_null() { -1 } else { i64::from(span.len) };
                put_narrow(&texts.spans().iter().map(length).collect::<Vec<_>>(), &mut bytes);
                texts.copy_to(&mut bytes);
            }
        }
    }
    bytes
}

pub fn decode(bytes: Vec<u8>) -> Chunk {
    let rows = Header::read(&bytes).rows as usize;
    let buffer = Rc::new(Buffer::new(bytes));
    let mut cursor = Cursor { bytes: buffer.bytes(), at: Header::LEN };
    let mut columns = Vec::new();
    while cursor.at < cursor.bytes.len() {
        columns.push(match cursor.array() {
            [INTEGERS] => Column::Integers(numbers(&mut cursor, rows)),
            [REALS] => Column::Reals(numbers(&mut cursor, rows).map(|bits| f64::from_bits(bits as u64))),
            _ => {
                let spans = narrow(&mut cursor, rows).into_iter().map(|len| {
                    let span =
                        if len < 0 { Span::NULL } else { Span { start: cursor.at as u32, len: len as u32 } };
                    cursor.at += span.len as usize;
                    span
                });
                Column::Texts(Texts::new(Rc::clone(&buffer), spans.collect()))
            }
        });
    }
    Chunk { rows, columns }
}

fn put_numbers(form: u8, numbers: &Numbers<i64>, bytes: &mut Vec<u8>) {
    let nulls = numbers.nulls().filter(|nulls| nulls.contains(&true));
    bytes.extend([form, u8::from(nulls.is_some())]);
    bytes.extend(nulls.unwrap_or_default().iter().map(|&null| u8::from(null)));
    put_narrow(numbers.values(), bytes);
}

fn numbers(cursor: &mut Cursor, rows: usize) -> Numbers<i64> {
    let nulls = (cursor.array() != [0]).then(|| cursor.take(rows).iter().map(|&null| null != 0).collect());
    Numbers::new(narrow(cursor, rows), nulls)
}

/// Every number is written as eight bytes, and the next overwrites those that it does not need.
fn put_narrow(numbers: &[i64], bytes: &mut Vec<u8>) {
    let (least, most) =
        numbers.iter().fold((i64::MAX, i64::MIN), |(least, most), &n| (least.min(n), most.max(n)));
    let width = (64 - most.abs_diff(least).leading_zeros()).div_ceil(8) as usize;
    bytes.push(width as u8);
    bytes.extend(least.to_le_bytes());
    let start = bytes.len();
    bytes.resize(start + numbers.len() * width + 8, 0);
    for (index, number) in numbers.iter().enumerate() {
        bytes[start + index * width..][..8].copy_from_slice(&number.abs_diff(least).to_le_bytes());
    }
}

fn narrow(cursor: &mut Cursor, count: usize) -> Vec<i64> {
    let (width, least) = (usize::from(cursor.array::<1>()[0]), cursor.i64());
    let mask = u64::MAX.checked_shr(64 - 8 * width as u32).unwrap_or(0) as i64;
    let bytes = cursor.take(count * width + 8);
    (0..count).map(|index| least.wrapping_add(Cursor { bytes, at: index * width }.i64() & mask)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_of_every_width_read_back() {
        let mut random = fastrand::Rng::with_seed(2);
        for shift in 0..64 {
            let integers: Vec<_> =
                (0..shift).map(|row| (row % 5 != 4).then(|| random.i64(..) >> shift)).collect();
            let texts: Vec<_> =
                integers.iter().map(|n| n.map(|n| "x".repeat(n as u8 as usize * 2))).collect();
            let columns = [
                Column::Integers(integers.iter().copied().collect()),
                Column::Texts(texts.iter().cloned().collect()),
            ];
            let Chunk { rows, columns: read } = decode(encode(Header::main(shift), &columns));
            assert_eq!(rows, shift);
            assert_eq!(read[0].integers().iter().collect::<Vec<_>>(), integers);
            assert!(read[1].texts().iter().eq(texts.iter().map(|text| text.as_ref().map(String::as_bytes))));
        }
    }
}
