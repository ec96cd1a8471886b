//! Looks keys up in a table of a whole LOAD.

use std::rc::Rc;

use pigiron_columns::{Column, NO_ROW};
use pigiron_join::{Probe, Table};

use super::{Matches, encoded};
use crate::eval::Evaluator;
use crate::plan::Join;
use crate::stream::round::Gathered;
use crate::stream::{BATCH_ROWS, Driver, Poll, Side, open};
use crate::wire::rows::Assembled;
use crate::{Error, Result};

pub struct Resident {
    rows: Gathered,
    table: Table,
}

impl Resident {
    pub fn load(evaluator: &Evaluator, join: &Join) -> Result<Self> {
        let (side, input) = (Side::new(evaluator, join, 1), &join.inputs[1]);
        let mut rows = Gathered::new(&evaluator.task, encoded(&side.empty()).to_vec());
        let mut stream = side.keyed(open(evaluator, Rc::clone(&input.node), Driver::Everything)?);
        while let Poll::Ready(more) = stream.poll()? {
            if !rows.add(&encoded(&more.into_columns()?)) {
                let memory = evaluator.task.settings.memory;
                return Err(Error::TooLargeForUdf { what: input.alias.clone(), memory });
            }
        }
        Ok(Self { table: Table::new(rows.columns[0].clone()), rows })
    }
}

impl Matches for Resident {
    fn find(&mut self, key: &Column, answer: &mut Assembled) -> Result<()> {
        let first = self.table.find(key);
        if first[0] != NO_ROW {
            let mut probe = Probe::new(first);
            while let Some(pairs) = probe.next_pairs(&self.table, BATCH_ROWS) {
                pairs.right.iter().for_each(|&row| answer.push(self.rows.columns[1].texts(), row as usize));
            }
        }
        Ok(())
    }
}
