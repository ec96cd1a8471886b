//! Rows as a join sees them: a key, then the columns that cross it.

use std::rc::Rc;

use pigiron_columns::{Column, NO_ROW};
use pigiron_join::Pairs;
use pigiron_keys::Codec;
use pigiron_plan::{JoinSide, Key, ValueId};

use crate::Result;
use crate::batch::Batch;
use crate::eval::Evaluator;
use crate::stream::{self, Boxed};

/// What to compute for one side of a join.
#[derive(Clone)]
pub struct Side {
    pub evaluator: Evaluator,
    key: Key,
    /// The values that cross the join, and then the role if there is one.
    carried: Vec<ValueId>,
    position: Option<ValueId>,
}

impl Side {
    pub fn new(evaluator: &Evaluator, side: &JoinSide) -> Rc<Self> {
        let carried = side.carried.iter().map(|crossing| crossing.before).chain(side.role).collect();
        Rc::new(Self {
            evaluator: evaluator.clone(),
            key: side.key.clone(),
            carried,
            position: side.position,
        })
    }

    /// The same side, of which only the keys are wanted.
    pub fn keys_only(&self) -> Rc<Self> {
        Rc::new(Self { carried: Vec::new(), ..self.clone() })
    }

    pub fn codec(&self) -> Codec {
        self.evaluator.task.plan.codec(&self.key)
    }

    /// This side's columns, with no rows.
    pub fn empty(&self) -> Vec<Column> {
        let types = std::iter::once(self.codec().join_key_type())
            .chain(self.evaluator.task.plan.types(&self.carried));
        types.map(|of| Column::nulls(of, 0)).collect()
    }

    pub fn keyed(self: &Rc<Self>, batches: Boxed<Batch>) -> Boxed<Keyed> {
        let side = Rc::clone(self);
        stream::map(batches, move |mut batch| {
            let keys = side.evaluator.join_key(&side.key, &mut batch)?;
            Ok(Some(Keyed::Lazy { side: Rc::clone(&side), keys, batch }))
        })
    }
}

pub enum Keyed {
    /// Only the keys are computed, so that rows without a match can be dropped first.
    Lazy { side: Rc<Side>, keys: Column, batch: Batch },
    /// The first column has the keys.
    Computed(Vec<Column>),
}

impl Keyed {
    pub fn keys(&self) -> &Column {
        match self {
            Self::Lazy { keys, .. } => keys,
            Self::Computed(columns) => &columns[0],
        }
    }

    /// The given rows, which are ascending and distinct.
    pub fn select(self, rows: &[u32]) -> Self {
        match self {
            _ if rows.len() == self.keys().len() => self,
            Self::Lazy { side, keys, batch } => {
                Self::Lazy { side, keys: keys.take(rows), batch: batch.select(rows) }
            }
            Self::Computed(columns) => Self::Computed(take(&columns, rows)),
        }
    }

    /// Where the rows were read, if the plan knows.
    pub fn positions(&mut self) -> Result<Option<Column>> {
        let Self::Lazy { side, batch, .. } = self else { return Ok(None) };
        side.position.map(|position| side.evaluator.value(position, batch)).transpose()
    }

    pub fn into_columns(self) -> Result<Vec<Column>> {
        match self {
            Self::Lazy { side, keys, mut batch } => {
                let mut columns = side.evaluator.values(&side.carried, &mut batch)?;
                columns.insert(0, keys);
                Ok(columns)
            }
            Self::Computed(columns) => Ok(columns),
        }
    }

    /// Joined rows: the left keys and columns, then the right columns.
    pub fn paired(left: &[Column], right: &[Column], pairs: &Pairs) -> Self {
        let is_each_row_once = pairs.left.iter().copied().eq(0..left[0].len() as u32);
        let mut columns = if is_each_row_once { left.to_vec() } else { take(left, &pairs.left) };
        for column in take(&right[1..], &pairs.right) {
            if let Column::Texts(texts) = &column {
                texts.prefetch();
            }
            columns.push(column);
        }
        Self::Computed(columns)
    }

    /// Left rows that have no match.
    pub fn left_only(left: &[Column], right: &[Column], rows: Vec<u32>) -> Self {
        Self::paired(left, right, &Pairs { right: vec![NO_ROW; rows.len()], left: rows })
    }

    /// Right rows that have no match.
    pub fn right_only(left: &[Column], right: &[Column], rows: Vec<u32>) -> Self {
        Self::paired(left, right, &Pairs { left: vec![NO_ROW; rows.len()], right: rows })
    }
}

pub fn take(columns: &[Column], rows: &[u32]) -> Vec<Column> {
    columns.iter().map(|column| column.take(rows)).collect()
}
