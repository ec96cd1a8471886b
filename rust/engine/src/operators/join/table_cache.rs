//! Lets the tasks of one JVM read and filter a replicated input once.
//!
//! The JVM keeps the blocks, softly, so no native memory outlives a task.

use std::rc::Rc;

use super::keyed::Keyed;
use crate::Result;
use crate::stream::{Boxed, Poll, Stream, next};
use crate::task::Task;
use crate::wire::{Header, block};

/// The rows of `input`: those that an earlier task kept, or else what `compute` gives.
pub fn open(
    task: &Rc<Task>,
    input: i32,
    compute: impl FnOnce() -> Result<Boxed<Keyed>>,
) -> Result<Boxed<Keyed>> {
    let task = Rc::clone(task);
    Ok(match task.host.recall(input, 0)? {
        Some(_) => Box::new(Recalled { task, input, index: 0 }),
        None => Box::new(Kept { task, input, rows: compute()?, is_wanted: true }),
    })
}

struct Recalled {
    task: Rc<Task>,
    input: i32,
    index: i32,
}

impl Stream<Keyed> for Recalled {
    fn poll(&mut self) -> Result<Poll<Keyed>> {
        let block = self.task.host.recall(self.input, self.index)?.filter(|block| !block.is_empty());
        self.index += 1;
        Ok(block.map(|block| Keyed::Computed(block::decode(block).columns)).into())
    }
}

struct Kept {
    task: Rc<Task>,
    input: i32,
    rows: Boxed<Keyed>,
    is_wanted: bool,
}

impl Stream<Keyed> for Kept {
    fn poll(&mut self) -> Result<Poll<Keyed>> {
        let columns = next!(self.rows).map(Keyed::into_columns).transpose()?;
        if self.is_wanted {
            let block =
                columns.as_ref().map(|columns| block::encode(Header::main(columns[0].len()), columns));
            self.is_wanted = self.task.host.keep(self.input, &block.unwrap_or_default())?;
        }
        Ok(columns.map(Keyed::Computed).into())
    }
}
