//! Normal play: nim-values, and the proofs of their patterns.
//!
//! There are three solvers. `octal` is the fast engine, for moves that leave at most two heaps. `window`
//! takes finite and cofinite subtraction sets in little memory. `general` takes everything else.

mod finding;
mod general;
mod limit;
pub(crate) mod octal;
mod open;
mod solution;
mod solver;
mod stream;
mod summary;
#[cfg(test)]
mod tests;
mod window;

pub use finding::Rarity;
pub(crate) use finding::{Finding, ShiftRow};
pub(crate) use limit::{Halt, Limit};
pub use octal::Occurrences;
pub(crate) use open::{open, open_wide, snapshot_label};
pub use solution::Solution;
pub(crate) use solver::{Goal, Solver};
pub(crate) use stream::check_heaps;
#[cfg(feature = "reports")]
pub(crate) use stream::solve;
pub use stream::{stream_solution, stream_values};
pub(crate) use summary::Summary;
