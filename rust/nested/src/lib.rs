//! The kernels of tuples, bags and maps, which are columns of [`pigiron_columns::datum`]s.
//!
//! A large bag has most of its tuples in files. Nothing here reads or writes those: the caller does,
//! through [`RunStore`].

mod bags;
pub mod datetime;
pub mod hash_map;
pub mod notation;
pub mod printing;
mod shuffled;
mod sortable;
pub mod tuples;

pub use bags::{BagsBuilder, Children, RunStore, flattened};
pub use shuffled::shuffled;
pub use sortable::sortable;
