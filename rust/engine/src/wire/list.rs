//! A row without a schema, held in one value: each item is its length, or -1 for null, then its bytes.

use pigiron_columns::{Texts, TextsBuilder};

use super::Cursor;

pub(super) const NULL: u32 = u32::MAX;

#[inline]
pub fn push(list: &mut Vec<u8>, item: Option<&[u8]>) {
    list.extend(item.map_or(NULL, |item| item.len() as u32).to_le_bytes());
    list.extend_from_slice(item.unwrap_or_default());
}

pub fn items(list: &[u8]) -> impl Iterator<Item = Option<&[u8]>> {
    let mut cursor = Cursor { bytes: list, at: 0 };
    std::iter::from_fn(move || {
        let len = (cursor.at < list.len()).then(|| cursor.u32())?;
        Some((len != NULL).then(|| cursor.take(len as usize)))
    })
}

pub fn size_of_items(items: &Texts) -> usize {
    items.text_bytes() + 4 * items.len()
}

pub fn of_columns(columns: &[Texts], rows: usize) -> Texts {
    let mut lists = TextsBuilder::with_capacity(rows, columns.iter().map(size_of_items).sum());
    for row in 0..rows {
        lists.push_with(|list| columns.iter().for_each(|column| push(list, column.get(row))));
    }
    lists.finish()
}
