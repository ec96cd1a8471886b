//! Any bytes in any format: each split has the rows of a plain scan, and detection does not depend on splits.
#![no_main]

#[path = "../../text/tests/support/mod.rs"]
mod support;

use pigiron_text::{Layout, Storage};
use support::plain::Format;
use support::{plain_layout, read_splits};

libfuzzer_sys::fuzz_target!(|input: (u16, u8, u8, &[u8])| {
    let (seed, split, read_size, bytes) = input;
    let (split, read_size) = (usize::from(split) + 1, usize::from(read_size) + 1);
    let format = Format::random(&mut fastrand::Rng::with_seed(seed.into()));
    format.check(bytes, split, read_size);
    if let Some(dialect) = format.dialect(Storage::New) {
        let read =
            |layout| read_splits(bytes, &dialect, layout, split, read_size).ok().map(|rows| rows.concat());
        assert_eq!(read(plain_layout(bytes)), read(Layout::Stream), "{format:?}");
    }
});
