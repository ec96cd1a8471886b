//! Finds the delimiters in a buffer.
//!
//! Each step compares 64 bytes at once, which gives a mask of field delimiters and a mask of *stops*: bytes
//! that may end a record, open a quote or escape. The fields before the first stop are noted in bulk, the
//! stop is looked at by itself, and the next step starts after it. Matching goes from left to right, and the
//! record delimiter wins a tie. No state outlives a call: an unfinished record is scanned again.

mod ending;
mod index;
mod proof;
mod quotes;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x64};

use self::ending::starts_with;
pub(crate) use self::ending::{CTRL_B, Ending};
use self::index::flatten;
pub(crate) use self::index::{Index, Row};
use crate::{Fault, masks};

const BLOCK: usize = 64;

/// The part of a buffer to scan.
#[derive(Clone, Copy)]
pub(crate) struct Range<'a> {
    pub data: &'a [u8],
    /// Where a record starts.
    pub from: usize,
    /// Whether the file ends with `data`.
    pub last: bool,
    /// Stop after this many records.
    pub rows: usize,
    /// Stop after a record whose [`Scanner::anchor`] is here or later.
    pub stop: usize,
}

impl<'a> Range<'a> {
    pub fn all(data: &'a [u8], last: bool) -> Self {
        Self { data, from: 0, last, rows: usize::MAX, stop: usize::MAX }
    }
}

/// A fault, and its place in the buffer.
pub(crate) type Failure = (usize, Fault);

/// The syntax of a file.
#[derive(Clone, Debug)]
pub(crate) struct Scanner {
    /// Empty if records have no fields.
    pub field: Vec<u8>,
    pub ending: Ending,
    pub escape: Option<u8>,
    pub csv: bool,
    /// What encloses a field, under `csv`.
    pub quote: u8,
    /// An escape that acts only inside quotes, and only on a quote or on itself.
    pub quote_escape: Option<u8>,
    pub singleline: bool,
    /// Whether a ctrl-B is a fault unless it is quoted or escaped.
    pub no_ctrl_b: bool,
}

impl Scanner {
    /// The escape, whether it acts everywhere or only inside quotes.
    #[inline(always)]
    pub fn any_escape(&self) -> Option<u8> {
        self.escape.or(self.quote_escape)
    }

    /// Whether a record delimiter might be none, because of the bytes before it.
    pub fn needs_context(&self) -> bool {
        let Ending::Bytes(record) = &self.ending else { return self.escape.is_some() };
        let runs_into_record = |before: &[u8]| (1..before.len()).any(|at| record.starts_with(&before[at..]));
        self.escape.is_some() || runs_into_record(record) || runs_into_record(&self.field)
    }

    /// Whether a scan can start after `byte` without knowing what came before it, quotes aside.
    pub fn is_neutral(&self, byte: u8) -> bool {
        !self.field.contains(&byte) && !self.ending.bytes().contains(&byte) && self.escape != Some(byte)
    }

    /// The byte of a delimiter at `end..next` that decides which split owns the record after it.
    #[inline(always)]
    pub fn anchor(&self, end: usize, next: usize) -> usize {
        if matches!(self.ending, Ending::Lines) && next > end { next - 1 } else { end }
    }

    /// Like [`Ending::length`], but with escapes a lone CR is data: MySQL leaves it unescaped.
    #[inline(always)]
    fn ending_length(&self, rest: &[u8], last: bool) -> Option<usize> {
        let is_data = |&length: &usize| {
            self.escape.is_some() && self.ending == Ending::Lines && rest[..length] == *b"\r"
        };
        self.ending.length(rest, last).filter(|length| !is_data(length))
    }

    /// Fills `index` with the whole records of `range`. After a fault it holds those before the fault.
    pub fn scan(&self, range: Range, index: &mut Index) -> Result<(), Failure> {
        index.rows.clear();
        (index.quoted, index.encoded) = (false, false);
        let simple =
            self.field.len() <= 1 && self.ending.written().len() == 1 && self.escape.is_none() && !self.csv;
        dispatch!(Level::new(), simd => match simple {
            true => self.scan_with::<_, true>(simd, range, index),
            false => self.scan_with::<_, false>(simd, range, index),
        })
    }

    /// `SIMPLE` promises delimiters that one byte identifies, and no quotes or escapes.
    #[inline(always)]
    fn scan_with<S: Simd, const SIMPLE: bool>(
        &self,
        simd: S,
        range: Range,
        index: &mut Index,
    ) -> Result<(), Failure> {
        let Range { data, from, last, rows, stop } = range;
        let (field, record) = (&self.field[..], self.ending.written());
        // A byte that is not in use is replaced by one that stops the scan anyway.
        let or_record = |used: bool, byte: u8| if used { byte } else { record[0] };
        let lines = self.ending == Ending::Lines;
        let (cr, ctrl_b) = (or_record(lines, b'\r'), or_record(self.no_ctrl_b, CTRL_B));
        let (record_second, escape) = (record.get(1).copied().unwrap_or(0), self.any_escape());
        let field_byte = field.first().copied().unwrap_or(record[0]);
        let field_start = |ends: &[u32], start| ends.last().map_or(start, |&end| end as usize + field.len());
        let only_if = |used: bool| if used { u64::MAX } else { 0 };

        // The record began at `start`, and `index.ends[first..count]` are its fields so far.
        let (mut start, mut first, mut count, mut at) = (from, 0, 0, from);
        loop {
            if index.ends.len() < count + BLOCK + 1 {
                index.ends.resize((count + BLOCK + 1).next_power_of_two(), 0);
            }
            let (end, next) = if at >= data.len() {
                if !last || start == data.len() {
                    return Ok(());
                }
                (data.len(), data.len())
            } else {
                let block: u8x64<S> = masks::load(simd, data, at);
                let valid = masks::first(data.len() - at);
                let mut stops = if SIMPLE {
                    (block.simd_eq(record[0]) | block.simd_eq(cr) | block.simd_eq(ctrl_b)).to_bitmask()
                } else {
                    // Its second byte tells a record delimiter from a field delimiter that starts alike.
                    let second = block.simd_eq(record_second).to_bitmask() >> 1 | 1 << 63;
                    block.simd_eq(record[0]).to_bitmask() & (second | only_if(record.len() == 1))
                        | (block.simd_eq(cr) | block.simd_eq(ctrl_b)).to_bitmask() & only_if(lines)
                        | block.simd_eq(escape.unwrap_or(0)).to_bitmask() & only_if(escape.is_some())
                } & valid;
                let mut fields = block.simd_eq(field_byte).to_bitmask() & valid & only_if(!field.is_empty());
                let quotes = if !SIMPLE && self.csv { block.simd_eq(self.quote).to_bitmask() } else { 0 };
                if quotes & masks::before_lowest(stops) != 0 && field.len() == 1 {
                    let starts_field = at == field_start(&index.ends[first..count], start);
                    let ends = quotes::plain_field_ends(quotes, fields, stops, starts_field);
                    if ends != 0 {
                        count += flatten(ends, at as u32, &mut index.ends[count..count + BLOCK]);
                        (index.quoted, at) = (true, at + BLOCK - ends.leading_zeros() as usize);
                        continue;
                    }
                }
                stops |= quotes;
                fields &= masks::before_lowest(stops);
                let here = at + stops.trailing_zeros() as usize;
                if SIMPLE || field.len() == 1 {
                    count += flatten(fields, at as u32, &mut index.ends[count..count + BLOCK]);
                } else {
                    let mut resume = 0;
                    while fields != 0 {
                        let end = at + fields.trailing_zeros() as usize;
                        fields &= fields - 1;
                        if end >= resume && starts_with(&data[end..], field) {
                            index.ends[count] = end as u32;
                            (count, resume) = (count + 1, end + field.len());
                        }
                    }
                    if resume > here {
                        at = resume;
                        continue;
                    }
                }
                if stops == 0 {
                    at += BLOCK;
                    continue;
                }
                let rest = &data[here..];
                let Some(length) = self.ending_length(rest, last) else {
                    at = here + 1;
                    if self.no_ctrl_b && rest[0] == CTRL_B {
                        return Err((here, Fault::StrayCtrlB));
                    } else if self.escape == Some(rest[0]) {
                        (index.encoded, at) = (true, here + 2);
                    } else if self.csv && rest[0] == self.quote {
                        if here == field_start(&index.ends[first..count], start) {
                            at = self.after_quotes(simd, range, here, index)?;
                        }
                    } else if !field.is_empty() && starts_with(rest, field) {
                        index.ends[count] = here as u32;
                        (count, at) = (count + 1, here + field.len());
                    }
                    continue;
                };
                (here, here + length)
            };
            index.ends[count] = end as u32;
            count += 1;
            let width = (count - first) as u32;
            index.rows.push(Row { start: start as u32, next: next as u32, first: first as u32, width });
            if index.rows.len() >= rows || next >= stop && self.anchor(end, next) >= stop {
                return Ok(());
            }
            (start, first, at) = (next, count, next);
        }
    }
}
