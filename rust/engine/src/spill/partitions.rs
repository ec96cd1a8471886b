//! Rows spilled by the hash of their keys, so that each partition can be worked on alone.

use std::rc::Rc;

use pigiron_columns::{Chunk, Column};
use pigiron_keys::{hashes, mix};

use super::{Scatter, Spill};
use crate::Result;
use crate::memory::BATCH_BYTES;
use crate::task::Task;

const FAN_OUT: u64 = 16;

pub struct Partitions {
    spills: Vec<Spill>,
    waiting: Scatter,
    /// How often these rows have been spilled before. Each time takes other bits of the hash.
    pub depth: u64,
}

impl Partitions {
    pub fn new(task: &Rc<Task>, depth: u64) -> Self {
        Self { spills: (0..FAN_OUT).map(|_| Spill::new(task)).collect(), waiting: Scatter::default(), depth }
    }

    /// Takes a whole table as well as a batch. `key` gives the keys of some of its rows.
    pub fn write(&mut self, rows: Chunk, key: impl Fn(&Chunk) -> Column) -> Result<()> {
        for slice in rows.slices(BATCH_BYTES) {
            let partition = |hash: u64| (mix(hash ^ (self.depth + 1)) % FAN_OUT) as u32;
            self.waiting.add(&slice, &hashes(&key(&slice)).into_iter().map(partition).collect::<Vec<_>>());
            if self.waiting.bytes() >= BATCH_BYTES {
                self.flush()?;
            }
        }
        Ok(())
    }

    fn flush(&mut self) -> Result<()> {
        let mut chunks = self.waiting.drain(Spill::BLOCK_BYTES);
        chunks.try_for_each(|(partition, rows)| self.spills[partition as usize].write(&rows))
    }

    pub fn finish(mut self) -> Result<Vec<Spill>> {
        self.flush()?;
        Ok(self.spills)
    }
}
