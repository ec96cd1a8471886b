//! The first few rows of each group, for a bag that a nested LIMIT bounds.

use pigiron_columns::datum::{self, tag};
use pigiron_columns::{Texts, TextsBuilder, list};

/// What an entry costs beside its bytes.
const ENTRY_BYTES: usize = 48;

/// Takes and gives lists whose items are an encoded sort key and a row, in turn.
pub struct TopRows {
    limit: usize,
    /// Each group's entries in order. An entry is a list of its key and its row.
    groups: Vec<Vec<Box<[u8]>>>,
    bytes: usize,
}

fn key(entry: &[u8]) -> &[u8] {
    list::items(entry).next().flatten().unwrap_or_default()
}

impl TopRows {
    pub fn new(limit: usize) -> Self {
        Self { limit, groups: Vec::new(), bytes: 0 }
    }

    /// A row goes after those with an equal key, which came first.
    pub fn update(&mut self, groups: &[u32], count: usize, lists: &Texts) {
        self.groups.resize_with(count, Vec::new);
        for (&group, items) in groups.iter().zip(lists.iter()) {
            let (kept, mut items) =
                (&mut self.groups[group as usize], list::items(items.unwrap_or_default()));
            while let (Some(Some(own)), Some(row)) = (items.next(), items.next()) {
                let place = kept.partition_point(|entry| key(entry) <= own);
                if place == self.limit {
                    break;
                }
                if kept.len() == self.limit {
                    self.bytes -= kept.pop().map_or(0, |last| last.len() + ENTRY_BYTES);
                }
                let mut entry = Vec::with_capacity(8 + own.len() + row.map_or(0, <[u8]>::len));
                [Some(own), row].into_iter().for_each(|item| list::push(&mut entry, item));
                self.bytes += entry.len() + ENTRY_BYTES;
                kept.insert(place, entry.into());
            }
        }
    }

    pub fn bytes(&self) -> usize {
        self.bytes + size_of_val(&self.groups[..])
    }

    pub fn finish(self) -> Texts {
        let mut lists = TextsBuilder::with_capacity(self.groups.len(), 0);
        for entries in self.groups {
            lists.push_with(|list| entries.iter().for_each(|entry| list.extend_from_slice(entry)));
        }
        lists.finish()
    }
}

/// The tuples of such lists as bags, from the first or from the last.
pub fn kept_rows(lists: &Texts, is_reversed: bool) -> Texts {
    let (mut bags, mut tuples) = (TextsBuilder::with_capacity(lists.len(), lists.text_bytes()), Vec::new());
    for items in lists.iter() {
        tuples.extend(list::items(items.unwrap_or_default()).skip(1).step_by(2).flatten());
        if is_reversed {
            tuples.reverse();
        }
        let fill = |out: &mut Vec<u8>| tuples.drain(..).for_each(|tuple| out.extend_from_slice(tuple));
        bags.push_with(|out| datum::write_with(tag::BAG, out, fill));
    }
    bags.finish()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keeps_the_lowest_keys_and_among_equals_the_earliest() {
        let column = |texts: [&str; 5]| texts.into_iter().map(Some).collect::<Texts>();
        let rows =
            list::of_columns(&[column(["b", "a", "b", "c", "a"]), column(["1", "2", "3", "4", "5"])], 5);
        let mut top = TopRows::new(3);
        top.update(&[0, 0, 0, 1, 0], 2, &rows);
        let text = |items: Option<&[u8]>| {
            list::items(items.unwrap()).flatten().flatten().copied().collect::<Vec<_>>()
        };
        assert_eq!(top.finish().iter().map(text).collect::<Vec<_>>(), [&b"a2a5b1"[..], b"c4"]);
    }
}
