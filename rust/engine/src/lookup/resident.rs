//! Looks keys up in a table of a whole LOAD.

use pigiron_columns::{Column, NO_ROW};
use pigiron_join::{Probe, Table};
use pigiron_plan::Join;

use super::{Matches, encoded};
use crate::eval::Evaluator;
use crate::operators::extents::Reopenable;
use crate::operators::join::Side;
use crate::operators::join::build_table::{BATCH_ROWS, Gathered};
use crate::stream::Poll;
use crate::wire::rows::Assembled;
use crate::{Error, Result};

pub struct Resident {
    rows: Gathered,
    table: Table,
}

impl Resident {
    pub fn load(evaluator: &Evaluator, join: &Join, file: Reopenable) -> Result<Self> {
        let (side, input, reservation) =
            (Side::new(evaluator, &join.sides[1]), &join.sides[1], evaluator.task.reserve());
        let mut rows = Gathered::new(&reservation, encoded(&side.empty()).to_vec());
        let mut stream = side.keyed(file.over_all_files(&evaluator.task)?);
        while let Poll::Ready(more) = stream.poll()? {
            if !rows.add(&encoded(&more.into_columns()?)) {
                let memory = evaluator.task.settings.memory;
                return Err(Error::TooLargeForUdf { what: input.alias.clone(), memory });
            }
        }
        reservation.settle();
        Ok(Self { table: Table::new(rows.columns[0].clone()), rows })
    }
}

impl Matches for Resident {
    fn find(&mut self, key: &Column, answer: &mut Assembled) -> Result<()> {
        let first = self.table.find(key);
        if first[0] != NO_ROW {
            let mut probe = Probe::new(first);
            while let Some(pairs) = probe.next_pairs(&self.table, BATCH_ROWS) {
                pairs.right.iter().for_each(|&row| {
                    answer.push(self.rows.columns[1].texts().get(row as usize).unwrap_or_default())
                });
            }
        }
        Ok(())
    }
}
