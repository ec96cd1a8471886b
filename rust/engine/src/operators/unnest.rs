//! FLATTEN of a bag that an aggregate has collected: a row for each of the bag's rows.

use std::rc::Rc;

use pigiron_columns::list;
use pigiron_plan::ValueId;

use crate::batch::Batch;
use crate::eval::Evaluator;
use crate::memory::BATCH_BYTES;
use crate::stream::{self, Boxed};
use crate::wire::rows::{self, Assembled};

/// `kept` are the values that are needed afterwards, which may include the bag's `fields`.
pub fn open(
    evaluator: &Evaluator,
    input: Boxed<Batch>,
    bag: ValueId,
    fields: &[ValueId],
    kept: &[ValueId],
) -> Boxed<Batch> {
    let (evaluator, types) = (evaluator.clone(), evaluator.task.plan.types(fields));
    let parents: Vec<_> = kept.iter().copied().filter(|value| !fields.contains(value)).collect();
    let values: Rc<[_]> = [&parents, fields].concat().into();
    stream::flat_map(input, move |mut batch| {
        let (mut children, mut parent_rows) = (Assembled::default(), Vec::new());
        for (parent, items) in (0..).zip(evaluator.value(bag, &mut batch)?.texts().iter()) {
            // The items are sort keys and rows in turn.
            for row in list::items(items.unwrap_or_default()).skip(1).step_by(2) {
                children.push(row.unwrap_or_default());
                parent_rows.push(parent);
            }
        }
        let mut rows = evaluator.chunk(&parents, &mut batch)?.take(&parent_rows);
        rows.columns.extend(rows::decode(children.finish().to_vec(), &types).columns);
        let values = Rc::clone(&values);
        Ok(stream::of(rows.slices(BATCH_BYTES).map(move |rows| Batch::of(rows, &values))))
    })
}
