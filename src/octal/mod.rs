//! Octal and splitting games.

pub(crate) mod definition;
mod game;
mod period;
mod spelling;

pub use game::Game;
pub use period::Period;

/// Why a game cannot be read or computed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The text names no game.
    #[error("{0}")]
    Spelling(String),
}
