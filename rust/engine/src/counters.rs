//! What a stage counts. Java knows the counters only by the names that they have here.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use crate::batch::Batch;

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
    first_bad: Option<BadRecord>,
    is_silent: bool,
}

/// A short row, or a record with a bad value.
#[derive(Clone)]
struct BadRecord {
    /// Its file and offset, unless the value was converted after its row had left the record.
    place: Option<(Rc<str>, u64)>,
    /// `None` once it is drained.
    description: Option<String>,
}

impl Counters {
    pub fn add(&self, count: Count, more: usize) {
        if more > 0 {
            *self.state.borrow_mut().undrained.entry(count).or_default() += more as u64;
        }
    }

    /// What has been counted since the last call, by name. A new first bad record is among them: its kind is
    /// `example`, its name is its file, a line feed and its description, and its number is its offset.
    pub fn drain(&self) -> Vec<(String, u64)> {
        let state = &mut *self.state.borrow_mut();
        let example = state.first_bad.as_mut().and_then(|bad| {
            let (file, offset) = bad.place.clone().unwrap_or_default();
            Some((format!("example:{file}\n{}", bad.description.take()?), offset))
        });
        let counts = std::mem::take(&mut state.undrained);
        counts.into_iter().map(|(count, more)| (count.name(), more)).chain(example).collect()
    }

    /// Keeps `row` as the example for the client, if no bad record so far has an earlier file or offset.
    pub fn note_bad(&self, batch: &Batch, row: usize, fault: impl FnOnce() -> String) {
        let first = &mut self.state.borrow_mut().first_bad;
        let scanned = batch.scanned.as_ref();
        let place =
            scanned.map(|scanned| (Rc::clone(&scanned.path), scanned.records.offset(batch.record(row))));
        if first
            .as_ref()
            .is_some_and(|first| (first.place.is_none(), &first.place) <= (place.is_none(), &place))
        {
            return;
        }
        let mut description = fault();
        if let Some(scanned) = scanned {
            let texts = scanned.records.whole(Some(&[batch.record(row) as u32]));
            description +=
                &format!("{}: {}", batch.describe_place(row), excerpt(texts.get(0).unwrap_or_default()));
        }
        *first = Some(BadRecord { place, description: Some(description) });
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

/// The start of a record or a value, in quotes and on one line.
pub fn excerpt(text: &[u8]) -> String {
    const SHOWN: usize = 200;
    let shown = String::from_utf8_lossy(&text[..text.len().min(SHOWN)]);
    let legible = |c: char| if c.is_control() { c.escape_default().to_string() } else { c.to_string() };
    format!(
        "'{}{}'",
        shown.chars().map(legible).collect::<String>(),
        if text.len() > SHOWN { "..." } else { "" }
    )
}
