//! Optimises random plans and runs their stages on a simulated cluster, against plain Rust.

mod aggregates;
#[path = "../../../plan/tests/rules/builder.rs"]
mod builder;
mod cluster;
mod files;
mod hashed;
mod joins;
mod merged;
mod sorts;
mod tables;

use std::fmt::Debug;

use fastrand::Rng;
use pigiron_plan::Layout;

/// Runs `case` on seeds from 0. `PIGIRON_SEEDS` multiplies their number.
fn for_seeds(seeds: u64, mut case: impl FnMut(&mut Rng, u64)) {
    let times = std::env::var("PIGIRON_SEEDS").map_or(1, |times| times.parse().expect("a number"));
    for seed in 0..seeds * times {
        // A test's output is shown only if it fails, and then this names the seed of a panic.
        println!("seed {seed}");
        case(&mut Rng::with_seed(seed), seed);
    }
}

/// Whether each of two inputs is preserved: an inner, left, right or full join.
fn any_kind(rng: &mut Rng) -> [bool; 2] {
    [rng.bool(), rng.bool()]
}

fn any_layout(rng: &mut Rng) -> Layout {
    Layout { parallel: one_of(rng, &[None, None, Some(1), Some(3), Some(4)]), is_visible: rng.bool() }
}

fn visible(reducers: u32) -> Layout {
    Layout { parallel: Some(reducers), is_visible: true }
}

fn one_of<T: Copy>(rng: &mut Rng, choices: &[T]) -> T {
    choices[rng.usize(..choices.len())]
}

/// Shows only the first difference, because there may be thousands of rows.
#[track_caller]
fn assert_same<T: PartialEq + Debug>(rows: &[T], expected: &[T], seed: u64) {
    let difference = rows.iter().zip(expected).enumerate().find(|(_, (row, expected))| row != expected);
    assert_eq!((rows.len(), difference), (expected.len(), None), "seed {seed}");
}
