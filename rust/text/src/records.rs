//! A batch of records, whose fields become columns when they are asked for.

use std::rc::Rc;

use pigiron_columns::{Buffer, Span, Texts, TextsBuilder};

use crate::quoting::NULL_LETTER;
use crate::scanner::{Index, Row};
use crate::{Dialect, masks};

/// Consecutive records of one file.
#[derive(Clone, Debug)]
pub struct Records {
    pub(crate) dialect: Dialect,
    pub(crate) buffer: Rc<Buffer>,
    pub(crate) index: Rc<Index>,
    /// The offset of the buffer in the file.
    pub(crate) base: u64,
    /// The length of the file's byte-order mark.
    pub(crate) mark: u64,
}

impl Records {
    /// The number of records.
    pub fn len(&self) -> usize {
        self.index.rows.len()
    }

    /// Whether there are none, which is never so of a batch from a reader.
    pub fn is_empty(&self) -> bool {
        self.index.rows.is_empty()
    }

    /// The number of fields in `row`.
    #[inline]
    pub fn width(&self, row: usize) -> usize {
        self.index.rows[row].width as usize
    }

    /// Where `row` starts in the uncompressed file. As in Hadoop, a byte-order mark counts as part of the first
    /// record, and a split of a bzip2 file counts on from its compressed start.
    #[inline]
    pub fn offset(&self, row: usize) -> u64 {
        let offset = self.base + u64::from(self.index.rows[row].start);
        if offset == self.mark { 0 } else { offset }
    }

    /// The values of field `index` in `rows`, or in all rows. A missing field is null, and so is an empty one
    /// unless it is quoted or `-null` names another marker.
    pub fn field(&self, index: usize, rows: Option<&[u32]>) -> Texts {
        let rules = &self.dialect.0;
        let (ends, gap) = (&self.index.ends[..], rules.scanner.field.len() as u32);
        let shortest = u32::from(rules.null.is_none());
        let span = |start: u32, end: u32| {
            if end - start < shortest { Span::NULL } else { Span { start, len: end - start } }
        };
        let mut spans = match index {
            0 => self.spans(rows, |row| span(row.start, ends[row.first as usize])),
            _ => self.spans(rows, |row| {
                if index >= row.width as usize {
                    return Span::NULL;
                }
                let at = row.first as usize + index;
                span(ends[at - 1] + gap, ends[at])
            }),
        };
        if let Some(marker) = &rules.null {
            self.make_null(&mut spans, marker);
        }
        if self.index.encoded {
            if let Some(escape) = rules.scanner.escape {
                self.make_null(&mut spans, &[escape, NULL_LETTER]);
            }
            return self.decoded(self.unquoted(spans));
        }
        if self.index.quoted {
            let data = self.buffer.bytes();
            for span in spans
                .iter_mut()
                .filter(|span| span.len > 1 && data[span.start as usize] == rules.scanner.quote)
            {
                *span = Span { start: span.start + 1, len: span.len - 2 };
            }
        }
        self.decoded(self.texts(spans))
    }

    /// Each of `rows`, or of all rows, without its delimiter; never null.
    pub fn whole(&self, rows: Option<&[u32]>) -> Texts {
        let spans =
            self.spans(rows, |row| Span { start: row.start, len: self.index.end_of(row) as u32 - row.start });
        self.decoded(self.texts(spans))
    }

    #[inline(always)]
    fn spans(&self, rows: Option<&[u32]>, span: impl Fn(&Row) -> Span) -> Vec<Span> {
        let all = &self.index.rows[..];
        match rows {
            None => all.iter().map(span).collect(),
            Some(rows) => rows.iter().map(|&row| span(&all[row as usize])).collect(),
        }
    }

    fn texts(&self, spans: Vec<Span>) -> Texts {
        Texts::new(Rc::clone(&self.buffer), spans)
    }

    fn make_null(&self, spans: &mut [Span], marker: &[u8]) {
        let data = self.buffer.bytes();
        for span in spans.iter_mut().filter(|span| span.len as usize == marker.len()) {
            if data[span.start as usize..].iter().zip(marker).all(|(a, b)| a == b) {
                *span = Span::NULL;
            }
        }
    }

    fn unquoted(&self, spans: Vec<Span>) -> Texts {
        let (texts, scanner) = (self.texts(spans), &self.dialect.0.scanner);
        let changed =
            masks::rows_holding(&texts, [scanner.quote, scanner.any_escape().unwrap_or(scanner.quote)]);
        rewritten(&texts, &changed, |text, out| scanner.unquote(text, out))
    }

    fn decoded(&self, texts: Texts) -> Texts {
        let Some(charset) = self.dialect.0.charset.filter(|_| !texts.is_ascii()) else { return texts };
        let changed = (0..).zip(texts.iter()).filter(|(_, text)| text.is_some_and(|text| !text.is_ascii()));
        let changed: Vec<u32> = changed.map(|(row, _)| row).collect();
        rewritten(&texts, &changed, |text, out| out.extend_from_slice(charset.decode(text).as_bytes()))
    }
}

/// `texts` with each of `rows`, which ascend, replaced by what `write` makes of it.
fn rewritten(texts: &Texts, rows: &[u32], mut write: impl FnMut(&[u8], &mut Vec<u8>)) -> Texts {
    if rows.is_empty() {
        return texts.clone();
    }
    let mut builder = TextsBuilder::with_capacity(texts.len(), texts.text_bytes() + 4 * rows.len());
    let mut rows = rows.iter().peekable();
    for (row, text) in (0..).zip(texts.iter()) {
        match rows.next_if_eq(&&row) {
            Some(_) => builder.push_with(|out| write(text.unwrap_or_default(), out)),
            None => builder.push(text),
        }
    }
    builder.finish()
}
