//! Games, positions and moves.

use std::fmt;
use std::ops::RangeInclusive;
use std::str::FromStr;

use itertools::Itertools;

use super::{Alliance, Error};

/// Which piles a move may lower.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Game {
    /// Small Nim: the smallest pile.
    Small,
    /// Last Nim: the last pile of an ordered row.
    Last,
    /// Ordinary Nim: any pile.
    Nim,
}

impl Game {
    pub(super) fn is_ordered(self) -> bool {
        self == Self::Last
    }
}

impl fmt::Display for Game {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Small => "small",
            Self::Last => "last",
            Self::Nim => "nim",
        })
    }
}

impl FromStr for Game {
    type Err = crate::Error;

    fn from_str(name: &str) -> crate::Result<Self> {
        let mut games = [Self::Small, Self::Last, Self::Nim].into_iter();
        let game = games.find(|game| game.to_string().eq_ignore_ascii_case(name));
        let unknown = || format!("`{name}` is not a game: the games are small, last and nim");
        game.ok_or_else(|| crate::Error::Invalid(unknown()))
    }
}

/// A game and its players.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rules {
    pub(crate) game: Game,
    pub(crate) alliance: Alliance,
}

impl Rules {
    /// The alliance gives the number of players.
    pub fn new(game: Game, alliance: Alliance) -> Self {
        Self { game, alliance }
    }

    /// The position with these piles and passes, and player `mover` to move, counted from 0.
    ///
    /// Empty piles are dropped, and the rest are sorted unless the game is Last Nim.
    pub fn position(
        &self,
        piles: impl IntoIterator<Item = u64>,
        passes: u64,
        mover: u64,
    ) -> Result<Position, Error> {
        self.alliance.check_mover(mover)?;
        let mut piles: Vec<_> = piles.into_iter().filter(|&pile| pile > 0).collect();
        if !self.game.is_ordered() {
            piles.sort_unstable();
        }
        Ok(Position { piles, passes, mover })
    }

    /// Whether it is Small Nim with the standard matrix.
    pub(crate) fn is_liu_and_zhou(&self) -> bool {
        self.game == Game::Small && self.alliance.is_standard()
    }

    pub(crate) fn players(&self) -> u64 {
        self.alliance.players()
    }
}

/// Piles, passes and a player to move. [`Rules::position`] makes one.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Position {
    pub(crate) piles: Vec<u64>,
    pub(crate) passes: u64,
    pub(crate) mover: u64,
}

impl Position {
    /// The piles that are not empty: in ascending order, except in Last Nim.
    pub fn piles(&self) -> &[u64] {
        &self.piles
    }
}

/// A move, or a run of moves. It prints as `pass`, `7->0` or `7->2..6`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Move {
    /// Lower a pile.
    Lower {
        /// The size of the pile.
        pile: u64,
        /// The sizes that it may be left with.
        to: RangeInclusive<u64>,
    },
    /// Use up a pass.
    Pass,
}

impl Move {
    /// Joins neighbours into runs that are as long as possible.
    pub(crate) fn runs(moves: impl Iterator<Item = Self>) -> Vec<Self> {
        let join = |first, second| match (&first, &second) {
            (Self::Lower { pile, to: low }, Self::Lower { pile: other, to: high })
                if pile == other && low.end() + 1 == *high.start() =>
            {
                Ok(Self::Lower { pile: *pile, to: *low.start()..=*high.end() })
            }
            _ => Err((first, second)),
        };
        moves.coalesce(join).collect()
    }
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Lower { pile, to } if to.start() == to.end() => write!(f, "{pile}->{}", to.end()),
            Self::Lower { pile, to } => write!(f, "{pile}->{}..{}", to.start(), to.end()),
            Self::Pass => f.write_str("pass"),
        }
    }
}
