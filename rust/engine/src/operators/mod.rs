//! The operators that decide a stage's rows. Each pulls from the streams that it is given.

pub mod aggregate;
pub mod extents;
pub mod inbox;
pub mod join;
pub mod limit;
pub mod rank;
pub mod sample_keys;
pub mod scan;
pub mod sort;
pub mod steps;
pub mod unnest;
