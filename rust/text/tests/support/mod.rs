//! Files in memory, and reading them in splits.
#![allow(dead_code, reason = "each test crate uses its own part")]

pub mod numbers;
pub mod plain;

use std::io;
use std::rc::Rc;

use pigiron_columns::Texts;
use pigiron_text::{Dialect, DialectSpec, Layout, Reader, Result, Source, Split, Splitting, Storage, Writer};

pub type Row = Vec<Option<Vec<u8>>>;

pub fn spec(storage: Storage, delimiter: &str, options: &str) -> DialectSpec {
    let (delimiter, options) = (delimiter.into(), options.into());
    DialectSpec {
        storage,
        delimiter,
        options,
        job_record: None,
        max_record: 1 << 28,
        skip_from: None,
        first_header: None,
    }
}

pub fn new(delimiter: &str, options: &str) -> Dialect {
    Dialect::parse(&spec(Storage::New, delimiter, options)).unwrap()
}

pub fn stock(delimiter: &str, options: &str) -> Dialect {
    Dialect::parse(&spec(Storage::Stock, delimiter, options)).unwrap()
}

/// Rows from text, in which `~` stands for a null.
pub fn rows(rows: &[&[&str]]) -> Vec<Row> {
    rows.iter().map(|row| row.iter().map(|&value| (value != "~").then(|| value.into())).collect()).collect()
}

/// A file that is read in blocks, as bzip2 is: a split owns the blocks that start in it.
struct Memory {
    bytes: Rc<[u8]>,
    block: usize,
    end: usize,
    at: usize,
    passed_end: bool,
}

impl Source for Memory {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        let block_start = self.at - self.at % self.block;
        let rest = &self.bytes[self.at..self.bytes.len().min(block_start + self.block)];
        let count = rest.len().min(into.len());
        into[..count].copy_from_slice(&rest[..count]);
        (self.at, self.passed_end) = (self.at + count, block_start >= self.end);
        Ok(count)
    }

    fn seek(&mut self, offset: u64) -> io::Result<()> {
        self.at = offset as usize;
        Ok(())
    }

    fn passed_end(&mut self) -> io::Result<bool> {
        Ok(self.passed_end)
    }
}

pub fn open(
    bytes: &Rc<[u8]>,
    dialect: &Dialect,
    part: (usize, usize),
    layout: Layout,
    size: usize,
) -> Result<Reader> {
    let (start, end) = part;
    let block = if layout == Layout::Blocks { end - start } else { 100_000 };
    let source = Memory { bytes: Rc::clone(bytes), block, end, at: usize::MAX, passed_end: false };
    let split = Split { name: "feed.dat".into(), start: start as u64, end: end as u64, layout };
    Reader::with_read_size(Box::new(source), split, dialect, size)
}

/// Each record's offset and fields.
pub fn drain(mut reader: Reader) -> Result<Vec<(u64, Row)>> {
    let mut batches = Vec::new();
    // Holding every batch shows that a buffer is not reused while it is shared.
    while let Some(records) = reader.next_records()? {
        assert!(!records.is_empty());
        batches.push(records);
    }
    let mut rows = Vec::new();
    for records in batches {
        let widest = (0..records.len()).map(|row| records.width(row)).max().unwrap();
        let columns: Vec<Texts> = (0..=widest).map(|index| records.field(index, None)).collect();
        for row in 0..records.len() {
            let (present, missing) = columns.split_at(records.width(row));
            assert!(missing.iter().all(|column| column.get(row).is_none()));
            rows.push((
                records.offset(row),
                present.iter().map(|column| column.get(row).map(Vec::from)).collect(),
            ));
        }
    }
    Ok(rows)
}

/// The rows of each split of `split` bytes; of one split, if the dialect allows no more.
pub fn read_splits(
    bytes: &[u8],
    dialect: &Dialect,
    layout: Layout,
    split: usize,
    size: usize,
) -> Result<Vec<Vec<Row>>> {
    let whole = match (layout, dialect.splitting()) {
        (Layout::Stream, _) | (_, Splitting::Never) | (Layout::Blocks, Splitting::LookingBack) => true,
        (Layout::Plain { .. } | Layout::Blocks, _) => false,
    };
    let (shared, split) = (Rc::from(bytes), if whole { bytes.len().max(1) } else { split });
    let read = |start| drain(open(&shared, dialect, (start, start + split), layout, size)?);
    (0..bytes.len())
        .step_by(split)
        .map(|start| Ok(read(start)?.into_iter().map(|(_, row)| row).collect()))
        .collect()
}

pub fn plain_layout(bytes: &[u8]) -> Layout {
    Layout::Plain { len: bytes.len() as u64 }
}

/// The rows of a small file, or the error; the same in every layout and at every split and buffer size.
pub fn load(bytes: &[u8], dialect: &Dialect) -> std::result::Result<Vec<Row>, String> {
    let read = |layout, split, size| {
        read_splits(bytes, dialect, layout, split, size)
            .map(|rows| rows.concat())
            .map_err(|error| error.to_string())
    };
    let expected = read(Layout::Stream, 0, 1 << 16);
    for layout in [plain_layout(bytes), Layout::Blocks] {
        for (split, size) in
            (1..=bytes.len()).flat_map(|split| (1..=bytes.len()).map(move |size| (split, size)))
        {
            assert_eq!(read(layout, split, size), expected, "{layout:?}, splits of {split}, reads of {size}");
        }
    }
    expected
}

/// The file for `rows` of one width; the same by column and by row.
pub fn store(rows: &[Row], dialect: &Dialect) -> std::result::Result<Vec<u8>, String> {
    let writer = Writer::new(dialect);
    let columns: Vec<Texts> =
        (0..rows[0].len()).map(|at| rows.iter().map(|row| row[at].as_ref()).collect()).collect();
    let by_column = writer.write(&columns).map_err(|error| error.to_string());
    let mut out = Vec::new();
    let by_row = rows.iter().try_for_each(|row| {
        writer.write_row(&row.iter().map(Option::as_deref).collect::<Vec<_>>(), &mut out)
    });
    assert_eq!(by_column.as_ref().ok(), by_row.is_ok().then_some(&out), "{rows:?} in {dialect:?}");
    by_column
}
