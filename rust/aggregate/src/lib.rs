//! The kernels of GROUP and DISTINCT: a table that numbers keys, and accumulators for each number.

mod accumulator;
mod groups;
mod top;

pub use accumulator::{Accumulator, compensated};
pub use groups::Groups;
