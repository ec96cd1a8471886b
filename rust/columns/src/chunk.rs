//! Some rows, as columns of equal length.

use crate::Column;

/// Rows held as columns. It knows its length even if it has no columns.
#[derive(Clone, Debug, Default)]
pub struct Chunk {
    /// The number of rows.
    pub rows: usize,
    /// The columns.
    pub columns: Vec<Column>,
}

impl Chunk {
    /// A chunk of at least one column.
    pub fn new(columns: Vec<Column>) -> Self {
        Self { rows: columns[0].len(), columns }
    }

    /// The given rows, in the given order. Text is shared, not copied.
    pub fn take(&self, rows: &[u32]) -> Self {
        Self { rows: rows.len(), columns: self.columns.iter().map(|column| column.take(rows)).collect() }
    }

    /// Copies the rows of `other` to the end. The default chunk takes on `other`'s columns.
    pub fn append(&mut self, other: &Self) {
        if self.columns.is_empty() {
            self.columns = other.columns.iter().map(Column::emptied).collect();
        }
        self.columns.iter_mut().zip(&other.columns).for_each(|(column, more)| column.append(more));
        self.rows += other.rows;
    }

    /// The bytes that the rows occupy once they are copied out of any shared buffer.
    pub fn bytes(&self) -> usize {
        self.columns.iter().map(Column::bytes).sum()
    }

    /// All rows in their order, in slices of at most `most_bytes`.
    pub fn slices(self, most_bytes: usize) -> Slices {
        Slices { end: self.rows, chunk: self, order: None, start: 0, step: Slices::MOST_ROWS, most_bytes }
    }

    /// The rows in `order`, in slices of at most `most_bytes`.
    pub fn slices_in(self, order: Vec<u32>, most_bytes: usize) -> Slices {
        Slices { end: order.len(), order: Some(order), ..self.slices(most_bytes) }
    }
}

/// Cuts a chunk into pieces that are bounded in rows and in bytes. One row is never too large.
#[derive(Debug, Default)]
pub struct Slices {
    chunk: Chunk,
    order: Option<Vec<u32>>,
    start: usize,
    end: usize,
    /// The number of rows that is expected to fit.
    step: usize,
    most_bytes: usize,
}

impl Slices {
    /// The most rows in a slice.
    pub const MOST_ROWS: usize = 8192;
}

impl Iterator for Slices {
    type Item = Chunk;

    fn next(&mut self) -> Option<Chunk> {
        while self.start < self.end {
            let end = self.end.min(self.start + self.step);
            let slice = match &self.order {
                Some(order) => self.chunk.take(&order[self.start..end]),
                None if end - self.start == self.chunk.rows => self.chunk.clone(),
                None => self.chunk.take(&(self.start as u32..end as u32).collect::<Vec<_>>()),
            };
            let bytes = slice.bytes();
            self.step = (slice.rows * (self.most_bytes / 8 * 7) / bytes.max(1)).clamp(1, Self::MOST_ROWS);
            if bytes <= self.most_bytes || slice.rows == 1 {
                self.start = end;
                return Some(slice);
            }
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn slices_keep_every_row_and_stay_within_their_bytes() {
        let texts: Vec<_> = (0..3000).map(|row| "x".repeat(if row % 700 == 0 { 5000 } else { 3 })).collect();
        let chunk = Chunk::new(vec![Column::Texts(texts.iter().map(Some).collect())]);
        let mut whole = Chunk::default();
        for slice in chunk.slices(1000) {
            assert!(slice.bytes() <= 1000 || slice.rows == 1);
            whole.append(&slice);
        }
        assert!(whole.columns[0].texts().iter().eq(texts.iter().map(|text| Some(text.as_bytes()))));
    }
}
