//! Joins through the public [`pigiron_engine::Stage`], against nested loops.

mod cluster;
mod hashed;
mod merged;
mod plan;
mod tables;

use fastrand::Rng;

/// Runs `case` on seeds from 0. `PIGIRON_SEEDS` multiplies their number.
fn for_seeds(seeds: u64, mut case: impl FnMut(&mut Rng, u64)) {
    let times = std::env::var("PIGIRON_SEEDS").map_or(1, |times| times.parse().expect("a number"));
    (0..seeds * times).for_each(|seed| case(&mut Rng::with_seed(seed), seed));
}

/// Whether each of two inputs is preserved: an inner, left, right or full join.
fn any_kind(rng: &mut Rng) -> [bool; 2] {
    [rng.bool(), rng.bool()]
}

fn one_of<T: Copy>(rng: &mut Rng, choices: &[T]) -> T {
    choices[rng.usize(..choices.len())]
}
