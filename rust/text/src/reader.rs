//! Reads the records that one split owns.

use std::rc::Rc;

use crate::quoting::{UTF8_MARK, UTF16_MARKS};
use crate::scanner::{CTRL_B, Ending, Index, Row, Scanner};
use crate::window::Window;
use crate::{Dialect, Fault, Layout, Records, Result, Source, Split, Splitting, Storage, detect, preamble};

/// A batch and its index stay within a core's second-level cache.
const READ_SIZE: usize = 192 << 10;
const BATCH_ROWS: usize = 8192;
/// How far to look back at a time.
const LOOK_BACK: u64 = 4096;

/// The records of a split, a batch at a time.
pub struct Reader {
    dialect: Dialect,
    scanner: Scanner,
    window: Window,
    index: Rc<Index>,
    /// The length of the file's byte-order mark, if this split saw it.
    mark: u64,
    /// Whether the next record is another split's, or there is none.
    done: bool,
    /// The names in the file's header, if the dialect reads it.
    names: Vec<String>,
}

impl Reader {
    /// Finds the first record of `split`.
    pub fn new(source: Box<dyn Source>, split: Split, dialect: &Dialect) -> Result<Self> {
        Self::with_read_size(source, split, dialect, READ_SIZE)
    }

    /// Like [`Self::new`], but reads `size` bytes at a time. The records are the same at every size.
    pub fn with_read_size(
        source: Box<dyn Source>,
        split: Split,
        dialect: &Dialect,
        size: usize,
    ) -> Result<Self> {
        let (scanner, window) = (dialect.0.scanner.clone(), Window::new(source, split, size.max(1)));
        let (dialect, index) = (dialect.clone(), Rc::default());
        let mut reader = Self { dialect, scanner, window, index, mark: 0, done: false, names: Vec::new() };
        reader.find_first_record()?;
        Ok(reader)
    }

    /// The names of a [`crate::Header`] for this file; empty unless it has a header that the dialect reads.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// The next batch, which is never empty.
    pub fn next_records(&mut self) -> Result<Option<Records>> {
        while self.cut(BATCH_ROWS)?.is_some() {
            let skip_from = self.dialect.0.skip_from;
            if self.window.buffer.bytes().len() >= skip_from {
                unshared(&mut self.index).rows.retain(|row| ((row.next - row.start) as usize) < skip_from);
            }
            self.drop_blank_lines();
            if !self.index.rows.is_empty() {
                return Ok(Some(Records {
                    dialect: self.dialect.clone(),
                    buffer: Rc::clone(&self.window.buffer),
                    index: Rc::clone(&self.index),
                    base: self.window.offset(0),
                    mark: self.mark,
                }));
            }
        }
        Ok(None)
    }

    /// A null is stored as a blank line only where rows have one column. Without a schema a bare `-header`
    /// shows how many they have; the last of several skipped records may be anything.
    fn drop_blank_lines(&mut self) {
        let rules = &self.dialect.0;
        if rules.skips_blank_lines
            && rules.columns.map_or(rules.header == 1 && self.names.len() > 1, |columns| columns > 1)
            && self.index.rows.iter().any(|row| row.width == 1)
        {
            let (Index { rows, ends, .. }, data) = (unshared(&mut self.index), self.window.buffer.bytes());
            let first_field = |row: &Row| &data[row.start as usize..ends[row.first as usize] as usize];
            rows.retain(|row| row.width > 1 || !preamble::is_blank(first_field(row)));
        }
    }

    fn find_first_record(&mut self) -> Result<()> {
        let Split { start, layout, .. } = self.window.split;
        let splittable = match (layout, self.dialect.splitting()) {
            (Layout::Stream, _) | (_, Splitting::Never) | (Layout::Blocks, Splitting::LookingBack) => false,
            (Layout::Plain { .. } | Layout::Blocks, _) => true,
        };
        if start > 0 && !splittable {
            return Err(self.window.error(start as usize, Fault::Unsplittable));
        }
        let needs_head = start == 0 || self.dialect.reads_header();
        if self.scanner.no_ctrl_b {
            self.detect_ending()?;
        } else if needs_head {
            self.open_file()?;
        }
        let above = if needs_head { self.count_preamble()? } else { 0 };
        // The records above the rows may reach into this split. In bzip2 its offsets cannot show that.
        if start == 0 || needs_head && layout != Layout::Blocks {
            let mut anchor = None;
            for _ in 0..above {
                if layout == Layout::Blocks && self.dialect.0.header == 1 && anchor >= Some(self.window.end) {
                    // The next split would take the header for a row. With its number the file is read whole.
                    return Err(self.window.error(self.window.at, Fault::HeaderBelowTitle(above)));
                }
                anchor = self.cut(1)?;
            }
            if start == 0 || self.done || anchor >= Some(start) {
                return Ok(());
            }
        }
        match self.resume_point(start)? {
            Some(offset) => self.window.seek(offset)?,
            None => self.open_file()?,
        }
        while self.skip_record()?.is_some_and(|anchor| anchor < start) {}
        Ok(())
    }

    /// How many records stand above the file's rows. The window must be at the first of them.
    fn count_preamble(&mut self) -> Result<u64> {
        let rules = &self.dialect.0;
        if !rules.examines {
            return Ok(rules.header);
        }
        self.window.fill(preamble::HEAD + 1)?;
        let rest = self.window.rest();
        let (head, whole) = (&rest[..rest.len().min(preamble::HEAD)], rest.len() <= preamble::HEAD);
        let preamble = preamble::examine(rules, &self.scanner, head, whole)
            .map_err(|(at, fault)| self.window.error(self.window.at + at, fault))?;
        self.names = preamble.names;
        Ok(preamble.records)
    }

    /// Goes to the first record of the file.
    fn open_file(&mut self) -> Result<()> {
        self.window.seek(0)?;
        self.window.fill(UTF8_MARK.len())?;
        let (head, rules) = (self.window.rest(), &self.dialect.0);
        if head.starts_with(UTF8_MARK) {
            if let Some(charset) = rules.charset {
                return Err(self.window.error(0, Fault::NotInCharset(charset.name())));
            }
            (self.window.at, self.mark) = (UTF8_MARK.len(), UTF8_MARK.len() as u64);
        } else if rules.storage == Storage::New && UTF16_MARKS.iter().any(|mark| head.starts_with(mark)) {
            return Err(self.window.error(0, Fault::Utf16));
        }
        Ok(())
    }

    /// Chooses between lines and ctrl-B records, and goes to the first record of the file.
    fn detect_ending(&mut self) -> Result<()> {
        let mut tail = Vec::new();
        if let Layout::Plain { len } = self.window.split.layout
            && len > detect::HEAD as u64
        {
            self.window.seek(len - detect::TAIL as u64)?;
            self.window.fill(detect::TAIL)?;
            tail = self.window.rest().to_vec();
        }
        self.open_file()?;
        self.window.fill(detect::HEAD + 1)?;
        let rest = self.window.rest();
        let (head, whole) = (&rest[..rest.len().min(detect::HEAD)], rest.len() <= detect::HEAD);
        let ending = detect::ending(&self.scanner, head, whole, if whole { head } else { &tail })
            .map_err(|(at, fault)| self.window.error(self.window.at + at, fault))?;
        self.scanner.no_ctrl_b = ending == Ending::Lines;
        self.scanner.ending = ending;
        Ok(())
    }

    /// An offset, no later than `start`, from which a scan finds the same delimiters as one from the start of
    /// the file; `None` if there is no other.
    fn resume_point(&mut self, start: u64) -> Result<Option<u64>> {
        let mut offset = start;
        while self.scanner.needs_context() && offset > 0 {
            let len = offset.min(LOOK_BACK) as usize;
            offset -= len as u64;
            self.window.seek(offset)?;
            self.window.fill(len)?;
            if let Some(at) =
                self.window.rest().iter().take(len).rposition(|&byte| self.scanner.is_neutral(byte))
            {
                offset += at as u64 + 1;
                break;
            }
        }
        let maybe_in_mark = offset < UTF8_MARK.len() as u64 && self.window.split.layout != Layout::Blocks;
        Ok((!maybe_in_mark).then_some(offset))
    }

    /// Passes the next delimiter without keeping what comes before it, and returns its anchor.
    fn skip_record(&mut self) -> Result<Option<u64>> {
        // The quotes and ctrl-Bs of a record are for its owner to judge.
        let scanner = Scanner { csv: false, quote_escape: None, no_ctrl_b: false, ..self.scanner.clone() };
        while !self.done {
            scanner
                .scan(self.window.range(1), unshared(&mut self.index))
                .map_err(|(at, fault)| self.window.error(at, fault))?;
            if let Some(row) = unshared(&mut self.index).rows.pop() {
                return Ok(Some(self.pass(&row)));
            }
            let rest = self.window.rest();
            self.window.at += match rest.iter().rposition(|&byte| scanner.is_neutral(byte)) {
                _ if !scanner.needs_context() => rest.len().saturating_sub(scanner.ending.bytes().len()),
                neutral => neutral.map_or(0, |at| at + 1),
            };
            self.done = self.window.offset(self.window.at) >= self.window.end;
            self.read_more()?;
        }
        Ok(None)
    }

    /// Indexes up to `rows` records, and returns the anchor of the last one's delimiter.
    fn cut(&mut self, rows: usize) -> Result<Option<u64>> {
        while !self.done {
            let scanned = self.scanner.scan(self.window.range(rows), unshared(&mut self.index));
            scanned.map_err(|(at, fault)| self.window.error(at, fault))?;
            if let Some(&row) = self.index.rows.last() {
                self.check_lengths()?;
                let anchor = self.pass(&row);
                self.drop_final_newline(&row);
                return Ok(Some(anchor));
            }
            if self.window.rest().len() >= self.dialect.0.skip_from && !self.scanner.csv && !self.window.last
            {
                return self.skip_record();
            }
            self.read_more()?;
        }
        Ok(None)
    }

    /// Uses up the buffer through `row`, and returns the anchor of its delimiter.
    fn pass(&mut self, row: &Row) -> u64 {
        self.window.at = row.next as usize;
        let anchor = self.window.offset(self.scanner.anchor(self.index.end_of(row), self.window.at));
        self.done = anchor >= self.window.end;
        anchor
    }

    /// Reads on, because what is left of the buffer is no whole record.
    fn read_more(&mut self) -> Result<()> {
        self.done |= self.window.last;
        if self.done {
            Ok(())
        } else if self.window.rest().len() > self.dialect.0.max_record + self.scanner.ending.bytes().len() {
            Err(self.too_long(self.window.at))
        } else {
            self.window.read_more()
        }
    }

    fn check_lengths(&self) -> Result<()> {
        let rules = &self.dialect.0;
        if self.window.rest().len() <= rules.max_record {
            return Ok(());
        }
        let mut kept =
            self.index.rows.iter().filter(|row| ((row.next - row.start) as usize) < rules.skip_from);
        let too_long = kept.find(|row| self.index.end_of(row) - row.start as usize > rules.max_record);
        too_long.map_or(Ok(()), |row| Err(self.too_long(row.start as usize)))
    }

    fn too_long(&self, at: usize) -> crate::Error {
        let (delimiter, limit) = (self.scanner.ending.describe(), self.dialect.0.max_record as u64);
        self.window.error(at, Fault::TooLong { delimiter, limit })
    }

    /// Editors end a file with a newline. `NewPigStorage` does not take that for a record, nor, where it found
    /// the ctrl-Bs itself, for the end of the last value.
    fn drop_final_newline(&mut self, last: &Row) {
        let (rules, end) = (&self.dialect.0, self.index.end_of(last));
        if rules.storage != Storage::New || end != last.next as usize {
            return;
        }
        let text = &self.window.buffer.bytes()[last.start as usize..end];
        let newline = detect::final_newline(text);
        let detected = rules.scanner.no_ctrl_b && self.scanner.ending.written() == [CTRL_B];
        let named = rules.record.as_ref().is_some_and(|record| !record.contains(&b'\n'));
        let index = unshared(&mut self.index);
        if newline == text.len() && (detected || named) {
            index.rows.pop();
        } else if detected {
            index.ends[(last.first + last.width - 1) as usize] -= newline as u32;
        }
    }
}

/// The index, or a new one if a batch still holds it.
fn unshared(index: &mut Rc<Index>) -> &mut Index {
    if Rc::strong_count(index) > 1 {
        *index = Rc::default();
    }
    Rc::make_mut(index)
}
