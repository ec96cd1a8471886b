//! Reads the records of one extent.

use std::cmp::Ordering;
use std::rc::Rc;

use pigiron_text::{Dialect, Reader};

use super::{Poll, Stream};
use crate::batch::{Batch, Scanned};
use crate::plan::Scan;
use crate::task::{Count, Task};
use crate::{Extent, Result};

/// How much of a file that cannot be split goes into a sample.
const SAMPLE_BYTES: usize = 256 << 10;

pub struct ScanStream {
    task: Rc<Task>,
    scan: Rc<Scan>,
    file: usize,
    /// The reader and its file's path; none if the extent is empty.
    reading: Option<(Reader, Rc<str>)>,
    sampled: usize,
}

impl ScanStream {
    pub fn open(task: &Rc<Task>, scan: &Rc<Scan>, extent: Extent) -> Result<Self> {
        let mut reading = None;
        if extent.start < extent.end {
            let (source, split) = task.host.open(scan.load, extent)?;
            let path = split.name.as_str().into();
            reading = Some((Reader::new(source, split, &Dialect::parse(&scan.dialect)?)?, path));
        }
        Ok(Self { task: Rc::clone(task), scan: Rc::clone(scan), file: extent.file, reading, sampled: 0 })
    }

    fn report_ragged(&self, batch: &Batch, scanned: &Scanned, declared: usize) {
        for (kind, order) in [(Count::ShortRows, Ordering::Less), (Count::LongRows, Ordering::Greater)] {
            let width = |row| scanned.records.width(row);
            let ragged = || (0..batch.rows).filter(move |&row| width(row).cmp(&declared) == order);
            let describe =
                |row| format!("{} fields where the schema has {declared}{}", width(row), batch.place(row));
            self.task.count(kind, ragged().count());
            self.task.show(kind, ragged().map(describe));
        }
    }
}

impl Stream<Batch> for ScanStream {
    fn poll(&mut self) -> Result<Poll<Batch>> {
        let Some((reader, path)) = self.reading.as_mut().filter(|_| self.sampled < SAMPLE_BYTES) else {
            return Ok(Poll::Done);
        };
        let Some(records) = reader.next_records()? else { return Ok(Poll::Done) };
        self.task.keep_alive()?;
        if self.task.plan.is_sample() && self.scan.load == 0 {
            let bytes = records.whole(None).text_bytes() + records.len();
            self.task.count(Count::BytesSampled, bytes);
            self.sampled += bytes;
        }
        let widths = (0..records.len()).map(|row| records.width(row));
        let (narrowest, widest) =
            widths.fold((usize::MAX, 0), |(least, most), n| (least.min(n), most.max(n)));
        let (path, warns_of_missing) = (Rc::clone(path), self.scan.warns_of_missing);
        let batch =
            Batch::of_records(Scanned { records, path, file: self.file, narrowest, warns_of_missing });
        self.task.count_read(self.scan.load, batch.rows);
        if let (Some(declared), Some(scanned)) = (self.scan.width, &batch.scanned)
            && (narrowest, widest) != (declared, declared)
        {
            self.report_ragged(&batch, scanned, declared);
        }
        Ok(Poll::Ready(batch))
    }
}
