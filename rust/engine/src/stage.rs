//! One stage of a plan, running.

use std::collections::VecDeque;
use std::rc::Rc;

use crate::batch::Batch;
use crate::eval::Evaluator;
use crate::plan::{self, Plan};
use crate::sink::{self, Output, Sink};
use crate::stream::{self, Boxed, Driver, Lookup, Poll};
use crate::task::{Input, Task};
use crate::{Error, Host, Result};

/// Takes input piece by piece and gives output piece by piece.
pub struct Stage {
    task: Rc<Task>,
    /// Dropped as soon as it ends, with its tables.
    rows: Option<Boxed<Batch>>,
    sink: Box<dyn Sink>,
    ready: VecDeque<Output>,
    lookup: Option<Lookup>,
}

impl Stage {
    /// Starts the stage of `plan` that `settings` names. Both are JSON.
    pub fn new(plan: &[u8], settings: &[u8], host: Box<dyn Host>) -> Result<Self> {
        let task = Rc::new(Task::new(Plan::parse(plan)?, plan::from_json(settings)?, host));
        let evaluator = Evaluator::new(Rc::clone(&task));
        let (root, sink) = sink::open(&evaluator)?;
        let rows = stream::open(&evaluator, root, Driver::Inbox)?;
        Ok(Self { task, rows: Some(rows), sink, ready: VecDeque::new(), lookup: None })
    }

    /// Hands over input. The stage must have asked for it, by returning no output.
    pub fn offer(&mut self, input: Input) -> Result<()> {
        match self.task.inbox.replace(Some(input)) {
            None => Ok(()),
            Some(_) => Err(Error::Internal("a stage was given input before it had used the last".into())),
        }
    }

    /// The next piece of output, or none if there is no more until further input is offered.
    pub fn poll(&mut self) -> Result<Option<Output>> {
        while self.ready.is_empty() {
            let Some(rows) = &mut self.rows else { break };
            match rows.poll()? {
                Poll::Ready(batch) => self.sink.write(batch, &mut self.ready)?,
                Poll::Pending => break,
                Poll::Done => {
                    self.rows = None;
                    self.sink.finish(&mut self.ready)?;
                }
            }
        }
        Ok(self.ready.pop_front())
    }

    /// Instead of offering and polling: the rows that the plan's join gives for one row of keys.
    pub fn find(&mut self, arguments: Vec<u8>) -> Result<&[u8]> {
        self.lookup()?.find(arguments)
    }

    /// Checks the order of all that [`Stage::find`] may search.
    pub fn verify(&mut self) -> Result<()> {
        self.lookup()?.verify()
    }

    fn lookup(&mut self) -> Result<&mut Lookup> {
        match &mut self.lookup {
            Some(lookup) => Ok(lookup),
            none => Ok(none.insert(Lookup::new(Evaluator::new(Rc::clone(&self.task)))?)),
        }
    }

    /// The totals of the counters so far.
    pub fn counts(&self) -> Vec<u64> {
        self.task.counts()
    }
}
