//! Nodes: the relational operators of a plan.
//!
//! Java writes the fields that have no default. The rules fill in the others and add further nodes.

#![allow(missing_docs)]

use pigiron_join::HotKey;
use pigiron_keys::Collation;
use pigiron_sort::Bound;
use serde::{Deserialize, Serialize};

use crate::context::Size;
use crate::expr::{Function, ValueId};

/// An index into [`crate::Plan::nodes`].
pub type NodeId = usize;

#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Node {
    pub operator: Operator,
    #[serde(default)]
    pub inputs: Vec<NodeId>,
    /// Java's number for the script's operator that this node stands for.
    #[serde(default)]
    pub origin: usize,
}

#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase", deny_unknown_fields)]
pub enum Operator {
    Scan(Scan),
    /// Rows that one of Pig's own operators made.
    FromPig(FromPig),
    /// Within a stage, the blocks of an exchange whose sending end is another stage.
    Receive {
        exchange: u32,
        values: Vec<ValueId>,
        is_stuffed: bool,
    },

    Filter {
        condition: ValueId,
        #[serde(default)]
        pace: Pace,
    },
    /// Computes values here and now, because a user's function must see the rows that Pig shows it.
    Compute {
        values: Vec<ValueId>,
        #[serde(default)]
        pace: Pace,
    },
    /// Keeps the rows of the first input whose keys the second has, or all rows if memory is short.
    SemiJoin {
        key: Key,
        other_key: Key,
    },
    /// Gives each row several times, with `tag` counting them from 0.
    Repeat {
        times: u32,
        tag: ValueId,
        columns: Columns,
    },
    /// Gives a row for each tuple of a bag, which it calls `tuple`.
    Unnest {
        bag: ValueId,
        tuple: ValueId,
        columns: Columns,
    },
    /// Lets several nodes use one input.
    Split(Columns),
    Union {
        #[serde(default)]
        values: Vec<ValueId>,
        /// Whether its inputs all arrive in one reducer, which takes them from the last to the first.
        #[serde(default)]
        is_local: bool,
    },
    Join(Join),
    Aggregate(Aggregate),
    Sort(Sort),
    Limit(Limit),
    Rank(Rank),
    /// For each segment of a [`Rank`]'s rows, gives its origin and how many ranks it used.
    RankTotals {
        rank: ValueId,
        is_dense: bool,
        outputs: [ValueId; 2],
    },
    /// Adds to each rank the totals, from the second input, of the segments before its own.
    RankOffsets {
        rank: ValueId,
        output: ValueId,
        totals: [ValueId; 2],
        is_dense: bool,
        columns: Columns,
    },
    /// Gives some of the keys, each with its place and the number of rows that it stands for.
    SampleKeys {
        key: Key,
        outputs: [ValueId; 3],
    },
    Exchange(Exchange),

    /// Ends in records as STORE writes them. If `is_listed`, the one value is a list or a tuple of the fields.
    ToText {
        dialect: serde_json::Value,
        values: Vec<ValueId>,
        is_listed: bool,
    },
    /// Ends in rows for Pig. If `is_limited`, Pig's LIMIT may stop asking for them.
    ToPig {
        values: Vec<ValueId>,
        is_limited: bool,
    },
    /// Ends in a [`crate::Sample`] of a key and of the size of some values.
    ToSample {
        key: Key,
        values: Vec<ValueId>,
    },
}

#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Scan {
    pub load: usize,
    /// A `pigiron_text::DialectSpec`.
    pub dialect: serde_json::Value,
    /// The number of fields that the schema declares.
    pub width: Option<usize>,
    /// Whether Pig warns of a missing field; under a stored schema it does not.
    pub warns_of_missing: bool,
    /// Whether the task finds these files by itself, beside the splits that Pig gives it.
    #[serde(default)]
    pub is_side: bool,
}

#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct FromPig {
    /// A value for each column. Those that nothing uses are not packed.
    pub values: Vec<ValueId>,
    #[serde(default)]
    pub packed: Vec<ValueId>,
    #[serde(default, skip_serializing)]
    pub size: Option<Size>,
    /// Whether the rows may come out of a reducer.
    #[serde(default)]
    pub may_follow_shuffle: bool,
}

/// How many rows a step takes at once, where a LIMIT may mean that stock Pig never reaches the rest.
#[derive(Clone, Copy, Debug, Default, Deserialize, Serialize, PartialEq, Eq)]
#[serde(rename_all = "camelCase")]
pub enum Pace {
    #[default]
    Free,
    /// As many as the LIMIT still needs.
    Needed,
    RowByRow,
}

/// The columns at a node that holds or moves rows without changing them.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Columns {
    /// The relation's columns. These are computed before the node, and anything made of them after.
    #[serde(default)]
    pub all: Vec<ValueId>,
    /// The values that are needed after the node.
    #[serde(default)]
    pub kept: Vec<ValueId>,
}

#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
pub struct Key {
    pub parts: Vec<KeyPart>,
    /// See [`pigiron_keys::Codec`].
    pub is_tuple: bool,
    pub collation: Collation,
}

#[derive(Clone, Copy, Debug, Default, Deserialize, Serialize)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
pub struct KeyPart {
    pub value: ValueId,
    pub is_descending: bool,
    /// Whether the value is a whole row without a schema.
    pub is_row: bool,
    /// Stock's hash of this part, where only the JVM can compute it.
    pub hash: Option<ValueId>,
    /// Likewise the bytes that stock sorts it by, under [`Collation::Serialised`].
    pub serialised: Option<ValueId>,
}

impl Key {
    /// The key by which stock's reducer would sort, which may differ from the one that decides equality.
    pub fn as_sorted_by_stock(&self) -> Self {
        let part =
            |part: &KeyPart| KeyPart { value: part.serialised.unwrap_or(part.value), hash: None, ..*part };
        Self { parts: self.parts.iter().map(part).collect(), ..*self }
    }

    pub fn values(&self) -> Vec<ValueId> {
        self.parts.iter().map(|part| part.value).collect()
    }
}

/// What the script says about an operator that stock Pig would shuffle for.
#[derive(Clone, Copy, Debug, Default, Deserialize, Serialize)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
pub struct Layout {
    /// PARALLEL, or `default_parallel`.
    pub parallel: Option<u32>,
    /// Whether the script or its consumer can see the parts and their order, which must then be stock's.
    pub is_visible: bool,
}

/// How much of its input an aggregate, a sort or a limit sees.
#[derive(Clone, Copy, Debug, Default, Deserialize, Serialize, PartialEq, Eq)]
#[serde(rename_all = "camelCase")]
pub enum Scope {
    /// All rows of the relation. The rules replace this by the scopes below, around an exchange.
    #[default]
    Global,
    /// Some rows, which it only thins out before an exchange. It never spills.
    Partial,
    /// All rows of its task.
    Task,
    /// The rows of one partition of its task at a time.
    Partition,
}

#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Join {
    pub alias: String,
    pub asked: JoinKind,
    pub sides: Vec<JoinSide>,
    #[serde(default)]
    pub layout: Layout,
    #[serde(default)]
    pub strategy: Strategy,
    /// The side that is streamed. Tables are built of the others.
    #[serde(default)]
    pub streamed: usize,
    /// Whether rows must leave in the order of the streamed side even if the join spills.
    #[serde(default)]
    pub keeps_order: bool,
    /// Whether a shuffled join takes each input whole, because some are made in its own reducer.
    #[serde(default)]
    pub is_unpartitioned: bool,
}

/// What the script's USING clause asks for.
#[derive(Clone, Copy, Debug, Deserialize, Serialize, PartialEq, Eq)]
#[serde(rename_all = "camelCase")]
pub enum JoinKind {
    Plain,
    Replicated,
    Skewed,
    Merge,
}

#[derive(Clone, Copy, Debug, Default, Deserialize, Serialize, PartialEq, Eq)]
#[serde(rename_all = "camelCase")]
pub enum Strategy {
    #[default]
    Replicated,
    Shuffle,
    Merge,
}

#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
pub struct JoinSide {
    pub alias: String,
    pub key: Key,
    /// Whether rows without a match are kept.
    pub is_preserved: bool,
    /// Whether only the first row of each key counts, as in a semi-join or an anti-join.
    pub is_only_tested: bool,
    /// Each row's place in its file, for a merge join.
    pub position: Option<ValueId>,
    /// Each row's [`pigiron_join::Role`], in an outer join with hot keys.
    pub role: Option<ValueId>,
    /// The values that are used after the join.
    pub carried: Vec<Crossing>,
    /// The right side's files in the order of their first keys, if the planner has looked.
    pub file_order: Option<Vec<usize>>,
}

/// One column of a join's input, and the value that it is on the join's rows.
#[derive(Clone, Copy, Debug, Deserialize, Serialize)]
pub struct Crossing {
    pub before: ValueId,
    pub after: ValueId,
}

impl Join {
    /// Whether a side's columns can be null for want of a match.
    pub fn pads(&self, side: usize) -> bool {
        self.sides.iter().enumerate().any(|(other, own)| other != side && own.is_preserved)
    }

    /// The streamed side, and then the others in the order in which it meets their tables.
    pub fn probe_order(&self) -> Vec<usize> {
        let others = (0..self.sides.len()).filter(|&side| side != self.streamed);
        std::iter::once(self.streamed).chain(others).collect()
    }

    /// The order in which a task reads the sides, and so the order in which their blocks must arrive.
    pub fn read_order(&self) -> Vec<usize> {
        self.probe_order().into_iter().rev().collect()
    }
}

#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Aggregate {
    /// The key on the input's rows.
    pub key: Key,
    /// The same key on the output's rows.
    pub output_key: Key,
    #[serde(default)]
    pub layout: Layout,
    /// What it computes, the key's parts included.
    #[serde(default)]
    pub accumulators: Vec<Accumulator>,
    #[serde(default)]
    pub scope: Scope,
    /// The parts of the output's key that decide the reducer, if not all of them do.
    #[serde(skip)]
    pub shuffle_key: Option<Key>,
}

/// A sum of doubles has two inputs and two outputs: the sum, and its rounding error.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct Accumulator {
    pub function: Function,
    pub inputs: Vec<ValueId>,
    pub outputs: Vec<ValueId>,
}

/// Sorts by `group` and then by `order`. A top-level ORDER has no group; a nested one has GROUP's key.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
pub struct Sort {
    pub group: Key,
    pub order: Key,
    /// The number of rows that are kept of each group.
    pub limit: Option<ValueId>,
    pub columns: Columns,
    pub layout: Layout,
    pub scope: Scope,
    /// Whether all rows of a key must reach one reducer, however many they are.
    pub keeps_ties_together: bool,
}

#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Limit {
    /// A value that is the same in every row.
    pub rows: ValueId,
    pub columns: Columns,
    #[serde(default)]
    pub scope: Scope,
}

/// Numbers rows that are in order. Rows with equal keys share a number, unless the key is empty.
#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Rank {
    pub key: Key,
    pub is_dense: bool,
    pub output: ValueId,
    pub columns: Columns,
    pub layout: Layout,
}

/// Moves rows from the tasks of one stage to those of another.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Exchange {
    pub id: u32,
    pub distribution: Distribution,
    pub reducers: Reducers,
    /// The values that are sent.
    pub values: Vec<ValueId>,
    /// Where a reducer computes several inputs of one node, all blocks of a lower branch arrive first.
    pub branch: u8,
    /// Among the inputs of one partition, those with a lower turn arrive first.
    pub turn: u8,
    /// Whether the rows must arrive in input order, which costs a flush for each segment.
    pub keeps_order: bool,
    /// Whether Pig may put the blocks in a temporary file, which must not see its record marker.
    pub is_stuffed: bool,
    /// The bytes that will cross, if a sample has shown that the sending stage is cheap.
    #[serde(skip)]
    pub cheap_bytes: Option<u64>,
}

/// Which task each row goes to. A reducer takes its rows in partitions, one after another.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Distribution {
    /// Wherever Pig's SPLIT or UNION takes it.
    #[default]
    Forward,
    /// To every task.
    Broadcast,
    /// To one reducer.
    Single,
    /// By our own hash, into `slices` partitions for each reducer.
    Hash {
        key: Key,
        slices: u32,
        nulls: NullKeys,
        hot: Vec<HotKey>,
        position: Option<ValueId>,
        role: Option<ValueId>,
    },
    /// To the reducer that stock Pig would pick.
    StockHash { key: Key, slices: Slices, nulls: NullKeys },
    /// By ranges of the key, which the reducers get in ascending order.
    Range { key: Key, bounds: Bounds, divides_keys: bool },
}

/// What becomes of a row with a null in its key.
#[derive(Clone, Copy, Debug, Deserialize, Serialize, PartialEq, Eq)]
#[serde(rename_all = "camelCase")]
pub enum NullKeys {
    /// It can match nothing in a join, and is dropped.
    Drop,
    /// An outer join keeps it, in any reducer.
    Scatter,
    /// It is a key like any other.
    Keep,
}

/// How the rows of one reducer are cut into partitions that fit the processor's cache.
#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Slices {
    Hashed(u32),
    /// By ranges of the key, so that sorting each partition sorts them all.
    Ranged(Vec<Bound>),
}

#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Bounds {
    /// From a sample of the files.
    Planned(Vec<Bound>),
    /// From the exchange's second input, a [`Operator::SampleKeys`], for so many partitions a reducer.
    Sampled { outputs: [ValueId; 3], slices: u32 },
}

#[derive(Clone, Copy, Debug, Default, Deserialize, Serialize, PartialEq, Eq)]
#[serde(rename_all = "camelCase")]
pub struct Reducers {
    /// Their number, or the number that is expected.
    pub count: u32,
    /// If not, Pig or Tez decides at launch.
    pub is_fixed: bool,
    /// Whether the sending task is to read the real number from its job's settings.
    pub is_read_at_launch: bool,
    /// Whether Pig must neither merge these reducers with others nor change their number.
    pub is_exclusive: bool,
}

impl Exchange {
    /// The id on a stage's main input, if that has not come through a shuffle.
    pub const MAIN: u32 = u32::MAX;
}

impl Distribution {
    /// Whether this is a shuffle, which starts a reducer.
    pub fn is_shuffle(&self) -> bool {
        !matches!(self, Self::Forward | Self::Broadcast)
    }
}
