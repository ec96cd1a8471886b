//! Any of Pig's values as bytes that say what they are: the form of tuples, bags and maps, and of
//! values whose class is not certain. `pigiron.values.Datums` reads and writes the same bytes.
//!
//! A datum is Pig's number for its type, and then a little-endian payload. Unless that has a fixed
//! size, four bytes of length come first.
//!
//! ```text
//! tuple       its fields
//! bag         references to the runs that are in files, and then the remaining tuples
//! map         each key and its value, in the map's order
//! run         its number of tuples in eight bytes, and its file
//! datetime    eight bytes of instant, four of offset, and the zone's name unless it is only an offset
//! big number  its text
//! ```

use crate::order::canonical;
use crate::{Column, Numbers, Partial, Span, Texts, TextsBuilder, Type};

/// The first byte of a datum.
#[allow(missing_docs)]
pub mod tag {
    pub const NULL: u8 = 1;
    pub const BOOLEAN: u8 = 5;
    pub const INT: u8 = 10;
    pub const LONG: u8 = 15;
    pub const FLOAT: u8 = 20;
    pub const DOUBLE: u8 = 25;
    pub const DATETIME: u8 = 30;
    pub const BYTEARRAY: u8 = 50;
    pub const CHARARRAY: u8 = 55;
    pub const BIGINTEGER: u8 = 65;
    pub const BIGDECIMAL: u8 = 70;
    pub const MAP: u8 = 100;
    pub const TUPLE: u8 = 110;
    pub const BAG: u8 = 120;
    pub const RUN: u8 = 121;
}

/// The bytes of the tag and the length.
pub const HEAD: usize = 5;

/// One whole datum.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Datum<'a>(pub &'a [u8]);

/// A value of a column or a datum, taken apart.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs)]
pub enum Value<'a> {
    Null,
    Boolean(bool),
    Int(i64),
    Long(i64),
    Float(f64),
    Double(f64),
    Bytearray(&'a [u8]),
    Chararray(&'a [u8]),
    /// A value of any other type.
    Other(Datum<'a>),
}

/// The datums that lie back to back in some bytes.
#[derive(Clone, Debug, Default)]
pub struct Items<'a>(pub &'a [u8]);

impl<'a> Iterator for Items<'a> {
    type Item = Datum<'a>;

    #[inline]
    fn next(&mut self) -> Option<Datum<'a>> {
        self.0.first()?;
        let item;
        (item, self.0) = self.0.split_at(size(self.0));
        Some(Datum(item))
    }
}

/// The length of the datum that `bytes` start with.
#[inline(always)]
pub fn size(bytes: &[u8]) -> usize {
    match bytes[0] {
        tag::DATETIME.. => HEAD + u32::from_le_bytes(array(&bytes[1..])) as usize,
        tag::LONG | tag::DOUBLE => 9,
        tag::INT | tag::FLOAT => 5,
        tag::BOOLEAN => 2,
        _ => 1,
    }
}

#[inline(always)]
fn array<const N: usize>(bytes: &[u8]) -> [u8; N] {
    *bytes.first_chunk().expect("a datum is whole")
}

impl<'a> Datum<'a> {
    /// A null inside another datum.
    pub const NULL: Self = Self(&[tag::NULL]);

    /// Its type.
    #[inline]
    pub fn tag(self) -> u8 {
        self.0[0]
    }

    /// What follows the length, for a type that has one.
    #[inline]
    pub fn payload(self) -> &'a [u8] {
        &self.0[HEAD..]
    }

    /// The datums in a tuple, a bag or a map.
    #[inline]
    pub fn items(self) -> Items<'a> {
        Items(self.payload())
    }

    /// The keys and values of a map.
    #[inline]
    pub fn entries(self) -> impl Iterator<Item = (Self, Self)> {
        let mut items = self.items();
        std::iter::from_fn(move || items.next().zip(items.next()))
    }

    /// Whether this is a bag whose tuples are all here.
    #[inline]
    pub fn is_small_bag(self) -> bool {
        self.tag() == tag::BAG && self.payload().first() != Some(&tag::RUN)
    }

    /// The number of tuples that one of a bag's items stands for.
    #[inline]
    pub fn rows(self) -> i64 {
        if self.tag() == tag::RUN { i64::from_le_bytes(array(self.payload())) } else { 1 }
    }

    /// It, taken apart.
    #[inline(always)]
    pub fn value(self) -> Value<'a> {
        let rest = &self.0[1..];
        match self.tag() {
            tag::NULL => Value::Null,
            tag::BOOLEAN => Value::Boolean(rest[0] != 0),
            tag::INT => Value::Int(i32::from_le_bytes(array(rest)).into()),
            tag::LONG => Value::Long(i64::from_le_bytes(array(rest))),
            tag::FLOAT => Value::Float(f32::from_le_bytes(array(rest)).into()),
            tag::DOUBLE => Value::Double(f64::from_le_bytes(array(rest))),
            tag::BYTEARRAY => Value::Bytearray(self.payload()),
            tag::CHARARRAY => Value::Chararray(self.payload()),
            _ => Value::Other(self),
        }
    }
}

impl Value<'_> {
    /// Appends it as a datum.
    #[inline(always)]
    pub fn write(self, out: &mut Vec<u8>) {
        match self {
            Self::Null => out.push(tag::NULL),
            Self::Boolean(truth) => out.extend([tag::BOOLEAN, truth.into()]),
            Self::Int(int) => out.extend(tagged::<5>(tag::INT, &(int as i32).to_le_bytes())),
            Self::Long(long) => out.extend(tagged::<9>(tag::LONG, &long.to_le_bytes())),
            Self::Float(float) => {
                out.extend(tagged::<5>(tag::FLOAT, &(canonical(float) as f32).to_le_bytes()))
            }
            Self::Double(double) => out.extend(tagged::<9>(tag::DOUBLE, &canonical(double).to_le_bytes())),
            Self::Bytearray(bytes) => write_bytes(tag::BYTEARRAY, bytes, out),
            Self::Chararray(text) => write_bytes(tag::CHARARRAY, text, out),
            Self::Other(datum) => out.extend_from_slice(datum.0),
        }
    }
}

#[inline(always)]
fn tagged<const N: usize>(tag: u8, payload: &[u8]) -> [u8; N] {
    let mut bytes = [tag; N];
    bytes[1..].copy_from_slice(payload);
    bytes
}

/// Appends a datum with this payload.
#[inline(always)]
pub fn write_bytes(tag: u8, payload: &[u8], out: &mut Vec<u8>) {
    out.extend(tagged::<HEAD>(tag, &(payload.len() as u32).to_le_bytes()));
    out.extend_from_slice(payload);
}

/// Appends a tuple whose one field is the first `len` bytes of `text`. Most pieces of a text are short,
/// and a copy of fixed size, which may take more of the text, is far quicker than a call of `memcpy`.
#[inline(always)]
pub fn write_single_piece(text: &[u8], len: usize, out: &mut Vec<u8>) {
    let mut tuple = [0; 2 * HEAD + 22];
    tuple[..HEAD].copy_from_slice(&tagged::<HEAD>(tag::TUPLE, &((HEAD + len) as u32).to_le_bytes()));
    tuple[HEAD..2 * HEAD].copy_from_slice(&tagged::<HEAD>(tag::CHARARRAY, &(len as u32).to_le_bytes()));
    let end = out.len() + 2 * HEAD + len;
    if let Some(start) = text.first_chunk::<22>().filter(|start| len <= start.len()) {
        tuple[2 * HEAD..].copy_from_slice(start);
        out.extend(tuple);
        out.truncate(end);
    } else {
        out.extend_from_slice(&tuple[..2 * HEAD]);
        out.extend_from_slice(&text[..len]);
    }
}

/// Appends a datum whose payload `fill` appends.
#[inline(always)]
pub fn write_with<T>(tag: u8, out: &mut Vec<u8>, fill: impl FnOnce(&mut Vec<u8>) -> T) -> T {
    let start = open(tag, out);
    let result = fill(out);
    close(start, out);
    result
}

/// Starts a datum whose payload is still to come, and returns what [`close`] needs.
#[inline(always)]
pub fn open(tag: u8, out: &mut Vec<u8>) -> usize {
    out.extend([tag; HEAD]);
    out.len()
}

/// Ends the datum whose payload starts at `start`.
#[inline(always)]
pub fn close(start: usize, out: &mut [u8]) {
    let len = (out.len() - start) as u32;
    out[start - 4..start].copy_from_slice(&len.to_le_bytes());
}

impl Column {
    /// The value in `row` of a column of type `of`.
    #[inline(always)]
    pub fn value(&self, of: Type, row: usize) -> Value<'_> {
        let value = match (self, of) {
            (Self::Integers(truths), Type::Boolean) => {
                truths.get(row).map(|truth| Value::Boolean(truth != 0))
            }
            (Self::Integers(ints), Type::Int) => ints.get(row).map(Value::Int),
            (Self::Integers(longs), _) => longs.get(row).map(Value::Long),
            (Self::Reals(floats), Type::Float) => floats.get(row).map(Value::Float),
            (Self::Reals(doubles), _) => doubles.get(row).map(Value::Double),
            (Self::Texts(texts), Type::Chararray) => texts.get(row).map(Value::Chararray),
            (Self::Texts(texts), Type::Bytearray) => texts.get(row).map(Value::Bytearray),
            (Self::Texts(datums), _) => datums.get(row).map(|datum| Datum(datum).value()),
        };
        value.unwrap_or(Value::Null)
    }
}

impl Texts {
    /// The rows of a column of datums.
    #[inline]
    pub fn datums(&self) -> impl ExactSizeIterator<Item = Option<Datum<'_>>> {
        self.iter().map(|datum| datum.map(Datum))
    }

    /// The span of a datum that lies in this column's buffer.
    #[inline]
    pub fn span_of(&self, datum: Datum) -> Span {
        let start = (datum.0.as_ptr().addr() - self.data().as_ptr().addr()) as u32;
        if datum.tag() == tag::NULL { Span::NULL } else { Span { start, len: datum.0.len() as u32 } }
    }
}

/// A column of type `of` as datums.
pub fn boxed(column: &Column, of: Type) -> Texts {
    let mut datums = TextsBuilder::with_capacity(column.len(), column.bytes() + column.len());
    for row in 0..column.len() {
        match column.value(of, row) {
            Value::Null => datums.push(None),
            value => datums.push_with(|out| value.write(out)),
        }
    }
    datums.finish()
}

/// Datums as a column of the simple type `of`. Those of other types are undecided.
pub fn unboxed(datums: &Texts, of: Type) -> Partial {
    let wanted = match of {
        Type::Boolean => tag::BOOLEAN,
        Type::Int => tag::INT,
        Type::Long => tag::LONG,
        Type::Float => tag::FLOAT,
        Type::Double => tag::DOUBLE,
        Type::Chararray => tag::CHARARRAY,
        Type::Bytearray => tag::BYTEARRAY,
        Type::Datum => return Column::Texts(datums.clone()).into(),
    };
    let mut undecided = Vec::new();
    let fitting = (0..)
        .zip(datums.datums())
        .map(|(row, datum)| datum.filter(|datum| datum.tag() == wanted || (undecided.push(row), false).1));
    let column = match of {
        Type::Chararray | Type::Bytearray => {
            let inner = |Span { start, len }| Span { start: start + HEAD as u32, len: len - HEAD as u32 };
            let spans =
                fitting.zip(datums.spans()).map(|(datum, &span)| datum.map_or(Span::NULL, |_| inner(span)));
            Column::Texts(datums.with_spans(spans.collect()))
        }
        Type::Float | Type::Double => Column::Reals(numbers(fitting, |value| match value {
            Value::Float(real) | Value::Double(real) => real,
            _ => 0.0,
        })),
        _ => Column::Integers(numbers(fitting, |value| match value {
            Value::Int(integer) | Value::Long(integer) => integer,
            value => matches!(value, Value::Boolean(true)).into(),
        })),
    };
    Partial { column, undecided }
}

#[inline(always)]
fn numbers<'a, T: Copy + Default>(
    datums: impl Iterator<Item = Option<Datum<'a>>>,
    number: impl Fn(Value) -> T,
) -> Numbers<T> {
    datums.map(|datum| datum.map(|datum| number(datum.value()))).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_column_comes_back_from_its_datums_and_only_as_its_own_type() {
        let ints = Column::Integers([Some(-7), None, Some(i32::MAX.into())].into_iter().collect());
        let datums = boxed(&ints, Type::Int);
        let Partial { column, undecided } = unboxed(&datums, Type::Int);
        assert!(column.integers().iter().eq(ints.integers().iter()) && undecided.is_empty());
        assert_eq!(unboxed(&datums, Type::Long).undecided, [0, 2]);

        let texts: Texts = [Some(""), None, Some("é")].into_iter().collect();
        let datums = boxed(&Column::Texts(texts.clone()), Type::Chararray);
        assert!(unboxed(&datums, Type::Chararray).column.texts().iter().eq(texts.iter()));
        assert_eq!(Items(datums.data()).count(), 2);
    }
}
