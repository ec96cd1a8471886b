//! What stands above a file's rows, and whether its first records fit the dialect and the schema.
//!
//! Every split looks at the same bytes, so all agree. No rule here objects to a file that a store has written,
//! if it is loaded with the same options and as many columns.

use serde::Deserialize;

use crate::Fault;
use crate::dialect::Rules;
use crate::error::excerpt;
use crate::scanner::{Failure, Index, Range, Scanner};

/// How much of the start of a file is examined.
pub(crate) const HEAD: usize = 64 << 10;
/// How many records are, from the header on.
const RECORDS: usize = 20;
const USUAL_DELIMITERS: &[u8] = b",;\t|\x01";
/// DOS programs end a text file with this byte.
const CTRL_Z: u8 = 0x1A;

/// The names at the top of a file.
#[derive(Clone, Debug, Deserialize)]
pub struct Header {
    /// The name of the file.
    pub file: String,
    /// In lower case, and without spaces around them.
    pub names: Vec<String>,
}

pub(crate) struct Preamble {
    /// How many records come before the first row.
    pub records: u64,
    /// The header's names; empty if there is none.
    pub names: Vec<String>,
}

pub(crate) fn is_blank(text: &[u8]) -> bool {
    text.iter().all(|&byte| byte.is_ascii_whitespace() || byte == CTRL_Z)
}

/// Examines a file that starts with `head`, which may be the `whole` of it.
pub(crate) fn examine(
    rules: &Rules,
    scanner: &Scanner,
    head: &[u8],
    whole: bool,
) -> Result<Preamble, Failure> {
    let scanner = Scanner { no_ctrl_b: false, ..scanner.clone() };
    let mut above = rules.header.saturating_sub(1) as usize;
    let records = cut(&scanner, Range { rows: above + RECORDS, ..Range::all(head, whole) });
    if above == 0 && has_separator_line(rules, &records)? {
        above = 1;
    }
    if rules.header == 1 {
        let blank = records[above..].iter().take_while(|record| record.is_blank_line()).count();
        if records.get(above + blank).is_some_and(|record| record.fields.len() > 1) {
            above += blank;
        }
    }
    let mut preamble = Preamble { records: above as u64 + rules.header.min(1), names: Vec::new() };
    let Some(records @ [first, ..]) = records.get(above..) else { return Ok(preamble) };

    let range = Range { from: first.start, rows: records.len(), ..Range::all(head, whole) };
    if let Some(seems) = other_delimiter(rules, &scanner, records, range) {
        return Err((first.start, wrong_delimiter(rules, seems)));
    }
    if rules.header == 1
        && let Some(row) = header_below_title(records, rules.columns)
    {
        return Err((records[row].start, Fault::HeaderBelowTitle((above + row + 1) as u64)));
    }
    if rules.header > 0 && !first.is_blank_line() {
        preamble.names = first.fields.iter().map(|field| field.to_lowercase()).collect();
        check_order(rules, &preamble.names).map_err(|fault| (first.start, fault))?;
    }
    Ok(preamble)
}

struct Record<'a> {
    start: usize,
    text: &'a [u8],
    /// Without quotes, or spaces around them.
    fields: Vec<String>,
}

impl Record<'_> {
    fn is_blank_line(&self) -> bool {
        self.fields.len() == 1 && is_blank(self.text)
    }

    fn filled(&self) -> usize {
        self.fields.iter().filter(|field| !field.is_empty()).count()
    }
}

fn cut<'a>(scanner: &Scanner, range: Range<'a>) -> Vec<Record<'a>> {
    let mut index = Index::default();
    // The records before a fault are evidence enough; the reader reports the fault.
    _ = scanner.scan(range, &mut index);
    let mut records = Vec::new();
    for row in &index.rows {
        let (start, mut fields) = (row.start as usize, Vec::new());
        let mut at = start;
        for &end in &index.ends[row.first as usize..][..row.width as usize] {
            let mut value = Vec::new();
            scanner.unquote(&range.data[at..end as usize], &mut value);
            fields.push(String::from_utf8_lossy(&value).trim().into());
            at = end as usize + scanner.field.len();
        }
        records.push(Record { start, text: &range.data[start..index.end_of(row)], fields });
    }
    records
}

/// Whether the file starts with a line such as `sep=;`, which tells Excel the delimiter. Where there is no
/// header, that line could also be a row, and it is one unless the schema has another number of columns.
fn has_separator_line(rules: &Rules, records: &[Record]) -> Result<bool, Failure> {
    let Some(first) = records.first() else { return Ok(false) };
    let ([b's', b'e', b'p', b'=', named] | [b'"', b's', b'e', b'p', b'=', named, b'"']) = *first.text else {
        return Ok(false);
    };
    if rules.header == 0 && rules.columns.is_none_or(|columns| columns < 2 || columns == first.fields.len()) {
        Ok(false)
    } else if rules.scanner.field == [named] {
        Ok(true)
    } else {
        Err((0, wrong_delimiter(rules, named)))
    }
}

fn wrong_delimiter(rules: &Rules, seems: u8) -> Fault {
    let seems = if seems == 1 { "\\u0001".into() } else { excerpt(&[seems]) };
    Fault::OtherDelimiter { seems, given: excerpt(&rules.scanner.field), header: rules.header.min(1) }
}

/// A delimiter that gives most of `records` the same number of fields, where the given one gives too few.
fn other_delimiter(rules: &Rules, scanner: &Scanner, records: &[Record], range: Range) -> Option<u8> {
    let widths = |records: &[Record]| -> Vec<usize> {
        records.iter().filter(|record| !is_blank(record.text)).map(|record| record.fields.len()).collect()
    };
    // Without a schema, only a header shows that one field was not what the script expected.
    let needed = rules.columns.or((rules.header == 1).then_some(2))?;
    let given = widths(records);
    let first = *given.first()?;
    let is_most = |count: usize| 2 * count > given.len();
    // A decimal comma cuts a record of another dialect. Other delimiters do not occur by chance.
    let is_cut_by_chance =
        scanner.field == b"," && (rules.header > 0 || has_only_decimal_commas(records[0].text));
    if first >= needed || first > 1 && !is_cut_by_chance {
        return None;
    }
    let fits = |&delimiter: &u8| {
        let other = widths(&cut(&Scanner { field: vec![delimiter], ..scanner.clone() }, range));
        let width = *other.iter().find(|&width| is_most(other.iter().filter(|&n| n == width).count()))?;
        let gains = other.iter().zip(&given).filter(|&(&other, &given)| other == width && other > given);
        let fits = if other[0] == width {
            width > first && (first == 1 || width == needed)
        } else {
            // The first record may be a title.
            first == 1 && rules.columns.is_some() && is_most(gains.count())
        };
        fits.then_some((width, delimiter))
    };
    USUAL_DELIMITERS.iter().filter_map(fits).max().map(|(_, delimiter)| delimiter)
}

fn has_only_decimal_commas(text: &[u8]) -> bool {
    let is_digit = |at: usize| text.get(at).is_some_and(u8::is_ascii_digit);
    memchr::memchr_iter(b',', text).all(|at| is_digit(at.wrapping_sub(1)) && is_digit(at + 1))
}

/// Which of `records` is the header, if that is not the first because a title stands above it.
fn header_below_title(records: &[Record], columns: Option<usize>) -> Option<usize> {
    let first = &records[0];
    if first.filled() == first.fields.len() && first.filled() >= columns.unwrap_or(0).max(2) {
        return None;
    }
    let most = records.iter().map(Record::filled).max()?;
    let row = records.iter().position(|record| record.filled() == most).filter(|&row| row > 0 && most > 1)?;
    let is_title = records[..row].iter().all(|record| record.fields[1..].iter().all(String::is_empty));
    let has_gap = records[row - 1].filled() == 0;
    let has_names = !records[row].fields.iter().any(|field| field.parse::<f64>().is_ok());
    // In a file of one column, any value may hold the delimiter.
    let has_columns = first.fields.len() > 1 || columns.map_or(has_gap, |columns| columns > 1);
    let signs = [is_title, has_gap, has_names].into_iter().filter(|&sign| sign).count();
    (has_columns && signs >= 2).then_some(row)
}

/// Refuses a header that has one of the first file's names in another column. Columns may be renamed, added
/// at the end or left out there, since none of that moves a value. Also refuses a row in the header's place.
fn check_order(rules: &Rules, names: &[String]) -> Result<(), Fault> {
    let Some(other) = rules.first_header.as_ref().filter(|other| other.names != names) else { return Ok(()) };
    let is_number = |name: &String| name.parse::<f64>().is_ok_and(f64::is_finite);
    if names.iter().any(is_number)
        && !other.names.iter().any(|name| is_number(name) || !name.is_empty() && names.contains(name))
    {
        return Err(Fault::NoHeader(other.file.clone()));
    }
    let only_place = |names: &[String], name: &String| {
        let place = names.iter().position(|other| other == name)?;
        (!name.is_empty() && !names[place + 1..].contains(name)).then_some(place)
    };
    for name in names {
        if let (Some(here), Some(there)) = (only_place(names, name), only_place(&other.names, name))
            && here != there
            && rules.columns.is_none_or(|columns| here.min(there) < columns)
        {
            let (name, file) = (name.clone(), other.file.clone());
            return Err(Fault::ColumnMoved { name, here: here + 1, there: there + 1, file });
        }
    }
    Ok(())
}
