//! Functions: natively where a kernel is sure, and by Pig's own operator for the other rows.

use std::rc::Rc;

use pigiron_columns::{Column, NO_ROW, Partial, Type};
use pigiron_functions::{Argument, Kernel};

use super::{Evaluator, constant, surrogates};
use crate::Result;
use crate::batch::Batch;
use crate::plan::Expr;
use crate::task::Count;
use crate::wire::rows;

impl Evaluator {
    pub(super) fn call(&self, name: &str, routine: i32, call: &Expr, batch: &mut Batch) -> Result<Column> {
        if name == "scalar" {
            // It is the same in every row.
            let undecided = (0..batch.rows.min(1) as u32).collect();
            let one =
                self.settle(Partial { column: Column::nulls(call.of, 1), undecided }, routine, &[], call.of)?;
            return Ok(one.take(&vec![0; batch.rows]));
        }
        let args = call.args.iter().map(|arg| self.eval(arg, batch)).collect::<Result<Vec<_>>>()?;
        let partial = match self.kernel(name, routine, &call.args) {
            Some(kernel) => apply(&kernel, &args, &call.args, batch.rows),
            None => Partial {
                column: Column::nulls(call.of, batch.rows),
                undecided: (0..batch.rows as u32).collect(),
            },
        };
        // The routine has its own copy of the constants.
        let varying = args.into_iter().zip(&call.args).filter(|(_, arg)| constant(arg, 0).is_none());
        self.settle(partial, routine, &varying.map(|(column, _)| column).collect::<Vec<_>>(), call.of)
    }

    fn kernel(&self, name: &str, routine: i32, args: &[Expr]) -> Option<Rc<Kernel>> {
        let look_up = || {
            let arguments: Vec<_> =
                args.iter().map(|arg| Argument { of: arg.of, constant: constant(arg, 1) }).collect();
            let is_withheld = self.task.settings.withheld.iter().any(|withheld| withheld == name);
            pigiron_functions::kernel(name, &arguments).filter(|_| !is_withheld).map(Rc::new)
        };
        self.kernels.borrow_mut().entry(routine).or_insert_with(look_up).clone()
    }

    /// Has the JVM compute the rows that a kernel left undecided.
    pub(super) fn settle(&self, partial: Partial, routine: i32, args: &[Column], of: Type) -> Result<Column> {
        let Partial { column, undecided } = partial;
        if undecided.is_empty() {
            return Ok(column);
        }
        self.task.count(Count::JvmValues, undecided.len());
        let args: Vec<_> = args.iter().map(|arg| arg.take(&undecided)).collect();
        let answers = self.task.host.compute(routine, &rows::encode(&args, undecided.len()))?;
        let (_, answers) = rows::decode(answers, &[of]);
        Ok(column.patched(&undecided, &answers[0]))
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
