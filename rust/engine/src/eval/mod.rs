//! Computes values, a column at a time, exactly as Pig does.

mod arithmetic;
mod call;
mod cast;
mod compare;
mod logic;
mod nested;
mod record;
mod shared;
mod tuples;

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use pigiron_columns::{Chunk, Column, Numbers, Texts, Type, datum, list, rows_where};
use pigiron_functions::Kernel;
use pigiron_keys::{Codec, Collation, Part};
use pigiron_plan::{Expr, Key, Op, ValueId};

use crate::batch::Batch;
use crate::task::Task;
use crate::{Error, Result};
pub use call::Callback;

#[derive(Clone)]
pub struct Evaluator {
    pub task: Rc<Task>,
    /// The native form of each callback that was called, if it has one.
    kernels: Rc<RefCell<HashMap<usize, Option<Rc<Kernel>>>>>,
    /// The results that each of the plan's expressions has kept; none while they are being computed.
    shared: Option<Rc<RefCell<HashMap<*const Expr, shared::Results>>>>,
}

impl Evaluator {
    pub fn new(task: Rc<Task>) -> Self {
        Self { task, kernels: Rc::default(), shared: Some(Rc::default()) }
    }

    /// Computes a value, once for each batch, so that a warning or a side effect happens once.
    pub fn value(&self, value: ValueId, batch: &mut Batch) -> Result<Column> {
        if let Some(column) = batch.known(value) {
            return Ok(column.clone());
        }
        let expr = &self.task.plan.values[value];
        let column = self.eval(expr, batch)?;
        if !record::is_cheaper_to_cut_again(expr, batch) {
            batch.remember(value, column.clone());
        }
        Ok(column)
    }

    pub fn values(&self, values: &[ValueId], batch: &mut Batch) -> Result<Vec<Column>> {
        values.iter().map(|&value| self.value(value, batch)).collect()
    }

    pub fn chunk(&self, values: &[ValueId], batch: &mut Batch) -> Result<Chunk> {
        Ok(Chunk { rows: batch.rows, columns: self.values(values, batch)? })
    }

    /// Each row's key as bytes, nulls included.
    pub fn encoded_key(&self, key: &Key, batch: &mut Batch) -> Result<Texts> {
        Ok(self.task.plan.codec(key).encode(&self.values(&key.values(), batch)?, batch.rows))
    }

    /// Each row's key as a join compares it.
    pub fn join_key(&self, key: &Key, batch: &mut Batch) -> Result<Column> {
        Ok(self.task.plan.codec(key).join_key(&self.values(&key.values(), batch)?))
    }

    fn eval(&self, expr: &Expr, batch: &mut Batch) -> Result<Column> {
        if matches!(expr.op, Op::Call { .. } | Op::Nested { .. })
            && let Some(column) = self.of_shared_values(expr, batch)?
        {
            return Ok(column);
        }
        let args = expr.args.as_slice();
        Ok(match &expr.op {
            Op::Value(value) => self.value(*value, batch)?,
            Op::Given | Op::Carried { .. } | Op::Merged(_) | Op::Accumulated { .. } | Op::Parameter => {
                return Err(Error::Internal(format!("{:?} is missing", expr.op)));
            }
            Op::Field(_) | Op::Fields | Op::Record | Op::Position | Op::FileName | Op::FilePath => {
                record::read(&self.task, &expr.op, batch)?
            }
            Op::Null | Op::Integer(_) | Op::Real(_) | Op::Text(_) => {
                constant(expr, batch.rows).expect("a constant")
            }
            Op::Cast => self.cast(&args[0], expr.of, batch)?,
            Op::Print => self.print(&args[0], batch)?,
            Op::Add | Op::Subtract | Op::Multiply | Op::Divide | Op::Remainder => {
                self.arithmetic(expr, batch)?
            }
            Op::Negate => arithmetic::negate(&self.eval(&args[0], batch)?, expr.of),
            Op::Compare(how) => {
                let (left, right) = (self.eval(&args[0], batch)?, self.eval(&args[1], batch)?);
                compare::compare(*how, &left, &right, args[0].of)
            }
            Op::And => self.connect(args, false, batch)?,
            Op::Or => self.connect(args, true, batch)?,
            Op::Not => Column::Integers(self.eval(&args[0], batch)?.integers().map(|truth| truth ^ 1)),
            Op::IsNull => {
                let column = self.eval(&args[0], batch)?;
                let nulls = (0..batch.rows).map(|row| i64::from(column.is_null(row)));
                Column::Integers(Numbers::new(nulls.collect(), None))
            }
            Op::IsTrue => {
                let truths = self.eval(&args[0], batch)?;
                Column::Integers(Numbers::new(
                    truths.integers().iter().map(|truth| truth.unwrap_or(0)).collect(),
                    None,
                ))
            }
            Op::Compensate => {
                let (sums, errors) = (self.eval(&args[0], batch)?, self.eval(&args[1], batch)?);
                Column::Reals(pigiron_aggregate::compensated(sums.reals(), errors.reals()))
            }
            Op::Choose => self.choose(expr, batch)?,
            Op::Call { name, callback, .. } => self.call(name, *callback, expr, batch)?,
            Op::Guarded { parameters, body, callback } => {
                self.guarded(parameters, *body, *callback, expr, batch)?
            }
            Op::Nested { row, step, keeps_null } => {
                let bags = self.eval(&args[0], batch)?;
                let (results, nulls) = (
                    self.nested(*row, *step, bags.texts())?,
                    rows_where(batch.rows, |row| *keeps_null && bags.is_null(row)),
                );
                if nulls.is_empty() {
                    results
                } else {
                    results.patched(&nulls, &Column::nulls(expr.of, nulls.len()))
                }
            }
            Op::Cross { is_first_faster } => self.cross(&self.texts(args, batch)?, *is_first_faster)?,
            Op::Box => Column::Texts(datum::boxed(&self.eval(&args[0], batch)?, args[0].of)),
            Op::Unbox => datum::unboxed(self.eval(&args[0], batch)?.texts(), expr.of).column,
            Op::Tuple(is_spread) => self.tuple(args, is_spread, batch)?,
            Op::Flattened(width) => {
                Column::Texts(pigiron_nested::flattened(self.eval(&args[0], batch)?.texts(), *width))
            }
            Op::Width => tuples::widths(self.eval(&args[0], batch)?.texts(), args[0].of),
            Op::Sortable => {
                Column::Texts(pigiron_nested::sortable(self.eval(&args[0], batch)?.texts(), &*self.task)?)
            }
            Op::Item(index) if args[0].of == Type::Datum => self.field(&args[0], *index, batch)?,
            Op::Item(index) => record::item(&self.task, self.eval(&args[0], batch)?.texts(), *index),
            Op::SortKey(descending) => {
                let part = |(arg, &is_descending): (&Expr, _)| Part {
                    of: arg.of,
                    is_descending,
                    is_row: false,
                    is_serialised: false,
                };
                let codec = Codec {
                    parts: args.iter().zip(descending).map(part).collect(),
                    collation: Collation::ByValue,
                    is_tuple: true,
                };
                Column::Texts(codec.encode(&self.columns(args, batch)?, batch.rows))
            }
            Op::List => Column::Texts(list::of_columns(&self.texts(args, batch)?, batch.rows)),
            Op::Pad(fields) if expr.of == Type::Datum => {
                Column::Texts(pigiron_nested::tuples::padded(self.eval(&args[0], batch)?.texts(), *fields))
            }
            Op::Pad(items) => Column::Texts(list::padded(self.eval(&args[0], batch)?.texts(), *items)),
            Op::KeptRows { is_reversed } => {
                Column::Texts(pigiron_aggregate::kept_rows(self.eval(&args[0], batch)?.texts(), *is_reversed))
            }
            Op::Concatenate => Column::Texts(Texts::join(&self.texts(args, batch)?, b"", b"")),
            Op::QuoteCsv(quoting) => Column::Texts(quoting.fields(self.eval(&args[0], batch)?.texts())),
            Op::Delimit(delimiter) => Column::Texts(Texts::join(&self.texts(args, batch)?, delimiter, b"")),
        })
    }

    fn columns(&self, args: &[Expr], batch: &mut Batch) -> Result<Vec<Column>> {
        // `collect` would put three more frames on the stack for each level of an expression.
        let mut columns = Vec::with_capacity(args.len());
        for arg in args {
            columns.push(self.eval(arg, batch)?);
        }
        Ok(columns)
    }

    fn texts(&self, args: &[Expr], batch: &mut Batch) -> Result<Vec<Texts>> {
        Ok(self.columns(args, batch)?.iter().map(|column| column.texts().clone()).collect())
    }
}

/// `rows` copies of `expr`, if it is a constant.
fn constant(expr: &Expr, rows: usize) -> Option<Column> {
    Some(match &expr.op {
        Op::Null => Column::nulls(expr.of, rows),
        Op::Integer(integer) => Column::Integers(Numbers::new(vec![*integer; rows], None)),
        Op::Real(bits) => Column::Reals(Numbers::new(vec![f64::from_bits(*bits as u64); rows], None)),
        Op::Text(text) => Column::Texts(repeat(text, rows)),
        _ => return None,
    })
}

fn repeat(text: &[u8], rows: usize) -> Texts {
    let one: Texts = [Some(text)].into_iter().collect();
    one.with_spans(one.spans().repeat(rows))
}
