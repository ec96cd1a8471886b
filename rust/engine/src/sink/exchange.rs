//! Cuts one input of a join into blocks, partition by partition, for Pig to move.

use std::collections::VecDeque;
use std::rc::Rc;

use pigiron_columns::{Column, Numbers};
use pigiron_join::{Routing, key};

use super::{Output, Sink};
use crate::Result;
use crate::batch::{Batch, rows_where};
use crate::eval::Evaluator;
use crate::memory::Reservation;
use crate::plan::{Exchange, Join, Strategy};
use crate::stream::{Keyed, Side};
use crate::task::Count;
use crate::wire::{Header, block, stuffing};

/// Larger blocks strain the heap of Pig's sort and bags.
const LARGEST_BLOCK: usize = 256 << 10;

/// Sets the shuffle's partitioning apart from the one that spills use.
const SALT: u64 = u64::MAX;

pub struct ExchangeSink {
    side: Rc<Side>,
    join: Rc<Join>,
    input: usize,
    exchange: u32,
    routing: Routing,
    /// The rows that wait to fill each partition's next block, and their size.
    waiting: Vec<(Vec<Column>, usize)>,
    block_bytes: usize,
    reservation: Reservation,
}

impl ExchangeSink {
    pub fn new(evaluator: &Evaluator, join: &Rc<Join>, input: usize, exchange: &Exchange) -> Self {
        let (budget, partitions) = (&evaluator.task.budget, exchange.routing.partitions as usize);
        Self {
            side: Side::new(evaluator, join, input),
            join: Rc::clone(join),
            input,
            exchange: exchange.id,
            routing: exchange.routing.clone(),
            waiting: vec![(Vec::new(), 0); partitions],
            block_bytes: (2 * budget.floor() / partitions).min(LARGEST_BLOCK),
            reservation: budget.reserve(),
        }
    }

    fn flush(&mut self, partition: usize, outputs: &mut VecDeque<Output>) {
        let (columns, bytes) = std::mem::take(&mut self.waiting[partition]);
        let Some(rows) = columns.first().map(Column::len) else { return };
        let header = Header { exchange: self.exchange, partition: partition as u32, rows: rows as u32 };
        let mut block = block::encode(header, &columns);
        if self.join.strategy == Strategy::Shuffle {
            self.side.evaluator.task.count(Count::RowsShuffled, rows);
        } else {
            block = stuffing::stuff(block);
        }
        outputs.push_back(Output { bytes: block, rows });
        self.reservation.shrink(bytes);
    }
}

impl Sink for ExchangeSink {
    fn write(&mut self, batch: Batch, outputs: &mut VecDeque<Output>) -> Result<()> {
        let (input, with_roles) = (&self.join.inputs[self.input], self.join.has_roles());
        let mut keyed = Keyed::new(&self.side, batch)?;
        if !input.preserved {
            let keys = keyed.keys().clone();
            keyed = keyed.select(&rows_where(keys.len(), |row| !keys.is_null(row)));
        }
        let scatters = input.preserved || self.routing.hot.iter().any(|hot| hot.scattered);
        let positions = if scatters { keyed.positions()? } else { None };
        let columns = keyed.into_columns()?;
        let identities = || match &positions {
            Some(positions) => identities(&[positions.clone(), columns[0].clone()]),
            None => identities(&columns),
        };
        let routes = self.routing.route(&columns[0], SALT, with_roles, identities);
        for (partition, routes) in
            routes.into_iter().enumerate().filter(|(_, routes)| !routes.rows.is_empty())
        {
            let mut part: Vec<_> = columns.iter().map(|column| column.take(&routes.rows)).collect();
            let roles = routes.roles.iter().map(|&role| role as i64).collect();
            part.extend(with_roles.then(|| Column::Integers(Numbers::new(roles, None))));
            let bytes = part.iter().map(Column::bytes).sum();
            if self.waiting[partition].1 + bytes > self.block_bytes {
                self.flush(partition, outputs);
            }
            let (waiting, size) = &mut self.waiting[partition];
            if waiting.is_empty() {
                *waiting = part.iter().map(Column::emptied).collect();
            }
            waiting.iter_mut().zip(&part).for_each(|(waiting, more)| waiting.append(more));
            *size += bytes;
            self.reservation.grow(bytes);
        }
        Ok(())
    }

    fn finish(&mut self, outputs: &mut VecDeque<Output>) -> Result<()> {
        (0..self.waiting.len()).for_each(|partition| self.flush(partition, outputs));
        Ok(())
    }
}

fn identities(columns: &[Column]) -> Vec<u64> {
    let combine = |all: Vec<u64>, more: Vec<u64>| {
        all.iter().zip(more).map(|(&all, more)| key::mix(all) ^ more).collect()
    };
    columns.iter().map(key::hashes).reduce(combine).unwrap_or_default()
}
