//! Halves of UTF-16 pairs.
//!
//! SUBSTRING can cut an emoji in two, and CONCAT can mend it. So a chararray from the JVM may hold a
//! lone surrogate, which we carry as the three bytes that UTF-8 would give it.

use pigiron_columns::{Texts, TextsBuilder, rows_where};

fn find(text: &[u8]) -> Option<usize> {
    memchr::memchr_iter(0xED, text).find(|&at| text.get(at + 1).is_some_and(|&next| next >= 0xA0))
}

/// The rows that hold one.
pub fn rows(texts: &Texts) -> Vec<u32> {
    if texts.is_ascii() {
        return Vec::new();
    }
    rows_where(texts.len(), |row| texts.get(row).and_then(find).is_some())
}

/// Java stores each as a question mark.
pub fn replace(texts: &Texts) -> Texts {
    if rows(texts).is_empty() {
        return texts.clone();
    }
    let mut replaced = TextsBuilder::default();
    for text in texts.iter() {
        let Some(mut rest) = text else {
            replaced.push(None);
            continue;
        };
        replaced.push_with(|bytes| {
            while let Some(at) = find(rest) {
                bytes.extend(rest[..at].iter().chain(b"?"));
                rest = &rest[at + 3..];
            }
            bytes.extend(rest);
        });
    }
    replaced.finish()
}
