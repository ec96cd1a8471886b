//! Which partition each row goes to, where the planner is free to choose.

use pigiron_columns::Column;
use pigiron_keys::{hashes, mix};
use serde::{Deserialize, Serialize};

/// How one input is partitioned. All inputs of a join have the same partitions and hot keys.
#[derive(Clone, Debug, Default)]
pub struct Routing {
    /// The number of partitions.
    pub partitions: u32,
    /// Ascending by hash. An entry without a hash comes first and stands for every other key.
    pub hot: Vec<HotKey>,
}

/// A key that several partitions share: its own, called its home, and those that follow it.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct HotKey {
    /// The key's hash.
    pub hash: Option<i64>,
    /// The number of partitions.
    pub ways: u32,
    /// Whether this input's rows are dealt out among them. If not, each gets every row.
    pub scattered: bool,
}

/// What a routed row is for.
///
/// In an outer join, a repeated row may be padded only if no partition has a match for it. So only
/// the row at home is padded, and the scattered side tells home that the key exists.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// Joined or padded as usual.
    Row,
    /// Joined, but never padded.
    Copy,
    /// Counts as a match, but is never output.
    Witness,
}

impl Role {
    /// Whether rows in these roles make an output row; `None` is padding.
    pub fn keeps(left: Option<i64>, right: Option<i64>) -> bool {
        match (left, right) {
            (Some(left), Some(right)) => left != Self::Witness as i64 && right != Self::Witness as i64,
            (only, None) | (None, only) => only == Some(Self::Row as i64),
        }
    }
}

/// Where rows go. A row may be sent more than once.
#[derive(Clone, Debug, Default)]
pub struct Routes {
    /// The rows that are sent, ascending.
    pub rows: Vec<u32>,
    /// The partition of each.
    pub partitions: Vec<u32>,
    /// The role of each, if roles were asked for.
    pub roles: Vec<Role>,
}

impl Routing {
    /// Plain hash partitioning.
    pub fn plain(partitions: u32) -> Self {
        Self { partitions, hot: Vec::new() }
    }

    /// Routes a batch. A different `salt` gives an independent partitioning.
    ///
    /// Rows with a null or scattered key go by `identities`, a hash of each row that a retried task
    /// computes again, so that it sends every row where it went before.
    pub fn route(
        &self,
        keys: &Column,
        salt: u64,
        with_roles: bool,
        identities: impl Fn() -> Vec<u64>,
    ) -> Routes {
        let pick = |hash: u64, among: u32| ((u128::from(mix(hash ^ salt)) * u128::from(among)) >> 64) as u32;
        let room = || Vec::with_capacity(keys.len());
        let mut routes = Routes { rows: room(), partitions: room(), roles: Vec::new() };
        let mut known_identities = None;
        let mut identity = |row: usize| known_identities.get_or_insert_with(&identities)[row];
        let mut witnessed = Vec::new();
        for (row, hash) in hashes(keys).into_iter().enumerate() {
            let mut send = |partition: u32, role: Role| {
                routes.partitions.push(partition);
                routes.rows.push(row as u32);
                routes.roles.extend(with_roles.then_some(role));
            };
            if keys.is_null(row) {
                send(pick(identity(row), self.partitions), Role::Row);
                continue;
            }
            let home = pick(hash, self.partitions);
            let way = |way: u32| (home + way) % self.partitions;
            match self.hot_key(hash) {
                None => send(home, Role::Row),
                Some(hot) if hot.scattered => {
                    send(way(pick(identity(row), hot.ways)), Role::Row);
                    if with_roles && hot.hash.is_some() && !witnessed.contains(&hash) {
                        witnessed.push(hash);
                        send(home, Role::Witness);
                    }
                }
                Some(hot) => {
                    send(home, Role::Row);
                    (1..hot.ways).for_each(|other| send(way(other), Role::Copy));
                }
            }
        }
        routes
    }

    #[inline]
    fn hot_key(&self, hash: u64) -> Option<&HotKey> {
        let first = self.hot.first()?;
        match self.hot.binary_search_by_key(&Some(hash as i64), |hot| hot.hash) {
            Ok(found) => Some(&self.hot[found]),
            Err(_) => first.hash.is_none().then_some(first),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sizes(routing: &Routing, key: Option<i64>, rows: u64) -> Vec<usize> {
        let keys = Column::Integers((0..rows).map(|_| key).collect());
        let routes = routing.route(&keys, 1, false, || (0..rows).collect());
        (0..8)
            .map(|partition| routes.partitions.iter().filter(|&&other| other == partition).count())
            .collect()
    }

    fn hot_seven(scattered: bool) -> Routing {
        Routing { partitions: 8, hot: vec![HotKey { hash: Some(mix(7) as i64), ways: 8, scattered }] }
    }

    #[test]
    fn null_keys_and_scattered_keys_reach_every_partition_evenly() {
        for sizes in [sizes(&Routing::plain(8), None, 8000), sizes(&hot_seven(true), Some(7), 8000)] {
            assert!(sizes.iter().all(|size| (900..1100).contains(size)), "{sizes:?}");
        }
    }

    #[test]
    fn the_other_side_of_a_hot_key_is_repeated_and_other_keys_are_not() {
        assert_eq!(sizes(&hot_seven(false), Some(7), 3), [3; 8]);
        assert_eq!(sizes(&hot_seven(false), Some(8), 3).iter().filter(|&&size| size > 0).count(), 1);
    }
}
