//! A join that is asked for one key at a time, as a UDF is called.
//!
//! The plan's root is a join of given keys with a LOAD. The LOAD's rows are put into the row format
//! as they are read, so that an answer is only copied together.

mod cursor;
mod resident;

use pigiron_columns::{Column, NO_ROW, Type};
use pigiron_join::key;

use super::Side;
use super::keyed::take;
use crate::batch::Batch;
use crate::eval::Evaluator;
use crate::plan::{Node, Strategy, ValueId};
use crate::task::Count;
use crate::wire::rows::{self, Assembled};
use crate::{Error, Result};
use cursor::Cursor;
use resident::Resident;

/// Where the matches come from.
trait Matches {
    /// Makes `answer` the rows that have `key`, which is not null.
    fn find(&mut self, key: &Column, answer: &mut Assembled) -> Result<()>;

    /// Checks what finding relies on and would notice only in the rows that it reads.
    fn verify(&mut self) -> Result<()> {
        Ok(())
    }
}

pub struct Lookup {
    evaluator: Evaluator,
    given: Vec<ValueId>,
    given_types: Vec<Type>,
    key: Vec<ValueId>,
    matches: Box<dyn Matches>,
    /// The key that `found` is for. A cursor has passed those rows, and the key often comes again.
    asked: Option<Column>,
    found: Assembled,
    /// The answer for a key without a match.
    missed: Assembled,
}

impl Lookup {
    pub fn new(evaluator: Evaluator) -> Result<Self> {
        let unfit = || Error::Internal("a lookup needs a join of given keys".into());
        let plan = &evaluator.task.plan;
        let Node::Join(join) = &*plan.root else { return Err(unfit()) };
        let Node::Rows(given) = &*join.inputs[0].node else { return Err(unfit()) };
        let mut missed = Assembled::default();
        if join.inputs[0].preserved {
            let empty = Side::new(&evaluator, join, 1).empty();
            let nulls = take(&empty[1..], &[NO_ROW]);
            missed.push(&rows::encode_each(&nulls, 1), 0);
        }
        Ok(Self {
            given: given.clone(),
            given_types: plan.types(given),
            key: join.inputs[0].key.clone(),
            matches: match join.strategy {
                Strategy::Merge => Box::new(Cursor::new(&evaluator, join)?),
                _ => Box::new(Resident::load(&evaluator, join)?),
            },
            asked: None,
            found: Assembled::default(),
            missed,
            evaluator,
        })
    }

    /// The rows that join with the one row in `arguments`. Both are in the row format.
    pub fn find(&mut self, arguments: Vec<u8>) -> Result<&[u8]> {
        let (count, columns) = rows::decode(arguments, &self.given_types);
        let mut batch = Batch::of_columns(count, self.given.iter().copied().zip(columns));
        let key = self.evaluator.key(&self.key, &mut batch)?;
        let has_key = !key.is_null(0);
        let is_other = |asked: &Column| key::compare(asked, 0, &key, 0).is_ne();
        if has_key && self.asked.as_ref().is_none_or(is_other) {
            self.found.clear();
            self.matches.find(&key, &mut self.found)?;
            self.asked = Some(key);
        }
        let answer = if has_key && self.found.rows() > 0 { &mut self.found } else { &mut self.missed };
        self.evaluator.task.count(Count::RowsJoined, answer.rows());
        Ok(answer.finish())
    }

    pub fn verify(&mut self) -> Result<()> {
        self.matches.verify()
    }
}

/// A key column and the columns that cross the join, as the keys and one of encoded rows.
fn encoded(columns: &[Column]) -> [Column; 2] {
    [columns[0].clone(), Column::Texts(rows::encode_each(&columns[1..], columns[0].len()))]
}
