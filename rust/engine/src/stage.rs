//! One stage of a plan, running.

use std::rc::Rc;

use pigiron_plan::{Operator, from_json};

use crate::counters::Count;
use crate::eval::Evaluator;
use crate::lookup::Lookup;
use crate::operators::inbox;
use crate::pipeline::Pipeline;
use crate::stream::{Boxed, Poll};
use crate::task::Task;
use crate::{Error, Host, Input, Output, Result, segment};

/// Takes input piece by piece and gives output piece by piece.
pub struct Stage {
    task: Rc<Task>,
    state: State,
    /// The input that was offered and is not yet in the operators' inbox.
    offered: Option<Input>,
    /// Whether the operators must give up their rows before another segment starts.
    must_end_segment: bool,
}

enum State {
    New,
    Streaming(Boxed<Output>),
    LookingUp(Box<Lookup>),
    /// The operators and their tables are gone. A LIMIT may get here before the input ends.
    Done,
}

impl Stage {
    /// Prepares a stage. Its plan and the task's settings are JSON.
    pub fn new(plan: &[u8], settings: &[u8], host: Rc<dyn Host>) -> Result<Self> {
        let task = Task::new(from_json(plan)?, from_json(settings)?, host);
        task.segment.start(format!("{:08x}{:08x}", task.settings.stage, task.settings.task).into_bytes());
        Ok(Self { task, state: State::New, offered: None, must_end_segment: false })
    }

    /// Hands over input. The stage must have asked for it, by returning no output.
    pub fn offer(&mut self, input: Input) -> Result<()> {
        match self.offered.replace(input) {
            None => Ok(()),
            Some(_) => Err(Error::Internal("a stage was given input before it had used the last".into())),
        }
    }

    /// The next piece of output, or none if there is no more until further input is offered.
    pub fn poll(&mut self) -> Result<Option<Output>> {
        if let State::New = self.state {
            self.offered.take().into_iter().for_each(|first| self.admit(first));
            self.state = State::Streaming(Pipeline::new(Evaluator::new(Rc::clone(&self.task))).output()?);
        }
        while let State::Streaming(outputs) = &mut self.state {
            match outputs.poll()? {
                Poll::Ready(output) => return Ok(Some(output)),
                Poll::Done if self.has_skipped_blocks() => return Err(inbox::out_of_order()),
                Poll::Done => self.state = State::Done,
                Poll::Pending => {
                    self.task.segment.is_ending.set(false);
                    match self.offered.take() {
                        None => return Ok(None),
                        Some(input)
                            if self.starts_segment(&input) && std::mem::take(&mut self.must_end_segment) =>
                        {
                            self.task.segment.is_ending.set(true);
                            self.offered = Some(input);
                        }
                        Some(input) => self.admit(input),
                    }
                }
            }
        }
        self.offered = None;
        Ok(None)
    }

    /// Only a LIMIT may end a stage before its blocks do.
    fn has_skipped_blocks(&self) -> bool {
        matches!(*self.task.inbox.borrow(), Some(Input::Block(_)))
            && !self.task.plan.nodes.iter().any(|node| matches!(node.operator, Operator::Limit(_)))
    }

    fn starts_segment(&self, input: &Input) -> bool {
        match input {
            Input::Split(..) => true,
            Input::Forwarded(_, order) => !segment::follows(&self.task.segment.place.borrow(), order),
            Input::Block(_) | Input::End => false,
        }
    }

    fn admit(&mut self, input: Input) {
        let (task, current) = (&self.task, &self.task.segment);
        if self.starts_segment(&input) {
            let sink = task.plan.operator(task.plan.outputs[0]);
            self.must_end_segment = matches!(sink, Operator::Exchange(exchange) if exchange.keeps_order);
            current.start(match &input {
                Input::Split(extent, path) => {
                    segment::origin_of_split(path, extent.start, task.settings.task, current.number.get())
                }
                Input::Forwarded(_, order) => order.clone(),
                Input::Block(_) | Input::End => Vec::new(),
            });
            current.may_have_others.set(true);
        }
        if let Input::Forwarded(_, order) = &input {
            current.place.replace(order.clone());
        }
        if !current.is_skipped.get() || matches!(input, Input::End) {
            task.inbox.replace(Some(input));
        }
    }

    /// Instead of offering and polling: the bags that the plan's join gives for some rows of keys.
    pub fn find(&mut self, arguments: Vec<u8>) -> Result<Vec<u8>> {
        self.lookup()?.find(arguments)
    }

    /// Checks the order of all that [`Stage::find`] may search.
    pub fn verify(&mut self) -> Result<()> {
        self.lookup()?.verify()
    }

    fn lookup(&mut self) -> Result<&mut Lookup> {
        if let State::New = self.state {
            self.state = State::LookingUp(Box::new(Lookup::new(Evaluator::new(Rc::clone(&self.task)))?));
        }
        match &mut self.state {
            State::LookingUp(lookup) => Ok(lookup),
            _ => Err(Error::Internal("a stage that streams was asked to look up a key".into())),
        }
    }

    /// What has been counted since the last call, by name.
    pub fn drain_counts(&self) -> Vec<(String, u64)> {
        self.task.count(Count::PeakNativeBytes, self.task.pool.drain_peak());
        self.task.counters.drain()
    }
}
