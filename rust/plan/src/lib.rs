//! Plans: their types, the rules that optimise them, and their cutting into stages.
//!
//! A plan is a graph of nodes, which decide the rows, and a table of values, which are the columns.
//! There is no projection node: a value is computed when something first asks for it, on the rows
//! that are left by then. The types here are the only definition of the JSON that Java writes.

mod context;
mod explain;
mod expr;
mod graph;
mod node;
mod prune;
mod rules;
mod sample;
mod stages;
mod tasks;

pub use context::{Context, FileInfo, LoadInfo, Size};
pub use expr::{Comparison, Expr, Function, Op, Step, ValueId};
pub use graph::{Plan, from_json};
pub use node::*;
pub use sample::{CommonKey, Sample, Sampler};
pub use stages::{SideUse, Sink, Source, Stage};
pub use tasks::TaskSize;

/// Optimises a script's plan and cuts it into stages. Each stage comes after those that feed it.
pub fn optimise(mut plan: Plan, context: &Context, sampler: &dyn Sampler) -> (Vec<Stage>, Vec<Note>) {
    let notes = rules::apply(&mut plan, context, sampler);
    let mut stages = stages::cut(&plan, context);
    tasks::size(&mut stages, context);
    (stages, notes)
}

/// What the planner decided about one of the script's operators, for the log.
#[derive(Debug, PartialEq, Eq)]
pub enum Note {
    /// The operator, by its number in Java, and how it runs.
    Strategy(usize, String),
    /// A sentence of its own.
    Remark(String),
}
