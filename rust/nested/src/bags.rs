//! Putting bags of any size together, and taking them apart.

use std::io;
use std::rc::Rc;

use pigiron_columns::datum::{self, Datum, HEAD, Items, tag};
use pigiron_columns::{Buffer, Slices, Span, Texts, TextsBuilder};

/// Where the runs of large bags are kept.
pub trait RunStore {
    /// The most bytes of tuples that a bag holds itself.
    fn run_bytes(&self) -> usize;

    /// Stores so many tuples, and returns the datum that refers to them.
    fn store(&self, tuples: &[u8], rows: usize) -> io::Result<Vec<u8>>;

    /// The tuples that such a datum refers to.
    fn load(&self, run: Datum) -> io::Result<Vec<u8>>;
}

/// Builds a column of bags, one bag after another.
pub struct BagsBuilder<'a> {
    store: &'a dyn RunStore,
    run_bytes: usize,
    bytes: Vec<u8>,
    spans: Vec<Span>,
    /// Where the payload of the open bag starts, and where its tuples start after its runs.
    start: usize,
    tail: usize,
}

impl<'a> BagsBuilder<'a> {
    /// A builder that expects about so many bytes.
    pub fn new(store: &'a dyn RunStore, capacity: usize) -> Self {
        let mut bytes = Vec::with_capacity(capacity);
        let start = datum::open(tag::BAG, &mut bytes);
        Self { store, run_bytes: store.run_bytes(), bytes, spans: Vec::new(), start, tail: start }
    }

    /// Adds a tuple to the bag of `row`, or all the tuples of a bag. Rows must not descend.
    #[inline]
    pub fn add(&mut self, row: u32, more: Datum) -> io::Result<()> {
        self.advance(row as usize);
        let mut items = Items(if more.tag() == tag::BAG { more.payload() } else { more.0 });
        while items.0.first() == Some(&tag::RUN) {
            self.store_tail()?;
            self.bytes.extend_from_slice(items.next().unwrap_or(Datum::NULL).0);
            self.tail = self.bytes.len();
        }
        self.bytes.extend_from_slice(items.0);
        if self.bytes.len() - self.tail > self.run_bytes { self.store_tail() } else { Ok(()) }
    }

    #[inline]
    fn advance(&mut self, row: usize) {
        while self.spans.len() < row {
            datum::close(self.start, &mut self.bytes);
            let start = self.start - HEAD;
            self.spans.push(Span { start: start as u32, len: (self.bytes.len() - start) as u32 });
            self.start = datum::open(tag::BAG, &mut self.bytes);
            self.tail = self.start;
        }
    }

    #[cold]
    fn store_tail(&mut self) -> io::Result<()> {
        let tuples = &self.bytes[self.tail..];
        if !tuples.is_empty() {
            let run = self.store.store(tuples, Items(tuples).count())?;
            self.bytes.truncate(self.tail);
            self.bytes.extend(run);
            self.tail = self.bytes.len();
        }
        Ok(())
    }

    /// So many bags. Those that got no tuples are empty.
    pub fn finish(mut self, rows: usize) -> Texts {
        self.advance(rows);
        Texts::new(Rc::new(Buffer::new(self.bytes)), self.spans)
    }
}

/// Reads the tuples of a column of bags in order, a batch at a time. A null has none.
pub struct Children {
    bags: Texts,
    row: usize,
    /// How much of that row's payload has been read.
    offset: usize,
    /// What is left of the run that is being read, as one value.
    run: Texts,
}

impl Children {
    const MOST_BYTES: usize = 1 << 20;

    /// `None` if some value is no bag.
    pub fn new(bags: Texts) -> Option<Self> {
        let are_bags = bags.datums().flatten().all(|bag| bag.tag() == tag::BAG);
        are_bags.then(|| Self { bags, row: 0, offset: 0, run: Texts::default() })
    }

    /// Some more tuples, and the row that each is from.
    pub fn next(&mut self, store: &dyn RunStore) -> io::Result<Option<(Texts, Vec<u32>)>> {
        let (mut spans, mut parents, mut bytes) = (Vec::new(), Vec::new(), 0);
        while self.run.text_bytes() == 0 && self.row < self.bags.len() {
            let payload = self.bags.get(self.row).map_or(&[][..], |bag| Datum(bag).payload());
            let mut items = Items(&payload[self.offset..]);
            if items.0.first() == Some(&tag::RUN) {
                if spans.is_empty() {
                    let run = items.next().unwrap_or(Datum::NULL);
                    let tuples = store.load(run)?;
                    let whole = vec![Span { start: 0, len: tuples.len() as u32 }];
                    self.run = Texts::new(Rc::new(Buffer::new(tuples)), whole);
                    self.offset += run.0.len();
                }
                break;
            }
            gather(&self.bags, &mut items, &mut spans, &mut bytes);
            parents.resize(spans.len(), self.row as u32);
            if !items.0.is_empty() {
                self.offset = payload.len() - items.0.len();
                break;
            }
            (self.row, self.offset) = (self.row + 1, 0);
        }
        if self.run.text_bytes() == 0 {
            return Ok((!spans.is_empty()).then(|| (self.bags.with_spans(spans), parents)));
        }
        let mut items = Items(self.run.get(0).unwrap_or_default());
        gather(&self.run, &mut items, &mut spans, &mut bytes);
        let left = Span { start: (self.run.data().len() - items.0.len()) as u32, len: items.0.len() as u32 };
        parents.resize(spans.len(), self.row as u32);
        self.run = self.run.with_spans(vec![left]);
        Ok(Some((self.run.with_spans(spans), parents)))
    }
}

#[inline(always)]
fn gather(source: &Texts, items: &mut Items, spans: &mut Vec<Span>, bytes: &mut usize) {
    while spans.len() < Slices::MOST_ROWS
        && *bytes < Children::MOST_BYTES
        && let Some(tuple) = items.next()
    {
        *bytes += tuple.0.len();
        spans.push(source.span_of(tuple));
    }
}

/// For each value, the bag of the tuples that FLATTEN spreads into a row. A null gives `width` nulls.
pub fn flattened(values: &Texts, width: usize) -> Texts {
    let is_ready =
        |value: Datum| value.tag() == tag::BAG && value.items().all(|item| item.tag() != tag::NULL);
    if values.datums().all(|value| value.is_some_and(is_ready)) {
        return values.clone();
    }
    let nulls = Datum::NULL.0.repeat(width);
    let write_tuple = |value: Datum, out: &mut Vec<u8>| match value.tag() {
        tag::TUPLE | tag::RUN => out.extend_from_slice(value.0),
        tag::NULL => datum::write_bytes(tag::TUPLE, &nulls, out),
        _ => datum::write_bytes(tag::TUPLE, value.0, out),
    };
    let mut bags = TextsBuilder::with_capacity(values.len(), values.text_bytes() + 2 * HEAD * values.len());
    for value in values.datums().map(|value| value.unwrap_or(Datum::NULL)) {
        let fill = |out: &mut Vec<u8>| match value.tag() {
            tag::BAG => value.items().for_each(|item| write_tuple(item, out)),
            tag::MAP => value.entries().for_each(|(key, value)| {
                datum::write_with(tag::TUPLE, out, |out| out.extend(key.0.iter().chain(value.0)))
            }),
            _ => write_tuple(value, out),
        };
        bags.push_with(|out| datum::write_with(tag::BAG, out, fill));
    }
    bags.finish()
}

#[cfg(test)]
mod tests {
    use std::cell::RefCell;

    use pigiron_columns::datum::Value;

    use super::*;

    #[derive(Default)]
    struct Memory(RefCell<Vec<Vec<u8>>>);

    impl RunStore for Memory {
        fn run_bytes(&self) -> usize {
            200_000
        }

        fn store(&self, tuples: &[u8], rows: usize) -> io::Result<Vec<u8>> {
            let (mut runs, mut run) = (self.0.borrow_mut(), Vec::new());
            datum::write_bytes(tag::RUN, &[rows.to_le_bytes(), runs.len().to_le_bytes()].concat(), &mut run);
            runs.push(tuples.to_vec());
            Ok(run)
        }

        fn load(&self, run: Datum) -> io::Result<Vec<u8>> {
            Ok(self.0.borrow()[usize::from(run.payload()[8])].clone())
        }
    }

    #[test]
    fn bags_of_any_size_keep_their_order_when_they_are_built_merged_and_read() {
        let (store, sizes) = (Memory::default(), [0, 3, 40_000, 0, 9000, 15_000, 1, 0]);
        let tuple = |number: i64| {
            let mut out = Vec::new();
            datum::write_with(tag::TUPLE, &mut out, |out| Value::Long(number).write(out));
            out
        };
        let rows = (0..).zip(sizes).flat_map(|(row, size)| std::iter::repeat_n(row, size));
        let expected: Vec<(u32, _)> = rows.zip((0..).map(tuple)).collect();
        let (mut built, mut merged) = (BagsBuilder::new(&store, 0), BagsBuilder::new(&store, 0));
        expected.iter().for_each(|(row, tuple)| built.add(*row, Datum(tuple)).unwrap());
        let built = built.finish(sizes.len());
        (0..).zip(built.datums()).for_each(|(row, bag)| merged.add(row / 2, bag.unwrap()).unwrap());
        let merged = merged.finish(sizes.len() / 2);
        assert!(merged.iter().all(|bag| bag.unwrap().len() < 201_000));
        let counts = merged.datums().map(|bag| bag.unwrap().items().map(Datum::rows).sum::<i64>());
        assert!(counts.eq([3, 40_000, 24_000, 1]));

        let (mut children, mut read) = (Children::new(merged).unwrap(), Vec::new());
        while let Some((tuples, parents)) = children.next(&store).unwrap() {
            read.extend(parents.into_iter().zip(tuples.iter().map(|tuple| tuple.unwrap().to_vec())));
        }
        assert!(read.into_iter().eq(expected.into_iter().map(|(row, tuple)| (row / 2, tuple))));
    }
}
