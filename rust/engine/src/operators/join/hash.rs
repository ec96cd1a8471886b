//! A hash join of two inputs, which spills both if its table would not fit.

use std::rc::Rc;

use pigiron_columns::{Chunk, Column, Numbers, Type};

use super::build_table::{BuildTable, Gathered, JoinSpec};
use super::keyed::Keyed;
use super::rounds::InRounds;
use crate::Result;
use crate::spill::{Partitions, Sorter, Spill};
use crate::stream::{self, Boxed, Poll, next};

/// `depth` is how often these rows have been spilled.
pub fn open(spec: Rc<JoinSpec>, probe: Boxed<Keyed>, build: Boxed<Keyed>, depth: u64) -> Boxed<Keyed> {
    let (own, gathered) = (Rc::clone(&spec), Gathered::new(&spec.reservation, spec.build.clone()));
    let add = move |held: &mut Build, rows: Keyed| {
        let columns = rows.into_columns()?;
        if let Build::Gathered(gathered) = held {
            if gathered.add(&columns) {
                return Ok(());
            }
            log::info!("a join's table does not fit in pigiron.memory, so its inputs are spilled");
            let mut partitions = Partitions::new(&own.task, depth);
            write(&mut partitions, gathered.columns.clone())?;
            *held = Build::Spilled(partitions);
        }
        if let Build::Spilled(partitions) = held { write(partitions, columns) } else { Ok(()) }
    };
    stream::collect(build, Build::Gathered(gathered), add, move |build| match build {
        Build::Gathered(gathered) => Ok(in_memory(&spec, gathered, probe)),
        Build::Spilled(build) if spec.keeps_order => Ok(spilled_in_order(&spec, probe, build.finish()?)),
        Build::Spilled(build) => Ok(spilled(spec, probe, build.finish()?, depth)),
    })
}

enum Build {
    Gathered(Gathered),
    Spilled(Partitions),
}

fn write(partitions: &mut Partitions, columns: Vec<Column>) -> Result<()> {
    partitions.write(Chunk::new(columns), |rows| rows.columns[0].clone())
}

fn in_memory(spec: &Rc<JoinSpec>, gathered: Gathered, mut probe: Boxed<Keyed>) -> Boxed<Keyed> {
    let (mut table, keeps_probe) = (BuildTable::new(spec, gathered), spec.keeps_probe);
    if spec.is_only_table {
        spec.reservation.settle();
    }
    stream::from_fn(move || {
        loop {
            if let Some(joined) = table.next_matches() {
                return Ok(Poll::Ready(joined));
            }
            let Some(rows) = next!(probe) else { return Ok(table.next_unmatched().into()) };
            table.probe(rows, keeps_probe)?;
        }
    })
}

/// Spills the probe side too, and joins a partition at a time.
fn spilled(spec: Rc<JoinSpec>, probe: Boxed<Keyed>, build: Vec<Spill>, depth: u64) -> Boxed<Keyed> {
    let add = |partitions: &mut Partitions, rows: Keyed| write(partitions, rows.into_columns()?);
    stream::collect(probe, Partitions::new(&spec.task, depth), add, move |probe| {
        let spec = Rc::new(JoinSpec { is_only_table: false, ..JoinSpec::clone(&spec) });
        let all: u64 = build.iter().map(Spill::bytes).sum();
        Ok(stream::flat_map(stream::of(probe.finish()?.into_iter().zip(build)), move |(probe, build)| {
            // A partition that holds most of the build side is one key, which no further spill would divide.
            Ok(if build.bytes() > all / 4 * 3 {
                Box::new(InRounds::new(&spec, probe, build))
            } else {
                open(Rc::clone(&spec), keyed(Box::new(probe)), keyed(Box::new(build)), depth + 1)
            })
        }))
    })
}

fn keyed(rows: Boxed<Chunk>) -> Boxed<Keyed> {
    stream::map(rows, |rows| Ok(Some(Keyed::Computed(rows.columns))))
}

/// Numbers the probe side's rows, and sorts the result by those numbers. Padded build rows come last.
fn spilled_in_order(spec: &JoinSpec, probe: Boxed<Keyed>, build: Vec<Spill>) -> Boxed<Keyed> {
    let (mut numbered, number_column, mut count) = (spec.clone(), spec.probe.len(), 0);
    numbered.probe.push(Column::nulls(Type::Long, 0));
    numbered.keeps_order = false;
    let probe = stream::map(probe, move |rows| {
        let mut columns = rows.into_columns()?;
        let first = count;
        count = first + columns[0].len() as i64;
        columns.push(Column::Integers(Numbers::new((first..count).collect(), None)));
        Ok(Some(Keyed::Computed(columns)))
    });
    let add = move |sorter: &mut Sorter, rows: Keyed| {
        let mut columns = rows.into_columns()?;
        let numbers = columns.remove(number_column);
        let keys = numbers.integers().iter().map(|number| Some(number.unwrap_or(i64::MAX).to_be_bytes()));
        columns.insert(0, Column::Texts(keys.collect()));
        let mut slices = Chunk::new(columns).slices(crate::memory::BATCH_BYTES);
        slices.try_for_each(|rows| if sorter.add(&rows) { Ok(()) } else { sorter.spill() })
    };
    let sorter = Sorter::new(&spec.task, spec.task.reserve());
    stream::collect(spilled(Rc::new(numbered), probe, build, 0), sorter, add, |mut sorter| {
        Ok(stream::map(sorter.finish()?, |mut rows| Ok(Some(Keyed::Computed(rows.columns.split_off(1))))))
    })
}
