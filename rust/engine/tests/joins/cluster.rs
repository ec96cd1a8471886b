//! Plays Pig and Hadoop: cuts splits, runs a stage for each task, and moves the blocks.

use std::io::{self, Cursor, Read};
use std::path::PathBuf;
use std::rc::Rc;

use fastrand::Rng;
use pigiron_engine::{Count, Extent, FileInfo, Host, Input, Result, Stage};
use pigiron_text::{Layout, Source, Split};
use serde_json::json;

use crate::one_of;
use crate::plan::{Plan, Relation};

/// What a stage is given. Exchanges are listed in the order of their delivery.
pub struct Feed {
    pub replicated: Vec<(u32, Feed)>,
    pub driver: Driver,
}

pub enum Driver {
    Load(usize),
    Shuffle(Vec<(u32, Feed)>),
}

pub struct Cluster {
    pub memory: usize,
    pub spill_directory: PathBuf,
    pub spilled_bytes: u64,
    plan: String,
    files: Files,
    rng: Rng,
}

impl Cluster {
    pub fn new(plan: Plan, root: &Relation, rng: &mut Rng) -> Self {
        let json = plan.json(root);
        let share = |file: crate::tables::File| (Rc::from(file.text), file.is_searchable);
        let loads = plan.loads.into_iter().map(|files| files.into_iter().map(share).collect());
        Self {
            memory: one_of(rng, &[2 << 10, 16 << 10, 128 << 10, 1 << 30]),
            spill_directory: std::env::temp_dir(),
            spilled_bytes: 0,
            plan: json,
            files: Files { loads: loads.collect() },
            rng: rng.fork(),
        }
    }

    /// The stored lines, sorted.
    pub fn run(&mut self, root: &Relation) -> Result<Vec<String>> {
        let text = String::from_utf8(self.stage(&root.feed, None)?.concat()).expect("ids are ASCII");
        let mut lines: Vec<_> = text.lines().map(String::from).collect();
        lines.sort();
        Ok(lines)
    }

    pub fn assert_right(&mut self, root: &Relation, seed: u64) {
        assert_same(&self.run(root).unwrap_or_else(|error| panic!("seed {seed}: {error}")), root, seed);
    }

    fn stage(&mut self, feed: &Feed, exchange: Option<u32>) -> Result<Vec<Vec<u8>>> {
        let mut replicated = Vec::new();
        for (id, feed) in &feed.replicated {
            replicated.extend(self.stage(feed, Some(*id))?);
        }
        let tasks = match &feed.driver {
            Driver::Load(load) => self.map_tasks(*load),
            Driver::Shuffle(exchanges) => self.reduce_tasks(exchanges)?,
        };
        let settings =
            json!({"exchange": exchange, "memory": self.memory, "spillDirectories": [self.spill_directory]});
        let mut outputs = Vec::new();
        for inputs in tasks {
            let host = Box::new(self.files.clone());
            let mut stage = Stage::new(self.plan.as_bytes(), settings.to_string().as_bytes(), host)?;
            for input in replicated.iter().cloned().map(Input::Block).chain(inputs).chain([Input::End]) {
                stage.offer(input)?;
                while let Some(output) = stage.poll()? {
                    outputs.push(output.bytes);
                }
            }
            self.spilled_bytes += stage.counts()[Count::SpilledBytes as usize];
        }
        Ok(outputs)
    }

    fn map_tasks(&mut self, load: usize) -> Vec<Vec<Input>> {
        let mut tasks: Vec<Vec<Input>> = Vec::new();
        let splits = one_of(&mut self.rng, &[1, 2, 5, 12]);
        for (file, (text, is_searchable)) in self.files.loads[load].iter().enumerate() {
            let len = text.len() as u64;
            let mut cuts = vec![0];
            cuts.extend((1..splits).filter(|_| *is_searchable && len > 0).map(|_| self.rng.u64(..len)));
            cuts.sort();
            cuts.dedup();
            cuts.push(len);
            for cut in cuts.windows(2) {
                let split = Input::Split(Extent { file, start: cut[0], end: cut[1] });
                match tasks.last_mut().filter(|_| self.rng.u8(..4) == 0) {
                    Some(combined) => combined.push(split),
                    None => tasks.push(vec![split]),
                }
            }
        }
        tasks
    }

    fn reduce_tasks(&mut self, exchanges: &[(u32, Feed)]) -> Result<Vec<Vec<Input>>> {
        let partition = |block: &[u8]| u32::from_le_bytes([block[4], block[5], block[6], block[7]]) as usize;
        let mut blocks = Vec::new();
        for (id, feed) in exchanges {
            let mut more = self.stage(feed, Some(*id))?;
            self.rng.shuffle(&mut more);
            blocks.extend(more);
        }
        blocks.sort_by_key(|block| partition(block));
        let reducers = self.rng.usize(1..5);
        let mut tasks: Vec<_> = (0..reducers).map(|_| Vec::new()).collect();
        for block in blocks {
            tasks[partition(&block) % reducers].push(Input::Block(block));
        }
        Ok(tasks)
    }
}

pub fn assert_same(lines: &[String], root: &Relation, seed: u64) {
    let expected = root.expected();
    let difference = lines.iter().zip(&expected).find(|(line, expected)| line != expected);
    assert_eq!((lines.len(), difference), (expected.len(), None), "seed {seed}");
}

#[derive(Clone)]
struct Files {
    /// Each file's text, and whether it is searchable.
    loads: Vec<Vec<(Rc<[u8]>, bool)>>,
}

impl Host for Files {
    fn files(&self, load: usize) -> io::Result<Vec<FileInfo>> {
        let files = self.loads[load].iter();
        Ok(files
            .map(|(text, searchable)| FileInfo { len: text.len() as u64, searchable: *searchable })
            .collect())
    }

    fn open(&self, load: usize, extent: Extent) -> io::Result<(Box<dyn Source>, Split)> {
        let (text, is_searchable) = &self.loads[load][extent.file];
        let len = text.len() as u64;
        assert!(*is_searchable || (extent.start, extent.end) == (0, len), "{extent:?} cannot be read");
        let split = Split {
            name: format!("load{load}/part{}", extent.file),
            start: extent.start,
            end: extent.end,
            layout: if *is_searchable { Layout::Plain { len } } else { Layout::Stream },
        };
        Ok((Box::new(Text(Cursor::new(Rc::clone(text)))), split))
    }

    fn compute(&self, routine: i32, _rows: &[u8]) -> io::Result<Vec<u8>> {
        Err(io::Error::other(format!("these plans need no JVM, but routine {routine} was called")))
    }

    fn progress(&self) -> io::Result<()> {
        Ok(())
    }
}

struct Text(Cursor<Rc<[u8]>>);

impl Source for Text {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        self.0.read(into)
    }

    fn seek(&mut self, offset: u64) -> io::Result<()> {
        self.0.set_position(offset);
        Ok(())
    }

    fn passed_end(&mut self) -> io::Result<bool> {
        Ok(false)
    }
}
