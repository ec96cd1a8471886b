//! The ends of stages that give the script's own output: text, or rows for Pig.

use pigiron_columns::{Chunk, Column, Type, list};
use pigiron_plan::ValueId;
use pigiron_text::{Dialect, DialectSpec, Writer};

use crate::batch::Batch;
use crate::counters::Count;
use crate::eval::Evaluator;
use crate::memory::BATCH_BYTES;
use crate::printing::Printing;
use crate::stream::{self, Boxed};
use crate::wire::rows;
use crate::{Output, Result};

/// The JVM copies each piece of output into its heap, so a huge record goes in pieces of this size.
const LARGEST_TEXT: usize = 4 * BATCH_BYTES;

fn chunks(evaluator: &Evaluator, input: Boxed<Batch>, values: &[ValueId]) -> Boxed<Chunk> {
    let (evaluator, values) = (evaluator.clone(), values.to_vec());
    stream::flat_map(input, move |mut batch| {
        Ok(stream::of(evaluator.chunk(&values, &mut batch)?.slices(2 * BATCH_BYTES)))
    })
}

pub fn rows(evaluator: &Evaluator, input: Boxed<Batch>, values: &[ValueId]) -> Boxed<Output> {
    stream::map(chunks(evaluator, input, values), |Chunk { rows, columns }| {
        Ok(Some(Output { bytes: rows::encode(&columns, rows), rows, ..Output::default() }))
    })
}

/// Records as STORE writes them, from printed values and datums. If `is_listed`, the one value is a
/// list or a tuple of the fields.
pub fn text(
    evaluator: &Evaluator,
    input: Boxed<Batch>,
    dialect: &DialectSpec,
    values: &[ValueId],
    is_listed: bool,
) -> Result<Boxed<Output>> {
    let (writer, own, types) =
        (Writer::new(&Dialect::parse(dialect)?), evaluator.clone(), evaluator.task.plan.types(values));
    Ok(stream::flat_map(chunks(evaluator, input, values), move |mut chunk| {
        own.task.count(Count::RowsWritten, chunk.rows);
        // A dialect that quotes or checks its fields has to see each one whole.
        let mut printing = Printing::new(&own, writer.verbatim_delimiter().is_some());
        for (column, _) in chunk.columns.iter_mut().zip(&types).filter(|(_, of)| **of == Type::Datum) {
            *column = Column::Texts(printing.column(column.texts(), is_listed)?);
        }
        let mut rows = chunk.rows;
        let texts = printing.with_runs(format(&writer, &chunk, is_listed)?);
        Ok(stream::flat_map(texts, move |text| Ok(stream::of(in_pieces(text, std::mem::take(&mut rows))))))
    }))
}

fn format(writer: &Writer, chunk: &Chunk, is_listed: bool) -> Result<Vec<u8>> {
    let columns: Vec<_> = chunk.columns.iter().map(|column| column.texts().clone()).collect();
    if !is_listed {
        return Ok(writer.write(&columns)?);
    }
    let (mut bytes, mut fields) = (Vec::with_capacity(columns[0].text_bytes()), Vec::new());
    for row in columns[0].iter() {
        fields.clear();
        fields.extend(list::items(row.unwrap_or_default()));
        writer.write_row(&fields, &mut bytes)?;
    }
    Ok(bytes)
}

fn in_pieces(mut text: Vec<u8>, rows: usize) -> impl Iterator<Item = Output> {
    let pieces = text.len().div_ceil(LARGEST_TEXT).max(1);
    (0..pieces).map(move |piece| Output {
        bytes: match pieces {
            1 => std::mem::take(&mut text),
            _ => text[piece * LARGEST_TEXT..text.len().min((piece + 1) * LARGEST_TEXT)].to_vec(),
        },
        rows: if piece + 1 == pieces { rows } else { 0 },
        ..Output::default()
    })
}
