//! The values that occur among all positions with N piles, and the theorems of Liu and Zhou.

use std::fmt;

use itertools::Itertools;

use super::automaton::successors;
use super::error::{Error, within};
use super::{MAX_PILES, Solution, State};

/// The states that positions with a given number of piles reach, over piles of every size.
///
/// ```
/// use mexhunt::nim::{Grid, Theorem};
///
/// let mut grid = Grid::new(4)?;
/// grid.set_piles(3)?;
/// let cell = grid.cell(7);
/// assert_eq!((cell.values, cell.theorem, cell.holds), (vec![0, 2, 3], Some(Theorem::Six), true));
/// # Ok::<(), mexhunt::nim::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Grid {
    solution: Solution,
    piles: u64,
    /// Each state that is reached, with the largest that its smallest pile can be.
    reached: Vec<(usize, u64)>,
}

/// What is true of all positions with N piles, n players and s passes.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Cell {
    /// The values that occur, in ascending order.
    pub values: Vec<u64>,
    /// The theorem that speaks of the cell, if any does.
    pub theorem: Option<Theorem>,
    /// False if some position of the cell contradicts that theorem.
    pub holds: bool,
}

/// The theorems of Liu and Zhou, *Multi-player Small Nim with Passes*. Each prints as its number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Theorem {
    /// If n > N + 1, the value is N.
    Four,
    /// If n = N + 1, the value with s passes is the value with s mod n.
    Six,
}

const START: (usize, u64) = (0, u64::MAX);

impl Grid {
    /// Small Nim with the standard matrix, for 2 to 256 players, and no piles yet.
    pub fn new(players: u64) -> Result<Self, Error> {
        Ok(Self { solution: Solution::new(players)?, piles: 0, reached: vec![START] })
    }

    pub(crate) fn check_piles(piles: u64) -> Result<u64, Error> {
        within("the number of piles", 1..=MAX_PILES, piles)
    }

    /// Moves to positions with 1 to 10,000 piles. Going up costs only the piles that are added.
    pub fn set_piles(&mut self, piles: u64) -> Result<(), Error> {
        if Self::check_piles(piles)? < self.piles {
            (self.piles, self.reached) = (0, vec![START]);
        }
        let states = self.solution.states();
        for _ in self.piles..piles {
            let mut rooms = vec![0; states.len()];
            for &(state, room) in &self.reached {
                for (next, room) in successors(states[state].next(), room) {
                    rooms[next] = room.max(rooms[next]);
                }
            }
            self.reached = rooms.into_iter().enumerate().filter(|&(_, room)| room > 0).collect();
        }
        self.piles = piles;
        Ok(())
    }

    /// The cell with this many passes.
    pub fn cell(&self, passes: u64) -> Cell {
        let players = self.solution.players();
        let values = self.states().map(|state| state.value(passes));
        let values = values.sorted_unstable().dedup().collect_vec();
        let repeats = |state: &State| state.value(passes) == state.value(passes % players);
        let (theorem, holds) = match players.cmp(&(self.piles + 1)) {
            std::cmp::Ordering::Greater => (Some(Theorem::Four), values == [self.piles]),
            std::cmp::Ordering::Equal => (Some(Theorem::Six), self.states().all(repeats)),
            std::cmp::Ordering::Less => (None, true),
        };
        Cell { values, theorem, holds }
    }

    /// The states that are reached, each of which gives its values for all numbers of passes.
    pub fn states(&self) -> impl Iterator<Item = &State> {
        self.reached.iter().map(|&(state, _)| &self.solution.states()[state])
    }
}

impl fmt::Display for Theorem {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Four => "4",
            Self::Six => "6",
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::nim::{Alliance, Game, Rules, definition};

    #[test]
    fn agrees_with_the_game_tree() {
        for players in 2..=5 {
            let rules = Rules::new(Game::Small, Alliance::standard(players).unwrap());
            let mut search = definition::GameTree::new(&rules);
            let mut grid = Grid::new(players).unwrap();
            for (piles, passes) in (1..=9).chain([2]).cartesian_product(0..12) {
                grid.set_piles(piles).unwrap();
                let values = (1..=5).combinations_with_replacement(piles as usize).map(|piles| {
                    let position = rules.position(piles, passes, 0).unwrap();
                    search.value(&position, &mut { u64::MAX }).unwrap()
                });
                assert_eq!(grid.cell(passes).values, values.sorted().dedup().collect_vec());
            }
        }
    }

    #[test]
    fn a_false_theorem_would_be_noticed() {
        let mut grid = Grid::new(5).unwrap();
        grid.set_piles(2).unwrap();
        assert!(grid.cell(0).holds);
        grid.reached.push(START);
        assert!(!grid.cell(0).holds);
    }
}
