//! Prints datums for STORE. The text of a large bag is given a run at a time.

use std::collections::BTreeSet;
use std::ops::Bound;

use pigiron_columns::datum::{Datum, Items, tag};
use pigiron_columns::{Chunk, Column, Texts, TextsBuilder, Type, list};
use pigiron_nested::RunStore;
use pigiron_nested::printing::Printer;

use crate::Result;
use crate::eval::{Callback, Evaluator};
use crate::pipeline::drain;
use crate::stream::{self, Boxed};

pub struct Printing {
    evaluator: Evaluator,
    /// Whether references to runs may stay in the printed columns, until [`Self::with_runs`].
    defers_runs: bool,
    runs: Vec<Vec<u8>>,
}

impl Printing {
    pub fn new(evaluator: &Evaluator, defers_runs: bool) -> Self {
        Self { evaluator: evaluator.clone(), defers_runs, runs: Vec::new() }
    }

    /// The text of each datum or, if `is_listed`, a list of the texts of each tuple's fields.
    pub fn column(&mut self, datums: &Texts, is_listed: bool) -> Result<Texts> {
        if !is_listed {
            return self.each(datums);
        }
        let fields = datums.datums().flatten().flat_map(Datum::items).map(|field| datums.span_of(field));
        let printed = self.each(&datums.with_spans(fields.collect()))?;
        let (mut lists, mut printed) =
            (TextsBuilder::with_capacity(datums.len(), list::size_of_items(&printed)), printed.iter());
        for tuple in datums.datums().flatten() {
            lists.push_with(|out| tuple.items().for_each(|_| list::push(out, printed.next().flatten())));
        }
        Ok(lists.finish())
    }

    fn each(&mut self, datums: &Texts) -> Result<Texts> {
        let texts = self.print(|printer| {
            let mut texts = TextsBuilder::with_capacity(datums.len(), datums.text_bytes());
            for datum in datums.datums() {
                match datum {
                    Some(datum) => texts.push_with(|out| printer.write(datum, out)),
                    None => texts.push(None),
                }
            }
            texts.finish()
        })?;
        if self.defers_runs || self.runs.is_empty() {
            return Ok(texts);
        }
        let whole = |text: &[u8]| {
            let mut whole = Vec::new();
            drain(&mut self.with_runs(text.to_vec()), |piece| Ok((whole.extend(piece), true).1))
                .map(|()| whole)
        };
        let texts = texts.iter().map(|text| text.map(whole).transpose()).collect();
        self.runs.clear();
        texts
    }

    /// Runs `write`, and runs it again if the JVM had to print some values.
    fn print<T>(&mut self, write: impl Fn(&mut Printer) -> T) -> Result<T> {
        let mut printer = Printer::default();
        let printed = write(&mut printer);
        self.runs.append(&mut printer.runs);
        if printer.undecided.is_empty() {
            return Ok(printed);
        }
        let undecided = Chunk::new(vec![Column::Texts(printer.undecided.finish())]);
        let decided = self.evaluator.ask_jvm(Callback::Cast(Type::Datum), undecided, Type::Bytearray)?;
        Ok(write(&mut Printer::with_decided(decided.texts().clone())))
    }

    /// The text in pieces, with each reference to a run replaced by the run's own text. A reference
    /// names a new temporary file, so no user's text is mistaken for one.
    pub fn with_runs(&self, text: Vec<u8>) -> Boxed<Vec<u8>> {
        if self.runs.is_empty() {
            return stream::of(std::iter::once(text));
        }
        let (mut pieces, mut from) = (Vec::new(), 0);
        let known: BTreeSet<_> = self.runs.iter().map(Vec::as_slice).collect();
        for at in memchr::memchr_iter(tag::RUN, &text) {
            let run = known.range::<[u8], _>((Bound::Unbounded, Bound::Included(&text[at..]))).next_back();
            if let Some(run) = run.filter(|run| at >= from && text[at..].starts_with(run)) {
                pieces.extend([(text[from..at].to_vec(), false), (run.to_vec(), true)]);
                from = at + run.len();
            }
        }
        pieces.push((text[from..].to_vec(), false));
        let evaluator = self.evaluator.clone();
        stream::flat_map(stream::of(pieces.into_iter()), move |(mut piece, is_run)| {
            let mut inner = Self::new(&evaluator, true);
            if is_run {
                let tuples = evaluator.task.load(Datum(&piece))?;
                piece = inner.print(|printer| {
                    let mut text = Vec::with_capacity(tuples.len());
                    printer.write_all(Items(&tuples), &mut text);
                    text
                })?;
            }
            Ok(inner.with_runs(piece))
        })
    }
}
