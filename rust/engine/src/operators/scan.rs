//! Reads the records of one extent.

use std::cmp::Ordering;
use std::rc::Rc;

use pigiron_plan::Scan;
use pigiron_text::{Dialect, DialectSpec, Reader, Records};
use serde::Deserialize;

use crate::batch::{Batch, Scanned};
use crate::counters::Count;
use crate::stream::{self, Boxed};
use crate::task::Task;
use crate::{Extent, Result, segment};

pub fn open(task: &Rc<Task>, scan: &Scan, extent: Extent) -> Result<Boxed<Batch>> {
    if extent.start >= extent.end {
        return Ok(stream::of(std::iter::empty()));
    }
    let (source, split) = task.host.open(scan.load, extent)?;
    let path: Rc<str> = split.name.as_str().into();
    let dialect = Dialect::parse(&DialectSpec::deserialize(&scan.dialect)?)?.with_columns(scan.width);
    let mut reader = Reader::new(source, split, &dialect)?;
    let (task, scan) = (Rc::clone(task), scan.clone());
    Ok(stream::from_fn(move || {
        if !scan.is_side && task.segment.bytes_left.get() == Some(0) {
            return Ok(stream::Poll::Done);
        }
        task.keep_alive()?;
        Ok(reader.next_records()?.map(|records| batch(&task, &scan, records, &path, extent.file)).into())
    }))
}

fn batch(task: &Task, scan: &Scan, records: Records, path: &Rc<str>, file: usize) -> Batch {
    let rows = records.len();
    task.count(Count::RowsRead, rows);
    task.count(if scan.is_side { Count::SideRows(scan.load) } else { Count::StreamedRows }, rows);
    if !scan.is_side {
        let segment = &task.segment;
        segment.place.replace(segment::place_of_record(path, records.offset(0)));
        let after = |left: usize| left.saturating_sub(records.whole(None).text_bytes() + rows);
        segment.bytes_left.set(segment.bytes_left.get().map(after));
    }
    let widths = (0..rows).map(|row| records.width(row));
    let (narrowest, widest) = widths.fold((usize::MAX, 0), |(least, most), n| (least.min(n), most.max(n)));
    let (path, warns_of_missing) = (Rc::clone(path), scan.warns_of_missing);
    let batch = Batch::of_records(Scanned { records, path, file, narrowest, warns_of_missing });
    if let (Some(declared), Some(scanned)) = (scan.width, &batch.scanned)
        && (narrowest, widest) != (declared, declared)
    {
        report_ragged(task, &batch, scanned, declared);
    }
    batch
}

fn report_ragged(task: &Task, batch: &Batch, scanned: &Scanned, declared: usize) {
    for (kind, order) in [(Count::ShortRows, Ordering::Less), (Count::LongRows, Ordering::Greater)] {
        let width = |row| scanned.records.width(row);
        let ragged = || (0..batch.rows).filter(move |&row| width(row).cmp(&declared) == order);
        let fault = |row| match width(row) {
            1 => format!("1 field where the schema has {declared}"),
            width => format!("{width} fields where the schema has {declared}"),
        };
        let describe = |row| fault(row) + &batch.describe_place(row);
        if let (Count::ShortRows, Some(row)) = (kind, ragged().next()) {
            task.counters.note_bad(batch, row, || fault(row));
        }
        task.count(kind, ragged().count());
        task.counters.show(kind, ragged().map(describe));
    }
}
