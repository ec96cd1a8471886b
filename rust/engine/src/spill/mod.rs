//! Rows put aside on disk: in one file, in partitions by hash, or in sorted runs.

mod file;
mod partitions;
mod scatter;
mod sorter;

pub use file::Spill;
pub use partitions::Partitions;
pub use scatter::{Scatter, Scattered};
pub use sorter::Sorter;
