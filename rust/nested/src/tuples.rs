//! Making tuples of columns, and columns of their fields.

use pigiron_columns::datum::{self, Datum, HEAD, Value, tag};
use pigiron_columns::{Column, Span, Texts, TextsBuilder, Type, list};

/// Some of the fields of a tuple.
pub enum Fields<'a> {
    /// One field.
    One(&'a Column, Type),
    /// Those of another tuple.
    OfTuple(&'a Texts),
    /// Those of a list of bytearrays.
    OfList(&'a Texts),
}

/// A tuple for each row.
pub fn of_columns(parts: &[Fields], rows: usize) -> Texts {
    let bytes = |part: &Fields| match part {
        Fields::One(column, _) => column.bytes() + rows,
        Fields::OfTuple(texts) | Fields::OfList(texts) => texts.text_bytes(),
    };
    let mut tuples = TextsBuilder::with_capacity(rows, parts.iter().map(bytes).sum::<usize>() + HEAD * rows);
    for row in 0..rows {
        let write = |part: &Fields, out: &mut Vec<u8>| match part {
            Fields::One(column, of) => column.value(*of, row).write(out),
            Fields::OfTuple(tuples) => {
                out.extend_from_slice(tuples.get(row).map_or(&[], |tuple| &tuple[HEAD..]))
            }
            Fields::OfList(lists) => list::items(lists.get(row).unwrap_or_default())
                .for_each(|item| item.map_or(Value::Null, Value::Bytearray).write(out)),
        };
        let fill = |out: &mut Vec<u8>| parts.iter().for_each(|part| write(part, out));
        tuples.push_with(|out| datum::write_with(tag::TUPLE, out, fill));
    }
    tuples.finish()
}

/// The tuples, each with nulls added until it has at least `width` fields.
pub fn padded(tuples: &Texts, width: usize) -> Texts {
    let pad = |tuple: Datum| {
        let (missing, mut out) = (width - tuple.items().take(width).count(), Vec::new());
        datum::write_bytes(tag::TUPLE, &[tuple.payload(), &Datum::NULL.0.repeat(missing)].concat(), &mut out);
        out
    };
    if tuples.datums().flatten().all(|tuple| tuple.items().take(width).count() == width) {
        return tuples.clone();
    }
    tuples.datums().map(|tuple| tuple.map(pad)).collect()
}

/// Reads fields of a column of tuples. It goes on from the last one, so that reading them all in order
/// passes over each tuple once.
#[derive(Clone)]
pub struct Cursor {
    tuples: Texts,
    /// The field that each tuple's rest starts with.
    index: usize,
    rests: Vec<Span>,
}

impl Cursor {
    /// `None` if some value is no tuple.
    pub fn new(tuples: Texts) -> Option<Self> {
        let are_tuples = tuples.datums().flatten().all(|tuple| tuple.tag() == tag::TUPLE);
        are_tuples.then(|| Self { tuples, index: usize::MAX, rests: Vec::new() })
    }

    /// The datums of one field, and the number of tuples that are too short to have it.
    pub fn field(&mut self, index: usize) -> (Texts, usize) {
        if index < self.index {
            let fields = |span: &Span| match span.len.checked_sub(HEAD as u32) {
                Some(len) => Span { start: span.start + HEAD as u32, len },
                None => Span::NULL,
            };
            (self.index, self.rests) = (0, self.tuples.spans().iter().map(fields).collect());
        }
        let (data, passed, mut missing) = (self.tuples.data(), index - self.index, 0);
        let spans = self.rests.iter_mut().map(|rest| {
            let mut field = Span::NULL;
            for _ in 0..=passed {
                if rest.len == 0 {
                    missing += usize::from(!rest.is_null());
                    return Span::NULL;
                }
                field = Span { start: rest.start, len: datum::size(&data[rest.start as usize..]) as u32 };
                *rest = Span { start: rest.start + field.len, len: rest.len - field.len };
            }
            // Only a null is one byte long.
            if field.len == 1 { Span::NULL } else { field }
        });
        let fields = self.tuples.with_spans(spans.collect());
        self.index = index + 1;
        (fields, missing)
    }
}
