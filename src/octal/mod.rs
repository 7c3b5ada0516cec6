//! Octal games and other games in which a move takes from a heap or splits it.
//!
//! Parse a [`Game`], then ask its [`Solution`] for values, the period, or winning moves. For more
//! values than fit in memory there is [`stream_values`], for many games a [`Census`] or a
//! [`Hunt`], and for counts [`histogram`] and [`Stats`].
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

mod census;
mod definition;
mod engine;
mod game;
mod hunt;
/// For the benchmarks only: not part of the stable interface.
#[doc(hidden)]
pub mod kernel;
mod pace;
mod packed;
mod period;
mod reduced;
mod rows;
mod sequence;
mod solution;
mod space;
pub(crate) mod spelling;
mod spoilt;
mod standard_form;
mod statistics;
mod stream;
mod summary;
mod tally;
#[cfg(test)]
mod tests;
mod tuning;
mod watch;

use std::ops::RangeInclusive;

pub use census::{Census, Entry, Findings};
pub use game::Game;
pub(crate) use game::MAX_DIGITS;
pub use hunt::{Haul, Hunt, Sighting};
pub use period::Period;
pub use rows::Rarity;
pub use solution::{Move, Solution};
pub use statistics::{Statistics, Stats, histogram};
#[cfg(feature = "cli")]
pub(crate) use stream::stream_with_cycle;
pub use stream::{stream_solution, stream_values};
pub use tally::Occurrences;
#[cfg(feature = "reports")]
pub(crate) use {
    census::Held, space::Space, statistics::HeldTally, stream::stream_within, tally::Tally,
    tuning::Tuning,
};
pub(crate) use {pace::tuning, rows::shift_digest, sequence::Sequence, stream::stream_to_limit};

/// A game that hit a limit, and so is missing from a result that holds the other games.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}: {cause}", spelling::abridge(&game.to_string(), MAX_DIGITS + "0.".len()))]
#[non_exhaustive]
pub struct Omission {
    /// The game.
    pub game: Game,
    /// The limit: [`Error::ValueTooLarge`] or [`Error::OutOfMemory`].
    pub cause: Error,
}

impl From<Omission> for crate::Error {
    fn from(omission: Omission) -> Self {
        match omission.cause {
            Error::OutOfMemory { .. } => Self::OutOfMemory(omission.to_string()),
            _ => Self::invalid(omission),
        }
    }
}

impl From<Error> for crate::Error {
    fn from(error: Error) -> Self {
        match error {
            Error::OutOfMemory { .. } => Self::OutOfMemory(error.to_string()),
            _ => Self::invalid(error),
        }
    }
}

/// Refuses a range that is empty, or whose heaps cannot be counted in 64 bits.
pub(crate) fn check_heaps(heaps: &RangeInclusive<u64>) -> crate::Result<()> {
    let (first, last) = (*heaps.start(), *heaps.end());
    Err(crate::Error::Invalid(if first > last {
        format!("the first heap, {first}, is above the last, {last}")
    } else if last == u64::MAX {
        "the last heap is at most 2^64 - 2 here, so that every count fits".to_owned()
    } else {
        return Ok(());
    }))
}

fn describe_lack_of_memory(heap: u64) -> String {
    match heap {
        0 => "its values do not fit in the memory".to_owned(),
        _ => format!("the values up to heap {heap} fill the memory"),
    }
}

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
    #[error("{}", describe_lack_of_memory(*heap))]
    OutOfMemory {
        /// The heap that was reached, or 0 if saved values could not be read.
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
    /// A board of Treblecross is too short for three marks in a row.
    #[error("a board of Treblecross has at least 3 cells")]
    ShortBoard,
}
