//! FLATTEN of a bag: a row for each of its tuples.

use std::rc::Rc;

use pigiron_columns::Column;
use pigiron_nested::Children;
use pigiron_plan::ValueId;

use crate::Error;
use crate::batch::Batch;
use crate::eval::Evaluator;
use crate::memory::BATCH_BYTES;
use crate::stream::{self, Boxed};

/// `kept` are the values that are needed afterwards, which may include `tuple`.
pub fn open(
    evaluator: &Evaluator,
    input: Boxed<Batch>,
    bag: ValueId,
    tuple: ValueId,
    kept: &[ValueId],
) -> Boxed<Batch> {
    let parents: Vec<_> = kept.iter().copied().filter(|&value| value != tuple).collect();
    let (evaluator, values): (_, Rc<[_]>) = (evaluator.clone(), [&parents[..], &[tuple]].concat().into());
    stream::flat_map(input, move |mut batch| {
        let bags = evaluator.value(bag, &mut batch)?.texts().clone();
        let (mut children, rows) =
            (Children::new(bags).ok_or(Error::NotA("bag"))?, evaluator.chunk(&parents, &mut batch)?);
        let (task, values) = (Rc::clone(&evaluator.task), Rc::clone(&values));
        Ok(stream::chain(move || {
            let batches = children.next(&*task)?.map(|(tuples, parents)| {
                let (mut rows, values) = (rows.take(&parents), Rc::clone(&values));
                rows.columns.push(Column::Texts(tuples));
                stream::of(rows.slices(2 * BATCH_BYTES).map(move |rows| Batch::of(rows, &values)))
            });
            task.keep_alive().map(|()| batches.into())
        }))
    })
}
