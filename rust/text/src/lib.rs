//! Delimited text: cutting it into records and fields, Pig's casts and number formats, and writing it.
//!
//! A [`Dialect`] says how a file is laid out. A [`Reader`] pulls one split's bytes from a [`Source`] and
//! yields [`Records`], whose fields point into the read buffer. A [`Writer`] goes the other way.

pub mod cast;
mod charset;
mod delimiter;
mod detect;
mod dialect;
pub mod digits;
mod error;
mod masks;
mod options;
pub mod piggybank;
mod preamble;
pub mod print;
mod quoting;
mod reader;
mod records;
mod reprint;
mod scanner;
mod source;
pub mod surrogates;
mod window;
mod writer;

pub use dialect::{Dialect, DialectSpec, Splitting, Storage};
pub use error::{Error, Fault, Result};
pub use preamble::Header;
pub use reader::Reader;
pub use records::Records;
pub use source::{Layout, Source, Split};
pub use writer::Writer;
