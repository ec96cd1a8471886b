//! Rows as bytes. None of these formats outlives its job. Numbers are little-endian.

pub mod block;
pub mod rows;
pub mod stuffing;

use pigiron_plan::Exchange;

/// What rows and blocks start with.
#[derive(Clone, Copy, Debug)]
pub struct Header {
    /// The exchange that the block belongs to, or [`Exchange::MAIN`].
    pub exchange: u32,
    pub partition: u32,
    pub rows: u32,
}

impl Header {
    const LEN: usize = 12;

    pub fn main(rows: usize) -> Self {
        Self { exchange: Exchange::MAIN, partition: 0, rows: rows as u32 }
    }

    pub fn read(bytes: &[u8]) -> Self {
        let mut cursor = Cursor { bytes, at: 0 };
        Self { exchange: cursor.u32(), partition: cursor.u32(), rows: cursor.u32() }
    }

    fn start(self, capacity: usize) -> Vec<u8> {
        let mut bytes = Vec::with_capacity(Self::LEN + capacity);
        bytes.extend([self.exchange, self.partition, self.rows].iter().flat_map(|word| word.to_le_bytes()));
        bytes
    }
}

struct Cursor<'a> {
    bytes: &'a [u8],
    at: usize,
}

impl<'a> Cursor<'a> {
    #[inline]
    fn take(&mut self, len: usize) -> &'a [u8] {
        self.at += len;
        &self.bytes[self.at - len..self.at]
    }

    #[inline]
    fn array<const N: usize>(&mut self) -> [u8; N] {
        self.take(N).try_into().expect("N bytes were taken")
    }

    #[inline]
    fn u32(&mut self) -> u32 {
        u32::from_le_bytes(self.array())
    }

    #[inline]
    fn i64(&mut self) -> i64 {
        i64::from_le_bytes(self.array())
    }
}
