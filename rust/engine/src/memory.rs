//! The memory pool, of which there is one for each task.
//!
//! Every operator that holds rows has a [`Reservation`]. Those that may still grow get equal shares of
//! what the settled ones leave. An operator checks its share for each batch and spills or flushes if
//! it is over. So when a new operator starts, the others give way at their next batch.

use std::cell::{Cell, RefCell};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Weak};

/// The most that a batch stands for, once its text is copied out of any shared buffer.
pub const BATCH_BYTES: usize = 1 << 20;

/// Row numbers and offsets are 32 bits wide, which bounds what one operator can use.
const MOST_PER_RESERVATION: usize = 2 << 30;

thread_local! {
    /// A task may have several stages, and runs them all on one thread.
    static POOL: RefCell<Weak<Pool>> = const { RefCell::new(Weak::new()) };
}

/// Its numbers are atomic only because another thread may close a stage that a task left open.
#[derive(Default)]
pub struct Pool {
    limit: usize,
    growing: AtomicUsize,
    settled_bytes: AtomicUsize,
    held_bytes: AtomicUsize,
    peak: AtomicUsize,
    reported_peak: AtomicUsize,
}

impl Pool {
    pub fn of_this_thread(limit: usize) -> Arc<Self> {
        POOL.with_borrow_mut(|known| {
            known.upgrade().filter(|pool| pool.limit == limit).unwrap_or_else(|| {
                let pool = Arc::new(Self { limit, ..Self::default() });
                // A stage that needs no memory must not displace the pool of those that do.
                if limit > 0 {
                    *known = Arc::downgrade(&pool);
                }
                pool
            })
        })
    }

    /// How much the most that was ever held has grown since the last call, by any stage.
    pub fn drain_peak(&self) -> usize {
        let peak = self.peak.load(Relaxed);
        peak - self.reported_peak.swap(peak, Relaxed)
    }

    fn share(&self) -> usize {
        // A quarter is kept back for the batches in flight, and as a floor so that none starves.
        let usable = self.limit / 4 * 3;
        let left = usable.saturating_sub(self.settled_bytes.load(Relaxed)).max(self.limit / 8);
        (left / self.growing.load(Relaxed).max(1)).min(MOST_PER_RESERVATION)
    }
}

/// One operator's part of the pool, given back when it is dropped.
pub struct Reservation {
    pool: Arc<Pool>,
    bytes: Cell<usize>,
    is_settled: Cell<bool>,
}

impl Reservation {
    pub fn new(pool: &Arc<Pool>) -> Self {
        pool.growing.fetch_add(1, Relaxed);
        Self { pool: Arc::clone(pool), bytes: Cell::new(0), is_settled: Cell::new(false) }
    }

    /// The most that the operator may hold for now.
    pub fn share(&self) -> usize {
        self.pool.share()
    }

    /// Notes what the operator holds, and returns whether that is within its share.
    pub fn hold(&self, bytes: usize) -> bool {
        let growth = bytes.wrapping_sub(self.bytes.replace(bytes));
        let held = self.pool.held_bytes.fetch_add(growth, Relaxed).wrapping_add(growth);
        self.pool.peak.fetch_max(held, Relaxed);
        if self.is_settled.get() {
            self.pool.settled_bytes.fetch_add(growth, Relaxed);
        }
        bytes <= self.share()
    }

    /// Says that the operator will hold no more than it does now, so that others can use the rest.
    pub fn settle(&self) {
        if !self.is_settled.replace(true) {
            self.pool.growing.fetch_sub(1, Relaxed);
            self.pool.settled_bytes.fetch_add(self.bytes.get(), Relaxed);
        }
    }
}

impl Drop for Reservation {
    fn drop(&mut self) {
        self.hold(0);
        self.settle();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn growing_operators_share_what_settled_ones_leave() {
        let pool = Pool::of_this_thread(4000);
        let join = Reservation::new(&pool);
        assert!(join.hold(3000));
        let aggregate = Reservation::new(&Pool::of_this_thread(4000));
        assert_eq!((join.hold(3000), aggregate.share()), (false, 1500));
        join.hold(1000);
        join.settle();
        assert_eq!(aggregate.share(), 2000);
        drop(join);
        assert_eq!((aggregate.share(), pool.drain_peak(), pool.drain_peak()), (3000, 3000, 0));
    }
}
