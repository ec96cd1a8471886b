//! Java's order of doubles and strings, as integers and as bytes, and its hash of strings.

use std::cmp::Ordering;

/// An integer that sorts as `Double.compareTo` does: -0.0 before 0.0, and one NaN after all else.
#[inline]
pub fn rank_real(real: f64) -> i64 {
    flip_negative(canonical(real).to_bits() as i64)
}

/// Java takes all NaNs for one.
#[inline(always)]
pub fn canonical(real: f64) -> f64 {
    if real.is_nan() { f64::NAN } else { real }
}

/// The inverse of [`rank_real`].
pub fn unrank_real(rank: i64) -> f64 {
    f64::from_bits(flip_negative(rank) as u64)
}

#[inline]
fn flip_negative(bits: i64) -> i64 {
    bits ^ ((bits >> 63) & i64::MAX)
}

/// Java's order of strings: by UTF-16 units.
pub fn compare_utf16(a: &[u8], b: &[u8]) -> Ordering {
    let mut same = a.iter().zip(b).take_while(|(a, b)| a == b).count();
    while a.get(same).is_some_and(is_continuation) {
        same -= 1;
    }
    utf16_units(&a[same..]).cmp(utf16_units(&b[same..]))
}

/// Makes the bytes of UTF-8 sort as UTF-16 units do, among which U+E000 to U+FFFF come last. Those
/// characters start with EE or EF, and no character starts with more than F4.
#[inline(always)]
pub fn rank_utf16(byte: u8) -> u8 {
    if matches!(byte, 0xEE | 0xEF) { byte + 7 } else { byte }
}

/// `String.hashCode`.
#[inline]
pub fn string_hash(text: &[u8]) -> i32 {
    let step = |hash: i32, unit: u32| hash.wrapping_mul(31).wrapping_add(unit as i32);
    if text.is_ascii() {
        text.iter().map(|&byte| byte.into()).fold(0, step)
    } else {
        utf16_units(text).fold(0, step)
    }
}

fn is_continuation(byte: &u8) -> bool {
    byte & 0xC0 == 0x80
}

/// The UTF-16 units of UTF-8 text, in which a lone surrogate may stand as three bytes.
pub fn utf16_units(text: &[u8]) -> impl Iterator<Item = u32> {
    text.chunk_by(|_, next| is_continuation(next)).flat_map(|character| {
        let lead = u32::from(character[0] & (0xFF >> character[0].leading_ones()));
        match character[1..].iter().fold(lead, |point, byte| point << 6 | u32::from(byte & 0x3F)) {
            point @ 0x10000.. => [Some(0xD7C0 + (point >> 10)), Some(0xDC00 | point & 0x3FF)],
            point => [Some(point), None],
        }
        .into_iter()
        .flatten()
    })
}
