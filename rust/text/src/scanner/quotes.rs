//! Finds where quoted fields end.

use fearless_simd::prelude::*;
use fearless_simd::u8x64;

use super::{Failure, Index, Range, Scanner, starts_with};
use crate::{Fault, masks};

/// Of the one-byte delimiters `fields` in a block that starts outside quotes, those that end a field, as far
/// as quotes do no more than enclose whole fields and there are no `stops`.
#[inline(always)]
pub(super) fn plain_field_ends(quotes: u64, fields: u64, stops: u64, starts_field: bool) -> u64 {
    // Each bit becomes the parity of the quotes up to it: set from an opening quote to before its closing one.
    let inside = [1, 2, 4, 8, 16, 32].iter().fold(quotes, |parity, shift| parity ^ parity << shift);
    let opens_midway = quotes & inside & !(fields << 1 | u64::from(starts_field));
    let closes_midway = quotes & !inside & !(fields >> 1);
    fields & !inside & masks::before_lowest(opens_midway | closes_midway | stops)
}

impl Scanner {
    /// The place after the quote that closes the one at `open`, or the end of the data if more may follow.
    #[inline(always)]
    pub(super) fn after_quotes<S: Simd>(
        &self,
        simd: S,
        range: Range,
        open: usize,
        index: &mut Index,
    ) -> Result<usize, Failure> {
        let data = range.data;
        let (quote, escape) = (self.quote, self.any_escape().unwrap_or(self.quote));
        let line_end = |byte: u8| if self.singleline { byte } else { quote };
        let (lf, cr) = (line_end(self.ending.written()[0]), line_end(b'\r'));
        index.quoted = true;
        let mut at = open + 1;
        while at < data.len() {
            let block: u8x64<S> = masks::load(simd, data, at);
            let stops = block.simd_eq(quote) | block.simd_eq(escape) | block.simd_eq(lf) | block.simd_eq(cr);
            let stops = stops.to_bitmask() & masks::first(data.len() - at);
            at += stops.trailing_zeros() as usize;
            if stops == 0 {
                continue;
            }
            match &data[at..] {
                [first, second, ..] if [*first, *second] == [quote; 2] => {
                    (index.encoded, at) = (true, at + 2)
                }
                [first, rest @ ..] if *first == quote => {
                    let closes_field =
                        starts_with(rest, &self.field) || self.ending_length(rest, true).is_some();
                    if !closes_field && !rest.is_empty() {
                        // An earlier record's quote has run on to the one that opens a later field.
                        let may_close = !range.last
                            && (self.field.starts_with(rest)
                                || self.ending.bytes().starts_with(rest)
                                || rest == b"\r");
                        if !may_close && self.ending.occurs_in(&data[open + 1..at]) {
                            return Err((open, Fault::UnclosedQuote));
                        }
                        index.encoded = true;
                    }
                    return Ok(at + 1);
                }
                [byte, rest @ ..] if Some(*byte) == self.quote_escape => match rest.first() {
                    Some(next) if [quote, escape].contains(next) => (index.encoded, at) = (true, at + 2),
                    _ => at += 1,
                },
                [byte, ..] if *byte == escape => (index.encoded, at) = (true, at + 2),
                rest if self.ending_length(rest, true).is_some() => return Err((open, Fault::QuotedLineEnd)),
                _ => at += 1,
            }
        }
        if range.last { Err((open, Fault::UnclosedQuote)) } else { Ok(data.len()) }
    }
}
