//! Exhaustive search in combinatorial game theory.

pub mod nim;
pub mod octal;
pub mod pure;

mod batch;
#[doc(hidden)]
pub mod cli;
mod error;
mod jobs;
mod papers;
mod plot;
mod report;
mod verify;

/// Settings for a property test that tries the same cases on every run.
#[cfg(test)]
fn seeded(cases: u32) -> proptest::test_runner::Config {
    use proptest::test_runner::{Config, RngSeed};
    Config { cases, rng_seed: RngSeed::Fixed(1999), failure_persistence: None, ..Config::default() }
}
