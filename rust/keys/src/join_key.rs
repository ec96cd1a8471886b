//! Keys as a join sees them: one column of integers or of bytes, in the order by value.
//!
//! A key with a null in it is null, and matches nothing. A key of one part needs no encoding.

use std::cmp::Ordering;

use pigiron_columns::{Column, NO_ROW, Type, order};

use crate::{Codec, by_value};

impl Codec {
    /// The type of the column that [`Self::join_key`] gives.
    pub fn join_key_type(&self) -> Type {
        match self.parts[..] {
            [part] if !matches!(part.of, Type::Chararray | Type::Bytearray) => Type::Long,
            _ => Type::Bytearray,
        }
    }

    /// Makes one key of its parts.
    pub fn join_key(&self, columns: &[Column]) -> Column {
        match columns {
            [Column::Reals(reals)] => Column::Integers(reals.map(order::rank_real)),
            [single] => single.clone(),
            _ => {
                let rows = columns[0].len();
                let has_null = |row| columns.iter().any(|column| column.is_null(row));
                let picks = (0..rows).map(|row| if has_null(row) { NO_ROW } else { row as u32 });
                Column::Texts(by_value::encode(self, columns, rows).take(&picks.collect::<Vec<_>>()))
            }
        }
    }

    /// The join key in `row`, as a user would write it.
    pub fn describe(&self, keys: &Column, row: usize) -> String {
        match (&self.parts[..], keys.take(&[row as u32])) {
            ([part], Column::Integers(ranks)) if matches!(part.of, Type::Float | Type::Double) => {
                describe(&Column::Reals(ranks.map(order::unrank_real)), part.of)
            }
            ([part], value) => describe(&value, part.of),
            (parts, _) => {
                let mut key = keys.texts().get(row).unwrap_or_default();
                let parts = parts.iter().map(|part| describe(&by_value::decode(&mut key, part.of), part.of));
                format!("({})", parts.collect::<Vec<_>>().join(", "))
            }
        }
    }
}

fn describe(value: &Column, of: Type) -> String {
    match value {
        Column::Integers(truth) if of == Type::Boolean => (truth.values()[0] != 0).to_string(),
        Column::Integers(integer) => integer.values()[0].to_string(),
        Column::Reals(real) => real.values()[0].to_string(),
        Column::Texts(text) => format!("'{}'", String::from_utf8_lossy(text.get(0).unwrap_or_default())),
    }
}

/// Compares two join keys that are not null.
pub fn compare(a: &Column, a_row: usize, b: &Column, b_row: usize) -> Ordering {
    match a {
        Column::Texts(a) => a.get(a_row).cmp(&b.texts().get(b_row)),
        _ => a.integers().values()[a_row].cmp(&b.integers().values()[b_row]),
    }
}

/// The first row whose join key is less than the one before it. No key may be null.
pub fn first_descent(keys: &Column) -> Option<usize> {
    let before = match keys {
        Column::Texts(texts) => texts.iter().zip(texts.iter().skip(1)).position(|(a, b)| a > b),
        _ => keys.integers().values().windows(2).position(|pair| pair[0] > pair[1]),
    };
    before.map(|row| row + 1)
}
