//! The sending end of an exchange: cuts rows into blocks for Pig to move.

mod router;

use std::rc::Rc;

use pigiron_columns::Chunk;
use pigiron_plan::{Bounds, Distribution, Exchange};
use pigiron_sort::Bound;

use crate::batch::Batch;
use crate::counters::Count;
use crate::eval::Evaluator;
use crate::memory::{BATCH_BYTES, Reservation};
use crate::operators::sample_keys;
use crate::spill::{Scatter, Scattered};
use crate::stream::{self, Boxed, Poll, Stream};
use crate::task::Task;
use crate::wire::{Header, block, stuffing};
use crate::{Output, Result};
use router::{Routed, Router};

/// Larger blocks strain the heap of Pig's sort and bags.
const LARGEST_BLOCK: usize = 256 << 10;
/// With blocks of this size, what Hadoop spends on each no longer matters.
const AMPLE_BLOCK: usize = 48 << 10;

/// `sample` is the exchange's second input, if its ranges are cut from one.
pub fn open(
    evaluator: &Evaluator,
    exchange: &Exchange,
    rows: Boxed<Batch>,
    sample: Option<Boxed<Batch>>,
) -> Boxed<Output> {
    let (evaluator, exchange) = (evaluator.clone(), exchange.clone());
    let (Some(sample), &Distribution::Range { bounds: Bounds::Sampled { outputs, .. }, .. }) =
        (sample, &exchange.distribution)
    else {
        return send(&evaluator, exchange, rows, Vec::new());
    };
    let own = evaluator.clone();
    let add = move |keys: &mut Vec<(Bound, u64)>, mut batch: Batch| {
        keys.extend(sample_keys::read(&own.values(&outputs, &mut batch)?));
        Ok(())
    };
    stream::collect(sample, Vec::new(), add, move |keys| Ok(send(&evaluator, exchange, rows, keys)))
}

fn send(
    evaluator: &Evaluator,
    exchange: Exchange,
    rows: Boxed<Batch>,
    sample: Vec<(Bound, u64)>,
) -> Boxed<Output> {
    let (task, router) = (Rc::clone(&evaluator.task), Rc::new(Router::new(evaluator, &exchange, sample)));
    let (reservation, own) = (task.reserve(), Rc::clone(&router));
    let wanted = (router.destinations() as usize * AMPLE_BLOCK).max(LARGEST_BLOCK);
    let buffer_bytes = wanted.min(reservation.share() / 2).min(task.settings.memory / 4);
    reservation.hold(buffer_bytes);
    reservation.settle();
    // A join with hot keys repeats rows, so a routed batch is cut to size again.
    let input = stream::flat_map(rows, move |batch| {
        let Routed { rows, destinations } = own.route(batch)?;
        let mut destinations = destinations.into_iter();
        let routed =
            move |rows: Chunk| Routed { destinations: destinations.by_ref().take(rows.rows).collect(), rows };
        Ok(stream::of(rows.slices(2 * BATCH_BYTES).map(routed)))
    });
    let (waiting, ready) = Default::default();
    Box::new(Sender {
        task,
        exchange,
        router,
        input,
        waiting,
        ready,
        buffer_bytes,
        sent: 0,
        _reservation: reservation,
    })
}

struct Sender {
    task: Rc<Task>,
    exchange: Exchange,
    router: Rc<Router>,
    input: Boxed<Routed>,
    waiting: Scatter,
    ready: Scattered,
    buffer_bytes: usize,
    sent: u64,
    _reservation: Rc<Reservation>,
}

impl Sender {
    fn block(&mut self, destination: u32, rows: &Chunk) -> Output {
        let ((reducer, partition), exchange) = (self.router.locate(destination), &self.exchange);
        let bytes =
            block::encode(Header { exchange: exchange.id, partition, rows: rows.rows as u32 }, &rows.columns);
        let mut order = self.task.segment.order(self.task.settings.stage, self.sent);
        self.sent += 1;
        if exchange.distribution.is_shuffle() {
            self.task.count(Count::RowsShuffled, rows.rows);
            order.splice(..0, format!("{:02x}{partition:08x}{:02x}", exchange.branch, exchange.turn).bytes());
        }
        let bytes = if exchange.is_stuffed { stuffing::stuff(bytes) } else { bytes };
        Output { bytes, rows: rows.rows, reducer, order }
    }
}

impl Stream<Output> for Sender {
    fn poll(&mut self) -> Result<Poll<Output>> {
        loop {
            if let Some((destination, rows)) = self.ready.next() {
                return Ok(Poll::Ready(self.block(destination, &rows)));
            }
            let holds_rows = self.waiting.bytes() > 0;
            match self.input.poll()? {
                Poll::Ready(routed) => {
                    self.waiting.add(&routed.rows, &routed.destinations);
                    if self.waiting.bytes() < self.buffer_bytes {
                        continue;
                    }
                }
                Poll::Pending if holds_rows && self.task.segment.is_ending.get() => {}
                Poll::Done if holds_rows => {}
                Poll::Pending => return Ok(Poll::Pending),
                Poll::Done => return Ok(Poll::Done),
            }
            self.ready = self.waiting.drain(LARGEST_BLOCK + LARGEST_BLOCK / 4);
        }
    }
}
