//! Functions: natively where a kernel is sure, and by Pig's own operator for the other rows.

use std::rc::Rc;

use pigiron_columns::{Chunk, Column, NO_ROW, Partial, Type, datum};
use pigiron_functions::{Argument, Ask, Kernel};
use pigiron_plan::{Expr, ValueId};
use pigiron_text::surrogates;

use super::{Evaluator, constant};
use crate::Result;
use crate::batch::Batch;
use crate::counters::Count;
use crate::memory::BATCH_BYTES;
use crate::wire::rows;

/// Something that the JVM computes.
#[derive(Clone, Copy)]
pub enum Callback {
    /// One of the plan's callbacks.
    Numbered(usize),
    /// Pig's cast from this type.
    Cast(Type),
}

impl Evaluator {
    pub(super) fn call(&self, name: &str, callback: usize, call: &Expr, batch: &mut Batch) -> Result<Column> {
        let column = if name == ":scalar" {
            // It is the same in every row.
            let one = Chunk { rows: batch.rows.min(1), columns: Vec::new() };
            self.ask_jvm(Callback::Numbered(callback), one, call.of)?.take(&vec![0; batch.rows])
        } else {
            self.call_for_each_row(name, callback, call, batch)?
        };
        Ok(self.noting_width(column))
    }

    /// Lets later batches be smaller if the values that are computed for them are large.
    pub(super) fn noting_width(&self, column: Column) -> Column {
        if let Column::Texts(texts) = &column {
            self.task.widest_value.update(|widest| widest.max(texts.text_bytes() / texts.len().max(1)));
        }
        column
    }

    pub(super) fn guarded(
        &self,
        parameters: &[ValueId],
        body: ValueId,
        callback: usize,
        call: &Expr,
        batch: &mut Batch,
    ) -> Result<Column> {
        let (args, mut typed, mut undecided) =
            (self.columns(&call.args, batch)?, Batch::of_rows(batch.rows), Vec::new());
        for ((column, arg), &parameter) in args.iter().zip(&call.args).zip(parameters) {
            let of = self.task.plan.values[parameter].of;
            let own = if arg.of == of { column.clone().into() } else { datum::unboxed(column.texts(), of) };
            typed.remember(parameter, own.column);
            undecided.extend(own.undecided);
        }
        if undecided.is_empty() {
            return self.value(body, &mut typed);
        }
        undecided.sort_unstable();
        undecided.dedup();
        let fitting: Vec<_> =
            (0..batch.rows as u32).filter(|row| undecided.binary_search(row).is_err()).collect();
        let column = Column::nulls(call.of, batch.rows)
            .patched(&fitting, &self.value(body, &mut typed.select(&fitting))?);
        self.settle(Partial { column, undecided }, Callback::Numbered(callback), &args, call.of)
    }

    fn call_for_each_row(
        &self,
        name: &str,
        callback: usize,
        call: &Expr,
        batch: &mut Batch,
    ) -> Result<Column> {
        let args = self.columns(&call.args, batch)?;
        let partial = match self.kernel(name, callback, &call.args) {
            Some(kernel) => apply(&kernel, &args, &call.args, batch.rows),
            None => Partial {
                column: Column::nulls(call.of, batch.rows),
                undecided: (0..batch.rows as u32).collect(),
            },
        };
        // The callback has its own copy of the constants.
        let varying = args.into_iter().zip(&call.args).filter(|(_, arg)| constant(arg, 0).is_none());
        self.settle(
            partial,
            Callback::Numbered(callback),
            &varying.map(|(column, _)| column).collect::<Vec<_>>(),
            call.of,
        )
    }

    fn kernel(&self, name: &str, callback: usize, args: &[Expr]) -> Option<Rc<Kernel>> {
        let look_up = || {
            let arguments: Vec<_> =
                args.iter().map(|arg| Argument { of: arg.of, constant: constant(arg, 1) }).collect();
            let is_withheld = self.task.settings.withheld.iter().any(|withheld| withheld == name);
            let host = self.task.host.clone();
            // Without an answer, the rows that need it are left to Pig.
            let ask: Ask = Rc::new(move |question, argument| {
                host.convention(question, argument).ok().filter(|answer| !answer.is_empty())
            });
            pigiron_functions::kernel(name, &arguments, &ask).filter(|_| !is_withheld).map(Rc::new)
        };
        self.kernels.borrow_mut().entry(callback).or_insert_with(look_up).clone()
    }

    /// Has the JVM compute the rows that a kernel left undecided.
    pub(super) fn settle(
        &self,
        partial: Partial,
        callback: Callback,
        args: &[Column],
        of: Type,
    ) -> Result<Column> {
        let Partial { column, undecided } = partial;
        if undecided.is_empty() {
            return Ok(column);
        }
        let args = Chunk { rows: column.len(), columns: args.to_vec() }.take(&undecided);
        Ok(column.patched(&undecided, &self.ask_jvm(callback, args, of)?))
    }

    /// Has the JVM compute a value for each row of `args`. Each call is bounded in bytes, both ways.
    pub fn ask_jvm(&self, callback: Callback, args: Chunk, of: Type) -> Result<Column> {
        self.task.count(Count::JvmValues, args.rows);
        let mut answers: Option<Column> = None;
        for mut slice in args.slices(BATCH_BYTES) {
            while slice.rows > 0 {
                let (host, rows) = (&self.task.host, rows::encode(&slice.columns, slice.rows));
                let answered = match callback {
                    Callback::Numbered(callback) => host.compute(callback, &rows)?,
                    Callback::Cast(from) => host.cast(from, of, &rows)?,
                };
                let more = rows::decode(answered, &[of]).columns.remove(0);
                slice = slice.take(&(more.len() as u32..slice.rows as u32).collect::<Vec<_>>());
                match &mut answers {
                    Some(answers) => answers.append(&more),
                    None => answers = Some(more),
                }
                self.task.keep_alive()?;
            }
        }
        Ok(answers.unwrap_or_else(|| Column::nulls(of, 0)))
    }
}

/// Kernels take only valid UTF-8, so rows with a lone surrogate are hidden from them.
fn apply(kernel: &Kernel, columns: &[Column], args: &[Expr], rows: usize) -> Partial {
    let chararrays = columns.iter().zip(args).filter(|(_, arg)| arg.of == Type::Chararray);
    let hidden: Vec<u32> = chararrays.flat_map(|(column, _)| surrogates::rows(column.texts())).collect();
    if hidden.is_empty() {
        return kernel(columns);
    }
    let mut shown: Vec<u32> = (0..rows as u32).collect();
    hidden.iter().for_each(|&row| shown[row as usize] = NO_ROW);
    let mut partial = kernel(&columns.iter().map(|column| column.take(&shown)).collect::<Vec<_>>());
    partial.undecided.extend(hidden);
    partial.undecided.sort_unstable();
    partial.undecided.dedup();
    partial
}
