//! How a file is laid out, from the arguments of its storage.

use std::sync::Arc;

use serde::Deserialize;

use crate::charset::Charset;
use crate::error::excerpt;
use crate::options::Options;
use crate::quoting::{QUOTE, UTF8_MARK, is_escape_letter};
use crate::scanner::{CTRL_B, Ending, Scanner};
use crate::{Error, Header, Result, delimiter};

/// Offsets into a buffer have 32 bits, and a buffer may be twice its longest record.
const LONGEST_RECORD: u64 = (1 << 31) - (1 << 24);

/// Whose defaults apply.
#[derive(Clone, Copy, Debug, Deserialize, PartialEq, Eq)]
#[serde(rename_all = "camelCase")]
pub enum Storage {
    /// `PigStorage`: guesses nothing and checks nothing.
    Stock,
    /// `NewPigStorage`: finds ctrl-B records, and stores only what loads back.
    New,
    /// `LoaderInputFormat`: records without fields.
    Records,
}

/// A storage's arguments, and the settings that bear on it.
#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct DialectSpec {
    /// Whose defaults apply.
    pub storage: Storage,
    /// The constructor's first argument, as given.
    pub delimiter: String,
    /// Its second, as given, stock's options included.
    pub options: String,
    /// `textinputformat.record.delimiter`; for [`Storage::Records`], the delimiter.
    pub job_record: Option<Vec<u8>>,
    /// `pigiron.record.max`: a longer record is an error.
    pub max_record: u64,
    /// Hadoop's `line.maxlength`: a record that reaches it with its delimiter is skipped.
    pub skip_from: Option<u64>,
    /// The header of the LOAD's first file, whose order the other files must keep.
    pub first_header: Option<Header>,
}

/// Which files can be read in parts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Splitting {
    /// Uncompressed and bzip2 files.
    Anywhere,
    /// Uncompressed files only: where a split's first record starts depends on bytes before the split.
    LookingBack,
    /// None: any line end might be inside quotes.
    Never,
}

/// A checked [`DialectSpec`]. Cloning it shares it.
#[derive(Clone, Debug)]
pub struct Dialect(pub(crate) Arc<Rules>);

#[derive(Clone, Debug)]
pub(crate) struct Rules {
    pub storage: Storage,
    /// For loading. If it has `no_ctrl_b`, each file is first examined for ctrl-B records.
    pub scanner: Scanner,
    /// `-record`; a store does not follow the job's delimiter.
    pub record: Option<Vec<u8>>,
    pub header: u64,
    /// Whether the first records of each file are examined; see [`crate::preamble`].
    pub examines: bool,
    pub first_header: Option<Header>,
    /// Whether a blank line is no row where rows have several columns. To stock it is one.
    pub skips_blank_lines: bool,
    /// How many columns the schema has.
    pub columns: Option<usize>,
    pub null: Option<Vec<u8>>,
    pub charset: Option<Charset>,
    pub max_record: usize,
    pub skip_from: usize,
    stock_options: String,
}

impl Dialect {
    /// Checks `spec`. The error for an unknown or contradictory option lists the valid ones.
    pub fn parse(spec: &DialectSpec) -> Result<Self> {
        let storage = spec.storage;
        if spec.delimiter.strip_prefix('-').is_some_and(crate::options::is_option_name) {
            return refuse("The first argument is the field delimiter; options go in the second");
        }
        let options = Options::parse(&spec.options, storage)?;
        let charset = options.charset.map(Charset::named).transpose()?.flatten();
        let field = match storage {
            Storage::Records => Vec::new(),
            _ => delimiter::field(&spec.delimiter, storage, charset, options.charset.is_some())?,
        };
        let record = options.record.map(|text| delimiter::strict(text, charset)).transpose()?;
        let byte = |name: &str, text: Option<&str>| match text
            .map(|text| delimiter::strict(text, charset))
            .transpose()?
            .as_deref()
        {
            None => Ok(None),
            Some(&[byte]) => Ok(Some(byte)),
            Some(_) => refuse(format!("-{name} takes one byte")),
        };
        let (escape, quote) =
            (byte("escape", options.escape)?, byte("quote", options.quote)?.unwrap_or(QUOTE));
        // A quote that escapes itself is what -csv has anyway.
        let quote_escape = byte("quoteescape", options.quote_escape)?.filter(|&byte| byte != quote);
        let null = options.null.map(|text| delimiter::unescape(text, charset)).transpose()?;
        let Ok(header) = options.header.map_or(Ok(0), str::parse::<u16>) else {
            return refuse("-header=N takes a number of records, up to 65535");
        };
        let ending = match record.as_ref().or(spec.job_record.as_ref()) {
            Some(bytes) if bytes.is_empty() => return refuse("The record delimiter cannot be empty"),
            Some(bytes) => Ending::Bytes(bytes.clone()),
            None => Ending::Lines,
        };
        let uses_ctrl_b =
            field.contains(&CTRL_B) || [escape, Some(quote), quote_escape].contains(&Some(CTRL_B));
        let scanner = Scanner {
            no_ctrl_b: storage == Storage::New && ending == Ending::Lines && !uses_ctrl_b,
            field,
            ending,
            escape,
            csv: options.csv,
            quote,
            quote_escape,
            singleline: options.singleline,
        };
        let is_ours = options.any || storage == Storage::New;
        let rules = Rules {
            storage,
            scanner,
            record,
            header: header.into(),
            examines: is_ours && (header > 1 || !options.header_is_counted),
            first_header: spec.first_header.clone(),
            skips_blank_lines: is_ours,
            columns: None,
            null: null.map(|(bytes, _)| bytes).filter(|bytes| !bytes.is_empty()),
            charset,
            max_record: spec.max_record.min(LONGEST_RECORD) as usize,
            skip_from: spec.skip_from.and_then(|size| size.try_into().ok()).unwrap_or(usize::MAX),
            stock_options: options.stock,
        };
        if is_ours || rules.scanner.field.len() > 1 {
            rules.check()?;
        }
        Ok(Self(Arc::new(rules)))
    }

    /// This dialect for a LOAD whose schema has so many columns, if it has a schema.
    pub fn with_columns(self, columns: Option<usize>) -> Self {
        Self(Arc::new(Rules { columns, ..Arc::unwrap_or_clone(self.0) }))
    }

    /// Whether a file's header is read and checked, rather than absent or only skipped.
    pub fn reads_header(&self) -> bool {
        self.0.examines && self.0.header > 0
    }

    /// Which files can be read in parts.
    pub fn splitting(&self) -> Splitting {
        let scanner = &self.0.scanner;
        let inside_mark = UTF8_MARK[1..].contains(&scanner.ending.written()[0]);
        if scanner.csv && !scanner.singleline {
            Splitting::Never
        } else if scanner.needs_context() || self.0.header > 1 || inside_mark {
            Splitting::LookingBack
        } else {
            Splitting::Anywhere
        }
    }

    /// The bytes between fields.
    pub fn field_delimiter(&self) -> &[u8] {
        &self.0.scanner.field
    }

    /// The options to hand to stock's constructor.
    pub fn stock_options(&self) -> &str {
        &self.0.stock_options
    }
}

fn refuse<T>(why: impl Into<String>) -> Result<T> {
    Err(Error::Arguments(why.into()))
}

impl Rules {
    /// Refuses settings that contradict each other.
    fn check(&self) -> Result<()> {
        let Scanner { field, ending, escape, csv, quote, quote_escape, .. } = &self.scanner;
        let record = ending.bytes();
        let in_delimiters = |byte: u8| field.contains(&byte) || record.contains(&byte);
        if ending.occurs_in(field) {
            return refuse(format!("The field delimiter '{}' holds the record delimiter", excerpt(field)));
        }
        if *csv && (in_delimiters(*quote) || *escape == Some(*quote)) {
            let quote = if *quote == QUOTE { "double quote" } else { "quote" };
            return refuse(format!("With -csv, the {quote} cannot be an escape or part of a delimiter"));
        }
        if *quote != QUOTE && !(quote.is_ascii_punctuation() || quote.is_ascii_control()) {
            return refuse("-quote takes a punctuation mark or a control character of ASCII");
        }
        if quote_escape.is_some_and(|byte| in_delimiters(byte) || escape.is_some()) {
            return refuse("-quoteescape cannot be part of a delimiter, or be given with -escape");
        }
        if let Some(escape) = *escape {
            if in_delimiters(escape) || is_escape_letter(escape) {
                return refuse("-escape cannot be part of a delimiter, or one of 0, b, n, r, t, N and Z");
            }
            if field.first().into_iter().chain(record.first()).any(|&byte| is_escape_letter(byte)) {
                return refuse("With -escape, a delimiter cannot start with 0, b, n, r, t, N or Z");
            }
        }
        if let Some(null) = &self.null {
            let line = [null, ending.written()].concat();
            let quoted = *csv && null[0] == *quote;
            if quoted || self.scanner.first_miscut(&line, [[null.len()]]).is_some() {
                return refuse("-null must be one plain field: no delimiter, opening quote or final escape");
            }
        }
        if let Some(charset) = self.charset
            && let Some(byte) = field
                .iter()
                .chain(record)
                .chain(escape)
                .chain(quote_escape)
                .chain(csv.then_some(quote))
                .find(|&&byte| charset.can_trail(byte))
        {
            let (name, byte) = (charset.name(), byte.escape_ascii());
            return refuse(format!(
                "-charset={name} has characters that hold the byte '{byte}', so it cannot delimit or escape: \
                 convert the file to UTF-8 first"
            ));
        }
        Ok(())
    }
}
