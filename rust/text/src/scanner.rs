//! Finds the delimiters in a buffer.
//!
//! Each step compares 64 bytes at once, which gives a mask of field delimiters and a mask of *stops*: bytes
//! that may end a record, open a quote or escape. The fields before the first stop are noted in bulk, the
//! stop is looked at by itself, and the next step starts after it. Matching goes from left to right, and the
//! record delimiter wins a tie. No state outlives a call: an unfinished record is scanned again.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x64};

use crate::error::excerpt;
use crate::quoting::QUOTE;
use crate::{Fault, masks};

pub(crate) const CTRL_B: u8 = 2;
const BLOCK: usize = 64;

/// What ends a record.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Ending {
    /// LF, CRLF or CR.
    Lines,
    Bytes(Vec<u8>),
    /// Ctrl-B, with the LF or CRLF after it if there is one.
    CtrlBAndNewline,
}

impl Ending {
    /// The bytes that it is made of.
    pub fn bytes(&self) -> &[u8] {
        match self {
            Self::Lines => b"\n\r",
            Self::Bytes(bytes) => bytes,
            Self::CtrlBAndNewline => b"\x02\n\r",
        }
    }

    /// The form that a store writes.
    pub fn written(&self) -> &[u8] {
        if let Self::Bytes(bytes) = self { bytes } else { &self.bytes()[..1] }
    }

    pub fn describe(&self) -> String {
        if *self == Self::Lines { "a line end".into() } else { format!("'{}'", excerpt(self.written())) }
    }

    pub fn occurs_in(&self, text: &[u8]) -> bool {
        (0..text.len()).any(|at| self.length(&text[at..], true).is_some())
    }

    /// The length of the delimiter that `rest` starts with, unless that depends on bytes yet to be read.
    #[inline(always)]
    fn length(&self, rest: &[u8], last: bool) -> Option<usize> {
        match (self, rest) {
            (Self::Lines, [b'\n', ..]) => Some(1),
            (Self::Lines, [b'\r', b'\n', ..]) => Some(2),
            (Self::Lines, [b'\r', more @ ..]) => (last || !more.is_empty()).then_some(1),
            (Self::Bytes(bytes), _) => starts_with(rest, bytes).then_some(bytes.len()),
            (Self::CtrlBAndNewline, [CTRL_B, b'\n', ..]) => Some(2),
            (Self::CtrlBAndNewline, [CTRL_B, b'\r', b'\n', ..]) => Some(3),
            (Self::CtrlBAndNewline, [CTRL_B] | [CTRL_B, b'\r']) => last.then_some(1),
            (Self::CtrlBAndNewline, [CTRL_B, ..]) => Some(1),
            _ => None,
        }
    }
}

/// Delimiters are too short to be worth a call to `memcmp`.
#[inline(always)]
fn starts_with(text: &[u8], prefix: &[u8]) -> bool {
    text.len() >= prefix.len() && text.iter().zip(prefix).all(|(a, b)| a == b)
}

/// A record in the buffer.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Row {
    pub start: u32,
    /// Where the record after it starts.
    pub next: u32,
    /// Its first entry in [`Index::ends`].
    pub first: u32,
    /// Its number of fields.
    pub width: u32,
}

/// The records and fields of one scan.
#[derive(Clone, Debug, Default)]
pub(crate) struct Index {
    pub rows: Vec<Row>,
    /// Where each field ends. Entries that no row refers to are scratch space.
    pub ends: Vec<u32>,
    /// Whether some field is in quotes.
    pub quoted: bool,
    /// Whether some field's value is not a slice of it: it has an escape, a doubled quote or the like.
    pub encoded: bool,
}

impl Index {
    /// Where `row`'s delimiter starts.
    #[inline]
    pub fn end_of(&self, row: &Row) -> usize {
        self.ends[(row.first + row.width - 1) as usize] as usize
    }
}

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
    pub singleline: bool,
    /// Whether a ctrl-B is a fault unless it is quoted or escaped.
    pub no_ctrl_b: bool,
}

impl Scanner {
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

    /// The first row and field of `data` whose length is not the expected one.
    pub fn first_miscut<R: IntoIterator<Item = usize>>(
        &self,
        data: &[u8],
        lengths: impl IntoIterator<Item = R>,
    ) -> Option<(usize, usize)> {
        let mut index = Index::default();
        // A fault leaves its row out of the index, which shows below.
        let fault = self.scan(Range::all(data, true), &mut index).err();
        let mut start = 0;
        for (number, lengths) in lengths.into_iter().enumerate() {
            let ends =
                index.rows.get(number).map(|row| &index.ends[row.first as usize..][..row.width as usize]);
            let mut width = 0;
            for length in lengths {
                let end = start + length;
                let wrong = match ends {
                    Some(ends) => ends.get(width) != Some(&(end as u32)),
                    None => fault.as_ref().is_none_or(|&(at, _)| at <= end),
                };
                if wrong {
                    return Some((number, width));
                }
                (start, width) = (end + self.field.len(), width + 1);
            }
            if ends.is_none_or(|ends| ends.len() != width) {
                return Some((number, width.saturating_sub(1)));
            }
            start = start - self.field.len() + self.ending.written().len();
        }
        None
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
        let (quote, escape) = (or_record(self.csv, QUOTE), self.escape.unwrap_or(record[0]));
        let field_byte = field.first().copied().unwrap_or(record[0]);
        let has_fields = if field.is_empty() { 0 } else { u64::MAX };
        let only_if = |used: bool| if used { u64::MAX } else { 0 };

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
                let block = u8x64::from_slice(simd, &masks::padded::<BLOCK>(data, at));
                let valid = masks::first(data.len() - at);
                let mut stops = if SIMPLE {
                    (block.simd_eq(record[0]) | block.simd_eq(cr) | block.simd_eq(ctrl_b)).to_bitmask()
                } else {
                    // Its second byte tells a record delimiter from a field delimiter that starts alike.
                    let second = record
                        .get(1)
                        .map_or(u64::MAX, |&byte| block.simd_eq(byte).to_bitmask() >> 1 | 1 << 63);
                    block.simd_eq(record[0]).to_bitmask() & second
                        | (block.simd_eq(cr) | block.simd_eq(ctrl_b)).to_bitmask() & only_if(lines)
                        | block.simd_eq(quote).to_bitmask() & only_if(self.csv)
                        | block.simd_eq(escape).to_bitmask() & only_if(self.escape.is_some())
                };
                stops &= valid;
                let before_stop = stops.wrapping_sub(1) & !stops;
                let mut fields = block.simd_eq(field_byte).to_bitmask() & valid & has_fields & before_stop;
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
                let Some(length) = self.ending.length(rest, last) else {
                    at = here + 1;
                    if self.no_ctrl_b && rest[0] == CTRL_B {
                        return Err((here, Fault::StrayCtrlB));
                    } else if self.escape == Some(rest[0]) {
                        (index.encoded, at) = (true, here + 2);
                    } else if self.csv && rest[0] == QUOTE {
                        if here
                            == if count == first {
                                start
                            } else {
                                index.ends[count - 1] as usize + field.len()
                            }
                        {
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

    /// The place after the quote that closes the one at `open`, or the end of the data if more may follow.
    #[inline(always)]
    fn after_quotes<S: Simd>(
        &self,
        simd: S,
        range: Range,
        open: usize,
        index: &mut Index,
    ) -> Result<usize, Failure> {
        let data = range.data;
        let escape = self.escape.unwrap_or(QUOTE);
        let line_end = |byte: u8| if self.singleline { byte } else { QUOTE };
        let (lf, cr) = (line_end(self.ending.written()[0]), line_end(b'\r'));
        index.quoted = true;
        let mut at = open + 1;
        while at < data.len() {
            let block = u8x64::from_slice(simd, &masks::padded::<BLOCK>(data, at));
            let stops = block.simd_eq(QUOTE) | block.simd_eq(escape) | block.simd_eq(lf) | block.simd_eq(cr);
            let stops = stops.to_bitmask() & masks::first(data.len() - at);
            at += stops.trailing_zeros() as usize;
            if stops == 0 {
                continue;
            }
            match &data[at..] {
                [QUOTE, QUOTE, ..] => (index.encoded, at) = (true, at + 2),
                [QUOTE, rest @ ..] => {
                    let closes_field =
                        starts_with(rest, &self.field) || self.ending.length(rest, true).is_some();
                    index.encoded |= !closes_field && !rest.is_empty();
                    return Ok(at + 1);
                }
                [byte, ..] if *byte == escape => (index.encoded, at) = (true, at + 2),
                rest if self.ending.length(rest, true).is_some() => return Err((open, Fault::QuotedLineEnd)),
                _ => at += 1,
            }
        }
        if range.last { Err((open, Fault::UnclosedQuote)) } else { Ok(data.len()) }
    }
}

/// Writes `base` plus the place of each set bit to `out`, and returns how many. It writes in runs of fixed
/// length, junk and all, because a branch for each bit would be mispredicted.
#[inline(always)]
fn flatten(mut bits: u64, base: u32, out: &mut [u32]) -> usize {
    let count = bits.count_ones() as usize;
    for run in out.as_chunks_mut::<8>().0 {
        if bits == 0 {
            break;
        }
        for slot in run {
            *slot = base + bits.trailing_zeros();
            bits &= bits.wrapping_sub(1);
        }
    }
    count
}
