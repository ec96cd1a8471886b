//! What the planner wants to know of a join's input, from a sample of it.

use std::cmp::Reverse;
use std::collections::{HashMap, VecDeque};

use pigiron_columns::Column;
use pigiron_join::{Table, key};

use super::{Output, Sink};
use crate::Result;
use crate::batch::Batch;
use crate::eval::Evaluator;
use crate::plan::ValueId;
use crate::wire::rows;

/// A key seen less often than this may be chance.
const FEWEST_SIGHTINGS: i64 = 8;

/// Ends with rows of a number, a count and a name. The first has the bytes that a table of the
/// sample would take and its rows; each of the others has a common key's hash, rows and text.
pub struct SampleSink {
    evaluator: Evaluator,
    key: Vec<ValueId>,
    values: Vec<ValueId>,
    rows: usize,
    bytes: usize,
    /// Sightings by hash, and the key's text once there are enough.
    histogram: HashMap<u64, (i64, String)>,
}

impl SampleSink {
    pub fn new(evaluator: Evaluator, key: &[ValueId], values: &[ValueId]) -> Self {
        Self {
            evaluator,
            key: key.to_vec(),
            values: values.to_vec(),
            rows: 0,
            bytes: 0,
            histogram: HashMap::new(),
        }
    }
}

impl Sink for SampleSink {
    fn write(&mut self, mut batch: Batch, _outputs: &mut VecDeque<Output>) -> Result<()> {
        let keys = self.evaluator.key(&self.key, &mut batch)?;
        let columns = self.evaluator.values(&self.values, &mut batch)?;
        self.rows += batch.rows;
        self.bytes += columns.iter().map(Column::bytes).sum::<usize>() + batch.rows * Table::BYTES_PER_ROW;
        for (row, hash) in key::hashes(&keys).into_iter().enumerate().filter(|&(row, _)| !keys.is_null(row)) {
            let (sightings, name) = self.histogram.entry(hash).or_default();
            *sightings += 1;
            if *sightings == FEWEST_SIGHTINGS {
                *name = key::describe(&keys, row, &self.evaluator.task.plan.types(&self.key));
            }
        }
        Ok(())
    }

    fn finish(&mut self, outputs: &mut VecDeque<Output>) -> Result<()> {
        let seen = self.histogram.drain().map(|(hash, (sightings, name))| (hash as i64, sightings, name));
        let mut lines: Vec<_> = seen.filter(|line| line.1 >= FEWEST_SIGHTINGS).collect();
        lines.sort_by_key(|line| (Reverse(line.1), line.0));
        lines.insert(0, (self.bytes as i64, self.rows as i64, String::new()));
        let columns = [
            Column::Integers(lines.iter().map(|line| Some(line.0)).collect()),
            Column::Integers(lines.iter().map(|line| Some(line.1)).collect()),
            Column::Texts(lines.iter().map(|line| Some(&line.2)).collect()),
        ];
        outputs.push_back(Output { bytes: rows::encode(&columns, lines.len()), rows: lines.len() });
        Ok(())
    }
}
