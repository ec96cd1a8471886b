//! Files that are several compressed files laid end to end, as `cat` and parallel compressors make them.

use std::io::{self, BufRead, Chain, Read};

use bzip2::bufread::BzDecoder;
use flate2::bufread::{GzDecoder, ZlibDecoder};
use lz4_flex::frame::FrameDecoder;

use crate::damaged;
use crate::input::Input;

/// The 48 bits that start each block of bzip2, at any bit of a byte.
const BZIP2_BLOCK: u64 = 0x3141_5926_5359;
const OTHER_BYTES: &str = "other bytes follow the compressed data";

pub enum Member {
    Gzip(GzDecoder<Input>),
    Zlib(ZlibDecoder<Input>),
    Bzip2(BzDecoder<Chain<&'static [u8], Input>>),
    Lz4(FrameDecoder<Input>),
    Zstd(zstd::Decoder<'static, Input>),
}

/// Starts the member that the input is at, if there is one. It is told whether that would be the first.
type Open = fn(Input, bool) -> io::Result<Option<Member>>;

pub struct Members {
    current: Option<Member>,
    open: Open,
}

impl Members {
    pub fn new(mut input: Input, open: Open) -> io::Result<Self> {
        Ok(Self { current: if input.is_at_end()? { None } else { open(input, true)? }, open })
    }
}

impl Read for Members {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        loop {
            let count = match &mut self.current {
                None => return Ok(0),
                Some(Member::Gzip(member)) => member.read(into)?,
                Some(Member::Zlib(member)) => member.read(into)?,
                Some(Member::Bzip2(member)) => member.read(into)?,
                Some(Member::Lz4(member)) => member.read(into)?,
                Some(Member::Zstd(member)) => member.read(into)?,
            };
            if count > 0 || into.is_empty() {
                return Ok(count);
            }
            let mut input = match self.current.take() {
                None => return Ok(0),
                Some(Member::Gzip(member)) => member.into_inner(),
                Some(Member::Zlib(member)) => member.into_inner(),
                Some(Member::Bzip2(member)) => member.into_inner().into_inner().1,
                Some(Member::Lz4(member)) => member.into_inner(),
                Some(Member::Zstd(member)) => member.finish(),
            };
            if !input.is_at_end()? {
                self.current = (self.open)(input, false)?;
            }
        }
    }
}

pub fn deflate(mut input: Input, is_first: bool) -> io::Result<Option<Member>> {
    match *input.peek(2)? {
        [0x1F, ..] => Ok(Some(Member::Gzip(GzDecoder::new(input)))),
        // The low bits of zlib's first byte name the method, and its first two bytes are a multiple of 31.
        [method, check, ..] if method & 0xF == 8 && u16::from_be_bytes([method, check]) % 31 == 0 => {
            Ok(Some(Member::Zlib(ZlibDecoder::new(input))))
        }
        [method] if method & 0xF == 8 => Err(io::ErrorKind::UnexpectedEof.into()),
        _ if is_first => Err(damaged("it is not in gzip or zlib format, although its name says so")),
        _ => Err(damaged(OTHER_BYTES)),
    }
}

pub fn bzip2(mut input: Input, is_first: bool) -> io::Result<Option<Member>> {
    let missing: &[u8] = match input.peek(3)? {
        [b'B'] | [b'B', b'Z'] | [b'B', b'Z', b'h', ..] => b"",
        // Hadoop also reads streams without the first two letters of "BZh".
        [b'h', b'1'..=b'9', ..] => b"BZ",
        _ if is_first => return Err(damaged("it is not in bzip2 format, although its name says so")),
        _ => return refuse_blocks_in(input).map(|()| None),
    };
    Ok(Some(Member::Bzip2(BzDecoder::new(missing.chain(input)))))
}

/// Hadoop and the `bzip2` command ignore other bytes after a stream. If a block lies among them, rows would
/// be lost.
fn refuse_blocks_in(rest: impl BufRead) -> io::Result<()> {
    let mut bits = 0u64;
    for byte in rest.bytes() {
        bits = bits << 8 | u64::from(byte?);
        if (0..8).any(|shift| bits >> shift & ((1 << 48) - 1) == BZIP2_BLOCK) {
            return Err(damaged("other bytes lie between its bzip2 streams"));
        }
    }
    Ok(())
}

/// In lz4 and zstd, a frame that starts with 0x50 to 0x5F is one to skip.
pub fn lz4(mut input: Input, _is_first: bool) -> io::Result<Option<Member>> {
    match input.peek(1)? {
        [0x02 | 0x04 | 0x50..=0x5F, ..] => Ok(Some(Member::Lz4(FrameDecoder::new(input)))),
        _ => Err(damaged(OTHER_BYTES)),
    }
}

pub fn zstd(mut input: Input, is_first: bool) -> io::Result<Option<Member>> {
    match input.peek(1)? {
        [0x28 | 0x50..=0x5F, ..] => Ok(Some(Member::Zstd(zstd::Decoder::with_buffer(input)?.single_frame()))),
        _ if is_first => Err(damaged("it is not in zstd format, although its name says so")),
        _ => Err(damaged(OTHER_BYTES)),
    }
}
