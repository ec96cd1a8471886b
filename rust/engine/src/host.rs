//! What passes between a stage and the JVM.

use std::io;

use pigiron_columns::Type;
use pigiron_plan::FileInfo;
use pigiron_text::{Source, Split};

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

/// One piece of a stage's input.
#[derive(Clone, Debug)]
pub enum Input {
    /// Part of the LOAD that the stage streams, and the path of its file.
    Split(Extent, String),
    /// A block that came through a SPLIT or a UNION, and its [`Output::order`].
    Forwarded(Vec<u8>, Vec<u8>),
    /// Rows from Pig, or a block from a shuffle or a broadcast.
    Block(Vec<u8>),
    /// There is no more.
    End,
}

/// A piece of a stage's output: text, rows or a block.
#[derive(Debug, Default)]
pub struct Output {
    /// The piece itself.
    pub bytes: Vec<u8>,
    /// The number of rows that end in it.
    pub rows: usize,
    /// For a shuffle, a number whose remainder by the number of reducers picks the reducer.
    pub reducer: u32,
    /// For a block, bytes that sort as the blocks are to arrive. For a shuffle they start with
    /// 12 bytes for the branch, the partition and the input.
    pub order: Vec<u8>,
}

/// The JVM's side of a stage. Every call is made on the thread that called the stage.
pub trait Host {
    /// The files of a LOAD that the stage reads by itself, in the order of their names.
    fn files(&self, load: usize) -> io::Result<Vec<FileInfo>>;

    /// Opens part of a LOAD.
    fn open(&self, load: usize, extent: Extent) -> io::Result<(Box<dyn Source>, Split)>;

    /// Has Pig compute one value for each of `rows`, or for the first few if the values are large.
    /// Both are in the row format.
    fn compute(&self, callback: usize, rows: &[u8]) -> io::Result<Vec<u8>>;

    /// The same for Pig's cast between two types. From a datum, it is the text that STORE writes.
    fn cast(&self, from: Type, to: Type, rows: &[u8]) -> io::Result<Vec<u8>>;

    /// Block `index` of a replicated input, if an earlier task in this JVM kept all of them. An empty
    /// block follows the last.
    fn recall(&self, _input: i32, _index: i32) -> io::Result<Option<Vec<u8>>> {
        Ok(None)
    }

    /// Offers the next such block for later tasks, and returns whether more are wanted.
    fn keep(&self, _input: i32, _block: &[u8]) -> io::Result<bool> {
        Ok(false)
    }

    /// Puts so many tuples of a large bag in a file that every task of the script can read, and returns
    /// the datum that refers to them.
    fn store_run(&self, tuples: &[u8], rows: usize) -> io::Result<Vec<u8>>;

    /// The tuples that such a datum refers to.
    fn load_run(&self, run: &[u8]) -> io::Result<Vec<u8>>;

    /// What the JVM's zone data or locale decides; empty if it has no answer.
    fn convention(&self, _question: &str, _argument: &str) -> io::Result<String> {
        Ok(String::new())
    }

    /// Tells Hadoop that the task is alive. Fails if the task was interrupted.
    fn progress(&self) -> io::Result<()>;
}
