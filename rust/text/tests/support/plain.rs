//! The oracle: a scan of the whole file, a byte at a time, that shares no code with the reader.

use fastrand::Rng;
use pigiron_text::{Dialect, Layout, Splitting, Storage};

use super::{Row, plain_layout, read_splits, spec};

#[derive(Debug)]
pub struct Format {
    pub field: Vec<u8>,
    /// `None` for lines.
    pub record: Option<Vec<u8>>,
    pub csv: bool,
    pub quote: u8,
    /// Whether a backslash escapes inside quotes alone.
    pub quote_escape: bool,
    pub singleline: bool,
    pub escape: bool,
    pub null: Option<&'static str>,
    pub header: usize,
}

/// Few bytes, so that delimiters overlap each other and the data.
const DELIMITING: &[u8] = b",,||a\n\r\x02\0\xBF";
const OTHER: &[u8] = b"\"\"\\\\Nnx";

impl Format {
    pub fn random(rng: &mut Rng) -> Self {
        let mut delimiter =
            || (0..[1, 1, 2, 3][rng.usize(..4)]).map(|_| *rng.choice(DELIMITING).unwrap()).collect();
        let (field, record) = (delimiter(), delimiter());
        let csv = rng.u8(..3) == 0;
        let escape = rng.u8(..3) == 0;
        Self {
            field,
            record: rng.bool().then_some(record),
            csv,
            singleline: csv && rng.bool(),
            quote: if rng.u8(..3) == 0 { b'\'' } else { b'"' },
            quote_escape: csv && !escape && rng.bool(),
            escape,
            null: [None, None, Some("\\N"), Some("x")][rng.usize(..4)],
            header: rng.usize(..8).saturating_sub(4),
        }
    }

    /// `None` if the options contradict each other.
    pub fn dialect(&self, storage: Storage) -> Option<Dialect> {
        let hex = |bytes: &[u8]| bytes.iter().map(|byte| format!("\\x{byte:02x}")).collect::<String>();
        let options = [
            self.record.as_ref().map(|record| format!("-record={}", hex(record))),
            self.csv.then(|| format!("-quote={}", char::from(self.quote))),
            self.quote_escape.then(|| "-quoteescape=\\".into()),
            self.singleline.then(|| "-singleline".into()),
            self.escape.then(|| "-escape=\\".into()),
            self.null.map(|null| format!("-null={null}")),
            Some(format!("-header={}", self.header)),
        ];
        let options = options.into_iter().flatten().collect::<Vec<_>>().join(" ");
        Dialect::parse(&spec(storage, &hex(&self.field), &options)).ok()
    }

    /// Up to `pieces` delimiters, telling bytes and runs that cross a vector's width.
    pub fn random_text(&self, rng: &mut Rng, pieces: usize) -> Vec<u8> {
        let mut text = Vec::new();
        for _ in 0..rng.usize(..=pieces) {
            match rng.u8(..20) {
                0..4 => text.extend(&self.field),
                4..7 => text.extend(self.record.as_deref().unwrap_or(b"\r\n")),
                7..11 => text.extend(rng.choice(DELIMITING)),
                11 => text.extend(b"y".repeat(rng.usize(..70))),
                12 => text.extend(self.field.repeat(rng.usize(..40))),
                13 => text.extend(b"\xEF\xBB\xBF"),
                14 => text
                    .extend([&b"\"q"[..], &self.field, b"\"", &self.field].concat().repeat(rng.usize(..14))),
                _ => text.extend(rng.choice(OTHER)),
            }
        }
        text.iter().map(|&byte| if byte == b'"' && rng.u8(..9) > 0 { self.quote } else { byte }).collect()
    }

    /// Panics unless each split of `bytes` has the rows that Hadoop's rule gives it.
    pub fn check(&self, bytes: &[u8], split: usize, read_size: usize) {
        let Some(dialect) = self.dialect(Storage::Stock) else { return };
        let expected = self.scan(bytes);
        for layout in [plain_layout(bytes), Layout::Blocks, Layout::Stream] {
            let found = read_splits(bytes, &dialect, layout, split, read_size).ok();
            let splits = found.as_ref().map_or(1, Vec::len);
            if dialect.splitting() == Splitting::Anywhere && layout != Layout::Stream && found.is_some() {
                assert_eq!(splits, bytes.len().div_ceil(split));
            }
            let expected = expected.as_ref().map(|rows| {
                let mut by_split = vec![Vec::new(); splits];
                for (anchor, row) in rows.iter().skip(self.header) {
                    by_split[(anchor / split).min(splits - 1)].push(row.clone());
                }
                by_split
            });
            let text = bytes.escape_ascii();
            assert_eq!(
                found, expected,
                "{text} as {self:?}, {layout:?}, splits of {split}, reads of {read_size}"
            );
        }
    }

    /// Each row, with the byte that decides its split; `None` if a quote is not closed in time.
    fn scan(&self, bytes: &[u8]) -> Option<Vec<(usize, Row)>> {
        let mut at = if bytes.starts_with(b"\xEF\xBB\xBF") { 3 } else { 0 };
        let (mut rows, mut row, mut anchor) = (Vec::new(), Vec::new(), 0);
        while at < bytes.len() || !row.is_empty() {
            row.push(self.value(bytes, &mut at)?);
            match self.record_end(&bytes[at..]) {
                Some(len) => {
                    rows.push((anchor, std::mem::take(&mut row)));
                    anchor = if self.record.is_some() { at } else { (at + len).saturating_sub(1) };
                    at += len;
                }
                None => at += self.field.len(),
            }
        }
        Some(rows)
    }

    fn record_end(&self, rest: &[u8]) -> Option<usize> {
        match &self.record {
            _ if rest.is_empty() => Some(0),
            Some(record) => rest.starts_with(record).then_some(record.len()),
            None if self.escape && rest[0] == b'\r' && !rest.starts_with(b"\r\n") => None,
            None => {
                [&b"\r\n"[..], b"\r", b"\n"].iter().find(|end| rest.starts_with(end)).map(|end| end.len())
            }
        }
    }

    fn value(&self, bytes: &[u8], at: &mut usize) -> Option<Option<Vec<u8>>> {
        let (start, mut value) = (*at, Vec::new());
        let mut quoted = self.csv && bytes.get(start) == Some(&self.quote);
        *at += usize::from(quoted);
        loop {
            let rest = &bytes[*at..];
            let ends_record = self.record_end(rest).is_some();
            match rest {
                _ if quoted && (rest.is_empty() || ends_record && self.singleline) => return None,
                _ if !quoted && (ends_record || rest.starts_with(&self.field)) => break,
                [b'\\', next, ..] if self.escape => {
                    let letter = b"0bnrtZ".iter().position(|letter| letter == next);
                    value.push(letter.map_or(*next, |letter| b"\0\x08\n\r\t\x1A"[letter]));
                    *at += 1;
                }
                [b'\\', next, ..] if quoted && self.quote_escape && [b'\\', self.quote].contains(next) => {
                    value.push(*next);
                    *at += 1;
                }
                [first, second, ..] if quoted && *first == self.quote && second == first => {
                    value.push(self.quote);
                    *at += 1;
                }
                [first, after @ ..] if quoted && *first == self.quote => {
                    let inside = &bytes[start + 1..*at];
                    let spans_records = match &self.record {
                        Some(record) => inside.windows(record.len()).any(|bytes| bytes == record),
                        None => inside.contains(&b'\n') || inside.contains(&b'\r'),
                    };
                    if spans_records && self.record_end(after).is_none() && !after.starts_with(&self.field) {
                        return None;
                    }
                    quoted = false;
                }
                _ => value.push(rest[0]),
            }
            *at += 1;
        }
        let text = &bytes[start..*at];
        let is_null = text == self.null.unwrap_or("").as_bytes() || self.escape && text == b"\\N";
        Some((!is_null).then_some(value))
    }
}
