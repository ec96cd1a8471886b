//! The join kernels: hashing, merging and partitioning.
//!
//! A kernel sees only keys and answers with row numbers. It returns a bounded number of them and
//! resumes where it stopped, so no key can blow up a batch.

mod merge;
mod partition;
mod table;

pub use merge::Merge;
pub use partition::{HotKey, Role, Routes, Routing};
pub use table::{Probe, Table};

/// Joined rows, as a row number on each side; `NO_ROW` is the padding of an outer join.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Pairs {
    /// Rows of the streamed side.
    pub left: Vec<u32>,
    /// Rows of the other side.
    pub right: Vec<u32>,
}

impl Pairs {
    #[inline]
    fn push(&mut self, left: u32, right: u32) {
        self.left.push(left);
        self.right.push(right);
    }
}
