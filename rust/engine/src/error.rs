//! What can go wrong in a stage.

use std::io;
use std::path::PathBuf;

/// A failure of the task. Each message says what to do next.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs)]
pub enum Error {
    #[error(transparent)]
    Text(#[from] pigiron_text::Error),
    #[error(transparent)]
    Host(#[from] io::Error),
    #[error(
        "cannot spill to {directory}: {cause}. Free some space in the task's local directories, \
         or raise pigiron.memory or PARALLEL so that less is spilled"
    )]
    Spill { directory: PathBuf, cause: io::Error },
    #[error(
        "the {side} input of the merge join, {alias}, is not sorted: key {key} at {place} comes after key \
         {previous}. ORDER it by the join key and store it first, or use a plain JOIN"
    )]
    Disorder { side: &'static str, alias: String, place: String, key: String, previous: String },
    #[error(
        "{what} does not fit in pigiron.memory ({memory} bytes), and a UDF cannot spill. Raise \
         pigiron.memory, or use JOIN, which can"
    )]
    TooLargeForUdf { what: String, memory: usize },
    #[error("/ by zero: the right side of % is 0{place}. Guard it, as in (b == 0 ? null : a % b)")]
    RemainderByZero { place: String },
    #[error(
        "the scalar that gives a LIMIT its number of rows is null. Make sure that its relation has a row"
    )]
    NullLimit,
    #[error(
        "a field that the schema calls a {0} holds something else. Mend the schema of the UDF or loader that made it"
    )]
    NotA(&'static str),
    #[error("{0}. This is a fault in Pigiron: please report it, and SET pigiron.enabled false meanwhile")]
    Internal(String),
}

impl From<serde_json::Error> for Error {
    fn from(cause: serde_json::Error) -> Self {
        Self::Internal(format!("cannot read the plan: {cause}"))
    }
}

/// The engine's result.
pub type Result<T> = std::result::Result<T, Error>;
