//! The order in which Java's `HashMap` gives its keys, which shows wherever Pig prints a map.

use pigiron_columns::datum::{self, Datum, Items, tag};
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

/// Appends the map that putting these keys and values in turn gives. `None` if its order is not known.
pub fn write(mut items: Items, capacity: usize, out: &mut Vec<u8>) -> Option<()> {
    let entries: Vec<_> = std::iter::from_fn(|| items.next().zip(items.next())).collect();
    let hash = |(key, _): &(Datum, Datum)| (key.tag() == tag::CHARARRAY).then(|| string_hash(key.payload()));
    let hashes = entries.iter().map(hash).collect::<Option<Vec<_>>>()?;
    let order = order(&hashes, capacity)?;
    // A key that is put twice lies in one bucket, and would have left the table smaller.
    for (at, &entry) in order.iter().enumerate() {
        let mut near = order[at + 1..].iter().take(LONGEST_CHAIN);
        if near.any(|&other| hashes[other] == hashes[entry] && entries[other].0 == entries[entry].0) {
            return None;
        }
    }
    datum::write_with(tag::MAP, out, |out| {
        for (key, value) in order.into_iter().map(|entry| entries[entry]) {
            out.extend_from_slice(key.0);
            out.extend_from_slice(value.0);
        }
    });
    Some(())
}
