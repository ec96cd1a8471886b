//! Rows as a join sees them: a key, then the columns that cross it.

use std::rc::Rc;

use pigiron_columns::{Column, NO_ROW, Type};
use pigiron_join::{Pairs, key};

use super::{Boxed, map};
use crate::Result;
use crate::batch::Batch;
use crate::eval::Evaluator;
use crate::plan::{Join, ValueId};

/// What to compute for one input of a join.
pub struct Side {
    pub evaluator: Evaluator,
    key: Vec<ValueId>,
    carried: Vec<ValueId>,
    position: Option<ValueId>,
    has_role: bool,
}

impl Side {
    pub fn new(evaluator: &Evaluator, join: &Join, input: usize) -> Rc<Self> {
        Rc::new(Self {
            evaluator: evaluator.clone(),
            key: join.inputs[input].key.clone(),
            carried: evaluator
                .task
                .plan
                .carried
                .by(join.id, input)
                .iter()
                .map(|crossing| crossing.before)
                .collect(),
            position: join.inputs[input].position,
            has_role: join.has_roles(),
        })
    }

    /// The same input, of which only the keys are wanted.
    pub fn keys_only(&self) -> Rc<Self> {
        Rc::new(Self {
            evaluator: self.evaluator.clone(),
            key: self.key.clone(),
            carried: Vec::new(),
            ..*self
        })
    }

    pub fn key_types(&self) -> Vec<Type> {
        self.evaluator.task.plan.types(&self.key)
    }

    /// This side's columns, with no rows.
    pub fn empty(&self) -> Vec<Column> {
        let mut types = vec![key::type_of(&self.key_types())];
        types.extend(self.evaluator.task.plan.types(&self.carried));
        types.extend(self.has_role.then_some(Type::Long));
        types.into_iter().map(|of| Column::nulls(of, 0)).collect()
    }

    pub fn keyed(self: Rc<Self>, batches: Boxed<Batch>) -> Boxed<Keyed> {
        map(batches, move |batch| Keyed::new(&self, batch).map(Some))
    }
}

pub enum Keyed {
    /// Only the keys are computed, so that rows without a match can be dropped first.
    Lazy { side: Rc<Side>, keys: Column, batch: Batch },
    /// The first column has the keys.
    Computed(Vec<Column>),
}

impl Keyed {
    pub fn new(side: &Rc<Side>, mut batch: Batch) -> Result<Self> {
        Ok(Self::Lazy { side: Rc::clone(side), keys: side.evaluator.key(&side.key, &mut batch)?, batch })
    }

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
