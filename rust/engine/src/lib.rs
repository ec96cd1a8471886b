//! Runs one stage of a plan: a source, then filters and joins, then a sink.
//!
//! The caller offers one piece of input at a time to a [`Stage`] and takes its output until it
//! wants more. Files, and whatever only Pig can compute, are reached through a [`Host`].

mod batch;
mod error;
mod eval;
mod host;
mod memory;
mod plan;
mod sink;
mod spill;
mod stage;
mod stream;
mod task;
mod wire;

pub use error::{Error, Result};
pub use host::{Extent, FileInfo, Host};
pub use sink::Output;
pub use stage::Stage;
pub use task::{Count, Input};
