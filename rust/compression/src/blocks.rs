//! The framing of Hadoop's `BlockCompressorStream`.
//!
//! A block is its uncompressed length, and then as many chunks as add up to that. A chunk is its compressed
//! length and its bytes. Each length is four bytes, the highest first.

use std::io::{self, Cursor, Read};

use crate::damaged;
use crate::input::Input;

/// Replaces the text by that of a chunk, which may be at most so long.
type Decode = fn(&[u8], usize, &mut Vec<u8>) -> io::Result<()>;

pub struct Blocks {
    input: Input,
    decode: Decode,
    chunk: Vec<u8>,
    text: Cursor<Vec<u8>>,
    /// How much text the block's further chunks hold.
    left: usize,
}

impl Blocks {
    pub fn new(input: Input, decode: Decode) -> Self {
        Self { input, decode, chunk: Vec::new(), text: Cursor::default(), left: 0 }
    }

    fn length(&mut self) -> io::Result<usize> {
        let mut bytes = [0; 4];
        self.input.read_exact(&mut bytes)?;
        Ok(u32::from_be_bytes(bytes) as usize)
    }

    fn next_chunk(&mut self) -> io::Result<()> {
        let length = self.length()?;
        self.chunk.clear();
        // The chunk grows as it is read, because a damaged length may be anything.
        if (&mut self.input).take(length as u64).read_to_end(&mut self.chunk)? < length {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
        // Neither format can expand further than this.
        let most = self.left.min(length.saturating_mul(255));
        (self.decode)(&self.chunk, most, self.text.get_mut())?;
        self.left -= self.text.get_ref().len();
        self.text.set_position(0);
        Ok(())
    }
}

impl Read for Blocks {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        while self.text.position() == self.text.get_ref().len() as u64 {
            if self.left > 0 {
                self.next_chunk()?;
            } else if self.input.is_at_end()? {
                break;
            } else {
                self.left = self.length()?;
            }
        }
        self.text.read(into)
    }
}

pub fn lz4(chunk: &[u8], most: usize, text: &mut Vec<u8>) -> io::Result<()> {
    text.resize(most, 0);
    let length = lz4_flex::block::decompress_into(chunk, text).map_err(damaged)?;
    text.truncate(length);
    Ok(())
}

pub fn snappy(chunk: &[u8], most: usize, text: &mut Vec<u8>) -> io::Result<()> {
    text.resize(snap::raw::decompress_len(chunk).map_err(damaged)?.min(most), 0);
    snap::raw::Decoder::new().decompress(chunk, text).map(drop).map_err(damaged)
}
