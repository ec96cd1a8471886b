//! Reads an unsigned number of up to eight bytes at once. A loop over its digits would mispredict its
//! end, because the numbers of a column differ in length. `None` leaves the text to [`crate::cast`].

use pigiron_columns::Span;

const EACH: u64 = u64::MAX / 0xFF;
const POINT: u64 = (b'.' ^ b'0') as u64;
const POWERS_OF_TEN: [f64; 8] = [1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7];

/// The text with a digit's value in each byte, the last one highest, and a mask of the other bytes.
#[inline(always)]
fn load(data: &[u8], span: Span) -> Option<(u64, u64)> {
    let bytes = data.get(span.start as usize..)?.first_chunk().filter(|_| (1..=8).contains(&span.len))?;
    let word = (u64::from_le_bytes(*bytes) ^ (EACH * u64::from(b'0'))) << (64 - 8 * span.len);
    Some((word, (word.wrapping_add(EACH * 0x76) | word) & (EACH * 0x80)))
}

/// Adds up neighbouring digits, then pairs, and then fours.
#[inline(always)]
fn value(digits: u64) -> i64 {
    let pairs = (digits * 10 + (digits >> 8)) & 0x00FF_00FF_00FF_00FF;
    let fours = (pairs * 100 + (pairs >> 16)) & 0x0000_FFFF_0000_FFFF;
    ((fours.wrapping_mul(10_000) + (fours >> 32)) & 0xFFFF_FFFF) as i64
}

/// An int or a long.
#[inline(always)]
pub fn integer(data: &[u8], span: Span) -> Option<i64> {
    load(data, span).filter(|&(_, others)| others == 0).map(|(word, _)| value(word))
}

/// A double.
#[inline(always)]
pub fn double(data: &[u8], span: Span) -> Option<f64> {
    let (word, others) = load(data, span)?;
    if others == 0 {
        return Some(value(word) as f64);
    }
    let point = others.trailing_zeros() - 7;
    (others.is_power_of_two() && word >> point & 0xFF == POINT && span.len > 1).then_some(())?;
    let whole = word & ((1 << point) - 1);
    let digits = (word ^ whole ^ (POINT << point)) | whole << 8;
    Some(value(digits) as f64 / POWERS_OF_TEN[7 - point as usize / 8])
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cast::{self, Cast};

    #[test]
    fn what_it_reads_is_what_the_casts_read() {
        let (mut random, mut read) = (fastrand::Rng::with_seed(1), 0);
        for _ in 0..100_000 {
            let mut byte = |_| {
                if random.u8(..8) > 0 {
                    random.u8(b'0'..=b'9')
                } else {
                    b"..../:-e\xB0\xFF"[random.usize(..10)]
                }
            };
            let data: Vec<u8> = (0..12).map(&mut byte).collect();
            let span = Span { start: 1, len: random.u32(..10) };
            let text = &data[1..][..span.len as usize];
            assert!(integer(&data, span).is_none_or(|number| cast::to_int(text) == Cast::Value(number)));
            assert!(double(&data, span).is_none_or(|number| cast::to_double(text) == Cast::Value(number)));
            read += usize::from(double(&data, span).is_some());
        }
        assert!(read > 50_000);
    }
}
