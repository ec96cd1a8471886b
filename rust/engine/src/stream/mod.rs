//! The operators that decide a stage's rows. Each pulls from the ones below it.

mod extents;
mod hash_join;
mod inbox;
mod join;
mod keyed;
mod lookup;
mod merge_join;
mod round;
mod scan;
mod shared;
mod sieve;
mod sorted;
mod spilled_join;

use std::rc::Rc;

pub use keyed::{Keyed, Side};
pub use lookup::Lookup;

use crate::batch::{Batch, rows_where};
use crate::eval::Evaluator;
use crate::plan::{Node, Strategy};
use crate::wire::{Header, block, rows, stuffing};
use crate::{Extent, Result};

/// The most rows that a join makes at once.
const BATCH_ROWS: usize = 4096;

pub enum Poll<T> {
    /// At least one row.
    Ready(T),
    /// Nothing until the stage is given more input.
    Pending,
    Done,
}

pub trait Stream<T> {
    fn poll(&mut self) -> Result<Poll<T>>;
}

pub type Boxed<T> = Box<dyn Stream<T>>;

/// The next item of a stream, or none at its end. Returns from the caller if it has to wait.
macro_rules! next {
    ($stream:expr) => {
        match $stream.poll()? {
            Poll::Ready(item) => Some(item),
            Poll::Done => None,
            Poll::Pending => return Ok(Poll::Pending),
        }
    };
}
use next;

/// Where the rows of a node's streamed input come from.
#[derive(Clone, Copy)]
pub enum Driver {
    /// What Pig hands the task.
    Inbox,
    /// All files of its LOAD.
    Everything,
    Extent(Extent),
}

pub fn open(evaluator: &Evaluator, node: Rc<Node>, driver: Driver) -> Result<Boxed<Batch>> {
    let (task, own) = (&evaluator.task, evaluator.clone());
    Ok(match (&*node, driver) {
        (Node::Scan(scan), Driver::Extent(extent)) => Box::new(scan::ScanStream::open(task, scan, extent)?),
        (Node::Join(join), Driver::Extent(extent)) if join.strategy == Strategy::Merge => {
            join::merged(evaluator, join, extent)?
        }
        (Node::Join(join), _) if join.strategy != Strategy::Merge => join::hashed(evaluator, join, driver)?,
        (Node::Scan(_) | Node::Join(_), _) => extents::one_by_one(evaluator, node, driver)?,
        (Node::Rows(values), _) => {
            let (values, types) = (values.clone(), task.plan.types(values));
            map(inbox::blocks(task, Header::MAIN, 0), move |bytes| {
                let (rows, columns) = rows::decode(bytes, &types);
                Ok(Some(Batch::of_columns(rows, values.iter().copied().zip(columns))))
            })
        }
        (Node::Blocks(values), _) => {
            let values = values.clone();
            map(inbox::blocks(task, Header::MAIN, 0), move |bytes| {
                let (rows, columns) = block::decode(stuffing::unstuff(bytes));
                Ok(Some(Batch::of_columns(rows, values.iter().copied().zip(columns))))
            })
        }
        (&Node::Filter { ref input, condition }, _) => {
            map(open(evaluator, Rc::clone(input), driver)?, move |mut batch| {
                let truths = own.value(condition, &mut batch)?;
                let truths = truths.integers();
                let kept = rows_where(batch.rows, |row| (truths.values()[row] != 0) & !truths.is_null(row));
                Ok((!kept.is_empty()).then(|| batch.select(&kept)))
            })
        }
        (Node::Compute { input, values }, _) => {
            let values = values.clone();
            map(open(evaluator, Rc::clone(input), driver)?, move |mut batch| {
                own.values(&values, &mut batch)?;
                Ok(Some(batch))
            })
        }
    })
}

/// Turns each item into another, or drops it.
fn map<T: 'static, U>(input: Boxed<T>, change: impl FnMut(T) -> Result<Option<U>> + 'static) -> Boxed<U> {
    struct Map<T, F>(Boxed<T>, F);

    impl<T, U, F: FnMut(T) -> Result<Option<U>>> Stream<U> for Map<T, F> {
        fn poll(&mut self) -> Result<Poll<U>> {
            while let Some(item) = next!(self.0) {
                if let Some(changed) = (self.1)(item)? {
                    return Ok(Poll::Ready(changed));
                }
            }
            Ok(Poll::Done)
        }
    }

    Box::new(Map(input, change))
}

/// One stream after another. Each is dropped before `following` is asked for the next.
fn chain<T: 'static>(following: impl FnMut() -> Result<Poll<Boxed<T>>> + 'static) -> Boxed<T> {
    struct Chain<T, F>(Option<Boxed<T>>, F);

    impl<T, F: FnMut() -> Result<Poll<Boxed<T>>>> Stream<T> for Chain<T, F> {
        fn poll(&mut self) -> Result<Poll<T>> {
            loop {
                if let Some(current) = &mut self.0 {
                    if let Some(item) = next!(current) {
                        return Ok(Poll::Ready(item));
                    }
                    self.0 = None;
                }
                match (self.1)()? {
                    Poll::Ready(stream) => self.0 = Some(stream),
                    Poll::Pending => return Ok(Poll::Pending),
                    Poll::Done => return Ok(Poll::Done),
                }
            }
        }
    }

    Box::new(Chain(None, following))
}

impl<T> From<Option<T>> for Poll<T> {
    fn from(item: Option<T>) -> Self {
        item.map_or(Self::Done, Self::Ready)
    }
}
