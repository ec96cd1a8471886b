//! A stable sort of any number of rows. Their first column is their encoded key.

use std::cmp::Ordering;
use std::rc::Rc;

use pigiron_columns::{Chunk, Slices};
use pigiron_sort::{SORT_BYTES_PER_ROW, sorted_rows};

use super::Spill;
use crate::Result;
use crate::memory::{BATCH_BYTES, Reservation};
use crate::stream::{self, Boxed, Poll, Stream};
use crate::task::Task;

const FEWEST_MERGED: usize = 4;
const MOST_MERGED: usize = 64;

/// Holds rows while they fit, and otherwise writes them out as a sorted run.
pub struct Sorter {
    task: Rc<Task>,
    reservation: Rc<Reservation>,
    held: Chunk,
    held_bytes: usize,
    /// In input order, each with the number of merges that made it.
    runs: Vec<(Spill, u32)>,
}

impl Sorter {
    pub fn new(task: &Rc<Task>, reservation: Rc<Reservation>) -> Self {
        Self { task: Rc::clone(task), reservation, held: Chunk::default(), held_bytes: 0, runs: Vec::new() }
    }

    pub fn rows_held(&self) -> usize {
        self.held.rows
    }

    /// Adds rows, and returns whether all that is held still fits.
    pub fn add(&mut self, rows: &Chunk) -> bool {
        self.held.append(rows);
        self.held_bytes += rows.bytes() + rows.rows * SORT_BYTES_PER_ROW;
        self.reservation.hold(self.held_bytes)
    }

    /// Whether at least half of the sorter's share is free.
    pub fn has_much_room(&self) -> bool {
        self.held_bytes <= self.reservation.share() / 2
    }

    /// Gives up the rows that are held, in order.
    pub fn drain(&mut self, most_bytes: usize) -> Slices {
        self.held_bytes = 0;
        sorted(std::mem::take(&mut self.held), most_bytes)
    }

    /// Writes the rows that are held to disk.
    pub fn spill(&mut self) -> Result<()> {
        let mut run = Spill::new(&self.task);
        self.drain(Spill::BLOCK_BYTES).try_for_each(|rows| run.write(&rows))?;
        self.reservation.hold(0);
        self.runs.push((run, 0));
        // Merging runs of one size as they come bounds the open files, and the passes over each row.
        while let Some(start) = self.runs.len().checked_sub(self.most_merged())
            && self.runs[start].1 == self.runs[self.runs.len() - 1].1
        {
            self.merge_from(start)?;
        }
        Ok(())
    }

    /// A merge holds a block of each run, and a copy of them all.
    fn most_merged(&self) -> usize {
        (self.reservation.share() / (3 * Spill::BLOCK_BYTES)).clamp(FEWEST_MERGED, MOST_MERGED)
    }

    fn merge_from(&mut self, start: usize) -> Result<()> {
        let merges = self.runs[start].1 + 1;
        let (mut merge, mut run) =
            (Merge::new(self.runs.split_off(start), Spill::BLOCK_BYTES), Spill::new(&self.task));
        while let Poll::Ready(rows) = merge.poll()? {
            run.write(&rows)?;
        }
        self.runs.push((run, merges));
        Ok(())
    }

    /// All rows, in order.
    pub fn finish(&mut self) -> Result<Boxed<Chunk>> {
        if self.runs.is_empty() {
            return Ok(stream::of(self.drain(BATCH_BYTES / 4)));
        }
        self.spill()?;
        while self.runs.len() > self.most_merged() {
            self.merge_from(self.runs.len() - self.most_merged())?;
        }
        Ok(Box::new(Merge::new(std::mem::take(&mut self.runs), BATCH_BYTES / 4)))
    }
}

fn sorted(rows: Chunk, most_bytes: usize) -> Slices {
    match rows.columns.first().and_then(|keys| sorted_rows(keys.texts())) {
        Some(order) => rows.slices_in(order, most_bytes),
        None => rows.slices(most_bytes),
    }
}

/// Merges runs a block at a time. Each step finds the block that ends lowest, takes from every run the
/// rows up to that end, and sorts those.
struct Merge {
    /// Each run, its current block, and the first row of that block that is left.
    runs: Vec<(Spill, Chunk, usize)>,
    ready: Slices,
    most_bytes: usize,
}

impl Merge {
    fn new(runs: Vec<(Spill, u32)>, most_bytes: usize) -> Self {
        let runs = runs.into_iter().map(|(run, _)| (run, Chunk::default(), 0)).collect();
        Self { runs, ready: Slices::default(), most_bytes }
    }

    fn step(&mut self) -> Result<bool> {
        for (run, block, start) in self.runs.iter_mut().filter(|(_, block, start)| *start == block.rows) {
            (*block, *start) = (run.read()?.unwrap_or_default(), 0);
        }
        self.runs.retain(|(_, block, _)| block.rows > 0);
        let ends = self.runs.iter().map(|(_, block, _)| key(block, block.rows - 1).to_vec());
        let Some((bound, lowest)) = ends.zip(0..).min() else { return Ok(false) };
        let mut rows = Chunk::default();
        for (index, (_, block, start)) in self.runs.iter_mut().enumerate() {
            // Rows that equal the bound must wait if an earlier run may have more of them.
            let is_due = |&row: &u32| {
                key(block, row as usize).cmp(&bound).then(index.cmp(&lowest)) != Ordering::Greater
            };
            let due: Vec<_> = (*start as u32..block.rows as u32).take_while(is_due).collect();
            if !due.is_empty() {
                rows.append(&block.take(&due));
                *start += due.len();
            }
        }
        self.ready = sorted(rows, self.most_bytes);
        Ok(true)
    }
}

fn key(rows: &Chunk, row: usize) -> &[u8] {
    rows.columns[0].texts().get(row).unwrap_or_default()
}

impl Stream<Chunk> for Merge {
    fn poll(&mut self) -> Result<Poll<Chunk>> {
        loop {
            match self.ready.next() {
                None if self.step()? => {}
                rows => return Ok(rows.into()),
            }
        }
    }
}
