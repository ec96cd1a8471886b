//! Finding one text in another. Pig warns if any argument is null.

use memchr::{memchr, memmem, memrchr};
use pigiron_columns::{Column, Partial};

use crate::answers::{Undecided, integers, required};
use crate::utf16;

/// Answers each row from its number and the first two arguments.
#[inline]
fn search<T: Into<i64>>(
    arguments: &[Column],
    find: impl Fn(usize, &[u8], &[u8]) -> Result<T, Undecided>,
) -> Partial {
    let pairs = arguments[0].texts().iter().zip(arguments[1].texts().iter()).enumerate();
    integers(pairs.map(|(row, (text, sought))| find(row, required(text)?, required(sought)?).map(Some)))
}

/// What Java returns for a find at an offset in bytes.
#[inline]
fn index(text: &[u8], found: Option<usize>) -> i64 {
    found.map_or(-1, |at| utf16::len(&text[..at]) as i64)
}

/// `String.indexOf`, from the third argument if there is one.
pub fn index_of(arguments: &[Column]) -> Partial {
    let starts = arguments.get(2).map(Column::integers);
    search(arguments, |row, text, sought| {
        let from = match starts.map_or(Ok(0), |starts| required(starts.get(row)))? {
            ..=0 => 0,
            start => utf16::offset(text, utf16::len(text).min(start as usize))?,
        };
        let found = match sought {
            [byte] => memchr(*byte, &text[from..]),
            _ => memmem::find(&text[from..], sought),
        };
        Ok(index(text, found.map(|at| from + at)))
    })
}

/// `String.lastIndexOf`.
pub fn last_index_of(arguments: &[Column]) -> Partial {
    search(arguments, |_, text, sought| {
        let found = match sought {
            [byte] => memrchr(*byte, text),
            _ => memmem::rfind(text, sought),
        };
        Ok(index(text, found))
    })
}

/// `String.startsWith`.
pub fn starts_with(arguments: &[Column]) -> Partial {
    search(arguments, |_, text, sought| Ok(text.starts_with(sought)))
}

/// `String.endsWith`.
pub fn ends_with(arguments: &[Column]) -> Partial {
    search(arguments, |_, text, sought| Ok(text.ends_with(sought)))
}
