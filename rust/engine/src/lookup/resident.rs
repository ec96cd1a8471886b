//! Looks keys up in a table of a whole LOAD.

use pigiron_columns::Column;
use pigiron_join::Table;
use pigiron_plan::Join;

use super::Matches;
use crate::eval::Evaluator;
use crate::operators::extents::Reopenable;
use crate::operators::join::Side;
use crate::operators::join::build_table::Gathered;
use crate::stream::Poll;
use crate::{Error, Result};

pub struct Resident {
    rows: Gathered,
    table: Table,
    /// The first match of each key that is expected.
    firsts: Vec<u32>,
}

impl Resident {
    pub fn load(evaluator: &Evaluator, join: &Join, file: Reopenable) -> Result<Self> {
        let (side, input, reservation) =
            (Side::new(evaluator, &join.sides[1]), &join.sides[1], evaluator.task.reserve());
        let mut rows = Gathered::new(&reservation, side.empty());
        let mut stream = side.keyed(file.over_all_files(&evaluator.task)?);
        while let Poll::Ready(more) = stream.poll()? {
            if !rows.add(&more.into_columns()?) {
                let memory = evaluator.task.settings.memory;
                return Err(Error::TooLargeForUdf { what: input.alias.clone(), memory });
            }
        }
        reservation.settle();
        Ok(Self { table: Table::new(rows.columns[0].clone()), rows, firsts: Vec::new() })
    }
}

impl Matches for Resident {
    fn expect(&mut self, keys: &Column) {
        self.firsts = self.table.find(keys);
        self.rows.columns[1].texts().take(&self.firsts).prefetch();
    }

    fn find(&mut self, _: &Column, row: usize, answer: &mut Vec<u8>) -> Result<()> {
        for found in self.table.rows_from(self.firsts[row]) {
            answer.extend_from_slice(self.rows.columns[1].texts().get(found as usize).unwrap_or_default());
        }
        Ok(())
    }
}
