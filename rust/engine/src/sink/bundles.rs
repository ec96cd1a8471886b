//! Rows on their way to the combiner of a GROUP. Those of one key go to Pig together, so that it
//! builds, sorts and compares the key once for all of them.

use std::collections::VecDeque;

use hashbrown::HashTable;
use pigiron_columns::Column;
use pigiron_join::key;

use super::{Output, Sink};
use crate::Result;
use crate::batch::Batch;
use crate::eval::Evaluator;
use crate::memory::Reservation;
use crate::plan::ValueId;
use crate::task::Count;
use crate::wire::rows::{self, Assembled};

/// What the JVM is given at once. It also bounds a bundle, whose rows the JVM holds as tuples.
const OUTPUT_BYTES: usize = 32 << 10;
/// Past this, little is saved for each further byte, and the table leaves the processor's cache.
const MOST_HELD_BYTES: usize = 16 << 20;

struct Bundle {
    hash: u64,
    /// The key, then the rows.
    bytes: Vec<u8>,
    key_bytes: u32,
    rows: u32,
}

/// A bundle's place in the table and its allocation, roughly.
const BUNDLE_OVERHEAD: usize = 2 * size_of::<Bundle>();

pub struct BundleSink {
    evaluator: Evaluator,
    key: Vec<ValueId>,
    values: Vec<ValueId>,
    bundles: HashTable<Bundle>,
    held_bytes: usize,
    /// Fixed, unlike the room that other holders leave, so that a retried task bundles alike.
    most_held_bytes: usize,
    ready: Assembled,
    _reservation: Reservation,
}

impl BundleSink {
    pub fn new(evaluator: Evaluator, key: &[ValueId], values: &[ValueId]) -> Self {
        let most_held_bytes = evaluator.task.budget.floor().min(MOST_HELD_BYTES);
        let mut reservation = evaluator.task.budget.reserve();
        // When they are sent, the bundles are held twice.
        reservation.grow(2 * most_held_bytes);
        Self {
            evaluator,
            key: key.to_vec(),
            values: values.to_vec(),
            bundles: HashTable::new(),
            held_bytes: 0,
            most_held_bytes,
            ready: Assembled::default(),
            _reservation: reservation,
        }
    }

    fn send_all(&mut self, outputs: &mut VecDeque<Output>) {
        self.bundles.drain().for_each(|mut bundle| bundle.send(&mut self.ready, outputs));
        self.held_bytes = 0;
    }
}

impl Bundle {
    fn send(&mut self, ready: &mut Assembled, outputs: &mut VecDeque<Output>) {
        if self.rows > 0 {
            let (key, rows) = self.bytes.split_at(self.key_bytes as usize);
            ready.push_bundle(key, self.rows, rows);
            self.bytes.truncate(self.key_bytes as usize);
            self.rows = 0;
        }
        if ready.bytes() >= OUTPUT_BYTES {
            pass_on(ready, outputs);
        }
    }
}

fn pass_on(ready: &mut Assembled, outputs: &mut VecDeque<Output>) {
    outputs.push_back(Output { rows: ready.rows(), bytes: ready.finish().to_vec() });
    ready.clear();
}

impl Sink for BundleSink {
    fn write(&mut self, mut batch: Batch, outputs: &mut VecDeque<Output>) -> Result<()> {
        let keys = rows::encode_each(&self.evaluator.values(&self.key, &mut batch)?, batch.rows);
        let values = self.evaluator.values(&self.values, &mut batch)?;
        self.evaluator.task.count(Count::RowsBundled, batch.rows);
        let hashes = key::hashes(&Column::Texts(keys.clone()));
        for (row, (key, hash)) in keys.iter().flatten().zip(hashes).enumerate() {
            let has_key = |bundle: &Bundle| &bundle.bytes[..bundle.key_bytes as usize] == key;
            let entry = self.bundles.entry(hash, has_key, |bundle| bundle.hash).or_insert_with(|| {
                self.held_bytes += key.len() + BUNDLE_OVERHEAD;
                Bundle { hash, bytes: key.to_vec(), key_bytes: key.len() as u32, rows: 0 }
            });
            let bundle = entry.into_mut();
            let room = bundle.bytes.capacity();
            rows::push_row(&mut bundle.bytes, &values, row);
            bundle.rows += 1;
            self.held_bytes += bundle.bytes.capacity() - room;
            if bundle.bytes.len() >= OUTPUT_BYTES {
                bundle.send(&mut self.ready, outputs);
            }
        }
        if self.held_bytes > self.most_held_bytes {
            self.send_all(outputs);
        }
        Ok(())
    }

    fn finish(&mut self, outputs: &mut VecDeque<Output>) -> Result<()> {
        self.send_all(outputs);
        pass_on(&mut self.ready, outputs);
        Ok(())
    }
}
