//! TOKENIZE.

use pigiron_columns::datum::{self, tag};

use crate::answers::built;
use crate::{Argument, Kernel};

/// The delimiters must be constant, and ASCII.
pub fn tokenize(arguments: &[Argument]) -> Option<Kernel> {
    let delimiters =
        arguments.get(1).map_or(Some(" \",()*"), Argument::text).filter(|text| text.is_ascii())?;
    let is_delimiter: [bool; 256] = std::array::from_fn(|byte| delimiters.as_bytes().contains(&(byte as u8)));
    Some(Box::new(move |arguments| {
        let texts = arguments[0].texts();
        built(texts.len(), |row, out| {
            let Some(text) = texts.get(row) else { return Ok(false) };
            let (onwards, start) =
                (&texts.data()[texts.spans()[row].start as usize..], datum::open(tag::BAG, out));
            // A mask of the delimiters costs no branch for each byte, where words have any length.
            let mut from = 0;
            let mut cut = |end: usize| {
                if end > from {
                    datum::write_single_piece(&onwards[from..], end - from, out);
                }
                from = end + 1;
            };
            for (block, bytes) in text.chunks(64).enumerate() {
                let mut mask = bytes
                    .iter()
                    .rfold(0u64, |mask, &byte| mask << 1 | u64::from(is_delimiter[usize::from(byte)]));
                while mask != 0 {
                    cut(64 * block + mask.trailing_zeros() as usize);
                    mask &= mask - 1;
                }
            }
            cut(text.len());
            datum::close(start, out);
            Ok(true)
        })
    }))
}
