//! The kernels of ORDER: a stable sort of encoded keys, and the cutting of keys into ranges.

mod ranges;
mod stable;

pub use ranges::{Bound, Ranges};
pub use stable::{SORT_BYTES_PER_ROW, sorted_rows};

/// Eight bytes of a key from `depth` on, as a number that sorts as they do. Zeros follow its end.
#[inline]
fn digit(key: &[u8], depth: usize) -> u64 {
    let rest = key.get(depth..).unwrap_or_default();
    match (rest.first_chunk(), key.last_chunk()) {
        (Some(bytes), _) => u64::from_be_bytes(*bytes),
        (None, Some(last)) => u64::from_be_bytes(*last).checked_shl(8 * (8 - rest.len() as u32)).unwrap_or(0),
        _ => (0..).zip(rest).fold(0, |digit, (at, &byte)| digit | u64::from(byte) << (56 - 8 * at)),
    }
}

/// The length of what all of `keys` start with.
fn common_prefix<'a>(mut keys: impl Iterator<Item = &'a [u8]>) -> usize {
    let mut prefix = keys.next().unwrap_or_default();
    for key in keys {
        if prefix.is_empty() {
            break;
        } else if !key.starts_with(prefix) {
            prefix = &prefix[..prefix.iter().zip(key).take_while(|(a, b)| a == b).count()];
        }
    }
    prefix.len()
}
