//! Where bytes come from. The caller does the I/O.

use std::io;

/// How a file's bytes can be reached.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layout {
    /// Uncompressed: it seeks anywhere.
    Plain {
        /// The length of the file.
        len: u64,
    },
    /// Compressed, and read whole.
    Stream,
    /// Compressed in blocks that splits share out, as bzip2 is.
    Blocks,
}

/// A part of a file. It owns each record that follows a delimiter whose first byte it holds (of CRLF, the
/// LF), and the file's first record if it starts at 0. This is Hadoop's rule.
#[derive(Clone, Debug)]
pub struct Split {
    /// The file's name, for messages.
    pub name: String,
    /// The offset of the first byte in the file as stored.
    pub start: u64,
    /// The offset after the last.
    pub end: u64,
    /// How the file is stored.
    pub layout: Layout,
}

/// The uncompressed bytes of a file.
pub trait Source {
    /// Reads some bytes; 0 only at the end of the file.
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize>;

    /// Moves to `offset`; always called before the first read. For a [`Layout::Stream`] that is 0, and for
    /// [`Layout::Blocks`] 0 or the start of the split.
    fn seek(&mut self, offset: u64) -> io::Result<()>;

    /// For [`Layout::Blocks`]: whether the bytes of the last read belong to a later split.
    fn passed_end(&mut self) -> io::Result<bool>;
}
