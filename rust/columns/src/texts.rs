//! A column of byte strings, any of which may be null.

use std::cell::OnceCell;
use std::rc::{Rc, Weak};

/// Where a value lies in its column's buffer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Span {
    /// The offset of the first byte; `u32::MAX` for a null.
    pub start: u32,
    /// The number of bytes; 0 for a null.
    pub len: u32,
}

impl Span {
    /// The span of a null.
    pub const NULL: Self = Self { start: u32::MAX, len: 0 };

    /// Whether this is [`Self::NULL`].
    #[inline]
    pub fn is_null(self) -> bool {
        self.start == u32::MAX
    }
}

/// Bytes that columns point into; less than 4 GB.
#[derive(Clone, Debug, Default)]
pub struct Buffer {
    bytes: Vec<u8>,
    ascii: OnceCell<bool>,
}

impl Buffer {
    /// Wraps `bytes`.
    pub fn new(bytes: Vec<u8>) -> Self {
        assert!(bytes.len() < u32::MAX as usize, "a column holds less than 4 GB");
        Self { bytes, ascii: OnceCell::new() }
    }

    /// The bytes.
    #[inline]
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// Gives the bytes back, for reuse.
    pub fn into_bytes(self) -> Vec<u8> {
        self.bytes
    }
}

/// Byte strings: Pig's chararrays (always valid UTF-8) and bytearrays.
#[derive(Clone, Debug, Default)]
pub struct Texts {
    buffer: Rc<Buffer>,
    spans: Rc<Vec<Span>>,
}

impl Texts {
    /// A column of `spans` into `buffer`.
    pub fn new(buffer: Rc<Buffer>, spans: Vec<Span>) -> Self {
        Self { buffer, spans: Rc::new(spans) }
    }

    /// A column of other spans into this one's buffer.
    pub fn with_spans(&self, spans: Vec<Span>) -> Self {
        Self::new(Rc::clone(&self.buffer), spans)
    }

    /// The number of rows.
    pub fn len(&self) -> usize {
        self.spans.len()
    }

    /// Whether there are no rows.
    pub fn is_empty(&self) -> bool {
        self.spans.is_empty()
    }

    /// The whole buffer, which may hold more than this column.
    #[inline]
    pub fn data(&self) -> &[u8] {
        &self.buffer.bytes
    }

    /// Tells this buffer from all others, without keeping its bytes.
    pub fn buffer_identity(&self) -> Weak<Buffer> {
        Rc::downgrade(&self.buffer)
    }

    /// Each row's place in [`Self::data`].
    #[inline]
    pub fn spans(&self) -> &[Span] {
        &self.spans
    }

    /// Whether the whole buffer is ASCII. It is found out once for all columns that share it.
    pub fn is_ascii(&self) -> bool {
        *self.buffer.ascii.get_or_init(|| self.buffer.bytes.is_ascii())
    }

    /// The bytes of `span`.
    #[inline]
    pub fn at(&self, span: Span) -> Option<&[u8]> {
        self.data().get(span.start as usize..span.start as usize + span.len as usize)
    }

    /// The value in `row`.
    #[inline]
    pub fn get(&self, row: usize) -> Option<&[u8]> {
        self.at(self.spans[row])
    }

    /// The rows in order.
    #[inline]
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Option<&[u8]>> {
        let data = self.data();
        self.spans.iter().map(|span| data.get(span.start as usize..span.start as usize + span.len as usize))
    }

    /// The given rows, in the given order, without copying text; [`crate::NO_ROW`] gives a null.
    pub fn take(&self, rows: &[u32]) -> Self {
        let spans = self.spans();
        self.with_spans(
            rows.iter().map(|&row| spans.get(row as usize).copied().unwrap_or(Span::NULL)).collect(),
        )
    }

    /// Draws the values into the processor's cache. These reads overlap, where those of a copy that
    /// branches on each length would wait for memory one by one.
    pub fn prefetch(&self) {
        let byte = |at: u32| self.data().get(at as usize).copied().unwrap_or(0);
        let ends = self.spans.iter().map(|span| byte(span.start) ^ byte(span.start.wrapping_add(span.len)));
        std::hint::black_box(ends.fold(0, |all, ends| all ^ ends));
    }

    /// The total length of the values.
    pub fn text_bytes(&self) -> usize {
        self.spans.iter().map(|span| span.len as usize).sum()
    }

    /// Appends the values to `bytes`, back to back.
    pub fn copy_to(&self, bytes: &mut Vec<u8>) {
        let (start, data) = (bytes.len(), self.data());
        // A column that was built, or read from a block, lies back to back already.
        if let (Some(first), Some(last)) = (self.spans.first(), self.spans.last())
            && self.spans.windows(2).all(|pair| pair[0].start + pair[0].len == pair[1].start)
            && !last.is_null()
        {
            return bytes.extend_from_slice(&data[first.start as usize..(last.start + last.len) as usize]);
        }
        bytes.resize(start + self.text_bytes() + STRIDE, 0);
        let end = self.spans.iter().fold(start, |end, &span| copy(data, span, bytes, end));
        bytes.truncate(end);
    }

    /// Copies `other`'s rows to the end.
    pub fn append(&mut self, other: &Self) {
        let mut bytes = std::mem::take(Rc::make_mut(&mut self.buffer)).bytes;
        let mut end = bytes.len() as u32;
        other.copy_to(&mut bytes);
        Rc::make_mut(&mut self.spans).extend(other.spans.iter().map(|&span| {
            end += span.len;
            if span.is_null() { span } else { Span { start: end - span.len, len: span.len } }
        }));
        self.buffer = Rc::new(Buffer::new(bytes));
    }

    /// Joins each row's values with `separator` and ends it with `terminator`; a null counts as empty.
    /// The rows lie back to back in the result's buffer, which holds nothing else.
    pub fn join(parts: &[Self], separator: &[u8], terminator: &[u8]) -> Self {
        let rows = parts.first().map_or(0, Self::len);
        let mut merged: Vec<Self> = Vec::with_capacity(parts.len());
        for part in parts {
            match merged.last_mut().and_then(|last| Some((last.followed_by(part, separator)?, last))) {
                Some((both, last)) => *last = both,
                None => merged.push(part.clone()),
            }
        }
        let parts = &merged[..];
        let glue = separator.len() * parts.len().saturating_sub(1) + terminator.len();
        let size = parts.iter().map(Self::text_bytes).sum::<usize>() + rows * glue;
        let mut bytes = vec![0; size + STRIDE];
        let after = |part: usize| Glue::new(if part + 1 == parts.len() { terminator } else { separator });
        let parts: Vec<_> =
            parts.iter().enumerate().map(|(at, part)| (part.data(), part.spans(), after(at))).collect();
        let (to, mut end) = (bytes.as_mut_slice(), 0);
        let spans = (0..rows).map(|row| {
            let (start, mut at) = (end, end);
            for (data, spans, glue) in &parts {
                at = copy(data, spans[row], to, at);
                at = glue.write(to, at);
            }
            end = at;
            Span { start: start as u32, len: (end - start) as u32 }
        });
        let spans = spans.collect();
        bytes.truncate(size);
        Self::new(Rc::new(Buffer::new(bytes)), spans)
    }

    /// Both values as one, if in every row they already lie side by side with `separator` between them.
    fn followed_by(&self, next: &Self, separator: &[u8]) -> Option<Self> {
        let (&[separator], data) = (<&[u8; 1]>::try_from(separator).ok()?, self.data());
        let adjoins = |(a, b): (&Span, &Span)| {
            let end = a.start as usize + a.len as usize;
            end + 1 == b.start as usize && data.get(end) == Some(&separator)
        };
        let pairs = || self.spans.iter().zip(next.spans());
        let both = |(a, b): (&Span, &Span)| Span { start: a.start, len: a.len + 1 + b.len };
        (Rc::ptr_eq(&self.buffer, &next.buffer) && pairs().all(adjoins))
            .then(|| self.with_spans(pairs().map(both).collect()))
    }

    /// The whole buffer, without a copy if nothing else shares it.
    pub fn into_data(self) -> Vec<u8> {
        Rc::unwrap_or_clone(self.buffer).bytes
    }
}

/// Most values are short, and a copy of fixed size is a few instructions where `memcpy` is a call.
const STRIDE: usize = 64;

/// Copies `span` of `from` to `to[at..]`, which has `STRIDE` bytes to spare, and returns where it ends.
#[inline(always)]
fn copy(from: &[u8], span: Span, to: &mut [u8], at: usize) -> usize {
    let (start, len) = (span.start as usize, span.len as usize);
    match from.get(start..start + STRIDE) {
        Some(stride) if len <= STRIDE => {
            let to = &mut to[at..at + STRIDE];
            to[..16].copy_from_slice(&stride[..16]);
            if len > 16 {
                to[16..].copy_from_slice(&stride[16..]);
            }
        }
        _ if len == 0 => {}
        _ => copy_exactly(&from[start..start + len], to, at),
    }
    at + len
}

/// Kept out of line, or the compiler merges it with the fixed copy into one call of `memcpy`.
#[inline(never)]
fn copy_exactly(from: &[u8], to: &mut [u8], at: usize) {
    to[at..at + from.len()].copy_from_slice(from);
}

/// What follows a value in a joined row, with its start padded for a copy of fixed size.
struct Glue<'a> {
    bytes: &'a [u8],
    start: [u8; 8],
}

impl<'a> Glue<'a> {
    fn new(bytes: &'a [u8]) -> Self {
        Self { bytes, start: std::array::from_fn(|at| bytes.get(at).copied().unwrap_or(0)) }
    }

    #[inline(always)]
    fn write(&self, to: &mut [u8], at: usize) -> usize {
        to[at..at + 8].copy_from_slice(&self.start);
        if self.bytes.len() > 8 {
            copy_exactly(self.bytes, to, at);
        }
        at + self.bytes.len()
    }
}

/// Builds a column value by value.
#[derive(Debug, Default)]
pub struct TextsBuilder {
    bytes: Vec<u8>,
    spans: Vec<Span>,
}

impl TextsBuilder {
    /// A builder with room for `rows` values of `bytes` bytes in all.
    pub fn with_capacity(rows: usize, bytes: usize) -> Self {
        Self { bytes: Vec::with_capacity(bytes), spans: Vec::with_capacity(rows) }
    }

    /// Adds a value or a null.
    #[inline]
    pub fn push(&mut self, value: Option<&[u8]>) {
        match value {
            Some(value) => self.push_with(|bytes| bytes.extend_from_slice(value)),
            None => self.spans.push(Span::NULL),
        }
    }

    /// Adds the value that `write` appends to the bytes it is lent.
    #[inline]
    pub fn push_with<T>(&mut self, write: impl FnOnce(&mut Vec<u8>) -> T) -> T {
        let start = self.bytes.len();
        let result = write(&mut self.bytes);
        self.spans.push(Span { start: start as u32, len: (self.bytes.len() - start) as u32 });
        result
    }

    /// Whether nothing has been added.
    pub fn is_empty(&self) -> bool {
        self.spans.is_empty()
    }

    /// The column.
    pub fn finish(self) -> Texts {
        Texts::new(Rc::new(Buffer::new(self.bytes)), self.spans)
    }
}

impl<T: AsRef<[u8]>> FromIterator<Option<T>> for Texts {
    fn from_iter<I: IntoIterator<Item = Option<T>>>(values: I) -> Self {
        let mut builder = TextsBuilder::default();
        values.into_iter().for_each(|value| builder.push(value.as_ref().map(AsRef::as_ref)));
        builder.finish()
    }
}
