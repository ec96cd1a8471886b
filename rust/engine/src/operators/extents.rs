//! Runs part of a plan over several extents of its LOAD, one after another.

use std::rc::Rc;

use super::inbox;
use crate::batch::Batch;
use crate::stream::{self, Boxed, Poll};
use crate::task::Task;
use crate::{Extent, Input, Result};

/// Part of a plan that can be started on any extent of the LOAD that it streams.
#[derive(Clone)]
pub struct Reopenable {
    pub load: usize,
    pub open: Rc<dyn Fn(Extent) -> Result<Boxed<Batch>>>,
}

impl Reopenable {
    pub fn over(&self, extents: Vec<Extent>) -> Boxed<Batch> {
        let open = Rc::clone(&self.open);
        stream::flat_map(stream::of(extents.into_iter()), move |extent| open(extent))
    }

    pub fn over_all_files(&self, task: &Task) -> Result<Boxed<Batch>> {
        let files = task.host.files(self.load)?;
        Ok(self.over(files.iter().enumerate().map(|(file, info)| Extent::whole(file, info)).collect()))
    }

    /// Runs over the splits that Pig hands the task, and leaves one as soon as it is not needed.
    pub fn over_splits(self, task: &Rc<Task>) -> Boxed<Batch> {
        let task = Rc::clone(task);
        stream::chain(move || {
            let input = task.inbox.take();
            match input {
                None => Ok(Poll::Pending),
                Some(Input::Split(extent, _)) => {
                    let (task, mut rows) = (Rc::clone(&task), (self.open)(extent)?);
                    let poll =
                        move || if task.segment.is_skipped.get() { Ok(Poll::Done) } else { rows.poll() };
                    Ok(Poll::Ready(stream::from_fn(poll)))
                }
                Some(Input::End) => {
                    task.inbox.replace(input);
                    Ok(Poll::Done)
                }
                Some(_) => Err(inbox::out_of_order()),
            }
        })
    }
}
