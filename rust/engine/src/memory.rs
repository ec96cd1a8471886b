//! The memory budget.

use std::cell::Cell;
use std::rc::Rc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// What all stages in the process hold. A task can have several, and a container has one task.
static HELD: AtomicUsize = AtomicUsize::new(0);

/// Row numbers and offsets are 32 bits wide, which bounds what one holder can use.
const MOST_PER_HOLDER: usize = 2 << 30;

/// A stage's view of the budget.
pub struct Budget {
    limit: usize,
    peak: Cell<usize>,
}

impl Budget {
    pub fn new(limit: usize) -> Rc<Self> {
        Rc::new(Self { limit, peak: Cell::new(0) })
    }

    /// What a holder may have however much the others have, so that none starves. A quarter of the
    /// budget is kept back for this and for the batches in flight.
    pub fn floor(&self) -> usize {
        self.limit / 16
    }

    /// The most that was held at once while this stage grew.
    pub fn peak(&self) -> usize {
        self.peak.get()
    }

    pub fn reserve(self: &Rc<Self>) -> Reservation {
        Reservation { budget: Rc::clone(self), bytes: 0 }
    }
}

/// One holder's share, given back when it is dropped.
pub struct Reservation {
    budget: Rc<Budget>,
    bytes: usize,
}

impl Reservation {
    pub fn has_room_for(&self, bytes: usize) -> bool {
        let (own, all) = (self.bytes + bytes, HELD.load(Relaxed) + bytes);
        own <= MOST_PER_HOLDER && (own <= self.budget.floor() || all <= self.budget.limit / 4 * 3)
    }

    pub fn grow(&mut self, bytes: usize) {
        self.bytes += bytes;
        let all = HELD.fetch_add(bytes, Relaxed) + bytes;
        self.budget.peak.set(self.budget.peak().max(all));
    }

    pub fn shrink(&mut self, bytes: usize) {
        self.bytes -= bytes;
        HELD.fetch_sub(bytes, Relaxed);
    }
}

impl Drop for Reservation {
    fn drop(&mut self) {
        self.shrink(self.bytes);
    }
}
