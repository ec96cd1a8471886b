//! Samples: how the planner looks at the files before any job runs.

use pigiron_sort::Bound;

use crate::context::LoadInfo;
use crate::graph::Plan;

/// Runs small plans on the client. Each is one stage that streams `load` and ends in
/// [`crate::Operator::ToSample`]. `None` means that the plan failed, as the job then will, with a
/// better place for the error.
pub trait Sampler {
    /// Reads about this many small windows, spread evenly over the files.
    fn sample(&self, plan: Plan, load: &LoadInfo, windows: u64) -> Option<Sample>;

    /// The files' numbers, in the order of their first keys.
    fn order_files(&self, plan: Plan, load: &LoadInfo) -> Option<Vec<usize>>;
}

/// Estimates for a whole relation. They steer only the speed and the balance, never the rows.
#[derive(Clone, Debug, Default)]
pub struct Sample {
    /// Its number of rows.
    pub rows: u64,
    /// The size of a table of its values.
    pub bytes: u64,
    /// Their size as blocks.
    pub sent_bytes: u64,
    /// Whether the JVM had to compute more than a few of them.
    pub needs_jvm: bool,
    /// Whether those sizes may be far too low, because a compressed file was read only in part.
    pub is_rough: bool,
    /// Its rows for each record that is read.
    pub selectivity: f64,
    /// Whether some window had records but gave no row.
    pub has_gaps: bool,
    /// The number of distinct keys, if they came so often that most must have been seen.
    pub distinct_keys: Option<u64>,
    /// The keys that were seen often, the commonest first.
    pub common_keys: Vec<CommonKey>,
    /// Encoded keys, each with its place and the number of sampled rows that it stands for.
    pub keys: Vec<(Bound, u64)>,
}

/// A join key that was seen often.
#[derive(Clone, Debug)]
pub struct CommonKey {
    /// Its hash.
    pub hash: i64,
    /// The key as a user would write it.
    pub text: String,
    /// Its part of all rows.
    pub share: f64,
}
