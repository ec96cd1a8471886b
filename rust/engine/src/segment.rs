//! Keeps track of input order across tasks.
//!
//! A segment is a stretch of a stage's input that is in input order: a split, a run of consecutive
//! blocks, or all that a reducer gets. Its origin is bytes that sort as the segments do. Each block
//! that a stage sends is marked with its segment's origin and a serial number, and the shuffle sorts
//! by that mark. So rows arrive in input order however the splits were cut, combined and scheduled.

use std::cell::{Cell, RefCell};

/// MapReduce sorts a shorter key first, so every path is given this length.
const PATH_BYTES: usize = 200;
/// The digits of the serial number at the end of a block's order.
const SERIAL_DIGITS: usize = 10;

/// The segment that a stage is working on.
#[derive(Default)]
pub struct Segment {
    /// How many segments have started.
    pub number: Cell<u32>,
    pub origin: RefCell<Vec<u8>>,
    /// Where in the input the latest batch starts.
    pub place: RefCell<Vec<u8>>,
    /// Whether an earlier part of the input may still arrive after this one.
    pub may_have_others: Cell<bool>,
    /// Set between two segments, when operators that keep the order must give up what they hold.
    pub is_ending: Cell<bool>,
    /// Whether the rest of this segment is not needed.
    pub is_skipped: Cell<bool>,
    /// Nor is any segment after this origin.
    pub last_needed: RefCell<Option<Vec<u8>>>,
    /// For a sample, how much more text may be read.
    pub bytes_left: Cell<Option<usize>>,
}

impl Segment {
    pub fn start(&self, origin: Vec<u8>) {
        self.is_skipped.set(self.last_needed.borrow().as_ref().is_some_and(|last| origin > *last));
        self.number.set(self.number.get() + 1);
        self.origin.replace(origin);
    }

    /// The order of a block that `stage` sends now.
    pub fn order(&self, stage: u32, serial: u64) -> Vec<u8> {
        [&self.origin.borrow()[..], format!("{stage:08x}{serial:0SERIAL_DIGITS$x}").as_bytes()].concat()
    }
}

/// The origin of a split. A file may be listed twice, so the task and its segment are part of it.
pub fn origin_of_split(path: &str, start: u64, task: u32, segment: u32) -> Vec<u8> {
    let mut origin = path.as_bytes().to_vec();
    if origin.len() > PATH_BYTES {
        origin.drain(PATH_BYTES / 2..origin.len() - PATH_BYTES / 2);
    }
    origin.resize(PATH_BYTES, 0);
    origin.extend(format!("{start:012x}{task:08x}{segment:06x}").bytes());
    origin
}

/// The place of a record.
pub fn place_of_record(path: &str, offset: u64) -> Vec<u8> {
    format!("{path}\0{offset:012x}").into_bytes()
}

/// What the orders of all blocks that were made from one segment start with.
pub fn sender(order: &[u8]) -> &[u8] {
    &order[..order.len().saturating_sub(SERIAL_DIGITS)]
}

/// Whether the block with the order `next` was sent right after the one with `last`, from one segment.
pub fn follows(last: &[u8], next: &[u8]) -> bool {
    let serial =
        |order: &[u8]| u64::from_str_radix(str::from_utf8(&order[sender(order).len()..]).ok()?, 16).ok();
    sender(last) == sender(next) && serial(last).map(|serial| serial + 1) == serial(next)
}
