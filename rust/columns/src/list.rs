//! Several values held in one, such as a row without a schema.
//!
//! Each item is its length in four little-endian bytes, or -1 for null, and then its bytes.

use crate::{Texts, TextsBuilder};

/// The length that stands for a null.
pub const NULL: u32 = u32::MAX;

/// Adds an item to the end of a list.
#[inline]
pub fn push(list: &mut Vec<u8>, item: Option<&[u8]>) {
    list.extend(item.map_or(NULL, |item| item.len() as u32).to_le_bytes());
    list.extend_from_slice(item.unwrap_or_default());
}

/// The items of a list, in order.
pub fn items(mut list: &[u8]) -> impl Iterator<Item = Option<&[u8]>> {
    std::iter::from_fn(move || {
        let (len, rest) = list.split_first_chunk()?;
        let len = Some(u32::from_le_bytes(*len)).filter(|&len| len != NULL);
        let item;
        (item, list) = rest.split_at(len.unwrap_or(0) as usize);
        Some(len.map(|_| item))
    })
}

/// The bytes that these values take as items.
pub fn size_of_items(items: &Texts) -> usize {
    items.text_bytes() + 4 * items.len()
}

/// The lists, each with nulls added until it has at least `width` items.
pub fn padded(lists: &Texts, width: usize) -> Texts {
    let missing = |list: &[u8]| width - items(list).take(width).count();
    if lists.iter().flatten().all(|list| missing(list) == 0) {
        return lists.clone();
    }
    let pad = |list: &[u8]| [list, &NULL.to_le_bytes().repeat(missing(list))].concat();
    lists.iter().map(|list| list.map(pad)).collect()
}

/// A list for each row, with an item for each column.
pub fn of_columns(columns: &[Texts], rows: usize) -> Texts {
    let mut lists = TextsBuilder::with_capacity(rows, columns.iter().map(size_of_items).sum());
    for row in 0..rows {
        lists.push_with(|list| columns.iter().for_each(|column| push(list, column.get(row))));
    }
    lists.finish()
}
