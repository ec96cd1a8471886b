//! The one key codec, for joins, groups, DISTINCT and sorts.
//!
//! A [`Codec`] turns a row's key into bytes. Two keys are equal when their bytes are, and the bytes
//! sort as Pig sorts the keys. It also gives the hash by which stock Pig picks a key's reducer.

mod by_value;
mod join_key;
mod serialised;
mod stock_hash;

use pigiron_columns::{Column, Texts, TextsBuilder, Type};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

pub use join_key::{compare, first_descent};
pub use serialised::write_field;
pub use stock_hash::{hash_of_tuple, java_hash};

/// One part of a key.
#[derive(Clone, Copy, Debug)]
pub struct Part {
    /// Its type.
    pub of: Type,
    /// Whether greater values, and nulls, come first.
    pub is_descending: bool,
    /// Whether it is a whole row without a schema, held as a list of bytearrays.
    pub is_row: bool,
    /// Whether it is bytes that Pig has serialised already, for [`Collation::Serialised`].
    pub is_serialised: bool,
}

/// The order of keys.
#[derive(Clone, Copy, Debug, Default, Deserialize, Serialize, PartialEq, Eq)]
#[serde(rename_all = "camelCase")]
pub enum Collation {
    /// By value, with nulls first. ORDER uses this, and so does a JOIN on Tez.
    #[default]
    ByValue,
    /// By the bytes that Pig serialises, as its GROUP does, and its JOIN on MapReduce. Negative numbers
    /// follow positive ones, shorter text comes first, and a null comes last.
    Serialised,
}

/// Encodes the keys of one operator.
#[derive(Clone, Debug)]
pub struct Codec {
    /// The parts, most significant first.
    pub parts: Vec<Part>,
    /// The order that the bytes are to have.
    pub collation: Collation,
    /// Whether Pig holds the key in a tuple, where it sorts and hashes values by other rules. It
    /// does so for several parts, and for the rows of DISTINCT.
    pub is_tuple: bool,
}

impl Codec {
    /// The bytes of each row's key, from a column for each part. No key's bytes begin with another's.
    pub fn encode(&self, columns: &[Column], rows: usize) -> Texts {
        if self.collation == Collation::ByValue {
            return by_value::encode(self, columns, rows);
        }
        let mut keys = TextsBuilder::with_capacity(rows, columns.iter().map(Column::bytes).sum());
        (0..rows).for_each(|row| keys.push_with(|key| serialised::write(self, columns, row, key)));
        keys.finish()
    }
}

/// Scrambles 64 bits, one to one.
#[inline]
pub fn mix(bits: u64) -> u64 {
    let bits = (bits ^ (bits >> 32)).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    let bits = (bits ^ (bits >> 29)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    bits ^ (bits >> 32)
}

/// The hash of each row of any column. It is the same in every process and on every CPU, because
/// tasks on different machines must send a key to the same place.
pub fn hashes(column: &Column) -> Vec<u64> {
    match column {
        Column::Integers(integers) => integers.iter().map(|value| mix(value.unwrap_or(0) as u64)).collect(),
        Column::Reals(reals) => {
            let rank = pigiron_columns::order::rank_real;
            reals.iter().map(|value| mix(value.map_or(0, rank) as u64)).collect()
        }
        Column::Texts(texts) => texts.iter().map(|text| xxh3_64(text.unwrap_or_default())).collect(),
    }
}
