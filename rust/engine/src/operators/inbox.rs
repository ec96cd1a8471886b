//! The blocks that Pig hands a task.
//!
//! They come in the order in which the operators want them: broadcasts first, and within a partition
//! the inputs that are built before the one that is streamed. So an input has ended when anything
//! else arrives.

use std::rc::Rc;

use pigiron_plan::Exchange;

use crate::stream::{self, Boxed, Poll};
use crate::task::Task;
use crate::wire::Header;
use crate::{Error, Input, Result};

/// The blocks of one exchange for one partition.
pub fn blocks(task: &Rc<Task>, exchange: u32, partition: u32) -> Boxed<Vec<u8>> {
    let task = Rc::clone(task);
    let is_ours = move |header: Header| (header.exchange, header.partition) == (exchange, partition);
    stream::from_fn(move || {
        let mut inbox = task.inbox.borrow_mut();
        Ok(match inbox.take() {
            None => Poll::Pending,
            Some(Input::Block(bytes) | Input::Forwarded(bytes, _)) if is_ours(Header::read(&bytes)) => {
                Poll::Ready(bytes)
            }
            Some(Input::Block(_) | Input::Split(..)) if exchange == Exchange::MAIN => {
                return Err(out_of_order());
            }
            other => {
                *inbox = other;
                Poll::Done
            }
        })
    })
}

/// Runs a stream for each partition of these exchanges that arrives.
pub fn each_partition<T: 'static>(
    task: &Rc<Task>,
    exchanges: Vec<u32>,
    open: impl Fn(u32) -> Result<Boxed<T>> + 'static,
) -> Boxed<T> {
    let (task, mut last) = (Rc::clone(task), None);
    stream::chain(move || {
        let partition = match &*task.inbox.borrow() {
            None => return Ok(Poll::Pending),
            Some(Input::End) => return Ok(Poll::Done),
            Some(Input::Block(bytes)) if !exchanges.contains(&Header::read(bytes).exchange) => {
                return Ok(Poll::Done);
            }
            Some(Input::Block(bytes)) => Some(Header::read(bytes).partition),
            Some(_) => None,
        };
        last = partition.filter(|_| partition > last);
        open(last.ok_or_else(out_of_order)?).map(Poll::Ready)
    })
}

pub fn out_of_order() -> Error {
    Error::Internal("a stage's blocks arrived out of order".into())
}
