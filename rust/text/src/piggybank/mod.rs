//! The rows of Piggybank 0.17's `CSVExcelStorage` and `CSVLoader`, faults included.
//!
//! Both take lines from Hadoop and only then look at quotes, and so does this. A [`Reader`] cuts the lines
//! at every delimiter. Where quotes merely enclose values, the pieces between them are put together again
//! and nothing is copied. Any other line is read as Piggybank reads it, and its values replace its text in a
//! copy of the buffer.

mod quoting;
mod record;

use std::borrow::Cow;
use std::rc::Rc;

use pigiron_columns::Buffer;
use serde::Deserialize;

pub use self::quoting::{LineEnds, Quoting};
use self::record::Record;
use crate::scanner::{Index, Row};
use crate::{Error, Fault, Reader, Records, Result, Split};

const QUOTE: u8 = b'"';

/// Which loader to follow, and its arguments other than the delimiter.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Syntax {
    /// `CSVExcelStorage`, not `CSVLoader`.
    pub is_excel: bool,
    /// `YES_MULTILINE`. A record that is still open at the end of its split is lost.
    pub is_multiline: bool,
    /// `SKIP_INPUT_HEADER`. It drops the file's first line, and lines equal to it in the same split.
    pub skips_header: bool,
}

/// Turns the lines of one split into Piggybank's records.
pub struct Cutter {
    syntax: Syntax,
    file: String,
    header: Header,
    record: Record,
    /// Where `record` starts in the file, if it needs more lines.
    open_at: Option<u64>,
    /// The rest of a batch whose first lines completed a record of an earlier one.
    waiting: Option<Records>,
}

enum Header {
    None,
    Expected,
    /// Of two repeats in a row, only the first is dropped.
    Read {
        line: Vec<u8>,
        is_valid: bool,
        was_just_dropped: bool,
    },
}

impl Header {
    fn drops(&mut self, next: &[u8]) -> bool {
        match self {
            Self::None => false,
            Self::Expected => {
                let is_valid = !String::from_utf8_lossy(next).contains(char::REPLACEMENT_CHARACTER);
                *self = Self::Read { line: next.to_vec(), is_valid, was_just_dropped: false };
                true
            }
            Self::Read { line, is_valid, was_just_dropped } => {
                // Piggybank compares decoded lines.
                let is_repeat = match is_valid {
                    true => line == next,
                    false => String::from_utf8_lossy(line) == String::from_utf8_lossy(next),
                };
                *was_just_dropped = is_repeat && !*was_just_dropped;
                *was_just_dropped
            }
        }
    }
}

impl Cutter {
    /// For the lines of `split`.
    pub fn new(syntax: Syntax, split: &Split) -> Self {
        let header = if syntax.skips_header && split.start == 0 { Header::Expected } else { Header::None };
        let file = split.name.clone();
        Self { syntax, file, header, record: Record::default(), open_at: None, waiting: None }
    }

    /// The next batch, which is never empty. `reader` has stock's dialect, with the loader's delimiter.
    pub fn next_records(&mut self, reader: &mut Reader) -> Result<Option<Records>> {
        loop {
            if let Some(records) = self.waiting.take().filter(|records| !records.is_empty()) {
                return Ok(Some(records));
            }
            let Some(lines) = reader.next_records()? else { return Ok(None) };
            let (completed, used) = self.complete_open_record(&lines)?;
            self.waiting = Some(self.cut(&lines, used));
            if completed.is_some() {
                return Ok(completed);
            }
        }
    }

    /// Gives a record that began in an earlier batch as a batch of its own, with the number of lines used.
    fn complete_open_record(&mut self, lines: &Records) -> Result<(Option<Records>, usize)> {
        let Some(offset) = self.open_at else { return Ok((None, 0)) };
        let delimiter = lines.dialect.field_delimiter()[0];
        let completes = |row| self.record.read_line(line(lines, row), delimiter, self.syntax);
        let last = lines.index.rows.iter().position(completes);
        let limit = lines.dialect.0.max_record;
        if self.record.text.len() > limit {
            let fault = Fault::TooLong { delimiter: "closing quote".into(), limit: limit as u64 };
            return Err(Error::Input { file: self.file.clone(), offset, fault });
        }
        let Some(last) = last else { return Ok((None, lines.len())) };
        self.open_at = None;
        let Record { text, ends, .. } = std::mem::take(&mut self.record);
        let row = Row { start: 0, next: text.len() as u32, first: 0, width: ends.len() as u32 };
        let (buffer, index) = (Rc::new(Buffer::new(text)), Rc::new(index(vec![row], ends)));
        Ok((Some(Records { buffer, index, base: offset, ..lines.clone() }), last + 1))
    }

    /// The records that start and end in `lines`, after the first `used`.
    fn cut(&mut self, lines: &Records, used: usize) -> Records {
        let delimiter = lines.dialect.field_delimiter()[0];
        let mut data = Cow::Borrowed(lines.buffer.bytes());
        let has_quotes = memchr::memchr(QUOTE, &data).is_some();
        let (mut rows, mut ends) =
            (Vec::with_capacity(lines.len()), Vec::with_capacity(lines.index.ends.len()));
        let mut rest = lines.index.rows[used..].iter();
        while let Some(row) = rest.next() {
            if self.header.drops(line(lines, row)) {
                continue;
            }
            // A row without fields takes the entry before its first for its end.
            ends.push(row.start);
            let (first, mut next) = (ends.len(), row.next);
            let pieces = &lines.index.ends[row.first as usize..][..row.width as usize];
            if !has_quotes {
                ends.extend_from_slice(pieces);
            }
            if !has_quotes || join_quoted_pieces(lines.buffer.bytes(), row.start, pieces, &mut ends) {
                // CSVLoader sees no field after a final delimiter, and none in an empty line.
                if !self.syntax.is_excel && line(lines, row).last().is_none_or(|&last| last == delimiter) {
                    ends.pop();
                }
            } else {
                ends.truncate(first);
                self.record.clear();
                let mut own = std::iter::once(row).chain(&mut rest);
                let last = own.find(|row| self.record.read_line(line(lines, row), delimiter, self.syntax));
                let Some(last) = last else {
                    self.open_at = Some(lines.base + u64::from(row.start));
                    break;
                };
                let Record { text, ends: own_ends, .. } = &self.record;
                data.to_mut()[row.start as usize..][..text.len()].copy_from_slice(text);
                ends.extend(own_ends.iter().map(|end| row.start + end));
                next = last.next;
            }
            rows.push(Row {
                start: row.start,
                next,
                first: first as u32,
                width: (ends.len() - first) as u32,
            });
        }
        let buffer = match data {
            Cow::Borrowed(_) => Rc::clone(&lines.buffer),
            Cow::Owned(bytes) => Rc::new(Buffer::new(bytes)),
        };
        let index = Index { quoted: has_quotes, ..index(rows, ends) };
        Records { buffer, index: Rc::new(index), ..lines.clone() }
    }
}

fn index(rows: Vec<Row>, ends: Vec<u32>) -> Index {
    Index { rows, ends, quoted: true, keeps_empty: true, ..Index::default() }
}

fn line<'a>(lines: &'a Records, row: &Row) -> &'a [u8] {
    &lines.buffer.bytes()[row.start as usize..lines.index.end_of(row)]
}

/// Adds to `ends` those of `pieces` that are outside quotes. Returns whether all the line's quotes are the
/// first or last byte of a value, in pairs; if not, what it added is of no use.
fn join_quoted_pieces(data: &[u8], line_start: u32, pieces: &[u32], ends: &mut Vec<u32>) -> bool {
    let (mut start, mut is_open, mut enclosing) = (line_start as usize, false, 0);
    for &end in pieces {
        let mut piece = &data[start..end as usize];
        if !is_open && let [QUOTE, inside @ ..] = piece {
            (is_open, piece, enclosing) = (true, inside, enclosing + 2);
        }
        is_open = is_open && piece.last() != Some(&QUOTE);
        if !is_open {
            ends.push(end);
        }
        start = end as usize + 1;
    }
    !is_open && count_quotes(&data[line_start as usize..start - 1]) == enclosing
}

/// Sums of single bytes let the compiler use the widest vectors.
fn count_quotes(text: &[u8]) -> usize {
    let count = |part: &[u8]| part.iter().fold(0, |count: u8, &byte| count + u8::from(byte == QUOTE));
    text.chunks(usize::from(u8::MAX)).map(|part| usize::from(count(part))).sum()
}
