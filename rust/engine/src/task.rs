//! What the operators of a running stage share.

use std::cell::{Cell, RefCell};
use std::path::PathBuf;
use std::rc::Rc;
use std::time::{Duration, Instant};

use serde::Deserialize;

use crate::memory::Budget;
use crate::plan::Plan;
use crate::{Extent, Host, Result};

/// What only the task knows.
#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Settings {
    /// The exchange that this stage feeds; none for the stage that ends in the plan's sink.
    pub exchange: Option<u32>,
    pub memory: usize,
    pub spill_directories: Vec<PathBuf>,
    /// Functions that must not run natively in this JVM.
    pub withheld: Vec<String>,
}

/// One piece of a stage's input.
#[derive(Debug)]
pub enum Input {
    /// Part of the LOAD that drives the stage.
    Split(Extent),
    /// Rows from Pig, or a block from another stage.
    Block(Vec<u8>),
    /// There is no more.
    End,
}

/// In the order of `pigiron.settings.Count`. The rows read from each LOAD follow.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs)]
pub enum Count {
    RowsRead,
    RowsWritten,
    RowsJoined,
    RowsShuffled,
    RowsProbed,
    RowsBundled,
    ShortRows,
    LongRows,
    BadValues,
    JvmValues,
    SpilledBytes,
    PeakNativeBytes,
    ConversionFailed,
    TooLarge,
    MissingField,
    DivideByZero,
    BytesSampled,
}

const COUNTS: usize = Count::BytesSampled as usize + 1;

/// How many bad records of each kind a stage's log shows.
const EXAMPLES: usize = 5;

pub struct Task {
    pub plan: Plan,
    pub settings: Settings,
    pub host: Box<dyn Host>,
    pub budget: Rc<Budget>,
    /// The input that was offered and is not yet taken.
    pub inbox: RefCell<Option<Input>>,
    counts: RefCell<Vec<u64>>,
    examples: [Cell<usize>; COUNTS],
    last_progress: Cell<Instant>,
}

impl Task {
    pub fn new(plan: Plan, settings: Settings, host: Box<dyn Host>) -> Self {
        Self {
            plan,
            budget: Budget::new(settings.memory),
            settings,
            host,
            inbox: RefCell::default(),
            counts: RefCell::new(vec![0; COUNTS]),
            examples: Default::default(),
            last_progress: Cell::new(Instant::now()),
        }
    }

    pub fn count(&self, count: Count, more: usize) {
        self.counts.borrow_mut()[count as usize] += more as u64;
    }

    pub fn count_read(&self, load: usize, rows: usize) {
        self.count(Count::RowsRead, rows);
        let mut counts = self.counts.borrow_mut();
        let len = counts.len().max(COUNTS + load + 1);
        counts.resize(len, 0);
        counts[COUNTS + load] += rows as u64;
    }

    /// The totals so far.
    pub fn counts(&self) -> Vec<u64> {
        let mut counts = self.counts.borrow().clone();
        counts[Count::PeakNativeBytes as usize] = self.budget.peak() as u64;
        counts
    }

    /// Runs `look` without counting anything: it reads rows that are read again in earnest.
    pub fn uncounted<T>(&self, look: impl FnOnce() -> T) -> T {
        let counts = self.counts.borrow().clone();
        let shown = self.examples.each_ref().map(|shown| shown.replace(EXAMPLES));
        let seen = look();
        self.counts.replace(counts);
        self.examples.iter().zip(shown).for_each(|(examples, shown)| examples.set(shown));
        seen
    }

    /// Logs bad records for as long as they are the first of their kind. Declaring only a file's
    /// first columns is common and loses nothing that was asked for, so long rows are no warning.
    pub fn show(&self, kind: Count, records: impl Iterator<Item = String>) {
        let shown = &self.examples[kind as usize];
        let level = if matches!(kind, Count::LongRows) { log::Level::Info } else { log::Level::Warn };
        for record in records.take(if self.plan.is_sample() { 0 } else { EXAMPLES - shown.get() }) {
            shown.set(shown.get() + 1);
            log::log!(level, "{record}");
        }
    }

    /// To be called for each batch of work that may not end in output.
    pub fn keep_alive(&self) -> Result<()> {
        if self.last_progress.get().elapsed() > Duration::from_millis(200) {
            self.last_progress.set(Instant::now());
            self.host.progress()?;
        }
        Ok(())
    }
}
