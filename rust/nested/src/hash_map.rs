//! The order in which Java's `HashMap` gives its keys, which shows wherever Pig prints a map.

use pigiron_columns::datum::{self, Items, tag};
use pigiron_columns::order::string_hash;

/// The buckets of `new HashMap<>()`.
pub const USUAL_CAPACITY: usize = 16;

/// A bucket with more keys than this becomes a tree, whose order is not reproduced here.
const LONGEST_CHAIN: usize = 8;

/// The order of distinct keys with these hashes, if they were put in turn into a map that was made
/// with room for `capacity`. `None` if some bucket may have become a tree.
pub fn order(hashes: &[i32], capacity: usize) -> Option<Vec<usize>> {
    let bucket = |key: usize, buckets: usize| {
        (hashes[key] as u32 ^ (hashes[key] as u32 >> 16)) as usize & (buckets - 1)
    };
    let mut buckets = capacity.next_power_of_two();
    loop {
        // The table doubles just after it has got more keys than three quarters of its buckets.
        let most = buckets * 3 / 4;
        let mut keys: Vec<_> = (0..hashes.len().min(most + 1)).collect();
        if keys.len() > LONGEST_CHAIN || hashes.len() <= most {
            keys.sort_by_key(|&key| bucket(key, buckets));
        }
        if keys
            .windows(LONGEST_CHAIN + 1)
            .any(|run| bucket(run[0], buckets) == bucket(run[LONGEST_CHAIN], buckets))
        {
            return None;
        } else if hashes.len() <= most {
            return Some(keys);
        }
        buckets *= 2;
    }
}

/// Writes maps. Those of one column mostly have the same keys, so it remembers the last one's order.
#[derive(Debug, Default)]
pub struct Writer {
    /// Where each entry of the map in hand starts, and where the last ends.
    starts: Vec<usize>,
    hashes: Vec<i32>,
    last: Option<Order>,
}

#[derive(Debug)]
struct Order {
    hashes: Vec<i32>,
    capacity: usize,
    entries: Vec<usize>,
    /// The pairs of entries whose keys have one hash.
    collisions: Vec<(usize, usize)>,
}

impl Order {
    fn new(hashes: &[i32], capacity: usize) -> Option<Self> {
        let (entries, mut collisions) = (order(hashes, capacity)?, Vec::new());
        for (at, &entry) in entries.iter().enumerate() {
            let near = entries[at + 1..].iter().take(LONGEST_CHAIN);
            collisions
                .extend(near.filter(|&&other| hashes[other] == hashes[entry]).map(|&other| (entry, other)));
        }
        Some(Self { hashes: hashes.to_vec(), capacity, entries, collisions })
    }
}

impl Writer {
    /// Appends the map that putting these keys and values in turn gives. `None` if its order is not known.
    pub fn write(&mut self, mut items: Items, capacity: usize, out: &mut Vec<u8>) -> Option<()> {
        let (bytes, Self { starts, hashes, last }) = (items.0, self);
        hashes.clear();
        starts.clear();
        starts.push(0);
        while let Some((key, _)) = items.next().zip(items.next()) {
            hashes.push((key.tag() == tag::CHARARRAY).then(|| string_hash(key.payload()))?);
            starts.push(bytes.len() - items.0.len());
        }
        let known = last.take().filter(|last| last.capacity == capacity && last.hashes == *hashes);
        let order = last.insert(known.or_else(|| Order::new(hashes, capacity))?);
        // A key that is put twice would have left the table smaller.
        let key = |entry: usize| Items(&bytes[starts[entry]..]).next();
        order.collisions.iter().all(|&(one, other)| key(one) != key(other)).then_some(())?;
        datum::write_with(tag::MAP, out, |out| {
            order
                .entries
                .iter()
                .for_each(|&entry| out.extend_from_slice(&bytes[starts[entry]..starts[entry + 1]]))
        });
        Some(())
    }
}
