//! What a stage counts. Java knows the counters only by the names that they have here.

use std::cell::RefCell;
use std::collections::BTreeMap;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Count {
    RowsRead,
    RowsWritten,
    RowsJoined,
    RowsAggregated,
    RowsSorted,
    RowsShuffled,
    RowsProbed,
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
    /// The records of the splits that Pig gave the task.
    StreamedRows,
    /// The records of a LOAD that the task read by itself.
    SideRows(usize),
}

impl Count {
    /// Its kind, a colon, and its name within that kind. A warning has the name of Pig's own.
    fn name(self) -> String {
        let name = match self {
            Self::RowsRead => "counter:ROWS_READ",
            Self::RowsWritten => "counter:ROWS_WRITTEN",
            Self::RowsJoined => "counter:ROWS_JOINED",
            Self::RowsAggregated => "counter:ROWS_AGGREGATED",
            Self::RowsSorted => "counter:ROWS_SORTED",
            Self::RowsShuffled => "counter:ROWS_SHUFFLED",
            Self::RowsProbed => "counter:ROWS_PROBED",
            Self::ShortRows => "counter:SHORT_ROWS",
            Self::LongRows => "counter:LONG_ROWS",
            Self::BadValues => "counter:BAD_VALUES",
            Self::JvmValues => "counter:JVM_VALUES",
            Self::SpilledBytes => "counter:SPILLED_BYTES",
            Self::PeakNativeBytes => "counter:PEAK_NATIVE_BYTES",
            Self::ConversionFailed => "warning:FIELD_DISCARDED_TYPE_CONVERSION_FAILED",
            Self::TooLarge => "warning:TOO_LARGE_FOR_INT",
            Self::MissingField => "warning:ACCESSING_NON_EXISTENT_FIELD",
            Self::DivideByZero => "warning:DIVIDE_BY_ZERO",
            Self::StreamedRows => "rows:streamed",
            Self::SideRows(load) => return format!("rows:{load}"),
        };
        name.into()
    }
}

/// How many bad records of each kind a stage's log shows.
const EXAMPLES: usize = 5;

#[derive(Default)]
pub struct Counters {
    state: RefCell<State>,
}

#[derive(Clone, Default)]
struct State {
    undrained: BTreeMap<Count, u64>,
    shown: BTreeMap<Count, usize>,
    is_silent: bool,
}

impl Counters {
    pub fn add(&self, count: Count, more: usize) {
        if more > 0 {
            *self.state.borrow_mut().undrained.entry(count).or_default() += more as u64;
        }
    }

    /// What has been counted since the last call, by name.
    pub fn drain(&self) -> Vec<(String, u64)> {
        let counts = std::mem::take(&mut self.state.borrow_mut().undrained);
        counts.into_iter().map(|(count, more)| (count.name(), more)).collect()
    }

    pub fn get(&self, count: Count) -> u64 {
        self.state.borrow().undrained.get(&count).copied().unwrap_or(0)
    }

    /// Runs `look` without counting or logging anything, because it reads rows that are read again.
    pub fn uncounted<T>(&self, look: impl FnOnce() -> T) -> T {
        let before = self.state.replace(State { is_silent: true, ..State::default() });
        let seen = look();
        self.state.replace(before);
        seen
    }

    /// Logs bad records for as long as they are the first of their kind. Declaring only a file's
    /// first columns is common and loses nothing that was asked for, so long rows are no warning.
    pub fn show(&self, kind: Count, records: impl Iterator<Item = String>) {
        let state = &mut *self.state.borrow_mut();
        let shown = state.shown.entry(kind).or_default();
        let level = if kind == Count::LongRows { log::Level::Info } else { log::Level::Warn };
        for record in records.take(if state.is_silent { 0 } else { EXAMPLES - *shown }) {
            *shown += 1;
            log::log!(level, "{record}");
        }
    }
}
