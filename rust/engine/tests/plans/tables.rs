//! Random tables, and their text.

use fastrand::Rng;
use pigiron_plan::ValueId;

use crate::builder::{Builder, Relation};
use crate::files::File;
use crate::one_of;

#[derive(Clone, Copy, Debug)]
pub struct Row {
    pub key: Option<i64>,
    pub id: usize,
    /// Whether it passes the filter that follows every scan.
    pub is_wanted: bool,
}

/// Rows in the order in which they are cut into files.
#[derive(Clone)]
pub struct Table {
    pub rows: Vec<Row>,
    /// Bytes that no plan uses, so that few rows make several batches and a file worth searching.
    pub filler: usize,
}

impl Row {
    pub fn amount(&self) -> Option<i64> {
        (self.id % 7 != 3).then_some((self.id * 31 % 23) as i64 - 9)
    }

    pub fn kind(&self) -> Option<i64> {
        (self.id % 11 != 5).then_some((self.id * 7 % 5) as i64)
    }
}

/// The numbers of some fields of a line.
pub const ID: usize = 0;
const FILLER: usize = 1;
pub const KEY: usize = 2;
pub const AMOUNT: usize = 5;
pub const KIND: usize = 6;

/// The wanted rows of a table.
pub fn scan(plan: &mut Builder, load: usize, columns: &[ValueId]) -> Relation {
    let (rows, filler) = (plan.scan(load, KIND + 1, columns), plan.field("bytearray", FILLER));
    let is_wanted = plan.is_present(filler);
    plan.filter(&rows, is_wanted)
}

pub fn printed(number: Option<i64>) -> String {
    number.map_or(String::new(), |number| number.to_string())
}

impl Table {
    pub fn of_keys(keys: impl IntoIterator<Item = Option<i64>>) -> Self {
        let rows = keys.into_iter().enumerate().map(|(id, key)| Row { key, id, is_wanted: true });
        Self { rows: rows.collect(), filler: 1 }
    }

    /// Up to `most` rows with keys below `most`, and now and then none, nulls or a long run.
    pub fn random(rng: &mut Rng, most: usize) -> Self {
        let len = one_of(rng, &[0, 1, most / 20, most / 3, most, most, most]);
        let from = one_of(rng, &[0, 0, 0, most / 2]) as i64;
        let (nulls, hot) = (one_of(rng, &[0.0, 0.05, 0.6]), one_of(rng, &[0, 0, 3, 40]));
        let mut table = Self::of_keys((0..len).map(|row| match row {
            _ if row < hot => Some(most as i64 / 2),
            _ if rng.f64() < nulls => None,
            _ => Some(rng.i64(from..most as i64)),
        }));
        let dropped = one_of(rng, &[0.0, 0.0, 0.3, 0.97]);
        table.rows.iter_mut().for_each(|row| row.is_wanted = rng.f64() >= dropped);
        rng.shuffle(&mut table.rows);
        table.filler = one_of(rng, &[1, 300, 1000]);
        table
    }

    pub fn wanted(&self) -> Vec<Row> {
        self.rows.iter().filter(|row| row.is_wanted).copied().collect()
    }

    /// Null keys come first, as ORDER BY leaves them, or stay where they are.
    pub fn sorted(mut self, rng: &mut Rng) -> Self {
        let nulls_first = rng.bool();
        let mut keys: Vec<_> = self.rows.iter().map(|row| row.key).collect();
        keys.retain(|key| nulls_first || key.is_some());
        keys.sort();
        let places = self.rows.iter_mut().filter(|row| nulls_first || row.key.is_some());
        places.zip(keys).for_each(|(row, key)| row.key = key);
        self
    }

    /// One to four files, of which some may be empty or as good as gzipped.
    pub fn files(&self, rng: &mut Rng) -> Vec<File> {
        let mut cuts = vec![0, self.rows.len()];
        for _ in 0..one_of(rng, &[0, 0, 1, 3]) {
            let anywhere = rng.usize(..=self.rows.len());
            cuts.push(one_of(rng, &[0, anywhere, anywhere, anywhere]));
        }
        cuts.sort();
        let file = |cut: &[usize]| File {
            text: self.rows[cut[0]..cut[1]]
                .iter()
                .map(|row| self.line(row))
                .collect::<String>()
                .into_bytes()
                .into(),
            is_searchable: rng.u8(..8) > 0,
        };
        cuts.windows(2).map(file).collect()
    }

    /// The id, the filter's field, the key, the key again in two parts, the amount and the kind.
    /// A null key has one of its parts.
    fn line(&self, row: &Row) -> String {
        let filler = "x".repeat(if row.is_wanted { self.filler } else { 0 });
        let keys = match row.key {
            Some(key) => format!("{key:06}\t{:06}\t{}", key / 8, key % 8),
            None => ["\t\t1", "\t000001\t"][row.id % 2].into(),
        };
        format!("{}\t{filler}\t{keys}\t{}\t{}\n", row.id, printed(row.amount()), printed(row.kind()))
    }
}
