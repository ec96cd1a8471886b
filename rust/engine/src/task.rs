//! What the operators of a running stage share.

use std::cell::{Cell, RefCell};
use std::io;
use std::path::PathBuf;
use std::rc::Rc;
use std::sync::Arc;
use std::time::{Duration, Instant};

use pigiron_columns::datum::Datum;
use pigiron_nested::RunStore;
use pigiron_plan::Plan;
use serde::Deserialize;

use crate::counters::{Count, Counters};
use crate::memory::{Pool, Reservation};
use crate::segment::Segment;
use crate::{Host, Input, Result};

/// What only the task knows.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
pub struct Settings {
    /// A number that no other stage of the script has.
    pub stage: u32,
    /// The task's number in its job or vertex.
    pub task: u32,
    /// The number of reducers in the task's MapReduce job.
    pub reducers: u32,
    pub memory: usize,
    pub spill_directories: Vec<PathBuf>,
    /// Functions that must not run natively in this JVM.
    pub withheld: Vec<String>,
}

pub struct Task {
    pub plan: Plan,
    pub settings: Settings,
    pub host: Rc<dyn Host>,
    pub pool: Arc<Pool>,
    pub counters: Counters,
    /// The input that was offered and is not yet taken.
    pub inbox: RefCell<Option<Input>>,
    pub segment: Segment,
    /// How many more rows the stage's LIMIT needs.
    pub rows_needed: Cell<usize>,
    /// The most bytes for each row that a function has given lately.
    pub widest_value: Cell<usize>,
    last_progress: Cell<Instant>,
}

impl Task {
    pub fn new(mut plan: Plan, settings: Settings, host: Rc<dyn Host>) -> Rc<Self> {
        plan.prune();
        Rc::new(Self {
            plan,
            pool: Pool::of_this_thread(settings.memory),
            settings,
            host,
            counters: Counters::default(),
            inbox: RefCell::default(),
            segment: Segment::default(),
            rows_needed: Cell::new(1),
            widest_value: Cell::new(0),
            last_progress: Cell::new(Instant::now()),
        })
    }

    pub fn count(&self, count: Count, more: usize) {
        self.counters.add(count, more);
    }

    /// A share of the memory for one more operator.
    pub fn reserve(&self) -> Rc<Reservation> {
        Rc::new(Reservation::new(&self.pool))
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

impl RunStore for Task {
    /// A few bags of this size fit in any operator's share, and a file of this size is worth opening.
    fn run_bytes(&self) -> usize {
        (self.settings.memory / 16).clamp(16 << 10, 16 << 20)
    }

    fn store(&self, tuples: &[u8], rows: usize) -> io::Result<Vec<u8>> {
        self.count(Count::SpilledBytes, tuples.len());
        self.host.store_run(tuples, rows)
    }

    fn load(&self, run: Datum) -> io::Result<Vec<u8>> {
        self.host.progress()?;
        self.host.load_run(run.0)
    }
}
