//! A file of blocks.

use std::cell::RefCell;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::PathBuf;
use std::rc::Rc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use pigiron_columns::Chunk;
use tempfile::SpooledTempFile;

use crate::counters::Count;
use crate::stream::{Poll, Stream};
use crate::task::Task;
use crate::wire::{Header, block};
use crate::{Error, Result};

/// A spill this small never touches the disk.
const IN_MEMORY: usize = 32 << 10;

/// Spills take the task's directories in turn.
static CREATED: AtomicUsize = AtomicUsize::new(0);

/// Blocks in a file that has no name, so that it cannot outlive the process however that ends.
/// A clone reads the blocks written so far, from the first.
#[derive(Clone)]
pub struct Spill {
    task: Rc<Task>,
    directory: PathBuf,
    file: Rc<RefCell<SpooledTempFile>>,
    written: u64,
    read: u64,
}

impl Spill {
    /// The size of a block that is worth a call of the system, and of which many can be open at once.
    pub const BLOCK_BYTES: usize = 128 << 10;

    pub fn new(task: &Rc<Task>) -> Self {
        let directories = &task.settings.spill_directories;
        let turn = CREATED.fetch_add(1, Relaxed) % directories.len().max(1);
        let directory = directories.get(turn).cloned().unwrap_or_default();
        let file = Rc::new(RefCell::new(SpooledTempFile::new_in(IN_MEMORY, &directory)));
        Self { task: Rc::clone(task), directory, file, written: 0, read: 0 }
    }

    pub fn bytes(&self) -> u64 {
        self.written
    }

    /// Adds some rows as one block.
    pub fn write(&mut self, rows: &Chunk) -> Result<()> {
        let block = block::encode(Header::main(rows.rows), &rows.columns);
        if self.task.settings.spill_directories.is_empty()
            && self.written as usize + block.len() > IN_MEMORY / 2
        {
            return Err(Error::Internal("a stage that may not spill ran out of memory".into()));
        }
        self.at(self.written, |file| {
            file.write_all(&block.len().to_le_bytes()).and_then(|()| file.write_all(&block))
        })?;
        self.written += (size_of::<usize>() + block.len()) as u64;
        if self.file.borrow().is_rolled() {
            self.task.count(Count::SpilledBytes, block.len());
        }
        self.task.keep_alive()
    }

    /// The next block, if there is one.
    pub fn read(&mut self) -> Result<Option<Chunk>> {
        if self.read == self.written {
            return Ok(None);
        }
        let block = self.at(self.read, |file| {
            let mut len = [0; size_of::<usize>()];
            file.read_exact(&mut len)?;
            let mut block = vec![0; usize::from_le_bytes(len)];
            file.read_exact(&mut block).map(|()| block)
        })?;
        self.read += (size_of::<usize>() + block.len()) as u64;
        self.task.keep_alive()?;
        Ok(Some(block::decode(block)))
    }

    fn at<T>(&self, offset: u64, act: impl FnOnce(&mut SpooledTempFile) -> io::Result<T>) -> Result<T> {
        let file = &mut *self.file.borrow_mut();
        let outcome = file.seek(SeekFrom::Start(offset)).and_then(|_| act(file));
        outcome.map_err(|cause| Error::Spill { directory: self.directory.clone(), cause })
    }
}

impl Stream<Chunk> for Spill {
    fn poll(&mut self) -> Result<Poll<Chunk>> {
        Ok(self.read()?.into())
    }
}
