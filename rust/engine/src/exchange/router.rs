//! Finds each row's destination: one partition of one reducer.

use pigiron_columns::{Chunk, Column, Numbers, rows_where};
use pigiron_join::Routing;
use pigiron_keys::{hashes, mix};
use pigiron_plan::{Bounds, Distribution, Exchange, Key, NullKeys, Slices, ValueId};
use pigiron_sort::{Bound, Ranges};

use crate::Result;
use crate::batch::Batch;
use crate::eval::Evaluator;

/// Sets the shuffle's partitioning apart from the ones that spills use.
const SALT: u64 = u64::MAX;

/// The rows that are sent, and the destination of each.
pub struct Routed {
    pub rows: Chunk,
    pub destinations: Vec<u32>,
}

pub struct Router {
    evaluator: Evaluator,
    distribution: Distribution,
    values: Vec<ValueId>,
    reducers: u32,
    ranges: Ranges,
}

impl Router {
    pub fn new(evaluator: &Evaluator, exchange: &Exchange, sample: Vec<(Bound, u64)>) -> Self {
        let launched = evaluator.task.settings.reducers;
        let reducers =
            if exchange.reducers.is_read_at_launch { launched } else { exchange.reducers.count }.max(1);
        let bounds = match &exchange.distribution {
            Distribution::StockHash { slices: Slices::Ranged(bounds), .. }
            | Distribution::Range { bounds: Bounds::Planned(bounds), .. } => bounds.clone(),
            &Distribution::Range { bounds: Bounds::Sampled { slices, .. }, divides_keys, .. } => {
                Bound::choose(sample, (reducers * slices) as usize, divides_keys)
            }
            _ => Vec::new(),
        };
        let (distribution, values) = (exchange.distribution.clone(), exchange.values.clone());
        Self { evaluator: evaluator.clone(), distribution, values, reducers, ranges: Ranges::new(bounds) }
    }

    /// The number of partitions that each reducer has, unless the reducers divide ranges among them.
    fn slices(&self) -> u32 {
        match self.distribution {
            Distribution::Hash { slices, .. }
            | Distribution::StockHash { slices: Slices::Hashed(slices), .. } => slices,
            _ => self.ranges.count(),
        }
    }

    pub fn destinations(&self) -> u32 {
        match self.distribution {
            Distribution::Hash { .. } | Distribution::StockHash { .. } => self.reducers * self.slices(),
            _ => self.ranges.count(),
        }
    }

    /// The reducer and the partition that a destination is.
    pub fn locate(&self, destination: u32) -> (u32, u32) {
        match self.distribution {
            Distribution::StockHash { .. } => (destination / self.slices(), destination % self.slices()),
            Distribution::Range { .. } => {
                let reducer =
                    u64::from(destination) * u64::from(self.reducers) / u64::from(self.ranges.count());
                (reducer as u32, destination)
            }
            _ => (destination, destination),
        }
    }

    pub fn route(&self, mut batch: Batch) -> Result<Routed> {
        let evaluator = &self.evaluator;
        if let Distribution::Hash { key, nulls: NullKeys::Drop, .. }
        | Distribution::StockHash { key, nulls: NullKeys::Drop, .. } = &self.distribution
        {
            let parts = evaluator.values(&key.values(), &mut batch)?;
            let kept = rows_where(batch.rows, |row| !parts.iter().any(|part| part.is_null(row)));
            batch = batch.select(&kept);
        }
        let destinations = match &self.distribution {
            Distribution::Hash { key, nulls, hot, position, role, .. } => {
                let routing = Routing { partitions: self.destinations(), hot: hot.clone() };
                return self.route_by_own_hash(batch, &routing, key, *nulls, [*position, *role]);
            }
            _ if self.destinations() == 1 || batch.rows == 0 => vec![0; batch.rows],
            Distribution::StockHash { key, slices, .. } => self.by_stock_hash(&mut batch, key, slices)?,
            Distribution::Range { key, .. } => {
                let keys = evaluator.encoded_key(key, &mut batch)?;
                self.ranges.find(&keys, |row| batch.place(&evaluator.task, row))
            }
            Distribution::Forward | Distribution::Broadcast | Distribution::Single => vec![0; batch.rows],
        };
        Ok(Routed { rows: evaluator.chunk(&self.values, &mut batch)?, destinations })
    }

    fn by_stock_hash(&self, batch: &mut Batch, key: &Key, slices: &Slices) -> Result<Vec<u32>> {
        let (evaluator, count) = (&self.evaluator, self.slices());
        let (codec, parts) = (evaluator.task.plan.codec(key), evaluator.values(&key.values(), batch)?);
        let mut destinations = match slices {
            _ if count == 1 => vec![0; batch.rows],
            Slices::Ranged(_) => self.ranges.find(&codec.encode(&parts, batch.rows), |_| Vec::new()),
            Slices::Hashed(_) => hashes(&codec.join_key(&parts))
                .into_iter()
                .map(|hash| (mix(hash ^ SALT) % u64::from(count)) as u32)
                .collect(),
        };
        if self.reducers > 1 {
            let known =
                key.parts.iter().map(|part| part.hash.map(|hash| evaluator.value(hash, batch)).transpose());
            let reducers = codec.stock_reducers(&parts, &known.collect::<Result<Vec<_>>>()?, self.reducers);
            destinations
                .iter_mut()
                .zip(reducers)
                .for_each(|(destination, reducer)| *destination += reducer * count);
        }
        Ok(destinations)
    }

    fn route_by_own_hash(
        &self,
        mut batch: Batch,
        routing: &Routing,
        key: &Key,
        nulls: NullKeys,
        [position, role]: [Option<ValueId>; 2],
    ) -> Result<Routed> {
        let evaluator = &self.evaluator;
        let keys = match nulls {
            NullKeys::Keep => Column::Texts(evaluator.encoded_key(key, &mut batch)?),
            _ => evaluator.join_key(key, &mut batch)?,
        };
        let own: Vec<_> = self.values.iter().copied().filter(|&value| Some(value) != role).collect();
        let mut rows = evaluator.chunk(&own, &mut batch)?;
        let position = position.map(|position| evaluator.value(position, &mut batch)).transpose()?;
        let identities = || identities(position.as_ref().map_or(&rows.columns, std::slice::from_ref));
        let routes = routing.route(&keys, SALT, role.is_some(), identities);
        if routes.rows.len() > rows.rows {
            rows = rows.take(&routes.rows);
        }
        if let Some(column) = self.values.iter().position(|&value| Some(value) == role) {
            let roles = routes.roles.iter().map(|&role| role as i64).collect();
            rows.columns.insert(column, Column::Integers(Numbers::new(roles, None)));
        }
        Ok(Routed { rows, destinations: routes.partitions })
    }
}

/// A hash of each row, which a task that is run again computes alike.
fn identities(columns: &[Column]) -> Vec<u64> {
    let combine =
        |all: Vec<u64>, more: Vec<u64>| all.iter().zip(more).map(|(&all, more)| mix(all) ^ more).collect();
    columns.iter().map(hashes).reduce(combine).unwrap_or_default()
}
