//! What a stage needs from the JVM.

use std::io;

use pigiron_text::{Source, Split};

/// One file of a LOAD.
#[derive(Clone, Copy, Debug)]
pub struct FileInfo {
    /// Its size.
    pub len: u64,
    /// Whether reading can start at any offset.
    pub searchable: bool,
}

/// The records of one file that a split from `start` to `end` would own.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs)]
pub struct Extent {
    /// The file's number among those of its LOAD.
    pub file: usize,
    pub start: u64,
    pub end: u64,
}

impl Extent {
    /// A whole file.
    pub fn whole(file: usize, info: &FileInfo) -> Self {
        Self { file, start: 0, end: info.len }
    }
}

/// The JVM's side of a stage. Every call is made on the thread that called the stage.
pub trait Host {
    /// The files of a LOAD that the stage reads by itself, in the order of their names.
    fn files(&self, load: usize) -> io::Result<Vec<FileInfo>>;

    /// Opens part of a LOAD.
    fn open(&self, load: usize, extent: Extent) -> io::Result<(Box<dyn Source>, Split)>;

    /// Has Pig compute one value for each of `rows`. Both are in the row format.
    ///
    /// A negative routine is the cast `-1 - (8 * from + to)`, by the types' numbers.
    fn compute(&self, routine: i32, rows: &[u8]) -> io::Result<Vec<u8>>;

    /// Block `index` of a replicated input, if an earlier task in this JVM kept all of them. An empty
    /// block follows the last.
    fn recall(&self, _input: i32, _index: i32) -> io::Result<Option<Vec<u8>>> {
        Ok(None)
    }

    /// Offers the next such block for later tasks, and returns whether more are wanted.
    fn keep(&self, _input: i32, _block: &[u8]) -> io::Result<bool> {
        Ok(false)
    }

    /// Tells Hadoop that the task is alive. Fails if the task was interrupted.
    fn progress(&self) -> io::Result<()>;
}
