//! The values that occur among all positions with N piles, and the theorems of Liu and Zhou.

use std::fmt;

use itertools::Itertools;

use super::automaton::successors;
use super::error::{Error, within};
use super::{MAX_PILES, Rules, Solution, SolutionState, memory};

/// The states that positions with a given number of piles reach, over piles of every size.
///
/// ```
/// use mexhunt::nim::{Alliance, Game, Grid, Rules, Theorem};
///
/// let mut grid = Grid::of(&Rules::new(Game::Small, Alliance::standard(4)?), 0, 3)?;
/// grid.set_piles(3)?;
/// let cell = grid.cell(7);
/// assert_eq!((cell.values, cell.theorem, cell.holds), (vec![0, 2, 3], Some(Theorem::Six), true));
/// # Ok::<(), mexhunt::nim::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Grid {
    pub(crate) solution: Solution,
    max_piles: u64,
    piles: u64,
    /// Each state that is reached, with the largest pile that can be added to it.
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
    /// Small Nim or Last Nim with any matrix, `first_player` to move, and no piles yet. It needs only the
    /// part of a [`Solution`] that `max_piles` piles reach, and its states may lead no further.
    pub fn of(rules: &Rules, first_player: u64, max_piles: u64) -> Result<Self, Error> {
        let solution = Solution::up_to(Self::check_piles(max_piles)?, rules, first_player)?;
        Ok(Self { solution, max_piles, piles: 0, reached: vec![START] })
    }

    pub(crate) fn check_piles(piles: u64) -> Result<u64, Error> {
        within("the number of piles", 1..=MAX_PILES, piles)
    }

    /// Moves to positions with so many piles, from 1 to 10,000. Going up costs only the piles that are added.
    pub fn set_piles(&mut self, piles: u64) -> Result<(), Error> {
        if within("the number of piles", 1..=self.max_piles, piles)? < self.piles {
            (self.piles, self.reached) = (0, vec![START]);
        }
        let (states, game) = (self.solution.states(), self.solution.rules.game);
        // For the rooms, for the states that are reached, and for the values of a cell.
        memory::require(states.len(), size_of::<[u64; 8]>())?;
        for _ in self.piles..piles {
            let mut rooms = vec![0; states.len()];
            for &(state, room) in &self.reached {
                for (next, top) in successors(states[state].next(), room) {
                    rooms[next] = if game.is_ordered() { room } else { top.max(rooms[next]) };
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
        let repeats = |state: &SolutionState| state.value(passes) == state.value(passes % players);
        let (theorem, holds) = match players.cmp(&(self.piles + 1)) {
            _ if !self.solution.rules.is_liu_and_zhou() => (None, true),
            std::cmp::Ordering::Greater => (Some(Theorem::Four), values == [self.piles]),
            std::cmp::Ordering::Equal => (Some(Theorem::Six), self.states().all(repeats)),
            std::cmp::Ordering::Less => (None, true),
        };
        Cell { values, theorem, holds }
    }

    /// The states that are reached, each of which gives its values for all numbers of passes.
    pub fn states(&self) -> impl Iterator<Item = &SolutionState> {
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
    use crate::nim::{Alliance, Game, definition};

    #[test]
    fn agrees_with_the_game_tree() {
        for players in 2..=5 {
            let rules = Rules::new(Game::Small, Alliance::standard(players).unwrap());
            let mut search = definition::GameTree::new(&rules);
            let mut grid = Grid::of(&rules, 0, MAX_PILES).unwrap();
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
    fn other_rules_agree_with_the_game_tree() {
        let matrix = Alliance::from_rows(vec![vec![0, 1, 2], vec![0, 2, 1], vec![0, 1, 2]]);
        let alliances = [Alliance::li(3), Alliance::standard(4), matrix].map(Result::unwrap);
        for (game, alliance) in [Game::Small, Game::Last].into_iter().cartesian_product(alliances) {
            let rules = Rules::new(game, alliance);
            let mut search = definition::GameTree::new(&rules);
            let mut grid = Grid::of(&rules, 2, 4).unwrap();
            let sizes = 1..=grid.solution.threshold() + 1;
            for (piles, passes) in (1..=4).cartesian_product(0..7) {
                grid.set_piles(piles).unwrap();
                let positions = itertools::repeat_n(sizes.clone(), piles as usize);
                let values = positions.multi_cartesian_product().map(|piles| {
                    let position = rules.position(piles, passes, 2).unwrap();
                    search.value(&position, &mut { u64::MAX }).unwrap()
                });
                assert_eq!(grid.cell(passes).values, values.sorted().dedup().collect_vec());
                assert!(grid.cell(passes).theorem.is_none() || rules.is_liu_and_zhou());
            }
            assert!(grid.set_piles(5).is_err());
        }
    }

    #[test]
    fn a_false_theorem_would_be_noticed() {
        let rules = Rules::new(Game::Small, Alliance::standard(5).unwrap());
        let mut grid = Grid::of(&rules, 0, 2).unwrap();
        grid.set_piles(2).unwrap();
        assert!(grid.cell(0).holds);
        grid.reached.push(START);
        assert!(!grid.cell(0).holds);
    }
}
