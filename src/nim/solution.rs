//! Small Nim with the standard matrix, solved for one number of players as a finite table.
//!
//! Nothing here knows the closed formula: the periods, the number of states and the size from
//! which piles act alike all come out of the closure.

use std::iter::successors;

use hashbrown::HashMap;
use itertools::Itertools;

use super::algebra::{Algebra, BUDGET};
use super::automaton::Automaton;
use super::error::{Error, within};
use super::row::Row;
use super::{Alliance, Game};

const MAX_PLAYERS: u64 = 256;

/// The values of all positions: any number of piles, of any sizes, with any number of passes.
///
/// Start in state 0, and follow [`State::next`] for each pile from the largest to the smallest.
#[derive(Clone, Debug)]
pub struct Solution {
    players: u64,
    states: Vec<State>,
}

/// The positions that have the same value as each other for every number of passes.
#[derive(Clone, Debug)]
pub struct State {
    row: Row,
    next: Vec<usize>,
    example: Vec<u64>,
}

impl Solution {
    /// Solves the game for 2 to 256 players.
    pub fn new(players: u64) -> Result<Self, Error> {
        let alliance = Alliance::standard(Self::check_players(players)?)?;
        let mut automaton = Automaton::new(Algebra::new(&alliance, u64::MAX, BUDGET));
        let visits = automaton.explore(Game::Small, u64::MAX, u64::MAX)?;
        let rows = visits.iter().map(|visit| visit.row).unique().collect_vec();
        let numbers: HashMap<_, _> = rows.iter().copied().zip(0..).collect();
        // The last visit of a row is the one with the most room.
        let roomiest: HashMap<_, _> = visits.iter().map(|visit| (visit.row, visit)).collect();

        let mut states = Vec::new();
        for row in rows {
            let visit = roomiest[&row];
            let mut next =
                automaton.climb(row, visit.room)?.iter().map(|rung| numbers[rung]).collect_vec();
            while matches!(next[..], [.., a, b] if a == b) {
                next.pop();
            }
            let path = successors(Some(visit), |visit| Some(&visits[visit.rest?]));
            let example = path.filter(|step| step.rest.is_some()).map(|step| step.room).collect();
            states.push(State { row: automaton.row(row).clone(), next, example });
        }
        let mut solution = Self { players, states };
        let large = solution.threshold();
        for pile in solution.states.iter_mut().flat_map(|state| &mut state.example) {
            *pile = large.min(*pile);
        }
        Ok(solution)
    }

    pub(crate) fn check_players(players: u64) -> Result<u64, Error> {
        within("the number of players", 2..=MAX_PLAYERS, players)
    }

    /// The number of players.
    pub fn players(&self) -> u64 {
        self.players
    }

    /// The states, in order of the fewest piles that reach them. State 0 holds the empty position.
    pub fn states(&self) -> &[State] {
        &self.states
    }

    /// The least size from which all piles act alike.
    pub fn threshold(&self) -> u64 {
        self.states.iter().map(|state| state.next.len() as u64).max().unwrap_or(1)
    }
}

impl State {
    /// The value with this many passes.
    pub fn value(&self, passes: u64) -> u64 {
        self.row.value(passes, 0)
    }

    /// The least number of passes from which the values repeat.
    pub fn preperiod(&self) -> u64 {
        self.row.preperiod() as u64
    }

    /// The least period of the values, in the number of passes.
    pub fn period(&self) -> u64 {
        self.row.period() as u64
    }

    /// The state after adding a smallest pile of 1, 2, …. The last serves all larger piles too.
    pub fn next(&self) -> &[usize] {
        &self.next
    }

    /// A position in this state, in ascending order, to which every pile of `next` can be added.
    pub fn example(&self) -> &[u64] {
        &self.example
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::nim::evaluator::Evaluator;
    use crate::nim::formula::Formula;

    /// Both sides repeat in each count within 2n piles, after a preperiod of at most n.
    #[test]
    fn the_closure_and_the_formula_agree() {
        for players in 2..=12 {
            let (solution, formula) = (Solution::new(players).unwrap(), Formula { players });
            let mut positions = vec![(0, formula.empty())];
            for pile in [3, 2, 1] {
                let add = |&(state, counts): &(usize, _)| {
                    let next = solution.states[state].next();
                    Some((next[next.len().min(pile) - 1], formula.add(counts, pile as u64)))
                };
                let more = |start| successors(Some(start), add).take(3 * players as usize + 1);
                positions = positions.into_iter().flat_map(more).collect();
            }
            for ((state, counts), passes) in positions.into_iter().cartesian_product(0..2 * players)
            {
                assert_eq!(solution.states[state].value(passes), formula.value(counts, passes, 0));
            }
        }
    }
}
