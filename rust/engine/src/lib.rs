//! Runs one stage of a plan.
//!
//! The caller offers one piece of input at a time to a [`Stage`] and takes its output until it
//! wants more. Files, and whatever only Pig can compute, are reached through a [`Host`].

mod batch;
mod counters;
mod error;
mod eval;
mod exchange;
mod host;
mod lookup;
mod memory;
mod operators;
mod pipeline;
mod printing;
mod sampler;
mod segment;
mod sink;
mod spill;
mod stage;
mod stream;
mod task;
mod wire;

pub use error::{Error, Result};
pub use host::{Extent, Host, Input, Output};
pub use sampler::FileSampler;
pub use stage::Stage;
