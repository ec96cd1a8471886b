//! The part of a file that is in memory.

use std::rc::Rc;

use pigiron_columns::Buffer;

use crate::scanner::Range;
use crate::{Error, Fault, Layout, Result, Source, Split};

/// The first read after a seek, and the last of a split. Tiny files and binary searches need no more.
const SMALL_READ: usize = 8 << 10;

pub(crate) struct Window {
    source: Box<dyn Source>,
    pub split: Split,
    pub buffer: Rc<Buffer>,
    /// The buffer before this one, which its batches have usually let go of by the next read.
    spare: Rc<Buffer>,
    /// The offset of the buffer in the file. In split bzip2 it counts from the split's start, as Hadoop's does.
    base: u64,
    /// The first byte of the buffer that is not used up.
    pub at: usize,
    /// Whether the file ends with the buffer.
    pub last: bool,
    /// The offset at which the split ends; in a compressed file, `u64::MAX` until that is known.
    pub end: u64,
    read_size: usize,
    largest_read: usize,
}

impl Window {
    /// A window that has yet to [`Self::seek`].
    pub fn new(source: Box<dyn Source>, split: Split, largest_read: usize) -> Self {
        let (buffer, spare) = Default::default();
        Self { source, split, buffer, spare, base: 0, at: 0, last: false, end: 0, read_size: 0, largest_read }
    }

    pub fn seek(&mut self, offset: u64) -> Result<()> {
        self.source.seek(offset)?;
        (self.buffer, self.base, self.at, self.last) = (Rc::default(), offset, 0, false);
        self.end = if let Layout::Plain { .. } = self.split.layout { self.split.end } else { u64::MAX };
        self.read_size = SMALL_READ.min(self.largest_read);
        Ok(())
    }

    /// The bytes that are not used up.
    pub fn rest(&self) -> &[u8] {
        &self.buffer.bytes()[self.at..]
    }

    /// The offset in the file of a place in the buffer.
    pub fn offset(&self, at: usize) -> u64 {
        self.base + at as u64
    }

    /// The next `rows` records, or fewer where the split ends.
    pub fn range(&self, rows: usize) -> Range<'_> {
        let stop = self.end.saturating_sub(self.base).try_into().unwrap_or(usize::MAX);
        Range { data: self.buffer.bytes(), from: self.at, last: self.last, rows, stop }
    }

    pub fn error(&self, at: usize, fault: Fault) -> Error {
        Error::Input { file: self.split.name.clone(), offset: self.offset(at), fault }
    }

    /// Reads until [`Self::rest`] has `len` bytes or the file ends.
    pub fn fill(&mut self, len: usize) -> Result<()> {
        while self.rest().len() < len && !self.last {
            self.read_more()?;
        }
        Ok(())
    }

    /// Moves [`Self::rest`] to the start of a buffer and reads at least as much again, so that a long record
    /// is moved and scanned only a few times.
    pub fn read_more(&mut self) -> Result<()> {
        let kept = self.rest().len();
        self.base = self.offset(self.at);
        let position = self.offset(kept);
        let wanted = self.end.saturating_sub(position).saturating_add(SMALL_READ as u64);
        let mut size = (wanted.min(self.read_size as u64) as usize).max(kept);
        if let Layout::Plain { len } = self.split.layout
            && position <= len
        {
            // One byte more than is left, so that this read meets the end.
            size = (size as u64).min(len - position + 1) as usize;
        }
        self.read_size = (self.read_size * 4).min(self.largest_read);

        let mut bytes = self.recycle();
        bytes.resize(kept + size, 0);
        let mut len = kept;
        while len < bytes.len() && !self.last {
            let count = self.source.read(&mut bytes[len..])?;
            if self.split.layout == Layout::Blocks && self.end == u64::MAX && self.source.passed_end()? {
                self.end = self.offset(len);
            }
            (len, self.last) = (len + count, count == 0);
        }
        bytes.truncate(len);
        self.buffer = Rc::new(Buffer::new(bytes));
        Ok(())
    }

    /// Gives up the buffer for bytes that start with [`Self::rest`]; whatever follows is stale.
    fn recycle(&mut self) -> Vec<u8> {
        let at = std::mem::take(&mut self.at);
        let mut bytes = match Rc::try_unwrap(std::mem::take(&mut self.buffer)) {
            Ok(unshared) => {
                let mut bytes = unshared.into_bytes();
                bytes.copy_within(at.., 0);
                bytes
            }
            Err(shared) => {
                let spare = std::mem::replace(&mut self.spare, shared);
                let mut bytes = Rc::into_inner(spare).unwrap_or_default().into_bytes();
                let rest = &self.spare.bytes()[at..];
                bytes.resize(bytes.len().max(rest.len()), 0);
                bytes[..rest.len()].copy_from_slice(rest);
                bytes
            }
        };
        bytes.shrink_to(2 * bytes.len().max(self.largest_read));
        bytes
    }
}
