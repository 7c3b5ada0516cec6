//! Octal games and other games in which a move takes from a heap or splits it.
//!
//! Parse a [`Game`], then ask its [`Solution`] for values, the period, or winning moves.
//!
//! ```
//! use mexhunt::octal::{Game, Period, Solution};
//!
//! let dawson: Game = "0.07".parse()?;
//! let solution = Solution::new(&dawson, 1000)?;
//! assert_eq!(solution.period(), Some(Period { period: 34, preperiod: 53 }));
//!
//! let first = solution.winning_moves(&[4])?.next().unwrap();
//! assert_eq!(first.leaves, [1, 1]);
//! # Ok::<(), mexhunt::octal::Error>(())
//! ```

pub(crate) mod census;
mod class;
mod cycle;
pub(crate) mod definition;
mod engine;
mod game;
/// For the benchmarks only: not part of the stable interface.
#[doc(hidden)]
pub mod kernel;
mod packed;
mod period;
mod sequence;
mod solution;
mod space;
mod spelling;
mod summary;
mod tally;
#[cfg(test)]
mod tests;
mod tuning;

pub use game::Game;
pub(crate) use packed::Packed;
pub use period::Period;
pub(crate) use sequence::{Sequence, Snapshot};
pub use solution::{Move, Solution};
pub(crate) use space::Space;
pub(crate) use summary::Summary;
pub(crate) use tally::{Occurrences, Tally};
pub(crate) use tuning::Tuning;

/// Why a game cannot be read or computed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The text names no game.
    #[error("{0}")]
    Spelling(String),
    /// A value is above the engine's limit.
    #[error("heap {heap} has a value above 32767, the largest that can be computed")]
    ValueTooLarge {
        /// The first such heap.
        heap: u64,
    },
    /// More values would have to be kept than there is room for.
    #[error("the values up to heap {heap} fill the memory")]
    OutOfMemory {
        /// The heap that was reached.
        heap: u64,
    },
    /// A heap is beyond the values computed, and no period was proved.
    #[error("heap {heap} is beyond the heaps computed, and they prove no period")]
    Unknown {
        /// The heap that was asked about.
        heap: u64,
    },
    /// Moves were asked for in a game that prescribes values instead.
    #[error("a split: game prescribes values, not moves, so it cannot be played")]
    NoMoves,
}
