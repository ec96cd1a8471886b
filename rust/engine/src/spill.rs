//! Rows put aside on disk.

use std::cell::RefCell;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::PathBuf;
use std::rc::Rc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use pigiron_columns::Column;
use tempfile::SpooledTempFile;

use crate::stream::{Keyed, Poll, Stream};
use crate::task::{Count, Task};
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
    pub fn new(task: &Rc<Task>) -> Self {
        let directories = &task.settings.spill_directories;
        let directory = directories[CREATED.fetch_add(1, Relaxed) % directories.len()].clone();
        let file = Rc::new(RefCell::new(SpooledTempFile::new_in(IN_MEMORY, &directory)));
        Self { task: Rc::clone(task), directory, file, written: 0, read: 0 }
    }

    pub fn bytes(&self) -> u64 {
        self.written
    }

    /// Adds rows whose first column is their key.
    pub fn write(&mut self, columns: &[Column]) -> Result<()> {
        let block = block::encode(Header::main(columns[0].len()), columns);
        let block = [&(block.len() as u64).to_le_bytes(), block.as_slice()].concat();
        self.at(self.written, |file| file.write_all(&block))?;
        self.written += block.len() as u64;
        if self.file.borrow().is_rolled() {
            self.task.count(Count::SpilledBytes, block.len());
        }
        self.task.keep_alive()
    }

    fn at<T>(&self, offset: u64, act: impl FnOnce(&mut SpooledTempFile) -> io::Result<T>) -> Result<T> {
        let file = &mut *self.file.borrow_mut();
        let outcome = file.seek(SeekFrom::Start(offset)).and_then(|_| act(file));
        outcome.map_err(|cause| Error::Spill { directory: self.directory.clone(), cause })
    }
}

impl Stream<Keyed> for Spill {
    fn poll(&mut self) -> Result<Poll<Keyed>> {
        if self.read == self.written {
            return Ok(Poll::Done);
        }
        let block = self.at(self.read, |file| {
            let mut len = [0; 8];
            file.read_exact(&mut len)?;
            let mut block = vec![0; u64::from_le_bytes(len) as usize];
            file.read_exact(&mut block).map(|()| block)
        })?;
        self.read += 8 + block.len() as u64;
        self.task.keep_alive()?;
        Ok(Poll::Ready(Keyed::Computed(block::decode(block).1)))
    }
}
