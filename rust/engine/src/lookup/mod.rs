//! A join that is asked for the bag of rows that each key matches, as a UDF is called.
//!
//! The plan is a join of given keys with a LOAD, which carries one tuple for each of the LOAD's rows.
//! So an answer is only copied together.

mod cursor;
mod resident;

use pigiron_columns::datum::{self, Datum, Items, tag};
use pigiron_columns::{Column, TextsBuilder, Type};
use pigiron_keys as key;
use pigiron_plan::{Key, Op, Operator, Strategy, ValueId};

use crate::batch::Batch;
use crate::counters::Count;
use crate::eval::Evaluator;
use crate::memory::BATCH_BYTES;
use crate::pipeline::Pipeline;
use crate::wire::rows;
use crate::{Error, Result};
use cursor::Cursor;
use resident::Resident;

/// Where the matches come from.
trait Matches {
    /// Prepares for calls of [`Self::find`] with these keys.
    fn expect(&mut self, _keys: &Column) {}

    /// Appends the tuples that have the key in `row`, which is not null, to the empty `answer`.
    fn find(&mut self, keys: &Column, row: usize, answer: &mut Vec<u8>) -> Result<()>;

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
    asked: Option<(Column, usize)>,
    found: Vec<u8>,
    /// The answer for a key without a match.
    missed: Vec<u8>,
}

impl Lookup {
    pub fn new(evaluator: Evaluator) -> Result<Self> {
        let unfit = || Error::Internal("a lookup needs a join of given keys".into());
        let plan = &evaluator.task.plan;
        let node = &plan.nodes[plan.input(plan.outputs[0])];
        let Operator::Join(join) = &node.operator else { return Err(unfit()) };
        let Operator::FromPig(given) = plan.operator(node.inputs[0]) else { return Err(unfit()) };
        let file = Pipeline::new(evaluator.clone()).reopenable(node.inputs[1])?;
        let Op::Tuple(fields) = &plan.values[join.sides[1].carried[0].before].op else { return Err(unfit()) };
        let mut missed = Vec::new();
        if join.sides[0].is_preserved {
            datum::write_bytes(tag::TUPLE, &Datum::NULL.0.repeat(fields.len()), &mut missed);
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
            found: Vec::new(),
            missed,
            evaluator,
        })
    }

    /// The bag for each row of `arguments`, or for the first few if they are large. Both are in the
    /// row format.
    pub fn find(&mut self, arguments: Vec<u8>) -> Result<Vec<u8>> {
        let mut batch = Batch::of(rows::decode(arguments, &self.given_types), &self.given);
        let keys = self.evaluator.join_key(&self.key, &mut batch)?;
        self.matches.expect(&keys);
        let (mut bags, mut bytes, mut joined) = (TextsBuilder::default(), 0, 0);
        for row in 0..batch.rows {
            let has_key = !keys.is_null(row);
            let is_other = |(asked, at): &(Column, usize)| key::compare(asked, *at, &keys, row).is_ne();
            if has_key && self.asked.as_ref().is_none_or(is_other) {
                self.found.clear();
                self.matches.find(&keys, row, &mut self.found)?;
                self.asked = Some((keys.clone(), row));
            }
            let answer = if has_key && !self.found.is_empty() { &self.found } else { &self.missed };
            bags.push_with(|out| datum::write_bytes(tag::BAG, answer, out));
            (bytes, joined) = (bytes + answer.len(), joined + Items(answer).count());
            if bytes > BATCH_BYTES {
                break;
            }
        }
        self.evaluator.task.count(Count::RowsJoined, joined);
        let bags = Column::Texts(bags.finish());
        Ok(rows::encode(std::slice::from_ref(&bags), bags.len()))
    }

    pub fn verify(&mut self) -> Result<()> {
        self.matches.verify()
    }
}
