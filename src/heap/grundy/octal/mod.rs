//! The engine for octal games and splitting games. `docs/octal-algorithms.md` describes it.

mod cycle_detector;
mod driver;
mod engine;
pub mod kernel;
mod moves;
mod packed;
mod period;
mod rows;
mod sequence;
mod space;
mod tally;
#[cfg(test)]
mod tests;
mod tuning;

#[cfg(feature = "reports")]
pub(crate) use driver::stream_within;
pub(crate) use driver::{Driver, tuning};
pub(crate) use sequence::Snapshot;
pub(crate) use space::Space;
pub(crate) use space::phase_of;
pub use tally::Occurrences;
pub(crate) use tally::Tally;
#[cfg(test)]
pub(crate) use tuning::Tuning;
