//! Why a game ends before its bound and without a proof.

use std::fmt;

use crate::Error;
use crate::heap::misere::LARGEST_ORDER;
use crate::rules::Game;

/// What keeps one game from going on, though others may.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Limit {
    /// The value of this heap is too large for the octal engine.
    ValueTooLarge { heap: u64 },
    /// The heap that was reached, or 0 if saved values could not be read.
    OutOfMemory { heap: u64 },
    /// A pattern gives a value that needs more than 64 bits.
    Overflow,
    /// The next misère quotient is not found within the largest budget.
    Order,
}

impl Limit {
    pub(crate) fn error(self, game: &Game) -> Error {
        // A code is never cut short, since the omitted ones of a census may differ only at their ends.
        let name = if game.digits().len() > 1 { game.to_string() } else { game.short_name() };
        match self {
            Self::OutOfMemory { .. } => Error::OutOfMemory(format!("{name}: {self}")),
            Self::ValueTooLarge { .. } | Self::Overflow | Self::Order => {
                Error::Invalid(format!("{name}: {self}"))
            }
        }
    }
}

impl fmt::Display for Limit {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::ValueTooLarge { heap } => {
                write!(f, "heap {heap} has a value above 32767, the largest that can be computed")
            }
            Self::OutOfMemory { heap: 0 } => f.write_str("its values do not fit in the memory"),
            Self::OutOfMemory { heap } => write!(f, "the heaps up to {heap} fill the memory"),
            Self::Overflow => f.write_str("a value of such heaps is 2^64 or more"),
            Self::Order => write!(
                f,
                "no quotient of an order up to {LARGEST_ORDER} is found for the next heap"
            ),
        }
    }
}

#[derive(Debug)]
pub(crate) enum Halt {
    Limit(Limit),
    /// All the work ends.
    Abort(Error),
}

impl Halt {
    /// For work on one game, which a limit ends too.
    pub(crate) fn error(self, game: &Game) -> Error {
        match self {
            Self::Limit(limit) => limit.error(game),
            Self::Abort(error) => error,
        }
    }

    /// For work that goes on with other games.
    pub(crate) fn into_limit(self) -> crate::Result<Limit> {
        match self {
            Self::Limit(limit) => Ok(limit),
            Self::Abort(error) => Err(error),
        }
    }
}

impl From<Limit> for Halt {
    fn from(limit: Limit) -> Self {
        Self::Limit(limit)
    }
}

impl From<Error> for Halt {
    /// A snapshot that does not fit in the memory stops only its own game.
    fn from(error: Error) -> Self {
        match error {
            Error::OutOfMemory(_) => Limit::OutOfMemory { heap: 0 }.into(),
            error => Self::Abort(error),
        }
    }
}
