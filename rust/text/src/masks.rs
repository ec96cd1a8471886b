//! Bit masks over runs of bytes: bit `i` stands for byte `i`.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x32};
use pigiron_columns::Texts;

/// A vector of the bytes from `at` on; those past the end of `data` are 0.
#[inline(always)]
pub(crate) fn load<S: Simd, V: SimdBase<S, Element = u8>>(simd: S, data: &[u8], at: usize) -> V {
    #[cold]
    fn padded(data: &[u8], at: usize) -> [u8; 64] {
        std::array::from_fn(|i| data.get(at + i).copied().unwrap_or(0))
    }
    match data.get(at..at + V::LEN) {
        Some(bytes) => V::from_slice(simd, bytes),
        None => V::from_slice(simd, &padded(data, at)[..V::LEN]),
    }
}

/// The lowest `count` bits, or all of them.
#[inline(always)]
pub(crate) fn first(count: usize) -> u64 {
    if count < 64 { (1 << count) - 1 } else { u64::MAX }
}

/// The rows whose value holds any of `bytes`.
pub(crate) fn rows_holding<const N: usize>(texts: &Texts, bytes: [u8; N]) -> Vec<u32> {
    dispatch!(Level::new(), simd => rows_holding_with(simd, texts, bytes))
}

#[inline(always)]
fn rows_holding_with<S: Simd, const N: usize>(simd: S, texts: &Texts, bytes: [u8; N]) -> Vec<u32> {
    let (data, mut rows) = (texts.data(), Vec::new());
    for (row, span) in (0..).zip(texts.spans()) {
        let (mut at, end) = (span.start as usize, span.start as usize + span.len as usize);
        while at < end {
            let block: u8x32<S> = load(simd, data, at);
            let mut found = block.simd_eq(bytes[0]);
            for &byte in &bytes[1..] {
                found |= block.simd_eq(byte);
            }
            if found.to_bitmask() & first(end - at) != 0 {
                rows.push(row);
                break;
            }
            at += 32;
        }
    }
    rows
}

/// The bits below the lowest one of `bits`; all, if there is none.
#[inline(always)]
pub(crate) fn before_lowest(bits: u64) -> u64 {
    bits.wrapping_sub(1) & !bits
}
