//! Counting the items of bags, tuples and maps. A join gives many rows the same bytes of its table, so a
//! large value is counted only once.

use std::collections::HashMap;

use pigiron_columns::Texts;
use pigiron_columns::datum::Datum;

/// A shorter value is counted faster than it is looked up.
const LARGE_BYTES: usize = 256;

#[derive(Default)]
pub struct Sizes {
    /// Keeps the buffer that `known` refers to, so that no other value can take a known address.
    buffer: Option<Texts>,
    known: HashMap<(*const u8, usize), i64>,
}

impl Sizes {
    /// The number of items in `value`, which lies in `column`.
    pub fn of(&mut self, value: Datum, column: &Texts) -> i64 {
        let (bytes, count) = (value.payload(), || value.items().map(Datum::rows).sum());
        if bytes.len() < LARGE_BYTES {
            return count();
        }
        if !self.buffer.as_ref().is_some_and(|buffer| std::ptr::eq(buffer.data(), column.data())) {
            *self = Self { buffer: Some(column.with_spans(Vec::new())), known: HashMap::new() };
        }
        *self.known.entry((bytes.as_ptr(), bytes.len())).or_insert_with(count)
    }
}

#[cfg(test)]
mod tests {
    use pigiron_columns::{Column, Numbers, Type};
    use pigiron_nested::tuples::{Fields, of_columns};

    use super::*;

    #[test]
    fn a_shared_value_is_counted_once_and_another_buffer_afresh() {
        let (mut sizes, one) = (Sizes::default(), Column::Integers(Numbers::new(vec![1], None)));
        for width in [400, 500] {
            let fields: Vec<_> = (0..width).map(|_| Fields::One(&one, Type::Int)).collect();
            let tuples = of_columns(&fields, 1).take(&[0, 0, 0]);
            assert!(tuples.datums().all(|tuple| sizes.of(tuple.unwrap(), &tuples) == width));
            assert_eq!(sizes.known.len(), 1);
        }
    }
}
