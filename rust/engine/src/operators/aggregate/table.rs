//! The groups that are in memory, with the state of each accumulator.

use std::cmp::Ordering;
use std::rc::Rc;

use pigiron_aggregate::{Accumulator, Collector, Groups};
use pigiron_columns::{Chunk, Column, Texts, Type};
use pigiron_keys::{Codec, Collation};
use pigiron_plan::{Aggregate, Function};

use super::combiner::Combiner;
use crate::Result;
use crate::eval::Evaluator;

/// What all tables of one aggregate have in common.
pub struct Spec {
    pub evaluator: Evaluator,
    codec: Codec,
    /// Where the key's parts are among the columns.
    key_columns: Vec<usize>,
    /// Each accumulator's function, the type of its input, and its number of columns.
    functions: Vec<(Function, Type, usize)>,
}

impl Spec {
    pub fn new(evaluator: &Evaluator, aggregate: &Aggregate) -> Rc<Self> {
        let (plan, accumulators) = (&evaluator.task.plan, &aggregate.accumulators);
        let column =
            |value| accumulators.iter().flat_map(|each| &each.outputs).position(|&output| output == value);
        Rc::new(Self {
            evaluator: evaluator.clone(),
            // Only equality matters here, and this is the quickest encoding.
            codec: Codec { collation: Collation::ByValue, is_tuple: false, ..plan.codec(&aggregate.key) },
            key_columns: aggregate.output_key.values().into_iter().filter_map(column).collect(),
            functions: accumulators
                .iter()
                .map(|each| (each.function, plan.values[each.inputs[0]].of, each.inputs.len()))
                .collect(),
        })
    }

    pub fn keys(&self, rows: &Chunk) -> Texts {
        let parts: Vec<_> = self.key_columns.iter().map(|&column| rows.columns[column].clone()).collect();
        if let [Column::Texts(alone)] = &parts[..] {
            alone.clone()
        } else {
            self.codec.encode(&parts, rows.rows)
        }
    }
}

enum State {
    /// The value of each group's first row, and their size.
    First(Column, usize),
    Native(Accumulator),
    Bags(Collector),
    Jvm(Combiner),
}

/// The accumulator of a function that keeps a few bytes for each group.
pub fn native(function: Function, of: Type) -> Option<Accumulator> {
    Some(match function {
        Function::Sum => Accumulator::sum(of),
        Function::Count => Accumulator::count(),
        Function::Min => Accumulator::extreme(of, Ordering::Less),
        Function::Max => Accumulator::extreme(of, Ordering::Greater),
        Function::Top(rows) => Accumulator::top(rows),
        Function::First | Function::Collect | Function::Combine(_) => return None,
    })
}

pub struct Table {
    spec: Rc<Spec>,
    groups: Groups,
    states: Vec<State>,
    rows_added: usize,
}

impl Table {
    pub fn new(spec: &Rc<Spec>) -> Self {
        let state = |&(function, of, _): &(Function, Type, usize)| match function {
            Function::First => State::First(Column::nulls(of, 0), 0),
            Function::Collect => State::Bags(Collector::default()),
            Function::Combine(callback) => State::Jvm(Combiner::new(&spec.evaluator, callback)),
            _ => State::Native(native(function, of).expect("the other functions are native")),
        };
        Self {
            spec: Rc::clone(spec),
            groups: Groups::default(),
            states: spec.functions.iter().map(state).collect(),
            rows_added: 0,
        }
    }

    pub fn groups(&self) -> usize {
        self.groups.len()
    }

    pub fn rows_added(&self) -> usize {
        self.rows_added
    }

    pub fn bytes(&self) -> usize {
        let bytes = |state: &State| match state {
            State::First(_, bytes) => *bytes,
            State::Native(accumulator) => accumulator.bytes(),
            State::Bags(collector) => collector.bytes(),
            State::Jvm(combiner) => combiner.bytes(),
        };
        self.groups.bytes() + self.states.iter().map(bytes).sum::<usize>()
    }

    pub fn add(&mut self, rows: &Chunk) -> Result<()> {
        let (groups, first_rows) = self.groups.assign(&self.spec.keys(rows));
        let mut columns = rows.columns.as_slice();
        for (state, &(_, _, width)) in self.states.iter_mut().zip(&self.spec.functions) {
            let inputs;
            (inputs, columns) = columns.split_at(width);
            match state {
                State::First(_, _) if first_rows.is_empty() => {}
                State::First(column, bytes) => {
                    let more = inputs[0].take(&first_rows);
                    column.append(&more);
                    *bytes += more.bytes();
                }
                State::Native(accumulator) => accumulator.update(&groups, self.groups.len(), inputs),
                State::Bags(collector) => collector.update(&groups, inputs[0].texts()),
                State::Jvm(combiner) => combiner.update(&groups, inputs[0].texts())?,
            }
        }
        self.rows_added += rows.rows;
        self.spec.evaluator.task.keep_alive()
    }

    /// A row for each group, in the order in which they were first seen.
    pub fn finish(self) -> Result<Chunk> {
        let mut chunk = Chunk { rows: self.groups.len(), columns: Vec::new() };
        drop(self.groups);
        for state in self.states {
            match state {
                State::First(column, _) => chunk.columns.push(column),
                State::Native(accumulator) => chunk.columns.extend(accumulator.finish()),
                State::Bags(collector) => chunk
                    .columns
                    .push(Column::Texts(collector.finish(chunk.rows, &*self.spec.evaluator.task)?)),
                State::Jvm(combiner) => chunk.columns.push(combiner.finish(chunk.rows)?),
            }
        }
        Ok(chunk)
    }
}
