//! A join that is asked for one key at a time, as a UDF is called.
//!
//! The plan is a join of given keys with a LOAD. The LOAD's rows are put into the row format
//! as they are read, so that an answer is only copied together.

mod cursor;
mod resident;

use pigiron_columns::{Column, NO_ROW, Type};
use pigiron_keys as key;
use pigiron_plan::{Key, Operator, Strategy, ValueId};

use crate::batch::Batch;
use crate::counters::Count;
use crate::eval::Evaluator;
use crate::operators::join::Side;
use crate::operators::join::keyed::take;
use crate::pipeline::Pipeline;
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
    key: Key,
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
        let node = &plan.nodes[plan.input(plan.outputs[0])];
        let Operator::Join(join) = &node.operator else { return Err(unfit()) };
        let Operator::FromPig(given) = plan.operator(node.inputs[0]) else { return Err(unfit()) };
        let file = Pipeline::new(evaluator.clone()).reopenable(node.inputs[1])?;
        let mut missed = Assembled::default();
        if join.sides[0].is_preserved {
            let empty = Side::new(&evaluator, &join.sides[1]).empty();
            let nulls = take(&empty[1..], &[NO_ROW]);
            missed.push(rows::encode_each(&nulls, 1).data());
        }
        Ok(Self {
            given: given.packed.clone(),
            given_types: plan.types(&given.packed),
            key: join.sides[0].key.clone(),
            matches: match join.strategy {
                Strategy::Merge => Box::new(Cursor::new(&evaluator, join, file)?),
                _ => Box::new(Resident::load(&evaluator, join, file)?),
            },
            asked: None,
            found: Assembled::default(),
            missed,
            evaluator,
        })
    }

    /// The rows that join with the one row in `arguments`. Both are in the row format.
    pub fn find(&mut self, arguments: Vec<u8>) -> Result<&[u8]> {
        let mut batch = Batch::of(rows::decode(arguments, &self.given_types), &self.given);
        let key = self.evaluator.join_key(&self.key, &mut batch)?;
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
