//! Java's order of doubles and strings, as integer and byte order.

/// An integer that sorts as `Double.compareTo` does: -0.0 before 0.0, and one NaN after all else.
#[inline]
pub fn rank_real(real: f64) -> i64 {
    flip_negative(if real.is_nan() { f64::NAN } else { real }.to_bits() as i64)
}

/// The inverse of [`rank_real`].
pub fn unrank_real(rank: i64) -> f64 {
    f64::from_bits(flip_negative(rank) as u64)
}

#[inline]
fn flip_negative(bits: i64) -> i64 {
    bits ^ ((bits >> 63) & i64::MAX)
}

/// Maps the bytes of UTF-8 so that they sort as UTF-16 does, where U+E000 to U+FFFF come last.
#[inline]
pub fn rank_utf16(byte: u8) -> u8 {
    if matches!(byte, 0xEE | 0xEF) { byte + 0x10 } else { byte }
}

/// The inverse of [`rank_utf16`].
pub fn unrank_utf16(rank: u8) -> u8 {
    if rank >= 0xFE { rank - 0x10 } else { rank }
}
