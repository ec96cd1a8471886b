//! Plays Pig and Hadoop: cuts splits, runs a stage for each task, and moves the blocks.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::rc::Rc;

use fastrand::Rng;
use pigiron_engine::{Extent, FileSampler, Host, Input, Output, Result, Stage};
use pigiron_plan::{Context, LoadInfo, Plan, Sample, Sampler, Size, Source, optimise};
use serde_json::json;

use crate::builder::Builder;
use crate::files::{self, File, Files};
use crate::one_of;

/// What the planner learns of the files.
pub enum Sampling {
    Real,
    Blind,
    /// A sample for each LOAD.
    Given(Vec<Option<Sample>>),
}

/// Every setting starts out random, because none of them may change a row.
pub struct Cluster {
    pub context: Context,
    pub sampling: Sampling,
    pub memory: usize,
    pub spill_directory: PathBuf,
    pub reorders_splits: bool,
    /// The descriptions of the stages that ran, and the planner's notes.
    pub explained: String,
    counts: BTreeMap<String, u64>,
    plan: Plan,
    files: Rc<Files>,
    rng: Rng,
}

impl Cluster {
    pub fn new(plan: &Builder, loads: Vec<Vec<File>>, rng: &mut Rng) -> Self {
        let files = Rc::new(Files(loads));
        let load = |load: usize| {
            let files = files.infos(load);
            // A size that is far too large makes the planner sample and cut partitions.
            let bytes = files.iter().map(|file| file.len).sum::<u64>() * one_of(rng, &[1, 1, 1000]);
            let size = Size { bytes, is_known: rng.u8(..6) > 0 };
            let (is_stable, is_near) = (rng.u8(..3) > 0, rng.bool());
            LoadInfo {
                alias: load.to_string(),
                size,
                files,
                is_stable,
                is_stored_earlier: false,
                is_near,
                split_bytes: None,
            }
        };
        let context = Context {
            loads: (0..files.0.len()).map(load).collect(),
            is_tez: rng.bool(),
            memory: one_of(rng, &[8 << 20, 1 << 30]),
            largest_broadcast: one_of(rng, &[0, 64 << 20]),
            bytes_per_reducer: one_of(rng, &[20 << 10, 1 << 30]),
            most_reducers: 5,
            has_estimator: false,
            has_parallel: rng.bool(),
            skew_share: 0.5,
            sort_buffer: [100 << 20, 200 << 20],
        };
        Self {
            context,
            sampling: if rng.u8(..3) > 0 { Sampling::Real } else { Sampling::Blind },
            memory: one_of(rng, &[2 << 10, 16 << 10, 128 << 10, 1 << 30]),
            spill_directory: std::env::temp_dir(),
            reorders_splits: true,
            explained: String::new(),
            counts: BTreeMap::new(),
            plan: plan.plan(),
            files,
            rng: rng.fork(),
        }
    }

    /// For a test of the work that is done, which unlike the rows may depend on the sizes.
    pub fn use_true_sizes(&mut self) {
        for load in &mut self.context.loads {
            load.size = Size { bytes: load.files.iter().map(|file| file.len).sum(), is_known: true };
        }
    }

    pub fn count(&self, counter: &str) -> u64 {
        self.counts.get(&format!("counter:{counter}")).copied().unwrap_or(0)
    }

    /// The stored lines, part after part.
    pub fn lines(&mut self) -> Vec<String> {
        self.run().unwrap_or_else(|error| panic!("{error}")).concat()
    }

    /// The lines of each part of the plan's last output.
    pub fn run(&mut self) -> Result<Vec<Vec<String>>> {
        let (stages, notes) = optimise(self.plan.clone(), &self.context, self);
        let descriptions: Vec<_> = stages.iter().map(|stage| &stage.description).collect();
        self.explained = format!("{descriptions:#?} {notes:?}");
        println!("{}", self.explained);
        // Both ends of a shuffle know the number of reducers that it is launched with.
        let mut launched = vec![1; stages.len()];
        for stage in &stages {
            let Source::Shuffle { senders, reducers } = &stage.source else { continue };
            let count = if reducers.is_fixed { reducers.count } else { self.rng.u32(1..5) };
            senders.iter().for_each(|&sender| launched[sender] = count);
        }
        // For each stage, what each of its tasks gave.
        let mut outputs: Vec<Vec<Vec<Output>>> = Vec::new();
        for (number, stage) in stages.iter().enumerate() {
            let of = |senders: &[usize]| {
                Vec::from_iter(senders.iter().flat_map(|&sender| outputs[sender].iter().flatten()))
            };
            let broadcasts: Vec<_> =
                stage.broadcasts.iter().flat_map(|&sender| in_order(of(&[sender]))).map(block).collect();
            let tasks = match &stage.source {
                &Source::Load { load, is_merged } => self.map_tasks(load, is_merged),
                &Source::Split(sender) => self.forwarded_tasks(&of(&[sender])),
                Source::Union(senders) => self.forwarded_tasks(&of(senders)),
                Source::Shuffle { senders, .. } => reduce_tasks(of(senders), launched[senders[0]]),
                Source::Pig { .. } => unreachable!("these plans take no rows from Pig"),
            };
            let plan = serde_json::to_vec(&stage.plan)?;
            let run = |(task, inputs)| {
                let settings = json!({
                    "stage": number,
                    "task": task,
                    "reducers": launched[number],
                    "memory": self.memory,
                    "spillDirectories": [self.spill_directory],
                });
                let stage = Stage::new(&plan, settings.to_string().as_bytes(), self.host())?;
                self.run_task(stage, [broadcasts.clone(), inputs, vec![Input::End]].concat())
            };
            let given = tasks.into_iter().enumerate().map(run).collect::<Result<_>>()?;
            outputs.push(given);
        }
        Ok(outputs.pop().unwrap_or_default().into_iter().map(lines).collect())
    }

    fn host(&self) -> Rc<dyn Host> {
        Rc::clone(&self.files) as Rc<dyn Host>
    }

    fn run_task(&mut self, mut stage: Stage, inputs: Vec<Input>) -> Result<Vec<Output>> {
        let mut outputs = Vec::new();
        for input in inputs {
            stage.offer(input)?;
            while let Some(output) = stage.poll()? {
                outputs.push(output);
            }
        }
        for (name, more) in stage.drain_counts() {
            *self.counts.entry(name).or_default() += more;
        }
        Ok(outputs)
    }

    fn map_tasks(&mut self, load: usize, is_merged: bool) -> Vec<Vec<Input>> {
        let (mut splits, most) = (Vec::new(), one_of(&mut self.rng, &[1, 2, 5, 12]));
        for (file, info) in self.files.infos(load).into_iter().enumerate() {
            let cuts = self.cuts(info.len, if info.is_searchable { most } else { 1 });
            let split = |cut: &[u64]| {
                Input::Split(Extent { file, start: cut[0], end: cut[1] }, files::path(load, file))
            };
            splits.extend(cuts.windows(2).map(|cut| vec![split(cut)]));
        }
        if is_merged { splits } else { self.combine(splits) }
    }

    /// Pig may keep these blocks in a temporary file, which the next job splits anywhere.
    fn forwarded_tasks(&mut self, blocks: &[&Output]) -> Vec<Vec<Input>> {
        let most = self.rng.usize(1..5);
        let forwarded = |block: &&Output| Input::Forwarded(block.bytes.clone(), block.order.clone());
        let split = |cut: &[u64]| blocks[cut[0] as usize..cut[1] as usize].iter().map(forwarded).collect();
        let splits = self.cuts(blocks.len() as u64, most).windows(2).map(split).collect();
        self.combine(splits)
    }

    /// The ends of at most so many pieces.
    fn cuts(&mut self, len: u64, pieces: usize) -> Vec<u64> {
        let mut cuts = vec![0];
        cuts.extend((1..pieces).filter(|_| len > 0).map(|_| self.rng.u64(..len)));
        cuts.sort();
        cuts.dedup();
        cuts.push(len);
        cuts
    }

    fn combine(&mut self, mut splits: Vec<Vec<Input>>) -> Vec<Vec<Input>> {
        if self.reorders_splits {
            self.rng.shuffle(&mut splits);
        }
        let mut tasks: Vec<Vec<Input>> = Vec::new();
        for split in splits {
            match tasks.last_mut().filter(|_| self.rng.u8(..3) == 0) {
                Some(combined) => combined.extend(split),
                None => tasks.push(split),
            }
        }
        tasks
    }

    fn file_sampler(&self) -> FileSampler {
        FileSampler::new(self.host(), br#"{"memory": 100000000}"#).expect("the settings are valid")
    }
}

impl Sampler for Cluster {
    fn sample(&self, plan: Plan, load: &LoadInfo, windows: u64) -> Option<Sample> {
        match &self.sampling {
            Sampling::Real => self.file_sampler().sample(plan, load, windows),
            Sampling::Blind => None,
            Sampling::Given(samples) => samples[load.alias.parse::<usize>().expect("a number")].clone(),
        }
    }

    fn order_files(&self, plan: Plan, load: &LoadInfo) -> Option<Vec<usize>> {
        matches!(self.sampling, Sampling::Real).then(|| self.file_sampler().order_files(plan, load))?
    }
}

fn reduce_tasks(blocks: Vec<&Output>, reducers: u32) -> Vec<Vec<Input>> {
    let mut tasks = vec![Vec::new(); reducers as usize];
    for output in in_order(blocks) {
        tasks[(output.reducer % reducers) as usize].push(block(output));
    }
    tasks
}

fn in_order(mut blocks: Vec<&Output>) -> Vec<&Output> {
    blocks.sort_by_key(|block| &block.order);
    assert!(blocks.is_sorted_by(|a, b| a.order < b.order), "two blocks have the same order");
    blocks
}

fn block(output: &Output) -> Input {
    Input::Block(output.bytes.clone())
}

fn lines(outputs: Vec<Output>) -> Vec<String> {
    let text = String::from_utf8(outputs.into_iter().flat_map(|output| output.bytes).collect());
    text.expect("the tables are ASCII").lines().map(String::from).collect()
}
