//! Records, as STORE writes them.

use std::collections::VecDeque;

use pigiron_text::{Dialect, DialectSpec, Writer};

use super::{Output, Sink};
use crate::Result;
use crate::batch::Batch;
use crate::eval::Evaluator;
use crate::plan::ValueId;
use crate::task::Count;
use crate::wire::list;

pub struct TextSink {
    evaluator: Evaluator,
    writer: Writer,
    printed: Vec<ValueId>,
    listed: bool,
}

impl TextSink {
    pub fn new(
        evaluator: Evaluator,
        dialect: &DialectSpec,
        printed: &[ValueId],
        listed: bool,
    ) -> Result<Self> {
        Ok(Self {
            evaluator,
            writer: Writer::new(&Dialect::parse(dialect)?),
            printed: printed.to_vec(),
            listed,
        })
    }
}

impl Sink for TextSink {
    fn write(&mut self, mut batch: Batch, outputs: &mut VecDeque<Output>) -> Result<()> {
        let columns = self.evaluator.values(&self.printed, &mut batch)?;
        let columns: Vec<_> = columns.iter().map(|column| column.texts().clone()).collect();
        let bytes = if self.listed {
            let (mut bytes, mut fields) = (Vec::with_capacity(columns[0].text_bytes()), Vec::new());
            for row in columns[0].iter() {
                fields.clear();
                fields.extend(list::items(row.unwrap_or_default()));
                self.writer.write_row(&fields, &mut bytes)?;
            }
            bytes
        } else {
            self.writer.write(&columns)?
        };
        self.evaluator.task.count(Count::RowsWritten, batch.rows);
        outputs.push_back(Output { bytes, rows: batch.rows });
        Ok(())
    }
}
