//! The whole bag of each group.

use std::io;

use pigiron_columns::{Texts, rows_where};
use pigiron_nested::{BagsBuilder, RunStore};

/// Takes tuples, or bags of them, and gives each group's in the order in which they came.
#[derive(Default)]
pub struct Collector {
    items: Texts,
    groups: Vec<u32>,
}

impl Collector {
    /// Adds each item to its group.
    pub fn update(&mut self, groups: &[u32], items: &Texts) {
        let present = rows_where(items.len(), |row| !items.spans()[row].is_null());
        self.items.append(&items.take(&present));
        self.groups.extend(present.iter().map(|&row| groups[row as usize]));
    }

    /// The memory in use, with the copy that finishing makes.
    pub fn bytes(&self) -> usize {
        2 * self.items.data().len() + 24 * self.groups.len()
    }

    /// A bag for each of so many groups.
    pub fn finish(self, groups: usize, store: &dyn RunStore) -> io::Result<Texts> {
        let mut starts = vec![0; groups];
        self.groups.iter().for_each(|&group| starts[group as usize] += 1);
        starts.iter_mut().fold(0, |before, count| before + std::mem::replace(count, before));
        let mut order = vec![0; self.groups.len()];
        for (row, &group) in (0..).zip(&self.groups) {
            order[starts[group as usize]] = row;
            starts[group as usize] += 1;
        }
        let mut bags = BagsBuilder::new(store, self.items.data().len() + 8 * groups);
        for rows in order.chunks(256) {
            let items = self.items.take(rows);
            items.prefetch();
            let mut items = rows.iter().zip(items.datums().flatten());
            items.try_for_each(|(&row, item)| bags.add(self.groups[row as usize], item))?;
        }
        Ok(bags.finish(groups))
    }
}
