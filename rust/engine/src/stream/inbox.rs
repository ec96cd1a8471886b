//! The blocks that Pig hands a task.
//!
//! They come in the order in which the operators want them: replicated inputs first, and within a
//! partition the inputs that are built before the one that is streamed. So an input has ended when
//! anything else arrives.

use std::rc::Rc;

use super::{Boxed, Poll, Stream, chain};
use crate::task::{Input, Task};
use crate::wire::Header;
use crate::{Error, Result};

struct Blocks {
    task: Rc<Task>,
    exchange: u32,
    partition: u32,
}

impl Stream<Vec<u8>> for Blocks {
    fn poll(&mut self) -> Result<Poll<Vec<u8>>> {
        let is_ours = |header: Header| (header.exchange, header.partition) == (self.exchange, self.partition);
        let mut inbox = self.task.inbox.borrow_mut();
        Ok(match inbox.take() {
            None => Poll::Pending,
            Some(Input::Block(bytes)) if is_ours(Header::read(&bytes)) => Poll::Ready(bytes),
            Some(Input::Block(_) | Input::Split(_)) if self.exchange == Header::MAIN => {
                return Err(out_of_order());
            }
            other => {
                *inbox = other;
                Poll::Done
            }
        })
    }
}

pub fn blocks(task: &Rc<Task>, exchange: u32, partition: u32) -> Boxed<Vec<u8>> {
    Box::new(Blocks { task: Rc::clone(task), exchange, partition })
}

/// Runs a stream for each partition that arrives.
pub fn each_partition<T: 'static>(
    task: &Rc<Task>,
    open: impl Fn(u32) -> Result<Boxed<T>> + 'static,
) -> Boxed<T> {
    let (task, mut last) = (Rc::clone(task), None);
    chain(move || {
        let partition = match &*task.inbox.borrow() {
            None => return Ok(Poll::Pending),
            Some(Input::End) => return Ok(Poll::Done),
            Some(Input::Block(bytes)) => Some(Header::read(bytes).partition),
            Some(Input::Split(_)) => None,
        };
        last = partition.filter(|_| partition > last);
        open(last.ok_or_else(out_of_order)?).map(Poll::Ready)
    })
}

pub fn out_of_order() -> Error {
    Error::Internal("the blocks of a join arrived out of order".into())
}
