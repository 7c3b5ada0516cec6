//! Alliance matrices: which values each player prefers.

use std::fmt;

use itertools::Itertools;

use super::Play;
use super::error::{Error, within};

const MAX_PLAYERS: u64 = 1_000_000_000;

/// An n × n matrix whose row i lists the values from player i's favourite to the last resort.
///
/// It prints as `standard`, as `li`, or as its rows with `/` between them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Alliance {
    players: u64,
    matrix: Matrix,
}

#[derive(Clone, Debug, PartialEq, Eq)]
enum Matrix {
    Standard,
    Li,
    /// `ranks` holds the inverse of each permutation in `rows`.
    Other {
        rows: Vec<Vec<u64>>,
        ranks: Vec<Vec<u64>>,
    },
}

impl Alliance {
    /// Every row is 0 1 … n-1: each player would like to be the one who cannot move.
    pub fn standard(players: u64) -> Result<Self, Error> {
        Self::new(players, Matrix::Standard)
    }

    /// Every row is 1 2 … n-1 0: each player would like to move last. For two, it is normal play.
    pub fn li(players: u64) -> Result<Self, Error> {
        Self::new(players, Matrix::Li)
    }

    /// Any matrix whose rows are permutations of 0 … n-1. A preset's matrix becomes that preset.
    pub fn from_rows(rows: Vec<Vec<u64>>) -> Result<Self, Error> {
        let players = rows.len() as u64;
        let presets = [Self::standard(players)?, Self::li(players)?];
        let last = rows.len() - 1;
        let invert = |(player, row): (usize, &Vec<u64>)| {
            inverse(row, rows.len()).map_err(|cause| Error::NotPermutation { player, last, cause })
        };
        let ranks = rows.iter().enumerate().map(invert).try_collect()?;
        let is_preset =
            |preset: &Self| rows.iter().all(|row| preset.preferences(0).eq(row.iter().copied()));
        let preset = presets.into_iter().find(is_preset);
        Ok(preset.unwrap_or(Self { players, matrix: Matrix::Other { rows, ranks } }))
    }

    /// The preset that prints as `name`, if there is one.
    #[cfg(feature = "reports")]
    pub(crate) fn preset(name: &str) -> Option<fn(u64) -> Result<Self, Error>> {
        match name.to_lowercase().as_str() {
            "standard" => Some(Self::standard),
            "li" => Some(Self::li),
            _ => None,
        }
    }

    /// The alliance of so many players that prints as `name`.
    #[cfg(feature = "reports")]
    pub(crate) fn printed_as(name: &str, players: u64) -> Result<Self, String> {
        let alliance = match Self::preset(name) {
            Some(preset) => preset(players),
            None => {
                let entries = |row: &str| row.split_whitespace().map(str::parse).try_collect();
                let rows: Option<Vec<_>> = name.split('/').map(|row| entries(row).ok()).collect();
                let rows = rows.filter(|rows| rows.len() as u64 == players);
                Self::from_rows(
                    rows.ok_or_else(|| {
                        format!("`{name}` is not an alliance of {players} players")
                    })?,
                )
            }
        };
        alliance.map_err(|cause| cause.to_string())
    }

    fn new(players: u64, matrix: Matrix) -> Result<Self, Error> {
        Ok(Self { players: within("the number of players", 2..=MAX_PLAYERS, players)?, matrix })
    }

    /// The number of players.
    pub fn players(&self) -> u64 {
        self.players
    }

    /// Whether it is normal play, misère play or neither.
    pub fn play(&self) -> Play {
        match &self.matrix {
            Matrix::Li => Play::Normal,
            Matrix::Other { rows, .. } if rows.iter().any(|row| row[0] != 0) => Play::Neither,
            Matrix::Standard | Matrix::Other { .. } => Play::Misere,
        }
    }

    pub(crate) fn check_mover(&self, mover: u64) -> Result<u64, Error> {
        within("the first player", 0..=self.players - 1, mover)
    }

    /// The row of `player`.
    pub(crate) fn preferences(&self, player: u64) -> impl Iterator<Item = u64> {
        (0..self.players).map(move |place| match &self.matrix {
            Matrix::Standard => place,
            Matrix::Li => (place + 1) % self.players,
            Matrix::Other { rows, .. } => rows[player as usize][place as usize],
        })
    }

    /// The place of `value` in the row of `player`: the lower, the better.
    pub(super) fn rank(&self, player: usize, value: u32) -> u64 {
        match &self.matrix {
            Matrix::Standard => value.into(),
            Matrix::Li => u64::from(value).checked_sub(1).unwrap_or(self.players - 1),
            Matrix::Other { ranks, .. } => ranks[player][value as usize],
        }
    }

    /// How many movers must be told apart. When all rows agree, a value is the same for any mover.
    pub(super) fn seats(&self) -> usize {
        match &self.matrix {
            Matrix::Other { rows, .. } if !rows.iter().all_equal() => rows.len(),
            _ => 1,
        }
    }

    pub(super) fn is_standard(&self) -> bool {
        self.matrix == Matrix::Standard
    }

    /// Li's winner is the player who moves last; any other matrix's is the one who cannot move.
    pub(crate) fn last_mover_wins(&self) -> bool {
        self.matrix == Matrix::Li
    }
}

impl Play {
    /// Li's matrix for normal play, and the standard one for misère play.
    pub fn alliance(self, players: u64) -> Result<Alliance, Error> {
        match self {
            Self::Normal => Alliance::li(players),
            Self::Misere => Alliance::standard(players),
            Self::Neither => Err(Error::NoAlliance),
        }
    }

    /// Refuses an alliance whose play is another.
    pub fn check(self, alliance: &Alliance) -> Result<(), Error> {
        let found = alliance.play();
        if found == self { Ok(()) } else { Err(Error::OtherPlay { wanted: self, found }) }
    }
}

/// The inverse of a permutation of `0..size`, or why `row` is not one.
fn inverse(row: &[u64], size: usize) -> Result<Vec<u64>, String> {
    if row.len() != size {
        return Err(format!("its length is {}, and the matrix has {size} rows", row.len()));
    }
    if let Some(entry) = row.iter().find(|&&entry| entry >= size as u64) {
        return Err(format!("it holds {entry}"));
    }
    if let Some(entry) = row.iter().duplicates().next() {
        return Err(format!("it holds {entry} more than once"));
    }
    Ok((0..size as u64).sorted_by_key(|&place| row[place as usize]).collect())
}

impl fmt::Display for Alliance {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match &self.matrix {
            Matrix::Standard => f.write_str("standard"),
            Matrix::Li => f.write_str("li"),
            Matrix::Other { rows, .. } => {
                rows.iter().map(|row| row.iter().format(" ")).format("/").fmt(f)
            }
        }
    }
}

/// Alliances of every sort, for 2 to 5 players.
#[cfg(test)]
pub(super) fn arbitrary() -> impl proptest::strategy::Strategy<Value = Alliance> {
    use proptest::prelude::*;

    (2..=5u64).prop_flat_map(|players| {
        let row = Just((0..players).collect_vec()).prop_shuffle();
        let size = players as usize;
        prop_oneof![
            Just(Alliance::standard(players)),
            Just(Alliance::li(players)),
            row.clone().prop_map(move |row| Alliance::from_rows(vec![row; size])),
            prop::collection::vec(row, size).prop_map(Alliance::from_rows),
        ]
        .prop_map(Result::unwrap)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn printed(rows: &[&[u64]]) -> String {
        let alliance = Alliance::from_rows(rows.iter().map(|row| row.to_vec()).collect());
        alliance.map_or_else(|error| error.to_string(), |alliance| alliance.to_string())
    }

    #[test]
    fn a_matrix_has_one_name() {
        assert_eq!(printed(&[&[0, 1], &[0, 1]]), "standard");
        assert_eq!(printed(&[&[1, 2, 0], &[1, 2, 0], &[1, 2, 0]]), "li");
        assert_eq!(printed(&[&[0, 1], &[1, 0]]), "0 1/1 0");
    }

    #[test]
    fn a_bad_row_is_named() {
        let start = "the row of player 1 is not a permutation of 0..1";
        assert_eq!(printed(&[&[0, 1], &[1, 1]]), format!("{start}: it holds 1 more than once"));
        assert_eq!(printed(&[&[0, 1], &[1, 2]]), format!("{start}: it holds 2"));
        assert!(printed(&[&[0, 1], &[1]]).starts_with(start));
        assert!(printed(&[]).starts_with("the number of players must be from 2"));
    }
}
