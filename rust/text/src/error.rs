//! What can go wrong, in words for the author of the script.

/// The result of anything in this crate.
pub type Result<T> = std::result::Result<T, Error>;

/// Why text could not be read or written.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The source failed.
    #[error(transparent)]
    Io(#[from] std::io::Error),
    /// The storage's arguments make no sense.
    #[error("{0}. The valid options are {valid}.", valid = crate::options::VALID)]
    Arguments(String),
    /// A file does not fit its dialect.
    #[error("{file}, at offset {offset}: {fault}")]
    Input {
        /// The name of the file.
        file: String,
        /// Where, in uncompressed bytes.
        offset: u64,
        /// What is wrong there.
        fault: Fault,
    },
    /// A value would change if it were stored and loaded.
    #[error(
        "cannot store \"{value}\": it would not load back, because {reason}. Choose other delimiters \
         (-record=D sets the record's), or protect such values with -csv or -escape=C."
    )]
    WouldNotLoadBack {
        /// The start of the value.
        value: String,
        /// What a load would make of it.
        reason: &'static str,
    },
    /// A value has a character that the charset lacks.
    #[error("cannot store \"{value}\": {charset} cannot hold it. Choose another -charset.")]
    Unencodable {
        /// The start of the value.
        value: String,
        /// The name of the charset.
        charset: &'static str,
    },
}

const NAME_THE_DELIMITER: &str =
    "Say what ends a record: -record=\\n keeps ctrl-B as data, and -record=\\u0002 keeps newlines as data.";

/// What is wrong at some place in a file.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Fault {
    /// A record is over the limit.
    #[error(
        "no record delimiter ({delimiter}) within {limit} bytes. Check the delimiter (-record=D) and any \
         quotes, or raise pigiron.record.max if records are that long."
    )]
    TooLong {
        /// The record delimiter, legibly.
        delimiter: String,
        /// The limit in bytes.
        limit: u64,
    },
    /// A file that began as lines has a ctrl-B.
    #[error("a ctrl-B, in a file that begins as lines. {NAME_THE_DELIMITER}")]
    StrayCtrlB,
    /// A file that began as lines ends with a ctrl-B.
    #[error("the file has only lines up to here, but ends with a ctrl-B. {NAME_THE_DELIMITER}")]
    EndsInCtrlB,
    /// Lines and ctrl-B records are both possible readings.
    #[error("this ctrl-B may end a record or be data, as in a Hive array. {NAME_THE_DELIMITER}")]
    Ambiguous,
    /// The file ends inside quotes, or they run on to the middle of a later record's field.
    #[error("this quote is never closed. Mend the file, or load it without -csv.")]
    UnclosedQuote,
    /// A record ends inside quotes, under `-singleline`.
    #[error(
        "this quote is still open at the end of its line. Mend the file, or load it without -singleline."
    )]
    QuotedLineEnd,
    /// The file starts with a UTF-16 byte-order mark.
    #[error("the byte-order mark says UTF-16, which is not supported. Convert the file to UTF-8 first.")]
    Utf16,
    /// The file starts with a UTF-8 byte-order mark, under another charset.
    #[error("the byte-order mark says UTF-8, but -charset says {0}. Load this file without -charset.")]
    NotInCharset(&'static str),
    /// The first records have another field delimiter.
    #[error(
        "the fields seem to be parted by '{seems}', not by '{given}'. Give that as the first argument, or take \
         the file as it is with -header={header}."
    )]
    OtherDelimiter {
        /// The delimiter that fits, as a script spells it.
        seems: String,
        /// The one that was given.
        given: String,
        /// Whether there is a header, as a number of records.
        header: u64,
    },
    /// The header is not the first record, but the one with this number.
    #[error(
        "this record looks like the header, and a title stands above it. Write -header={0} to skip both, or \
         -header=1 to take the file as it is."
    )]
    HeaderBelowTitle(u64),
    /// The first record is a row, although the LOAD's first file, which is named, has a header.
    #[error(
        "this looks like a row, but {0} starts with a header. Load the files without a header apart, so that \
         no row is lost. -header=1 skips one record and checks nothing."
    )]
    NoHeader(String),
    /// Two files of a LOAD have a name in different columns.
    #[error(
        "the header has '{name}' in column {here}, but {file} has it in column {there}. Load the files apart, \
         each with its own schema, and combine them with UNION ONSCHEMA. -header=1 skips one record and checks \
         nothing."
    )]
    ColumnMoved {
        /// The column's name.
        name: String,
        /// Its number in this file, from 1.
        here: usize,
        /// Its number in the other.
        there: usize,
        /// The other file.
        file: String,
    },
    /// The caller ignored [`crate::Dialect::splitting`].
    #[error("a split starts here, but with these options the file must be read whole. Let Pigiron split it.")]
    Unsplittable,
}

/// The start of `bytes`, fit for a message.
pub(crate) fn excerpt(bytes: &[u8]) -> String {
    const SHOWN: usize = 60;
    let more = if bytes.len() > SHOWN { "..." } else { "" };
    format!("{}{more}", bytes[..bytes.len().min(SHOWN)].escape_ascii())
}
