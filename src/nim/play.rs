//! Normal and misère play, which are names for sorts of alliance.

use std::fmt;
use std::str::FromStr;

use crate::Error;

/// What the players are trying to do. It prints as `normal`, `misere` or `neither`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Play {
    /// Li's matrix: whoever moves last wins.
    Normal,
    /// Whoever cannot move wins, and that is each player's first choice: every row starts with 0.
    Misere,
    /// Any other matrix, in which some player would rather not be the one who is called the winner.
    Neither,
}

impl fmt::Display for Play {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Normal => "normal",
            Self::Misere => "misere",
            Self::Neither => "neither",
        })
    }
}

impl FromStr for Play {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        match name.to_lowercase().as_str() {
            "normal" => Ok(Self::Normal),
            "misere" | "misère" => Ok(Self::Misere),
            "neither" => Ok(Self::Neither),
            _ => Err(Error::Invalid(format!("`{name}` is not a play: give normal or misere"))),
        }
    }
}
