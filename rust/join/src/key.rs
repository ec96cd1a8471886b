//! Keys. Whatever their types, a join sees one column of integers or of bytes, in which equality
//! and order are Pig's. A key with a null in it is null, and matches nothing.

use std::cmp::Ordering;

use pigiron_columns::{Column, TextsBuilder, Type, order};
use xxhash_rust::xxh3::xxh3_64;

/// The type of the column that [`combine`] gives.
pub fn type_of(parts: &[Type]) -> Type {
    match parts {
        [Type::Chararray | Type::Bytearray] | [_, _, ..] => Type::Bytearray,
        _ => Type::Long,
    }
}

/// Makes one key of its parts.
///
/// Text is ordered as ORDER BY orders it: by UTF-8 bytes when it is the whole key, and by UTF-16
/// units inside a composite one.
pub fn combine(parts: &[Column], types: &[Type]) -> Column {
    match parts {
        [Column::Reals(reals)] => Column::Integers(reals.map(order::rank_real)),
        [single] => single.clone(),
        _ => {
            let rows = parts[0].len();
            let mut keys = TextsBuilder::with_capacity(rows, parts.iter().map(Column::bytes).sum());
            for row in 0..rows {
                if parts.iter().any(|part| part.is_null(row)) {
                    keys.push(None);
                } else {
                    keys.push_with(|key| {
                        parts.iter().zip(types).for_each(|(part, &of)| encode(part, of, row, key))
                    });
                }
            }
            Column::Texts(keys.finish())
        }
    }
}

/// Text ends in `00 00`, and a zero inside it is `00 FF`, so that a prefix sorts first.
fn encode(part: &Column, of: Type, row: usize, key: &mut Vec<u8>) {
    let integer = match part {
        Column::Integers(integers) => integers.values()[row],
        Column::Reals(reals) => order::rank_real(reals.values()[row]),
        Column::Texts(texts) => {
            for &byte in texts.get(row).unwrap_or_default() {
                match byte {
                    0 => key.extend([0, 0xFF]),
                    _ if of == Type::Chararray => key.push(order::rank_utf16(byte)),
                    _ => key.push(byte),
                }
            }
            return key.extend([0, 0]);
        }
    };
    key.extend((integer ^ i64::MIN).to_be_bytes());
}

/// The key in `row` as a user would write it.
pub fn describe(keys: &Column, row: usize, types: &[Type]) -> String {
    let number = |integer: i64, of: Type| match of {
        Type::Float | Type::Double => order::unrank_real(integer).to_string(),
        Type::Boolean => (integer != 0).to_string(),
        _ => integer.to_string(),
    };
    let Column::Texts(keys) = keys else { return number(keys.integers().values()[row], types[0]) };
    let mut rest = keys.get(row).unwrap_or_default();
    if types.len() == 1 {
        return format!("'{}'", String::from_utf8_lossy(rest));
    }
    let parts = types.iter().map(|&of| {
        if type_of(&[of]) == Type::Long {
            let (bytes, after) = rest.split_first_chunk().expect("a number takes eight bytes");
            rest = after;
            return number(i64::from_be_bytes(*bytes) ^ i64::MIN, of);
        }
        let mut text = Vec::new();
        while rest[..2] != [0, 0] {
            text.push(if of == Type::Chararray { order::unrank_utf16(rest[0]) } else { rest[0] });
            rest = &rest[if rest[0] == 0 { 2 } else { 1 }..];
        }
        rest = &rest[2..];
        format!("'{}'", String::from_utf8_lossy(&text))
    });
    format!("({})", parts.collect::<Vec<_>>().join(", "))
}

/// Compares two keys that are not null.
pub fn compare(a: &Column, a_row: usize, b: &Column, b_row: usize) -> Ordering {
    match a {
        Column::Texts(a) => a.get(a_row).cmp(&b.texts().get(b_row)),
        _ => a.integers().values()[a_row].cmp(&b.integers().values()[b_row]),
    }
}

/// The first row whose key is less than the one before it. No key may be null.
pub fn first_descent(keys: &Column) -> Option<usize> {
    let before = match keys {
        Column::Texts(texts) => texts.iter().zip(texts.iter().skip(1)).position(|(a, b)| a > b),
        _ => keys.integers().values().windows(2).position(|pair| pair[0] > pair[1]),
    };
    before.map(|row| row + 1)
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
            reals.iter().map(|value| mix(value.map_or(0, order::rank_real) as u64)).collect()
        }
        Column::Texts(texts) => texts.iter().map(|text| xxh3_64(text.unwrap_or_default())).collect(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn texts(values: &[&str]) -> Column {
        Column::Texts(values.iter().map(Some).collect())
    }

    #[test]
    fn composite_keys_sort_part_by_part_and_read_back() {
        let types = [Type::Chararray, Type::Long];
        let words = texts(&["a", "a", "a\0", "ab", "\u{1F600}", "\u{FFFD}"]);
        let numbers = Column::Integers([-5, 3, -9, -9, 0, 0].map(Some).into_iter().collect());
        let keys = combine(&[words, numbers], &types);
        assert_eq!(first_descent(&keys), None);
        assert_eq!(describe(&keys, 2, &types), "('a\0', -9)");
        assert_eq!(describe(&keys, 5, &types), "('\u{FFFD}', 0)");
    }

    #[test]
    fn nans_are_equal_and_zeros_differ() {
        let reals = Column::Reals([-0.0, 0.0, f64::NAN, -f64::NAN].map(Some).into_iter().collect());
        let keys = combine(&[reals], &[Type::Double]);
        assert_eq!(compare(&keys, 0, &keys, 1), Ordering::Less);
        assert_eq!(compare(&keys, 2, &keys, 3), Ordering::Equal);
    }

    #[test]
    fn a_null_part_makes_the_key_null() {
        let numbers = Column::Integers([Some(1), None].into_iter().collect());
        let keys = combine(&[texts(&["a", "a"]), numbers], &[Type::Bytearray, Type::Int]);
        assert_eq!((keys.is_null(0), keys.is_null(1)), (false, true));
    }
}
