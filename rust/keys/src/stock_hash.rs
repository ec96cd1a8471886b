//! The `hashCode` of the key that stock Pig gives Hadoop's partitioner.

use pigiron_columns::datum::{Items, Value, tag};
use pigiron_columns::order::{canonical, string_hash};
use pigiron_columns::{Column, list};

use crate::{Codec, Part};

/// What the hash of one of Pig's tuples starts from.
const TUPLE_SEED: i32 = 17;

impl Codec {
    /// The reducer, out of `reducers`, that stock Pig sends each row to. Where `known` has a column
    /// for a part, it holds the hash that the JVM computed of that part.
    pub fn stock_reducers(&self, columns: &[Column], known: &[Option<Column>], reducers: u32) -> Vec<u32> {
        let mut hashes = vec![if self.is_tuple { TUPLE_SEED } else { 0 }; columns[0].len()];
        for ((column, part), known) in columns.iter().zip(&self.parts).zip(known) {
            let own = match known {
                Some(known) => known.integers().map(|hash| hash as i32),
                None => (0..column.len()).map(|row| self.hash(column.value(part.of, row), part)).collect(),
            };
            for (hash, own) in hashes.iter_mut().zip(own.iter()) {
                *hash = own.map_or(*hash, |own| if part.is_row { own } else { step(*hash, own) });
            }
        }
        hashes.into_iter().map(|hash| (hash & i32::MAX) as u32 % reducers).collect()
    }

    /// In a tuple a value has Java's own hash. Alone it has that of its `Writable`.
    fn hash(&self, value: Value, part: &Part) -> Option<i32> {
        match value {
            Value::Bytearray(row) if part.is_row => {
                Some(hash_of_tuple(list::items(row).flatten().map(hash_of_bytes)))
            }
            _ if self.is_tuple => java_hash(value),
            Value::Boolean(truth) => Some((!truth).into()),
            Value::Long(long) => Some(long as i32),
            Value::Double(double) => Some(canonical(double).to_bits() as i32),
            Value::Chararray(text) => Some(hash_of_bytes(text)),
            // Pig wraps a lone bytearray in a tuple.
            Value::Bytearray(bytes) => Some(hash_of_tuple([hash_of_bytes(bytes)].into_iter())),
            _ => java_hash(value),
        }
    }
}

/// A value's `hashCode`. `None` for a null, and for a type that only the JVM hashes.
#[inline(always)]
pub fn java_hash(value: Value) -> Option<i32> {
    let fold = |bits: i64| (bits ^ (bits >> 32)) as i32;
    Some(match value {
        Value::Boolean(truth) => [1237, 1231][usize::from(truth)],
        Value::Int(int) => int as i32,
        Value::Long(long) => fold(long),
        Value::Float(float) => (canonical(float) as f32).to_bits() as i32,
        Value::Double(double) => fold(canonical(double).to_bits() as i64),
        Value::Chararray(text) => string_hash(text),
        Value::Bytearray(bytes) => hash_of_bytes(bytes),
        Value::Other(tuple) if tuple.tag() == tag::TUPLE => hash_of_fields(tuple.items())?,
        Value::Null | Value::Other(_) => return None,
    })
}

fn hash_of_fields(fields: Items) -> Option<i32> {
    let mut present = fields.filter(|field| field.tag() != tag::NULL);
    present.try_fold(TUPLE_SEED, |hash, field| Some(step(hash, java_hash(field.value())?)))
}

/// The hash of a tuple, from those of its fields that are not null.
pub fn hash_of_tuple(fields: impl Iterator<Item = i32>) -> i32 {
    fields.fold(TUPLE_SEED, step)
}

#[inline]
fn step(hash: i32, next: i32) -> i32 {
    hash.wrapping_mul(31).wrapping_add(next)
}

fn hash_of_bytes(bytes: &[u8]) -> i32 {
    bytes.iter().map(|&byte| i32::from(byte as i8)).fold(1, step)
}
