//! Picks each join's strategy and its streamed side, and how the other sides reach the joining task.

use super::Planner;
use super::sides::WINDOWS;
use crate::{Join, JoinKind, NodeId, Note, Operator, Sample, Strategy};

/// A table of the shortest fields takes this many times their text.
const MOST_GROWTH: u64 = 16;
/// A side is sampled only up to this many times `pigiron.broadcast`; a larger one is rarely small enough.
const MOST_READ: u64 = 4;
/// Each task opens a side's files one by one, so a side with more is read once and broadcast.
const MOST_SIDE_FILES: usize = 16;
/// Reading this much in each task costs less than a job that reads it once.
const CHEAP_NEAR_BYTES: u64 = 32 << 20;
const CHEAP_FAR_BYTES: u64 = 4 << 20;
/// So does reading this much in all tasks together, from the cluster's own file system.
const CHEAP_TOTAL_BYTES: u64 = 2 << 30;
const USUAL_SPLIT_BYTES: u64 = 128 << 20;
/// A semi-join filter pays if its side keeps less than this part of its records.
const SELECTIVE: f64 = 0.3;
/// What a key takes in a table, roughly.
const KEY_BYTES: u64 = 32;

pub fn choose_strategies(planner: &mut Planner) {
    planner.plan.prune();
    for node in planner.plan.bottom_up() {
        if let Operator::Join(join) = planner.plan.operator(node).clone() {
            let inputs = planner.plan.nodes[node].inputs.clone();
            let mut choice = Choice { planner, join, inputs };
            let how = choice.choose();
            let Choice { join, inputs, .. } = choice;
            planner.notes.push(Note::Strategy(planner.plan.nodes[node].origin, how.into()));
            (planner.plan.nodes[node].operator, planner.plan.nodes[node].inputs) =
                (Operator::Join(join), inputs);
        }
    }
}

struct Choice<'a, 'b> {
    planner: &'a mut Planner<'b>,
    join: Join,
    inputs: Vec<NodeId>,
}

impl Choice<'_, '_> {
    /// Returns the strategy in the words of the log.
    fn choose(&mut self) -> &'static str {
        match self.join.asked {
            JoinKind::Replicated => self.replicate("replicated"),
            JoinKind::Skewed => self.shuffle("skewed"),
            JoinKind::Plain if self.join.layout.is_visible => self.shuffle("shuffle"),
            JoinKind::Plain => {
                let preserved = self.join.sides.iter().position(|side| side.is_preserved);
                self.join.streamed = preserved.unwrap_or_else(|| self.largest());
                if self.has_small_sides() { self.replicate("replicated") } else { self.shuffle("shuffle") }
            }
            JoinKind::Merge => self.merge(),
        }
    }

    /// The largest side that can be streamed. Among equals it is the last, as in Pig.
    fn largest(&self) -> usize {
        let sides = (0..self.inputs.len()).filter(|&side| !self.join.sides[side].is_only_tested);
        sides.max_by_key(|&side| self.planner.text_bytes(self.inputs[side])).unwrap_or(0)
    }

    fn built(&self) -> Vec<usize> {
        self.join.probe_order().split_off(1)
    }

    fn sample(&mut self, side: usize) -> Option<Sample> {
        let own = &self.join.sides[side];
        let values = own.carried.iter().map(|crossing| crossing.before).collect();
        self.planner.sample(self.inputs[side], &own.key, values, WINDOWS)
    }

    fn table_limit(&self) -> u64 {
        self.planner.context.largest_broadcast.min(self.planner.context.memory / 2)
    }

    fn has_small_sides(&mut self) -> bool {
        let limit = self.table_limit();
        let tables: Option<u64> = self.built().into_iter().map(|side| self.table_bytes(side, limit)).sum();
        limit > 0 && tables.is_some_and(|bytes| bytes <= limit)
    }

    /// The size of a side's table, if the side could be replicated. Tiny files are not sampled.
    fn table_bytes(&mut self, side: usize, limit: u64) -> Option<u64> {
        let (input, own) = (self.inputs[side], &self.join.sides[side]);
        let bytes = self.planner.text_bytes(input);
        let is_candidate = !own.is_preserved && bytes / MOST_READ <= self.planner.context.largest_broadcast;
        is_candidate.then(|| self.planner.copy(input, true, |load| load.size.is_known))??;
        let loads = self.planner.loads_below(input);
        let is_plain_text = loads.iter().all(|load| load.text_bytes() == load.size.bytes);
        if loads.len() == 1 && is_plain_text && bytes * MOST_GROWTH <= limit / 4 {
            return Some(bytes);
        }
        self.sample(side).filter(|sample| !sample.is_rough).map(|sample| sample.bytes)
    }

    fn replicate(&mut self, how: &'static str) -> &'static str {
        self.join.strategy = Strategy::Replicated;
        self.join.keeps_order = self.join.asked != JoinKind::Plain;
        let may_scan = !self.needs_job_of_its_own();
        for side in self.built() {
            let input = self.inputs[side];
            self.inputs[side] = may_scan
                .then(|| self.cheap_side_scan(side))
                .flatten()
                .unwrap_or_else(|| self.planner.plan.broadcast(input));
        }
        how
    }

    /// On MapReduce, stock streams a reducer's rows that are used twice through a map task, which names
    /// the part files. A broadcast has the same effect.
    fn needs_job_of_its_own(&self) -> bool {
        let plan = &*self.planner.plan;
        let is_split = |node: &NodeId| matches!(plan.operator(*node), Operator::Split(_));
        let reduces = |node: &NodeId| match plan.operator(*node) {
            Operator::Join(join) => join.strategy == Strategy::Shuffle,
            operator => matches!(operator, Operator::Aggregate(_) | Operator::Sort(_) | Operator::Limit(_)),
        };
        let mut path = plan.streamed_path(self.inputs[self.join.streamed]);
        let is_direct = !path.iter().any(reduces);
        while let Some(split) = path.last().copied().filter(is_split) {
            path.extend(plan.streamed_path(plan.input(split)));
        }
        !self.planner.context.is_tez && self.join.layout.is_visible && is_direct && path.iter().any(reduces)
    }

    /// A side scan, if having every task read the side costs less than a job that reads it once.
    fn cheap_side_scan(&mut self, side: usize) -> Option<NodeId> {
        let copy = self.planner.side_scan(self.inputs[side], &self.join.sides[side].key)?;
        let (loads, bytes) = (self.planner.loads_below(copy), self.planner.text_bytes(copy));
        let tasks = self.planner.text_bytes(self.inputs[self.join.streamed]).div_ceil(USUAL_SPLIT_BYTES);
        let most_bytes = if loads.iter().all(|load| load.is_near) {
            CHEAP_NEAR_BYTES.max(CHEAP_TOTAL_BYTES.checked_div(tasks).unwrap_or(0))
        } else {
            CHEAP_FAR_BYTES
        };
        let files: usize = loads.iter().map(|load| load.files.len()).sum();
        (files <= MOST_SIDE_FILES && bytes <= most_bytes).then_some(copy)
    }

    fn shuffle(&mut self, how: &'static str) -> &'static str {
        self.join.strategy = Strategy::Shuffle;
        // Stock's rows for one key follow the first side, and must not depend on which is larger.
        self.join.keeps_order = self.join.layout.is_visible;
        self.join.streamed = if self.join.keeps_order { 0 } else { self.largest() };
        let streamed = self.join.streamed;
        if !self.join.sides[streamed].is_preserved
            && let Some((side, keys)) =
                self.built().into_iter().find_map(|side| Some((side, self.selective(side)?)))
        {
            let (key, other_key) = (self.join.sides[streamed].key.clone(), self.join.sides[side].key.clone());
            let (plan, input) = (&mut *self.planner.plan, self.inputs[streamed]);
            self.inputs[streamed] =
                plan.add(Operator::SemiJoin { key, other_key }, vec![input, keys], plan.nodes[input].origin);
        }
        how
    }

    /// A side scan of a side that is cheap to read, has few keys, and has lost most rows to its filters.
    fn selective(&mut self, side: usize) -> Option<NodeId> {
        let copy = self.cheap_side_scan(side).filter(|&copy| self.is_filtered(copy))?;
        let bytes = self.planner.text_bytes(copy);
        let is_cheap = bytes / MOST_READ < self.planner.context.largest_broadcast
            && bytes * 2 < self.planner.text_bytes(self.inputs[self.join.streamed]);
        let sample = is_cheap.then(|| self.sample(side))??;
        (sample.selectivity < SELECTIVE && sample.rows * KEY_BYTES < self.table_limit()).then_some(copy)
    }

    fn is_filtered(&self, node: NodeId) -> bool {
        let plan = &self.planner.plan;
        plan.below(&[node]).into_iter().any(|node| matches!(plan.operator(node), Operator::Filter { .. }))
    }

    fn merge(&mut self) -> &'static str {
        let Some([(left, left_position), (right, right_position)]) = self.searchable_sides() else {
            return self.shuffle("shuffle, as a merge needs both inputs straight from stored text");
        };
        // A search reads on until a row passes the filters, so every task would read through the gaps.
        if self.is_filtered(right) && self.sample(1).is_some_and(|sample| sample.has_gaps) {
            return if self.join.sides[1].is_preserved {
                self.shuffle("shuffle, as a filter leaves too few rows of the right input to search it")
            } else {
                self.replicate("replicated, as a filter leaves too few rows of the right input to search it")
            };
        }
        self.join.strategy = Strategy::Merge;
        self.join.sides[0].position = Some(left_position);
        self.join.sides[1].position = Some(right_position);
        self.join.sides[1].file_order = self.planner.order_files(right, &self.join.sides[1].key);
        self.inputs = vec![left, right];
        "merge"
    }

    /// A copy of each side in which a task can start anywhere, with its position. Pig makes the left
    /// side wait for a STORE that writes it. On the right, padding would have no position, and another
    /// merge join would be left before it had checked the order of all its input.
    fn searchable_sides(&mut self) -> Option<[(NodeId, usize); 2]> {
        self.planner.plan.is_pure(&self.join.sides[0].key.values()).then_some(())?;
        let left =
            self.planner.copy(self.inputs[0], false, |load| load.is_stable || load.is_stored_earlier)?;
        let right = self.planner.side_scan(self.inputs[1], &self.join.sides[1].key)?;
        let plan = &mut *self.planner.plan;
        let hinders = |node| match plan.operator(node) {
            Operator::Join(join) => join.pads(0) || join.strategy == Strategy::Merge,
            _ => false,
        };
        (!plan.streamed_path(right).into_iter().any(hinders)).then_some(())?;
        Some([(left, plan.position(left)?), (right, plan.position(right)?)])
    }
}
