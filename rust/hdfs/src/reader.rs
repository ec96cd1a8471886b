use std::io::{self, Read};
use std::ops::Range;

use bytes::{Buf, Bytes};
use futures_util::stream::{self, BoxStream};
use futures_util::{StreamExt, TryStreamExt};
use hdfs_native::file::FileReader;

use crate::runtime;

/// The least that is asked for beyond a split: one packet, which nearly always ends the split's last record.
const LEAST_OVERRUN: u64 = 64 * 1024;

/// Reads a file from the start of a split, and past its end for as long as the caller goes on.
///
/// hdfs-native queues up to 100 packets, about 6.4 MB, for each reader.
pub struct Reader {
    file: FileReader,
    path: String,
    split_end: u64,
    position: u64,
    /// The bytes at `position`.
    packet: Bytes,
    /// The bytes from the end of `packet` to `requested_end`.
    packets: BoxStream<'static, hdfs_native::Result<Bytes>>,
    requested_end: u64,
}

impl Reader {
    pub(crate) fn new(file: FileReader, path: &str, split: Range<u64>) -> Self {
        Self {
            file,
            path: path.to_owned(),
            split_end: split.end,
            position: split.start,
            packet: Bytes::new(),
            packets: stream::empty().boxed(),
            requested_end: split.start,
        }
    }

    /// The offset of the next byte that `read` will give. A failed read leaves it as it was.
    pub fn position(&self) -> u64 {
        self.position
    }

    /// Moves to any offset. At or past the end of the file, `read` gives 0.
    pub fn seek(&mut self, position: u64) {
        if position != self.position {
            self.position = position;
            self.cancel_request();
        }
    }

    fn cancel_request(&mut self) {
        self.packet.clear();
        self.packets = stream::empty().boxed();
        self.requested_end = self.position;
        runtime::tidy();
    }

    fn length(&self) -> u64 {
        self.file.file_length() as u64
    }

    /// Must not be called at or past the end of the file, where hdfs-native panics.
    fn next_packet(&mut self) -> io::Result<Bytes> {
        if self.position == self.requested_end {
            self.requested_end = request_end(self.position, self.split_end, self.length());
            let size = self.requested_end - self.position;
            self.packets = self.file.read_range_stream(self.position as usize, size as usize).boxed();
        }
        runtime::block_on(self.packets.try_next())?.ok_or_else(|| io::Error::other("a block is missing"))
    }
}

/// Each request is a new one to a DataNode: the rest of the split in one, then pieces that double in size.
fn request_end(position: u64, split_end: u64, length: u64) -> u64 {
    match position.checked_sub(split_end) {
        None => split_end,
        Some(overrun) => position.saturating_add(overrun.max(LEAST_OVERRUN)),
    }
    .min(length)
}

impl Read for Reader {
    /// Gives at most one packet, so that no request goes beyond the split until a byte from there is wanted.
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if buffer.is_empty() || self.position >= self.length() {
            return Ok(0);
        }
        while self.packet.is_empty() {
            self.packet = self.next_packet().map_err(|error| {
                self.cancel_request();
                io::Error::other(format!("cannot read {} at offset {}: {error}", self.path, self.position))
            })?;
        }
        let count = buffer.len().min(self.packet.len());
        self.packet.copy_to_slice(&mut buffer[..count]);
        self.position += count as u64;
        Ok(count)
    }
}

impl Drop for Reader {
    fn drop(&mut self) {
        self.cancel_request();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_split_is_one_request_and_later_ones_double() {
        let ends = std::iter::successors(Some(10), |&end| Some(request_end(end, 100, 1 << 30)));
        let overruns: Vec<_> = ends.skip(1).take(4).map(|end| end - 100).collect();
        assert_eq!(overruns, [0, LEAST_OVERRUN, 2 * LEAST_OVERRUN, 4 * LEAST_OVERRUN]);
    }

    #[test]
    fn a_request_is_never_empty_and_never_passes_the_end_of_the_file() {
        let offsets = [0, 1, 2, LEAST_OVERRUN, u64::MAX - 1, u64::MAX];
        for length in offsets {
            for position in offsets.into_iter().filter(|&position| position < length) {
                for split_end in offsets {
                    let end = request_end(position, split_end, length);
                    assert!(position < end && end <= length, "{position} {split_end} {length}");
                }
            }
        }
    }
}
