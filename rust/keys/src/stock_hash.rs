//! The `hashCode` of the key that stock Pig gives Hadoop's partitioner.

use pigiron_columns::order::utf16_units;
use pigiron_columns::{Column, Numbers, Type, list};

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
                None => self.hashes(column, part),
            };
            for (hash, own) in hashes.iter_mut().zip(own.iter()) {
                *hash = own.map_or(*hash, |own| if part.is_row { own } else { step(*hash, own) });
            }
        }
        hashes.into_iter().map(|hash| (hash & i32::MAX) as u32 % reducers).collect()
    }

    /// In a tuple a value has Java's own hash. Alone it has that of its `Writable`.
    fn hashes(&self, column: &Column, part: &Part) -> Numbers<i32> {
        let fold = |bits: i64| if self.is_tuple { (bits ^ (bits >> 32)) as i32 } else { bits as i32 };
        let canonical = |real: f64| if real.is_nan() { f64::NAN } else { real };
        match (column, part.of) {
            (Column::Integers(truths), Type::Boolean) => {
                truths.map(|truth| if self.is_tuple { [1237, 1231] } else { [1, 0] }[usize::from(truth != 0)])
            }
            (Column::Integers(integers), Type::Int) => integers.map(|integer| integer as i32),
            (Column::Integers(integers), _) => integers.map(fold),
            (Column::Reals(reals), Type::Float) => {
                reals.map(|real| (canonical(real) as f32).to_bits() as i32)
            }
            (Column::Reals(reals), _) => reals.map(|real| fold(canonical(real).to_bits() as i64)),
            (Column::Texts(texts), _) => {
                texts.iter().map(|text| text.map(|text| self.hash_of_text(text, part))).collect()
            }
        }
    }

    fn hash_of_text(&self, text: &[u8], part: &Part) -> i32 {
        match (part.of, self.is_tuple) {
            _ if part.is_row => list::items(text).flatten().map(hash_of_bytes).fold(TUPLE_SEED, step),
            (Type::Chararray, true) if text.is_ascii() => text.iter().map(|&byte| byte.into()).fold(0, step),
            (Type::Chararray, true) => utf16_units(text).map(|unit| unit as i32).fold(0, step),
            // Pig wraps a lone bytearray in a tuple.
            (Type::Bytearray, false) => step(TUPLE_SEED, hash_of_bytes(text)),
            _ => hash_of_bytes(text),
        }
    }
}

#[inline]
fn step(hash: i32, next: i32) -> i32 {
    hash.wrapping_mul(31).wrapping_add(next)
}

fn hash_of_bytes(bytes: &[u8]) -> i32 {
    bytes.iter().map(|&byte| i32::from(byte as i8)).fold(1, step)
}
