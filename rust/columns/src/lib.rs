//! Columns of Pig values: what every other crate computes on.
//!
//! Text is held as spans into a shared buffer, so a field stays where it was read until something
//! has to move it. Cloning a column shares it.

mod column;
mod numbers;
pub mod order;
mod texts;

pub use column::{Column, Partial, Type};
pub use numbers::Numbers;
pub use texts::{Buffer, Span, Texts, TextsBuilder};

/// In a list of rows to take, stands for a null: the padding of an outer join.
pub const NO_ROW: u32 = u32::MAX;
