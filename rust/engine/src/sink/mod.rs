//! The ends of stages.

mod bundles;
mod exchange;
mod sample;
mod text;

use std::collections::VecDeque;
use std::rc::Rc;

use pigiron_columns::Column;

use crate::batch::Batch;
use crate::eval::Evaluator;
use crate::plan::{self, Node, ValueId};
use crate::wire::{Header, block, rows, stuffing};
use crate::{Error, Result};

/// A piece of a stage's output: text, rows or a block.
#[derive(Debug)]
#[allow(missing_docs)]
pub struct Output {
    pub bytes: Vec<u8>,
    pub rows: usize,
}

pub trait Sink {
    fn write(&mut self, batch: Batch, outputs: &mut VecDeque<Output>) -> Result<()>;

    fn finish(&mut self, _outputs: &mut VecDeque<Output>) -> Result<()> {
        Ok(())
    }
}

/// This stage's sink, and the node that feeds it.
pub fn open(evaluator: &Evaluator) -> Result<(Rc<Node>, Box<dyn Sink>)> {
    let (plan, evaluator) = (&evaluator.task.plan, evaluator.clone());
    if let Some(id) = evaluator.task.settings.exchange {
        for join in plan.root.joins() {
            for (index, input) in join.inputs.iter().enumerate() {
                if let Some(exchange) = input.exchange.as_ref().filter(|exchange| exchange.id == id) {
                    let sink = exchange::ExchangeSink::new(&evaluator, join, index, exchange);
                    return Ok((Rc::clone(&input.node), Box::new(sink)));
                }
            }
        }
        return Err(Error::Internal(format!("the plan has no exchange {id}")));
    }
    let sink: Box<dyn Sink> = match &plan.sink {
        plan::Sink::Text { dialect, values, listed } => {
            Box::new(text::TextSink::new(evaluator, dialect, values, *listed)?)
        }
        plan::Sink::Rows(values) => {
            Box::new(Encoder { evaluator, values: values.clone(), encode: rows::encode })
        }
        plan::Sink::Blocks(values) => {
            let encode =
                |columns: &[Column], rows| stuffing::stuff(block::encode(Header::main(rows), columns));
            Box::new(Encoder { evaluator, values: values.clone(), encode })
        }
        plan::Sink::Bundles { key, values } => Box::new(bundles::BundleSink::new(evaluator, key, values)),
        plan::Sink::Sample { key, values } => Box::new(sample::SampleSink::new(evaluator, key, values)),
    };
    Ok((Rc::clone(&plan.root), sink))
}

/// Passes each batch on in one of the wire formats.
struct Encoder {
    evaluator: Evaluator,
    values: Vec<ValueId>,
    encode: fn(&[Column], usize) -> Vec<u8>,
}

impl Sink for Encoder {
    fn write(&mut self, mut batch: Batch, outputs: &mut VecDeque<Output>) -> Result<()> {
        let columns = self.evaluator.values(&self.values, &mut batch)?;
        outputs.push_back(Output { bytes: (self.encode)(&columns, batch.rows), rows: batch.rows });
        Ok(())
    }
}
