//! Makes records of values that are already text.

use std::borrow::Cow;

use pigiron_columns::{Texts, TextsBuilder};

use crate::error::excerpt;
use crate::quoting::{self, is_escape_letter, starts_with_mark};
use crate::scanner::{CTRL_B, Ending, Scanner};
use crate::{Dialect, Error, Result, Storage, masks};

/// Writes records in a dialect.
#[derive(Clone, Debug)]
pub struct Writer {
    dialect: Dialect,
    /// How the output will be cut when it is loaded.
    scanner: Scanner,
    /// Whether a value that would not load back is refused.
    checked: bool,
    /// A value without these bytes cannot be taken for a delimiter, a quote or an escape. Some repeat.
    risky: [u8; 8],
    /// Whether the field delimiter or the null marker can spell a delimiter with what follows it.
    always_risky: bool,
}

impl Writer {
    /// A writer for `dialect`.
    pub fn new(dialect: &Dialect) -> Self {
        let rules = &dialect.0;
        let ending = rules.record.clone().map_or(Ending::Lines, Ending::Bytes);
        let scanner = Scanner { ending, ..rules.scanner.clone() };
        let record = scanner.ending.written();
        let after_field = record.strip_prefix(&scanner.field[..]).and_then(<[u8]>::first).copied();
        // Other readers of CSV end a record at a bare line end, whatever our delimiter is.
        let line_ends = scanner.ending == Ending::Lines || scanner.csv;
        let risky = [
            scanner.field.first().copied(),
            after_field,
            line_ends.then_some(b'\n'),
            line_ends.then_some(b'\r'),
            scanner.no_ctrl_b.then_some(CTRL_B),
            scanner.csv.then_some(scanner.quote),
            scanner.escape,
            None,
        ];
        let starts_delimiter = |byte| Some(byte) == scanner.field.first() || *byte == record[0];
        Self {
            dialect: dialect.clone(),
            checked: rules.storage == Storage::New || scanner.csv || scanner.escape.is_some(),
            risky: risky.map(|byte| byte.unwrap_or(record[0])),
            always_risky: after_field.is_some() || rules.null.iter().flatten().any(starts_delimiter),
            scanner,
        }
    }

    /// The field delimiter, if values are written as they are, unchecked, and a null as nothing.
    pub fn verbatim_delimiter(&self) -> Option<&[u8]> {
        let rules = &self.dialect.0;
        (!self.checked && rules.null.is_none() && rules.charset.is_none()).then_some(&self.scanner.field)
    }

    /// One record for each row of `columns`.
    pub fn write(&self, columns: &[Texts]) -> Result<Vec<u8>> {
        let join = |columns| Texts::join(columns, &self.scanner.field, self.scanner.ending.written());
        if self.verbatim_delimiter().is_some() {
            return Ok(join(columns).into_data());
        }
        let mut any_risky = false;
        let fields = columns
            .iter()
            .enumerate()
            .map(|(number, values)| self.column(values, number == 0, &mut any_risky));
        let fields = fields.collect::<Result<Vec<_>>>()?;
        let records = join(&fields);
        records.iter().flatten().try_for_each(|record| self.refuse_mark(record))?;
        let out = records.into_data();
        if self.needs_proof(any_risky) {
            let rows = 0..fields.first().map_or(0, Texts::len);
            let lengths = rows.map(|row| fields.iter().map(move |field| field.spans()[row].len as usize));
            if let Some((row, column)) = self.scanner.first_miscut(&out, lengths) {
                return Err(self.miscut(columns[column].get(row)));
            }
        }
        Ok(out)
    }

    /// Appends one record of any width. After an error, `out` is as it was.
    pub fn write_row(&self, fields: &[Option<&[u8]>], out: &mut Vec<u8>) -> Result<()> {
        if let Some(delimiter) = self.verbatim_delimiter() {
            for (number, value) in fields.iter().enumerate() {
                out.extend(delimiter.iter().filter(|_| number > 0));
                out.extend_from_slice(value.unwrap_or_default());
            }
            out.extend(self.scanner.ending.written());
            return Ok(());
        }
        let start = out.len();
        self.append_row(fields, out).inspect_err(|_| out.truncate(start))
    }

    /// What `-header=N` puts at the start of a file: `N - 1` empty records, then `names`.
    pub fn header(&self, names: &[String]) -> Result<Vec<u8>> {
        let Some(empty) = self.dialect.0.header.checked_sub(1) else { return Ok(Vec::new()) };
        let mut out = self.scanner.ending.written().repeat(empty as usize);
        self.write_row(&names.iter().map(|name| Some(name.as_bytes())).collect::<Vec<_>>(), &mut out)?;
        Ok(out)
    }

    fn append_row(&self, fields: &[Option<&[u8]>], out: &mut Vec<u8>) -> Result<()> {
        let (start, mut any_risky) = (out.len(), false);
        let mut lengths = Vec::with_capacity(if self.checked { fields.len() } else { 0 });
        for (number, &value) in fields.iter().enumerate() {
            if number > 0 {
                out.extend_from_slice(&self.scanner.field);
            }
            let field_start = out.len();
            any_risky |= self.put(value, number == 0, out)?;
            lengths.extend(self.checked.then_some(out.len() - field_start));
        }
        out.extend_from_slice(self.scanner.ending.written());
        self.refuse_mark(&out[start..])?;
        if self.needs_proof(any_risky)
            && !fields.is_empty()
            && let Some((_, column)) = self.scanner.first_miscut(&out[start..], [lengths])
        {
            return Err(self.miscut(fields[column]));
        }
        Ok(())
    }

    /// The fields for `values`. Most are the values themselves, so only the others go through [`Self::put`].
    fn column(&self, values: &Texts, first: bool, any_risky: &mut bool) -> Result<Texts> {
        let rules = &self.dialect.0;
        let mut rows = if self.checked { masks::rows_holding(values, self.risky) } else { Vec::new() };
        let recode = rules.charset.is_some() && !values.is_ascii();
        if first || recode || rules.null.is_some() || self.scanner.csv {
            let is_special = |value: Option<&[u8]>| match value {
                None => rules.null.is_some(),
                Some([]) => self.scanner.csv,
                Some(value) => recode && !value.is_ascii() || self.is_misread(value, first),
            };
            // Mostly the length alone shows that a value is none of these.
            let marker_len = rules.null.as_ref().map_or(0, Vec::len);
            for (row, &span) in (0..).zip(values.spans()) {
                let maybe = first || recode || span.len == 0 || span.len as usize == marker_len;
                if maybe && is_special(values.at(span)) {
                    rows.push(row);
                }
            }
            rows.sort_unstable();
            rows.dedup();
        }
        if rows.is_empty() {
            return Ok(values.clone());
        }
        let mut fields = TextsBuilder::with_capacity(values.len(), values.text_bytes() + 4 * rows.len());
        let mut rows = rows.into_iter().peekable();
        for (row, value) in (0..).zip(values.iter()) {
            match rows.next_if_eq(&row) {
                Some(_) => *any_risky |= fields.push_with(|out| self.put(value, first, out))?,
                None => fields.push(value),
            }
        }
        Ok(fields.finish())
    }

    /// Whether a load would take `value` for the null marker or, in a `first` field, for a byte-order mark.
    #[inline]
    fn is_misread(&self, value: &[u8], first: bool) -> bool {
        self.dialect.0.null.as_deref() == Some(value) || first && starts_with_mark(value)
    }

    /// Appends the field for `value`, and returns whether the value has a risky byte.
    fn put(&self, value: Option<&[u8]>, first: bool, out: &mut Vec<u8>) -> Result<bool> {
        let rules = &self.dialect.0;
        let Some(value) = value else {
            out.extend_from_slice(rules.null.as_deref().unwrap_or_default());
            return Ok(false);
        };
        let text = rules.charset.map_or(Ok(Cow::Borrowed(value)), |charset| charset.encode(value))?;
        let risky = self.checked && text.iter().any(|byte| self.risky.contains(byte));
        let misread = self.checked && self.is_misread(&text, first);
        let start = out.len();
        if self.scanner.csv && (risky || misread || text.is_empty()) {
            self.scanner.enclose(&text, out);
        } else if let Some(escape) = self.scanner.escape.filter(|_| risky || misread) {
            let disguise = text.iter().position(|&byte| !is_escape_letter(byte)).filter(|_| misread);
            let needs =
                |at, byte| Some(at) == disguise || self.risky.contains(&byte) && !is_escape_letter(byte);
            quoting::escape(&text, escape, needs, out);
        } else {
            out.extend_from_slice(&text);
        }
        if self.checked && rules.null.as_deref() == Some(&out[start..]) {
            return Err(Error::WouldNotLoadBack {
                value: excerpt(value),
                reason: "it equals the -null marker",
            });
        }
        Ok(risky)
    }

    /// Any record may be the first of its file. Delimiters can spell a mark too, so this looks at the record.
    #[inline]
    fn refuse_mark(&self, record: &[u8]) -> Result<()> {
        if self.checked && starts_with_mark(record) {
            return Err(Error::WouldNotLoadBack {
                value: excerpt(record),
                reason: "it starts with a byte-order mark",
            });
        }
        Ok(())
    }

    /// Whether only a scan of the output can show that it loads back.
    fn needs_proof(&self, any_risky: bool) -> bool {
        let protected =
            if self.scanner.csv { !self.scanner.singleline } else { self.scanner.escape.is_some() };
        self.checked && (self.always_risky || any_risky && !protected)
    }

    fn miscut(&self, value: Option<&[u8]>) -> Error {
        let value = value.unwrap_or_default();
        let reason = if self.scanner.ending.occurs_in(value) && self.scanner.singleline {
            "-singleline allows no record delimiter inside quotes"
        } else if self.scanner.ending.occurs_in(value) {
            "it holds the record delimiter"
        } else if self.scanner.no_ctrl_b && value.contains(&CTRL_B) {
            "it holds a ctrl-B"
        } else {
            "it holds a delimiter, or forms one with what is next to it"
        };
        Error::WouldNotLoadBack { value: excerpt(value), reason }
    }
}
