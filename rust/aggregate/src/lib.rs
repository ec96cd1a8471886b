//! The kernels of GROUP and DISTINCT: a table that numbers keys, and accumulators for each number.

mod accumulator;
mod collector;
mod groups;
mod top;

pub use accumulator::{Accumulator, compensated};
pub use collector::Collector;
pub use groups::Groups;
pub use top::kept_rows;
