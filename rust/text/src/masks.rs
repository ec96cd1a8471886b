//! Bit masks over runs of bytes: bit `i` stands for byte `i`.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x32};
use pigiron_columns::Texts;

/// The `N` bytes from `at` on; those past the end of `data` are 0.
#[inline(always)]
pub(crate) fn padded<const N: usize>(data: &[u8], at: usize) -> [u8; N] {
    #[cold]
    fn tail<const N: usize>(rest: &[u8]) -> [u8; N] {
        let mut bytes = [0; N];
        bytes[..rest.len()].copy_from_slice(rest);
        bytes
    }
    let rest = data.get(at..).unwrap_or_default();
    match rest.first_chunk() {
        Some(bytes) => *bytes,
        None => tail(rest),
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
            let block = u8x32::from_slice(simd, &padded::<32>(data, at));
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
