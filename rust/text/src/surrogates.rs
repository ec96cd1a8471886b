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
    // A buffer may be much larger than the column, and then only its verdict on ASCII is cheap.
    let data = texts.data();
    if texts.is_ascii() || (data.len() <= 256 * texts.len() && find(data).is_none()) {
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
        match text {
            Some(text) => replaced.push_with(|out| write_replaced(text, out)),
            None => replaced.push(None),
        }
    }
    replaced.finish()
}

/// The same for one value.
#[inline]
pub fn write_replaced(mut text: &[u8], out: &mut Vec<u8>) {
    while !text.is_ascii()
        && let Some(at) = find(text)
    {
        out.extend(text[..at].iter().chain(b"?"));
        text = &text[at + 3..];
    }
    out.extend_from_slice(text);
}
