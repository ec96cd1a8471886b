//! Reads compressed files, as Hadoop's codecs and the command-line tools write them, and deflates text.

mod blocks;
mod input;
mod members;

use std::io::{self, Read, Write};

use blocks::Blocks;
use input::Input;
use members::Members;

/// What a file's extension says that it holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// Members in gzip's or zlib's wrapping. Hadoop's native gzip codec reads both.
    Deflate,
    /// Streams of bzip2.
    Bzip2,
    /// Frames of Zstandard.
    Zstd,
    /// Hadoop's blocks, or the frames of the `lz4` command.
    Lz4,
    /// Hadoop's blocks, or Snappy's own framing format.
    Snappy,
}

const LZ4_FRAME: &[u8] = b"\x04\x22\x4D\x18";
const LZ4_LEGACY_FRAME: &[u8] = b"\x02\x21\x4C\x18";
const SNAPPY_FRAME: &[u8] = b"\xFF\x06\0\0sNaPpY";

/// The uncompressed bytes of `file`. One that is cut short fails with [`io::ErrorKind::UnexpectedEof`].
pub fn decoder(format: Format, file: Box<dyn Read>) -> io::Result<Box<dyn Read>> {
    let mut input = Input::new(file);
    Ok(match format {
        Format::Deflate => Box::new(Members::new(input, members::deflate)?),
        Format::Bzip2 => Box::new(Members::new(input, members::bzip2)?),
        Format::Zstd => Box::new(Members::new(input, members::zstd)?),
        Format::Lz4 if input.starts_with(LZ4_FRAME)? || input.starts_with(LZ4_LEGACY_FRAME)? => {
            Box::new(Members::new(input, members::lz4)?)
        }
        Format::Lz4 => Box::new(Blocks::new(input, blocks::lz4)),
        Format::Snappy if input.starts_with(SNAPPY_FRAME)? => Box::new(snap::read::FrameDecoder::new(input)),
        Format::Snappy => Box::new(Blocks::new(input, blocks::snappy)),
    })
}

/// Deflates `text` at zlib's default level into blocks that end on a whole byte and leave the stream open.
/// The results of several calls, followed by a final block, are one stream.
pub fn deflate(text: &[u8]) -> io::Result<Vec<u8>> {
    let mut encoder = flate2::write::DeflateEncoder::new(Vec::new(), flate2::Compression::default());
    encoder.write_all(text)?;
    encoder.flush()?;
    Ok(std::mem::take(encoder.get_mut()))
}

fn damaged(why: impl Into<Box<dyn std::error::Error + Send + Sync>>) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, why)
}
