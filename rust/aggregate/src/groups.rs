//! Numbers the distinct keys in the order in which they are first seen.

use hashbrown::HashTable;
use pigiron_columns::{NO_ROW, Span, Texts};
use pigiron_keys::mix;
use xxhash_rust::xxh3::xxh3_64;

/// A key of up to this many bytes is held whole in its head.
const SHORT: usize = 15;
/// No key of length 0 has this head, because it has a byte that is not 0.
const NULL_HEAD: u128 = 1;
const CACHED_GROUPS: usize = if cfg!(test) { 30 } else { 1 << 14 };

/// A hash table from keys, of which one may be null, to group numbers.
///
/// Each group has a head of 16 bytes. A short key's head is its bytes and its length, so that finding
/// it takes one comparison. A long key's head says where in `long_keys` it is.
#[derive(Default)]
pub struct Groups {
    /// Each group's number and 32 bits of its hash, from which the table can grow without the keys.
    index: HashTable<(u32, u32)>,
    heads: Vec<u128>,
    long_keys: Vec<u8>,
}

impl Groups {
    /// The number of groups.
    pub fn len(&self) -> usize {
        self.heads.len()
    }

    /// Whether there are no groups.
    pub fn is_empty(&self) -> bool {
        self.heads.is_empty()
    }

    /// The memory in use, with what the index will need when it next grows.
    pub fn bytes(&self) -> usize {
        self.index.allocation_size() * 2 + size_of_val(&self.heads[..]) + self.long_keys.len()
    }

    /// The group of each key, and the rows that started a new group.
    pub fn assign(&mut self, keys: &Texts) -> (Vec<u32>, Vec<u32>) {
        let Self { index, heads, long_keys } = self;
        let (sought, mut first_rows) = (Sought::all(keys), Vec::new());
        // In a table that has outgrown the cache, short loops let the waits for memory overlap.
        let mut likely = Vec::new();
        if heads.len() > CACHED_GROUPS {
            let by_hash = |key: &Sought| {
                index.find(widen(key.hash), |entry| entry.1 == key.hash).map_or(NO_ROW, |entry| entry.0)
            };
            likely.extend(sought.iter().map(by_hash));
            for (group, key) in likely.iter_mut().zip(&sought) {
                *group = if heads.get(*group as usize).is_some_and(|&head| key.is(head, long_keys)) {
                    *group
                } else {
                    NO_ROW
                };
            }
        }
        let groups = (0..).zip(sought).map(|(row, key)| {
            if let Some(&group) = likely.get(row as usize).filter(|&&group| group != NO_ROW) {
                return group;
            }
            let is_same =
                |&(group, hash): &(u32, u32)| hash == key.hash && key.is(heads[group as usize], long_keys);
            if let Some(entry) = index.find(widen(key.hash), is_same) {
                return entry.0;
            }
            index.insert_unique(widen(key.hash), (heads.len() as u32, key.hash), |&(_, hash)| widen(hash));
            heads.push(key.store(long_keys));
            first_rows.push(row);
            heads.len() as u32 - 1
        });
        (groups.collect(), first_rows)
    }

    /// The group of each key, or `NO_ROW` if it has none.
    pub fn find(&self, keys: &Texts) -> Vec<u32> {
        let find = |key: Sought| {
            let is_same = |&(group, _): &(u32, u32)| key.is(self.heads[group as usize], &self.long_keys);
            self.index.find(widen(key.hash), is_same).map_or(NO_ROW, |entry| entry.0)
        };
        Sought::all(keys).into_iter().map(find).collect()
    }
}

/// The table looks at both ends of a hash.
#[inline]
fn widen(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

struct Sought<'a> {
    /// The head of a short key.
    head: u128,
    /// The bytes of a long key; empty for a short one.
    long: &'a [u8],
    hash: u32,
}

impl<'a> Sought<'a> {
    /// Hashing all keys first leaves a loop of lookups whose waits for memory overlap.
    fn all(keys: &'a Texts) -> Vec<Self> {
        let data = keys.data();
        let one = |&Span { start, len }: &Span| {
            let Some(rest) = data.get(start as usize..) else {
                return Self { head: NULL_HEAD, long: &[], hash: 0 };
            };
            let len = len as usize;
            if len > SHORT {
                return Self { head: 0, long: &rest[..len], hash: xxh3_64(&rest[..len]) as u32 };
            }
            let padded = || std::array::from_fn(|at| rest.get(at).copied().unwrap_or(0));
            let bytes = u128::from_le_bytes(rest.first_chunk().copied().unwrap_or_else(padded));
            let head = bytes & ((1 << (8 * len)) - 1) | (len as u128) << 120;
            let folded =
                head as u64 ^ ((head >> 64) as u64).wrapping_mul(0xD6E8_FEB8_6659_FD93).rotate_left(31);
            Self { head, long: &[], hash: mix(folded) as u32 }
        };
        keys.spans().iter().map(one).collect()
    }

    #[inline]
    fn is(&self, head: u128, long_keys: &[u8]) -> bool {
        if self.long.is_empty() {
            return head == self.head;
        }
        head >> 120 > SHORT as u128
            && long_keys[head as u64 as usize..][..(head >> 64) as u32 as usize] == *self.long
    }

    fn store(&self, long_keys: &mut Vec<u8>) -> u128 {
        if self.long.is_empty() {
            return self.head;
        }
        let head = 0xFF << 120 | (self.long.len() as u128) << 64 | long_keys.len() as u128;
        long_keys.extend_from_slice(self.long);
        head
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_short_and_long_keys_in_the_order_of_their_first_rows() {
        let mut random = fastrand::Rng::with_seed(1);
        let (mut groups, mut seen) = (Groups::default(), Vec::new());
        for _ in 0..30 {
            let key = |_| [vec![0; random.usize(..20)], vec![random.u8(..4); random.usize(..3)]].concat();
            let keys: Vec<Vec<u8>> = (0..40).map(key).collect();
            let column: Texts = keys.iter().map(Some).collect();
            let (numbers, first_rows) = groups.assign(&column);
            seen.extend(first_rows.iter().map(|&row| keys[row as usize].clone()));
            let expected = keys.iter().map(|key| seen.iter().position(|other| other == key).unwrap() as u32);
            assert_eq!(numbers, expected.collect::<Vec<_>>());
            assert_eq!(groups.find(&column), numbers);
        }
        assert_eq!(groups.find(&[Some("absent"), None].into_iter().collect()), [NO_ROW; 2]);
        assert_eq!(Groups::default().assign(&[None, Some(""), None].into_iter().collect()).0, [0, 1, 0]);
    }
}
