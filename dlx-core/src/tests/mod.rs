//! Property tests of the whole search. They live here because they make private thresholds tiny.

mod clocks;
mod costs;
mod engines;
mod explanations;
pub(crate) mod families;
mod finding;
mod iterator;
mod limits;
mod long_runs;
mod marginals;
pub(crate) mod puzzles;
mod questions;
mod replay;
mod resuming;
mod schedule;
pub(crate) mod setups;
mod structure;
mod surveys;
mod symmetries;
mod tactics;

use proptest::test_runner::{Config, RngSeed};

pub(crate) fn seeded(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        max_shrink_iters: 200,
        ..Config::default()
    }
}
