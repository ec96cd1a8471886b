//! What the planner knows beside the plan: the settings and the input files.

use serde::Deserialize;

/// The settings and inputs of one script.
#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Context {
    /// Whether the engine is Tez rather than MapReduce.
    pub is_tez: bool,
    /// The native memory that a task is likely to have.
    pub memory: u64,
    /// `pigiron.broadcast`.
    pub largest_broadcast: u64,
    /// `pig.exec.reducers.bytes.per.reducer`.
    pub bytes_per_reducer: u64,
    /// `pig.exec.reducers.max`.
    pub most_reducers: u32,
    /// Whether the user's own class estimates the number of reducers.
    pub has_estimator: bool,
    /// Whether any operator of the script, native or not, asks for several reducers.
    pub has_parallel: bool,
    /// `pig.skewedjoin.reduce.memusage`.
    pub skew_share: f64,
    /// The size of a map task's sort buffer, and the most that it may be raised to.
    pub sort_buffer: [u64; 2],
    /// The LOADs, by their numbers.
    pub loads: Vec<LoadInfo>,
}

/// The files of one LOAD.
#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct LoadInfo {
    /// Its alias in the script.
    pub alias: String,
    /// The size of its files.
    pub size: Size,
    /// Its files in the order of their names; empty unless they exist already.
    pub files: Vec<FileInfo>,
    /// Whether the files exist, the script changes none of them, and any task may open them.
    pub is_stable: bool,
    /// Whether the script itself stores the files before it loads them.
    pub is_stored_earlier: bool,
    /// Whether the files are on the cluster's own file system, where reading is cheap.
    pub is_near: bool,
    /// How much of them stock Pig gives one task; none if the user's own settings rule.
    pub split_bytes: Option<u64>,
}

/// One file of a LOAD.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct FileInfo {
    /// Its size as stored.
    pub len: u64,
    /// Whether reading can start at any offset.
    pub is_searchable: bool,
}

/// How much data there is.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Size {
    /// The bytes as stored, from which stock Pig counts reducers.
    pub bytes: u64,
    /// Whether that is measured. If not, it is a guess, and may be 0.
    pub is_known: bool,
}

impl LoadInfo {
    /// The size of its text, if its compressed files expand as much as text usually does.
    pub fn text_bytes(&self) -> u64 {
        let compressed = self.files.iter().filter(|file| !file.is_searchable);
        self.size.bytes + 4 * compressed.map(|file| file.len).sum::<u64>()
    }
}

impl std::iter::Sum for Size {
    fn sum<I: Iterator<Item = Self>>(sizes: I) -> Self {
        sizes.fold(Self { bytes: 0, is_known: true }, |all, size| Self {
            bytes: all.bytes + size.bytes,
            is_known: all.is_known && size.is_known,
        })
    }
}
