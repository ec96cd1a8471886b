//! Regroups rows by their destination, for a shuffle or a spill.

use pigiron_columns::{Chunk, Slices};

/// Collects rows for all destinations in one buffer, so that the work for a batch does not grow with
/// their number.
#[derive(Default)]
pub struct Scatter {
    rows: Chunk,
    destinations: Vec<u32>,
    bytes: usize,
}

impl Scatter {
    pub fn add(&mut self, rows: &Chunk, destinations: &[u32]) {
        self.rows.append(rows);
        self.destinations.extend_from_slice(destinations);
        self.bytes += rows.bytes() + 2 * size_of_val(destinations);
    }

    pub fn bytes(&self) -> usize {
        self.bytes
    }

    /// Gives up the rows: each destination's in their order, in chunks of at most `most_bytes`.
    pub fn drain(&mut self, most_bytes: usize) -> Scattered {
        let Self { rows, destinations, .. } = std::mem::take(self);
        let mut counts = vec![0; destinations.iter().max().map_or(0, |&last| last as usize + 1)];
        destinations.iter().for_each(|&destination| counts[destination as usize] += 1);
        let mut lists: Vec<Vec<u32>> = counts.into_iter().map(Vec::with_capacity).collect();
        (0..).zip(destinations).for_each(|(row, destination)| lists[destination as usize].push(row));
        lists.reverse();
        Scattered { rows, lists, started: 0, slices: Slices::default(), most_bytes }
    }
}

/// Chunks, each with its destination.
#[derive(Default)]
pub struct Scattered {
    rows: Chunk,
    /// The rows of the destinations that are still to come, the next one last.
    lists: Vec<Vec<u32>>,
    started: u32,
    slices: Slices,
    most_bytes: usize,
}

impl Iterator for Scattered {
    type Item = (u32, Chunk);

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            if let Some(chunk) = self.slices.next() {
                return Some((self.started - 1, chunk));
            }
            let Some(list) = self.lists.pop() else {
                *self = Self::default();
                return None;
            };
            self.started += 1;
            if !list.is_empty() {
                self.slices = self.rows.clone().slices_in(list, self.most_bytes);
            }
        }
    }
}
