//! RANK. A task numbers the rows of each segment from 1, and a later stage adds what came before.

use std::collections::BTreeMap;
use std::rc::Rc;

use pigiron_columns::{Chunk, Column, Numbers};
use pigiron_plan::{Rank, ValueId};

use crate::batch::Batch;
use crate::eval::Evaluator;
use crate::memory::BATCH_BYTES;
use crate::segment;
use crate::stream::{self, Boxed};

/// How many ranks each segment used, by the segment's origin.
type Totals = BTreeMap<Vec<u8>, i64>;

pub fn number(evaluator: &Evaluator, input: Boxed<Batch>, rank: &Rank) -> Boxed<Batch> {
    let (evaluator, rank) = (evaluator.clone(), rank.clone());
    let (mut segment, mut rows, mut current, mut last_key) = (0, 0, 0, None::<Vec<u8>>);
    stream::map(input, move |mut batch| {
        if std::mem::replace(&mut segment, evaluator.task.segment.number.get()) != segment {
            (rows, current, last_key) = (0, 0, None);
        }
        let keys = evaluator.encoded_key(&rank.key, &mut batch)?;
        let mut previous = last_key.as_deref();
        let ranks = keys.iter().map(|key| {
            rows += 1;
            if std::mem::replace(&mut previous, key) != key || rank.key.parts.is_empty() {
                current = if rank.is_dense { current + 1 } else { rows };
            }
            current
        });
        batch.remember(rank.output, Column::Integers(Numbers::new(ranks.collect(), None)));
        last_key = previous.map(<[u8]>::to_vec);
        Ok(Some(batch))
    })
}

/// A segment's blocks may be divided among tasks. Dense ranks then give the greatest, and others a count.
pub fn totals(
    evaluator: &Evaluator,
    input: Boxed<Batch>,
    rank: ValueId,
    is_dense: bool,
    outputs: [ValueId; 2],
) -> Boxed<Batch> {
    let evaluator = evaluator.clone();
    let add = move |totals: &mut Totals, mut batch: Batch| {
        let ranks = evaluator.value(rank, &mut batch)?;
        let more = if is_dense { ranks.integers().values()[batch.rows - 1] } else { batch.rows as i64 };
        add_total(totals, segment::sender(&evaluator.task.segment.place.borrow()), more, is_dense);
        Ok(())
    };
    stream::collect(input, Totals::new(), add, move |totals| {
        let origins = Column::Texts(totals.keys().map(Some).collect());
        let rows = Chunk::new(vec![origins, Column::Integers(totals.values().copied().map(Some).collect())]);
        Ok(stream::of(rows.slices(BATCH_BYTES).map(move |rows| Batch::of(rows, &outputs))))
    })
}

fn add_total(totals: &mut Totals, origin: &[u8], more: i64, is_dense: bool) {
    let total = totals.entry(origin.to_vec()).or_default();
    *total = if is_dense { more.max(*total) } else { *total + more };
}

/// The values that [`add_offsets`] works with.
pub struct Offsets {
    pub rank: ValueId,
    pub output: ValueId,
    pub totals: [ValueId; 2],
    pub is_dense: bool,
}

pub fn add_offsets(
    evaluator: &Evaluator,
    input: Boxed<Batch>,
    totals: Boxed<Batch>,
    values: Offsets,
) -> Boxed<Batch> {
    let (own, evaluator) = (evaluator.clone(), evaluator.clone());
    let add = move |totals: &mut Totals, mut batch: Batch| {
        let columns = own.values(&values.totals, &mut batch)?;
        let rows = columns[0].texts().iter().flatten().zip(columns[1].integers().values());
        rows.for_each(|(origin, &more)| add_total(totals, origin, more, values.is_dense));
        Ok(())
    };
    stream::collect(totals, Totals::new(), add, move |mut offsets| {
        offsets.values_mut().fold(0, |before, total| before + std::mem::replace(total, before));
        let task = Rc::clone(&evaluator.task);
        Ok(stream::map(input, move |mut batch| {
            let offset = offsets.get(segment::sender(&task.segment.place.borrow())).copied();
            let offset = offset
                .ok_or_else(|| crate::Error::Internal("RANK got rows that it had not counted".into()))?;
            let ranks = evaluator.value(values.rank, &mut batch)?.integers().map(|rank| rank + offset);
            batch.remember(values.output, Column::Integers(ranks));
            Ok(Some(batch))
        }))
    })
}
