//! Looks at a script's files on the client, for the planner.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::rc::Rc;

use pigiron_columns::Column;
use pigiron_join::Table;
use pigiron_keys::hashes;
use pigiron_plan::{CommonKey, Key, LoadInfo, Operator, Plan, Sample, Sampler, ValueId, from_json};

use crate::batch::Batch;
use crate::counters::Count;
use crate::eval::Evaluator;
use crate::operators::sample_keys::KeySample;
use crate::pipeline::{self, Driver, Pipeline};
use crate::stream::Boxed;
use crate::task::{Settings, Task};
use crate::wire::{Header, block};
use crate::{Error, Extent, Host, Input, Result};

const WINDOW_BYTES: u64 = 24 << 10;
/// How much is read of a file that cannot be searched.
const HEAD_BYTES: usize = 256 << 10;
/// Compressed files up to this size in all are read whole, because their heads do not tell their size.
const SMALL_COMPRESSED_BYTES: u64 = 8 << 20;
/// But no further than this, once they are expanded.
const MOST_EXPANDED_BYTES: usize = 64 << 20;
/// A join can make any number of rows of a few, so the rows that come out are bounded too.
const MOST_OUTPUT_BYTES: usize = 128 << 20;
/// Keys are counted in this many rows.
const MOST_COUNTED_ROWS: usize = 1 << 17;
const MOST_KEPT_KEYS: usize = 1 << 14;
/// A key seen less often than this may be chance.
const FEWEST_SIGHTINGS: usize = 8;

/// Runs the planner's sampling plans.
pub struct FileSampler {
    host: Rc<dyn Host>,
    settings: Settings,
}

impl FileSampler {
    /// `settings` are those of a stage, in JSON.
    pub fn new(host: Rc<dyn Host>, settings: &[u8]) -> Result<Self> {
        Ok(Self { host, settings: from_json(settings)? })
    }

    fn start(&self, plan: Plan) -> Result<Sampling> {
        let task = Task::new(plan, self.settings.clone(), Rc::clone(&self.host));
        let (root, evaluator) = (task.plan.outputs[0], Evaluator::new(Rc::clone(&task)));
        let Operator::ToSample { key, values } = task.plan.operator(root).clone() else {
            return Err(Error::Internal("a sampling plan does not end in a sample".into()));
        };
        let rows = Pipeline::new(evaluator.clone()).open(task.plan.input(root), Driver::Inbox)?;
        Ok(Sampling { evaluator, rows, key, values })
    }

    fn quietly<T>(&self, plan: Plan, look: impl FnOnce(&mut Sampling) -> Result<T>) -> Option<T> {
        let outcome = self.start(plan).and_then(|mut sampling| {
            Rc::clone(&sampling.evaluator.task).counters.uncounted(|| look(&mut sampling))
        });
        outcome.inspect_err(|error| log::debug!("an input could not be sampled: {error}")).ok()
    }
}

impl Sampler for FileSampler {
    fn sample(&self, plan: Plan, load: &LoadInfo, windows: u64) -> Option<Sample> {
        self.quietly(plan, |sampling| sampling.sample(load, windows))
    }

    fn order_files(&self, plan: Plan, load: &LoadInfo) -> Option<Vec<usize>> {
        self.quietly(plan, |sampling| {
            let first_key = |(file, info)| Ok((sampling.first_key(Extent::whole(file, info))?, file));
            let mut firsts = load.files.iter().enumerate().map(first_key).collect::<Result<Vec<_>>>()?;
            firsts.sort();
            Ok(firsts.into_iter().map(|(_, file)| file).collect())
        })
    }
}

struct Sampling {
    evaluator: Evaluator,
    rows: Boxed<Batch>,
    key: Key,
    values: Vec<ValueId>,
}

#[derive(Default)]
struct Sightings {
    rows: usize,
    windows: usize,
    last_window: usize,
    /// The key's hash in a join and its text, once it has been seen often enough.
    common: Option<(i64, String)>,
}

#[derive(Default)]
struct Tally {
    rows: usize,
    bytes: usize,
    sent_bytes: usize,
    counted_rows: usize,
    keys: HashMap<u64, Sightings>,
}

impl Sampling {
    fn offer(&self, extent: Extent, most_bytes: usize) {
        let task = &self.evaluator.task;
        task.segment.is_skipped.set(false);
        task.segment.bytes_left.set(Some(most_bytes));
        task.inbox.replace(Some(Input::Split(extent, String::new())));
    }

    fn first_key(&mut self, extent: Extent) -> Result<Option<Vec<u8>>> {
        self.offer(extent, usize::MAX);
        let (evaluator, key, mut first) = (&self.evaluator, &self.key, None);
        pipeline::drain(&mut self.rows, |mut batch| {
            let (keys, encoded) =
                (evaluator.join_key(key, &mut batch)?, evaluator.encoded_key(key, &mut batch)?);
            let row = (0..batch.rows).find(|&row| !keys.is_null(row));
            first = first.take().or(row.and_then(|row| encoded.get(row)).map(<[u8]>::to_vec));
            evaluator.task.segment.is_skipped.set(first.is_some());
            Ok(true)
        })?;
        Ok(first)
    }

    fn sample(&mut self, load: &LoadInfo, windows: u64) -> Result<Sample> {
        let task = Rc::clone(&self.evaluator.task);
        let (mut tally, mut keys, mut sample) =
            (Tally::default(), KeySample::new(MOST_KEPT_KEYS), Sample::default());
        let compressed_bytes = (load.text_bytes() - load.size.bytes) / 4;
        let reads_whole =
            (1..=SMALL_COMPRESSED_BYTES).contains(&compressed_bytes) && load.files.len() as u64 <= windows;
        let (mut read_bytes, mut covered_bytes) = (0, 0);
        for (window, extent) in spread(load, windows, reads_whole).into_iter().enumerate() {
            let allowed =
                if reads_whole { MOST_EXPANDED_BYTES.saturating_sub(read_bytes) } else { HEAD_BYTES };
            let before = (tally.rows, task.counters.get(Count::StreamedRows));
            self.offer(extent, allowed);
            let (evaluator, key, values) = (&self.evaluator, &self.key, &self.values);
            pipeline::drain(&mut self.rows, |mut batch| {
                let encoded = evaluator.encoded_key(key, &mut batch)?;
                keys.add(&task, &batch, &encoded);
                let rows = evaluator.chunk(values, &mut batch)?;
                tally.bytes += rows.bytes() + rows.rows * Table::BYTES_PER_ROW;
                tally.sent_bytes += block::encode(Header::main(rows.rows), &rows.columns).len();
                tally.count(evaluator, key, &mut batch, &hashes(&Column::Texts(encoded)), window + 1)?;
                Ok(tally.bytes < MOST_OUTPUT_BYTES)
            })?;
            let left = task.segment.bytes_left.get().unwrap_or(0);
            read_bytes += allowed - left;
            covered_bytes += if left > 0 { extent.end - extent.start } else { 0 };
            sample.has_gaps |= tally.rows == before.0 && task.counters.get(Count::StreamedRows) > before.1;
            if tally.bytes >= MOST_OUTPUT_BYTES {
                sample.is_rough = true;
                break;
            }
        }
        let is_whole = covered_bytes >= load.size.bytes;
        let scale =
            if is_whole { 1.0 } else { (load.text_bytes() as f64 / read_bytes.max(1) as f64).max(1.0) };
        Ok(Sample {
            rows: (tally.rows as f64 * scale) as u64,
            bytes: (tally.bytes as f64 * scale) as u64,
            sent_bytes: (tally.sent_bytes as f64 * scale) as u64,
            needs_jvm: 20 * task.counters.get(Count::JvmValues) > task.counters.get(Count::StreamedRows),
            is_rough: sample.is_rough || (compressed_bytes > 0 && !is_whole),
            selectivity: tally.rows as f64 / task.counters.get(Count::StreamedRows).max(1) as f64,
            distinct_keys: tally.distinct_keys(),
            common_keys: tally.common_keys(),
            keys: keys.finish(),
            ..sample
        })
    }
}

impl Tally {
    fn count(
        &mut self,
        evaluator: &Evaluator,
        key: &Key,
        batch: &mut Batch,
        own_hashes: &[u64],
        window: usize,
    ) -> Result<()> {
        self.rows += batch.rows;
        if self.counted_rows >= MOST_COUNTED_ROWS {
            return Ok(());
        }
        self.counted_rows += batch.rows;
        let may_be_joined = key.parts.iter().all(|part| !part.is_descending && !part.is_row);
        let join_keys = evaluator.join_key(key, batch)?;
        for (row, (&hash, join_hash)) in own_hashes.iter().zip(hashes(&join_keys)).enumerate() {
            let seen = self.keys.entry(hash).or_default();
            seen.rows += 1;
            seen.windows += usize::from(std::mem::replace(&mut seen.last_window, window) != window);
            if seen.rows == FEWEST_SIGHTINGS && !join_keys.is_null(row) && may_be_joined {
                seen.common =
                    Some((join_hash as i64, evaluator.task.plan.codec(key).describe(&join_keys, row)));
            }
        }
        Ok(())
    }

    /// In a sorted file each window has few keys, but has them to itself.
    fn distinct_keys(&self) -> Option<u64> {
        let in_one_window = self.keys.values().filter(|seen| seen.windows == 1).count();
        (4 * in_one_window < self.keys.len()).then_some(self.keys.len() as u64)
    }

    fn common_keys(&self) -> Vec<CommonKey> {
        let mut common: Vec<_> =
            self.keys.values().filter_map(|seen| Some((Reverse(seen.rows), seen.common.clone()?))).collect();
        common.sort();
        let key = |(Reverse(rows), (hash, text))| CommonKey {
            hash,
            text,
            share: rows as f64 / self.counted_rows as f64,
        };
        common.into_iter().map(key).collect()
    }
}

/// One window at the start of each equal part of the input. A file that cannot be searched is read
/// from its start.
fn spread(load: &LoadInfo, windows: u64, reads_whole: bool) -> Vec<Extent> {
    let (step, mut start, mut extents) = (WINDOW_BYTES.max(load.size.bytes / windows), 0, Vec::new());
    for (file, info) in load.files.iter().enumerate() {
        let starts = (start..info.len).step_by(step as usize);
        if info.is_searchable {
            extents.extend(starts.clone().map(|start| Extent {
                file,
                start,
                end: info.len.min(start + WINDOW_BYTES),
            }));
        } else if reads_whole || start < info.len {
            extents.push(Extent::whole(file, info));
        }
        start = start + starts.count() as u64 * step - info.len;
    }
    extents
}
