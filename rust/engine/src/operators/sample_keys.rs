//! An even sample of a stream's keys, from which ranges are cut.

use pigiron_columns::{Chunk, Column, Texts};
use pigiron_plan::{Key, ValueId};
use pigiron_sort::Bound;

use crate::batch::Batch;
use crate::eval::Evaluator;
use crate::memory::BATCH_BYTES;
use crate::stream::{self, Boxed};
use crate::task::Task;

/// Every task that partitions the rows reads the samples of all tasks, so each is small.
const KEYS_PER_TASK: usize = 256;
/// A bound need not be a whole key, and a long one would only cost memory.
const MOST_KEY_BYTES: usize = 1024;

/// Keeps every `stride`th key. Whenever it has too many, it drops half of them and doubles the stride.
pub struct KeySample {
    kept: Vec<Bound>,
    most: usize,
    stride: usize,
    seen: usize,
}

impl KeySample {
    pub fn new(most: usize) -> Self {
        Self { kept: Vec::new(), most, stride: 1, seen: 0 }
    }

    pub fn add(&mut self, task: &Task, batch: &Batch, keys: &Texts) {
        while self.kept.len() * self.stride < self.seen + batch.rows {
            let row = self.kept.len() * self.stride - self.seen;
            let key = keys.get(row).unwrap_or_default();
            self.kept.push(Bound {
                key: key[..key.len().min(MOST_KEY_BYTES)].to_vec(),
                place: batch.place(task, row),
            });
            if self.kept.len() == self.most {
                self.kept = std::mem::take(&mut self.kept).into_iter().step_by(2).collect();
                self.stride *= 2;
            }
        }
        self.seen += batch.rows;
    }

    /// The keys, each with the number of rows that it stands for.
    pub fn finish(self) -> Vec<(Bound, u64)> {
        self.kept.into_iter().map(|bound| (bound, self.stride as u64)).collect()
    }
}

pub fn open(evaluator: &Evaluator, input: Boxed<Batch>, key: &Key, outputs: [ValueId; 3]) -> Boxed<Batch> {
    let (evaluator, key) = (evaluator.clone(), key.clone());
    let add = move |sample: &mut KeySample, mut batch: Batch| {
        let keys = evaluator.encoded_key(&key, &mut batch)?;
        sample.add(&evaluator.task, &batch, &keys);
        Ok(())
    };
    stream::collect(input, KeySample::new(KEYS_PER_TASK), add, move |sample| {
        let keys = sample.finish();
        let rows = Chunk::new(vec![
            Column::Texts(keys.iter().map(|(bound, _)| Some(&bound.key)).collect()),
            Column::Texts(keys.iter().map(|(bound, _)| Some(&bound.place)).collect()),
            Column::Integers(keys.iter().map(|&(_, weight)| Some(weight as i64)).collect()),
        ]);
        Ok(stream::of(rows.slices(BATCH_BYTES).map(move |rows| Batch::of(rows, &outputs))))
    })
}

/// Reads back the columns that [`open`] gives.
pub fn read(columns: &[Column]) -> impl Iterator<Item = (Bound, u64)> {
    let bounds = columns[0].texts().iter().flatten().zip(columns[1].texts().iter().flatten());
    let bounds = bounds.map(|(key, place)| Bound { key: key.to_vec(), place: place.to_vec() });
    bounds.zip(columns[2].integers().values().iter().map(|&weight| weight as u64))
}
