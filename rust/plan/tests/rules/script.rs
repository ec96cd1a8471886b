//! A plan with its files and their samples, and the stages that the planner makes of it.

use std::collections::HashMap;

use pigiron_plan::{
    Context, FileInfo, Layout, LoadInfo, Note, Plan, Sample, Sampler, Size, Source, Stage, optimise,
};
use serde_json::json;

use crate::builder::{Builder, Relation};
use crate::{GB, MB};

pub struct Script {
    pub plan: Builder,
    pub context: Context,
    /// By the alias of their LOAD. Any other LOAD cannot be sampled.
    pub samples: HashMap<&'static str, Sample>,
}

impl Script {
    pub fn on_tez() -> Self {
        let context = Context {
            is_tez: true,
            memory: GB,
            largest_broadcast: 64 * MB,
            bytes_per_reducer: GB,
            most_reducers: 999,
            has_estimator: false,
            has_parallel: false,
            skew_share: 0.5,
            sort_buffer: [100 << 20, 200 << 20],
            loads: Vec::new(),
        };
        Self { plan: Builder::default(), context, samples: HashMap::new() }
    }

    pub fn on_map_reduce() -> Self {
        let mut script = Self::on_tez();
        script.context.is_tez = false;
        script
    }

    /// One file on the cluster's own file system, with three columns of longs.
    pub fn load(&mut self, alias: &str, bytes: u64) -> Relation {
        self.context.loads.push(LoadInfo {
            alias: alias.into(),
            size: Size { bytes, is_known: true },
            files: vec![FileInfo { len: bytes, is_searchable: true }],
            is_stable: true,
            is_stored_earlier: false,
            is_near: true,
            split_bytes: Some(128 * MB),
        });
        let columns = [0, 1, 2].map(|index| self.plan.field("long", index));
        self.plan.scan(self.context.loads.len() - 1, columns.len(), &columns)
    }

    /// Keeps the rows that have a last column.
    pub fn filter(&mut self, input: &Relation) -> Relation {
        let condition = self.plan.is_present(input.columns[input.columns.len() - 1]);
        self.plan.filter(input, condition)
    }

    /// An inner join on the first columns.
    pub fn join(&mut self, asked: &str, inputs: [&Relation; 2], layout: Layout) -> Relation {
        self.plan.join(asked, &inputs.map(|input| (input, &input.columns[..1], false)), layout)
    }

    /// Each value of one column, and the number of its rows.
    pub fn count(&mut self, input: &Relation, column: usize, layout: Layout) -> Relation {
        let mut groups = self.plan.group(input, &[input.columns[column]], layout);
        let one = self.plan.value("boolean", json!({"integer": 1}), &[]);
        groups.columns.push(self.plan.accumulated("long", "sum", one, &[]));
        groups
    }

    pub fn order(
        &mut self,
        input: &Relation,
        column: usize,
        limit: Option<usize>,
        layout: Layout,
    ) -> Relation {
        self.plan.sort(input, &[], &[(input.columns[column], false)], limit, layout)
    }

    pub fn store(&mut self, input: &Relation) {
        self.plan.store(input, &input.columns);
    }

    pub fn stages(&self) -> Vec<Stage> {
        optimise(self.plan.plan(), &self.context, self).0
    }

    pub fn notes(&self) -> Vec<Note> {
        optimise(self.plan.plan(), &self.context, self).1
    }

    /// Each stage is expected as the stages that feed it, by their numbers, and its description.
    #[track_caller]
    pub fn assert_stages(&self, expected: &[&str]) {
        assert_eq!(self.stages().iter().map(describe).collect::<Vec<_>>(), expected);
    }
}

fn describe(stage: &Stage) -> String {
    let source = match &stage.source {
        Source::Load { is_merged: false, .. } => "splits".into(),
        Source::Load { is_merged: true, .. } => "single splits".into(),
        Source::Pig { columns, .. } => format!("columns {columns:?}"),
        Source::Split(sender) => format!("split of {sender}"),
        Source::Union(senders) => format!("union of {senders:?}"),
        Source::Shuffle { senders, reducers } => {
            format!("{senders:?} to {}{}", if reducers.is_fixed { "" } else { "about " }, reducers.count)
        }
    };
    let broadcasts =
        if stage.broadcasts.is_empty() { String::new() } else { format!(" after {:?}", stage.broadcasts) };
    format!("{source}{broadcasts}: {}", stage.description)
}

impl Sampler for Script {
    fn sample(&self, _plan: Plan, load: &LoadInfo, _windows: u64) -> Option<Sample> {
        self.samples.get(load.alias.as_str()).cloned()
    }

    fn order_files(&self, _plan: Plan, _load: &LoadInfo) -> Option<Vec<usize>> {
        None
    }
}
