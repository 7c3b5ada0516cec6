//! Small Nim or Last Nim, solved for one alliance as a finite table.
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
use super::{Alliance, Game, Rules, memory};

const MAX_PLAYERS: u64 = 256;
/// The bytes for a visit in the maps that number the states, at most.
const VISIT_BYTES: usize = 128;

/// The values of all positions: any number of piles, of any sizes, with any number of passes.
///
/// Start in state 0, and follow [`SolutionState::next`] for each pile from the largest to the smallest, or
/// in Last Nim from the first to the last.
#[derive(Clone, Debug)]
pub struct Solution {
    pub(crate) rules: Rules,
    #[cfg_attr(not(feature = "reports"), expect(dead_code))]
    pub(crate) first_player: u64,
    states: Vec<SolutionState>,
}

/// The positions that have the same value as each other for every number of passes, whoever is to move.
#[derive(Clone, Debug)]
pub struct SolutionState {
    row: Row,
    next: Vec<usize>,
    example: Vec<u64>,
}

impl Solution {
    /// Solves Small Nim with the standard matrix, for 2 to 256 players.
    pub fn new(players: u64) -> Result<Self, Error> {
        let alliance = Alliance::standard(Self::check_players(players)?)?;
        Self::of(&Rules::new(Game::Small, alliance), 0)
    }

    /// Solves Small Nim or Last Nim with any matrix, and gives the values with `first_player` to move.
    /// Not all rules have a finite table.
    pub fn of(rules: &Rules, first_player: u64) -> Result<Self, Error> {
        Self::up_to(u64::MAX, rules, first_player)
    }

    /// The part of the table that positions with at most so many piles pass through.
    pub(super) fn up_to(max_piles: u64, rules: &Rules, first_player: u64) -> Result<Self, Error> {
        Self::check_players(rules.players())?;
        rules.alliance.check_mover(first_player)?;
        if rules.game == Game::Nim {
            return Err(Error::NoTable);
        }
        let mut automaton = Automaton::new(Algebra::new(&rules.alliance, u64::MAX, BUDGET));
        let visits = automaton
            .explore(rules.game, max_piles, u64::MAX)
            .map_err(|cause| cause.explained_by(Error::NotClosed(rules.players())))?;
        memory::require(visits.len(), VISIT_BYTES)?;
        let rows = visits.iter().map(|visit| visit.row).unique().collect_vec();
        let numbers: HashMap<_, _> = rows.iter().copied().zip(0..).collect();
        // The last visit of a row is the one with the most room.
        let roomiest: HashMap<_, _> = visits.iter().map(|visit| (visit.row, visit)).collect();

        let mut states = Vec::new();
        memory::reserve(&mut states, rows.len())?;
        for row in rows {
            let visit = roomiest[&row];
            let mut next = automaton.rows_on(row).iter().map(|next| numbers[next]).collect_vec();
            while matches!(next[..], [.., a, b] if a == b) {
                next.pop();
            }
            let path = successors(Some(visit), |visit| Some(&visits[visit.rest?]));
            let piles = path.filter(|step| step.rest.is_some()).map(|step| step.top);
            let mut example = piles.collect_vec();
            if rules.game.is_ordered() {
                example.reverse();
            }
            // Each of the three vectors may have room to spare, and the allocator adds to each.
            let numbers = automaton.row(row).values().len() + next.len() + example.len();
            memory::require(2 * numbers + 12, size_of::<u64>())?;
            states.push(SolutionState {
                row: automaton.row(row).for_mover(first_player),
                next,
                example,
            });
        }
        let mut solution = Self { rules: rules.clone(), first_player, states };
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
        self.rules.players()
    }

    /// The states, in order of the fewest piles that reach them. State 0 holds the empty position.
    pub fn states(&self) -> &[SolutionState] {
        &self.states
    }

    /// The least size from which all piles act alike.
    pub fn threshold(&self) -> u64 {
        self.states.iter().map(|state| state.next.len() as u64).max().unwrap_or(1)
    }
}

impl SolutionState {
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

    /// The state after adding a smallest or last pile of 1, 2, …. The last serves all larger piles too.
    pub fn next(&self) -> &[usize] {
        &self.next
    }

    /// A position in this state, to which every pile of `next` can be added. It is in ascending order,
    /// except in Last Nim.
    pub fn example(&self) -> &[u64] {
        &self.example
    }
}

#[cfg(test)]
mod tests {
    use itertools::{iproduct, repeat_n};

    use super::*;
    use crate::nim::definition::GameTree;
    use crate::nim::evaluator::{Evaluator, stack};
    use crate::nim::formula::Formula;

    /// Each state's example, and positions that the closure never looked at.
    #[test]
    fn every_table_agrees_with_the_game_tree() {
        let rows = || (0..3).permutations(3);
        let matrices = iproduct!(rows(), rows(), rows()).step_by(7);
        let matrices = matrices.map(|(a, b, c)| Alliance::from_rows(vec![a, b, c]));
        let presets =
            (2..=4).flat_map(|players| [Alliance::standard(players), Alliance::li(players)]);
        let alliances = presets.chain(matrices).map(Result::unwrap).collect_vec();
        for (game, alliance) in iproduct!([Game::Small, Game::Last], alliances) {
            let rules = Rules::new(game, alliance);
            let (solution, mut tree) =
                (Solution::up_to(4, &rules, 1).unwrap(), GameTree::new(&rules));
            let examples = solution.states.iter().map(|state| state.example.clone());
            let others = repeat_n([1, 2, 3, 7], 4).multi_cartesian_product();
            for (place, piles) in examples.chain(others).enumerate() {
                let next = |state: usize, pile: u64| {
                    let next = solution.states[state].next();
                    next[next.len().min(pile as usize) - 1]
                };
                let position = |passes| rules.position(piles.clone(), passes, 1).unwrap();
                let state = stack(game, position(0).piles()).into_iter().fold(0, next);
                assert!(state == place || place >= solution.states.len());
                for passes in [0, 1, 2, 3, 10] {
                    let value = tree.value(&position(passes), &mut { u64::MAX });
                    assert_eq!(Ok(solution.states[state].value(passes)), value, "{rules:?}");
                }
            }
        }
    }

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
