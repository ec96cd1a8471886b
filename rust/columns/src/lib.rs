//! Columns of Pig values: what every other crate computes on.
//!
//! Text is held as spans into a shared buffer, so a field stays where it was read until something
//! has to move it. Cloning a column shares it.

mod chunk;
mod column;
pub mod datum;
pub mod list;
mod numbers;
pub mod order;
mod texts;

pub use chunk::{Chunk, Slices};
pub use column::{Column, Partial, Type};
pub use numbers::Numbers;
pub use texts::{Buffer, Span, Texts, TextsBuilder};

/// In a list of rows to take, stands for a null: the padding of an outer join.
pub const NO_ROW: u32 = u32::MAX;

/// The rows for which `test` holds.
#[inline]
pub fn rows_where(rows: usize, test: impl Fn(usize) -> bool) -> Vec<u32> {
    // This has no branch, because a filter's outcome is hard to predict.
    let (mut chosen, mut count) = (vec![0; rows], 0);
    for row in 0..rows {
        chosen[count] = row as u32;
        count += usize::from(test(row));
    }
    chosen.truncate(count);
    chosen
}
