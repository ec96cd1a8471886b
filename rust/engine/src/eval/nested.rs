//! The steps of a nested block. Each reads the tuples of a column of bags in batches, and computes on
//! them as on any other rows, so a bag may be larger than memory.

use pigiron_columns::datum::{self, Datum, tag};
use pigiron_columns::{Chunk, Column, Numbers, Texts, Type};
use pigiron_nested::{BagsBuilder, Children};
use pigiron_plan::{Function, Step, ValueId};

use super::Evaluator;
use crate::batch::Batch;
use crate::operators::{aggregate, limit};
use crate::spill::Sorter;
use crate::stream::Poll;
use crate::{Error, Result};

impl Evaluator {
    pub(super) fn nested(&self, row: ValueId, step: Step, bags: &Texts) -> Result<Column> {
        let body = |tuples: &Texts| {
            self.value(step.body(), &mut Batch::of(Chunk::new(vec![Column::Texts(tuples.clone())]), &[row]))
        };
        let mut built = BagsBuilder::new(&*self.task, bags.text_bytes());
        match step {
            Step::Aggregate { function, value } => return self.aggregate(function, value, bags, body),
            Step::Sort(_) | Step::Distinct(_) => {
                self.sort(bags, body, matches!(step, Step::Distinct(_)), &mut built)?
            }
            Step::Map(_) => self.each_batch(bags, |tuples, parents| {
                add(&mut built, parents, body(tuples)?.texts(), |_| true)
            })?,
            Step::Filter(_) => self.each_batch(bags, |tuples, parents| {
                let truths = body(tuples)?;
                add(&mut built, parents, tuples, |row| truths.integers().get(row) == Some(1))
            })?,
            Step::Limit(rows) => {
                let (limit, mut counts) = (limit::row_count(self, rows)?, vec![0; bags.len()]);
                self.each_batch(bags, |tuples, parents| {
                    add(&mut built, parents, tuples, |row| {
                        counts[parents[row] as usize] += 1;
                        counts[parents[row] as usize] <= limit
                    })
                })?;
            }
        }
        Ok(self.noting_width(Column::Texts(built.finish(bags.len()))))
    }

    /// Passes on each batch of the bags' tuples, with the row that each is from.
    fn each_batch(&self, bags: &Texts, mut take: impl FnMut(&Texts, &[u32]) -> Result<()>) -> Result<()> {
        let mut children = Children::new(bags.clone()).ok_or(Error::NotA("bag"))?;
        while let Some((tuples, parents)) = children.next(&*self.task)? {
            take(&tuples, &parents)?;
            self.task.keep_alive()?;
        }
        Ok(())
    }

    fn aggregate(
        &self,
        function: Function,
        value: ValueId,
        bags: &Texts,
        body: impl Fn(&Texts) -> Result<Column>,
    ) -> Result<Column> {
        let of = self.task.plan.values[value].of;
        let mut accumulator = aggregate::native(function, of)
            .ok_or_else(|| Error::Internal(format!("{function:?} is nested")))?;
        let mut update = |values: Column, parents: &[u32]| {
            accumulator.update(parents, bags.len(), &[values, Column::nulls(Type::Double, 0)]);
        };
        update(Column::nulls(of, 0), &[]);
        self.each_batch(bags, |tuples, parents| body(tuples).map(|values| update(values, parents)))?;
        Ok(match &accumulator.finish()[..] {
            [sums, errors] => Column::Reals(pigiron_aggregate::compensated(sums.reals(), errors.reals())),
            results => results[0].clone(),
        })
    }

    /// Sorts the tuples of all the bags at once, with their bag's row as the first key.
    fn sort(
        &self,
        bags: &Texts,
        key: impl Fn(&Texts) -> Result<Column>,
        is_distinct: bool,
        built: &mut BagsBuilder,
    ) -> Result<()> {
        let mut sorter = Sorter::new(&self.task, self.task.reserve());
        self.each_batch(bags, |tuples, parents| {
            let firsts: Texts = parents.iter().map(|parent| Some(parent.to_be_bytes())).collect();
            let keys = Column::Texts(Texts::join(&[firsts, key(tuples)?.texts().clone()], b"", b""));
            let parents =
                Column::Integers(Numbers::new(parents.iter().map(|&parent| parent.into()).collect(), None));
            if sorter.add(&Chunk::new(vec![keys, Column::Texts(tuples.clone()), parents])) {
                Ok(())
            } else {
                sorter.spill()
            }
        })?;
        let (mut sorted, mut last_key) = (sorter.finish()?, Vec::new());
        while let Poll::Ready(Chunk { columns, .. }) = sorted.poll()? {
            let (keys, mut previous) = (columns[0].texts(), Some(&last_key[..]));
            let parents: Vec<_> =
                columns[2].integers().values().iter().map(|&parent| parent as u32).collect();
            add(built, &parents, columns[1].texts(), |row| {
                !is_distinct || std::mem::replace(&mut previous, keys.get(row)) != keys.get(row)
            })?;
            last_key = previous.unwrap_or_default().to_vec();
        }
        Ok(())
    }

    pub(super) fn cross(&self, bags: &[Texts], is_first_faster: bool) -> Result<Column> {
        let (fast, slow) = if is_first_faster { (&bags[0], &bags[1]) } else { (&bags[1], &bags[0]) };
        let (mut built, mut joined) =
            (BagsBuilder::new(&*self.task, fast.text_bytes() + slow.text_bytes()), Vec::new());
        self.each_batch(slow, |outers, parents| {
            self.each_batch(&fast.take(parents), |inners, rows| {
                for (inner, &row) in inners.datums().zip(rows) {
                    let outer = outers.get(row as usize).map(Datum);
                    let pair = if is_first_faster { [inner, outer] } else { [outer, inner] };
                    joined.clear();
                    let fill = |out: &mut Vec<u8>| {
                        pair.into_iter().flatten().for_each(|tuple| out.extend(tuple.payload()))
                    };
                    datum::write_with(tag::TUPLE, &mut joined, fill);
                    built.add(parents[row as usize], Datum(&joined))?;
                }
                Ok(())
            })
        })?;
        Ok(self.noting_width(Column::Texts(built.finish(fast.len()))))
    }
}

/// Adds the items that `keeps` accepts to the bags of their parents.
#[inline]
fn add(
    built: &mut BagsBuilder,
    parents: &[u32],
    items: &Texts,
    mut keeps: impl FnMut(usize) -> bool,
) -> Result<()> {
    for (row, item) in items.datums().enumerate().filter(|(row, _)| keeps(*row)) {
        built.add(parents[row], item.unwrap_or(Datum::NULL))?;
    }
    Ok(())
}
