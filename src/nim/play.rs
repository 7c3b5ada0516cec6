//! One position: its value, its winner, its best moves and a line of best play.

use std::cmp::Reverse;
use std::fmt;

use itertools::Itertools;

use super::algebra::BUDGET;
use super::solver::{self, Engine, Scope, Solver};
use super::{Error, Game, Move, Position, Rules};

const MAX_LINE: usize = 10_000_000;

/// A solved position.
pub struct Analysis {
    rules: Rules,
    position: Position,
    solver: Box<dyn Solver>,
}

impl Analysis {
    /// Solves a position. Small Nim with the standard matrix is never [`Error::TooHard`].
    pub fn new(rules: &Rules, position: &Position) -> Result<Self, Error> {
        // The position may have been made under other rules.
        let position = rules.position(position.piles.clone(), position.passes, position.mover)?;
        let solver = solver::prepare(rules, Scope::From(&position.piles), position.passes, BUDGET)?;
        Ok(Self { rules: rules.clone(), position, solver })
    }

    /// The seat, counted from the player to move, of the player who will be unable to move.
    pub fn value(&self) -> u64 {
        let Position { piles, passes, mover } = &self.position;
        self.solver.evaluate(self.rules.game, piles, *passes, *mover)
    }

    /// The player who will be unable to move or, under Li's matrix, the one who will move last.
    pub fn winner(&self) -> u64 {
        let players = self.rules.players();
        let back = u64::from(self.rules.alliance.last_mover_wins());
        (self.position.mover + self.value() + players - back) % players
    }

    /// Every move that gives the value: by the size of the pile, then by what is left, then a pass.
    pub fn best_moves(&self) -> Vec<Move> {
        self.solver.best_moves(&self.rules, &self.position)
    }

    /// A whole game in which each player makes the first of the best moves.
    pub fn line(&self) -> Result<Vec<Move>, Error> {
        self.solver.line(&self.rules, &self.position)
    }
}

impl fmt::Debug for Analysis {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Analysis")
            .field("rules", &self.rules)
            .field("position", &self.position)
            .field("value", &self.value())
            .finish()
    }
}

/// A position in play. A move on the top pile takes constant time, however many piles lie below.
pub(super) struct Board<'a, E: Engine> {
    engine: &'a E,
    rules: &'a Rules,
    stack: Vec<u64>,
    /// The state of the lowest 0, 1, 2, … piles.
    states: Vec<E::State>,
    passes: u64,
    mover: u64,
}

impl<'a, E: Engine> Board<'a, E> {
    pub(super) fn new(engine: &'a E, rules: &'a Rules, position: &Position) -> Self {
        let Position { passes, mover, .. } = *position;
        let (stack, states) = (Vec::new(), vec![engine.empty()]);
        let mut board = Self { engine, rules, stack, states, passes, mover };
        board.pile_up(solver::stack(rules.game, &position.piles));
        board
    }

    pub(super) fn best_moves(&self) -> Vec<Move> {
        Move::runs(self.best_runs())
    }

    pub(super) fn play_out(mut self) -> Result<Vec<Move>, Error> {
        let mut line = Vec::new();
        loop {
            let Some(best) = self.best_runs().next() else { return Ok(line) };
            if line.len() == MAX_LINE {
                return Err(Error::LineTooLong(MAX_LINE));
            }
            line.push(self.play(best));
        }
    }

    /// The best moves, in runs that the engine does not tell apart.
    fn best_runs(&self) -> impl Iterator<Item = Move> {
        let value = self.engine.value(self.state(), self.passes, self.mover);
        let players = self.rules.players();
        let is_best = move |option, passes| {
            (self.engine.value(option, passes, (self.mover + 1) % players) + 1) % players == value
        };
        let lowerings = self.playable().flat_map(move |place| {
            let pile = self.stack[place];
            let last = self.engine.alike_from(self.states[place]).min(pile - 1);
            let best = (0..=last).filter(move |&to| is_best(self.after(place, to), self.passes));
            best.map(move |to| Move::Lower {
                pile,
                to: to..=if to == last { pile - 1 } else { to },
            })
        });
        let may_pass = self.passes > 0 && !self.stack.is_empty();
        lowerings.chain((may_pass && is_best(self.state(), self.passes - 1)).then_some(Move::Pass))
    }

    /// The places of the piles that may be lowered, one for each size, from the top down.
    fn playable(&self) -> impl Iterator<Item = usize> {
        let reach = if self.rules.game == Game::Nim { self.stack.len() } else { 1 };
        let places = (0..self.stack.len()).rev().take(reach);
        places.dedup_by(|&a, &b| self.stack[a] == self.stack[b])
    }

    /// The piles from `place` up, once the pile there is lowered.
    fn restacked(&self, place: usize, to: u64) -> Vec<u64> {
        let piles = self.stack[place + 1..].iter().copied().chain((to > 0).then_some(to));
        piles.sorted_by_key(|&pile| Reverse(pile)).collect()
    }

    fn after(&self, place: usize, to: u64) -> E::State {
        let piles = self.restacked(place, to).into_iter();
        piles.fold(self.states[place], |rest, pile| self.engine.add(rest, pile))
    }

    /// Makes the first move of a run, and returns it.
    fn play(&mut self, run: Move) -> Move {
        self.mover = (self.mover + 1) % self.rules.players();
        let Move::Lower { pile, to } = run else {
            self.passes -= 1;
            return Move::Pass;
        };
        let to = *to.start();
        let place = self.stack.iter().rposition(|&size| size == pile).expect("the move is legal");
        let piles = self.restacked(place, to);
        self.stack.truncate(place);
        self.states.truncate(place + 1);
        self.pile_up(piles);
        Move::Lower { pile, to: to..=to }
    }

    fn pile_up(&mut self, piles: Vec<u64>) {
        for pile in piles {
            self.states.push(self.engine.add(self.state(), pile));
            self.stack.push(pile);
        }
    }

    fn state(&self) -> E::State {
        self.states[self.stack.len()]
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::nim::{Alliance, definition};

    fn alliances() -> impl Strategy<Value = Alliance> {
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

    fn questions() -> impl Strategy<Value = (Rules, Position)> {
        let piles = |size, count| prop::collection::vec(0..=size, 0..=count);
        let games = prop_oneof![
            (Just(Game::Small), piles(5u64, 12), 0..60u64),
            (Just(Game::Small), piles(30, 4), 0..60u64),
            (Just(Game::Last), piles(9, 8), 0..60u64),
            (Just(Game::Last), piles(9, 8), 0..4u64),
            (Just(Game::Nim), piles(5, 4), 0..20u64),
        ];
        (games, alliances(), 0..60u64).prop_map(|((game, piles, passes), alliance, mover)| {
            let rules = Rules::new(game, alliance);
            let position = rules.position(piles, passes, mover % rules.players()).unwrap();
            (rules, position)
        })
    }

    fn singly(run: Move) -> Vec<Move> {
        match run {
            Move::Lower { pile, to } => to.map(|to| Move::Lower { pile, to: to..=to }).collect(),
            Move::Pass => vec![Move::Pass],
        }
    }

    proptest! {
        #![proptest_config(crate::seeded(800))]

        #[test]
        fn agrees_with_the_game_tree((rules, start) in questions()) {
            let analysis = Analysis::new(&rules, &start).unwrap();
            let mut search = definition::Search::new(&rules);
            prop_assert_eq!(Some(analysis.value()), search.value(&start, &mut { u64::MAX }));

            let mut best_options = |from: &Position| search.best_options(from, &mut { u64::MAX }).unwrap();
            let best = best_options(&start).into_iter().map(|(best, _)| best).collect_vec();
            prop_assert_eq!(analysis.best_moves().into_iter().flat_map(singly).collect_vec(), best);

            let mut position = start.clone();
            for played in analysis.line().unwrap() {
                let (first, next) = best_options(&position).swap_remove(0);
                prop_assert_eq!(played, first);
                position = next;
            }
            prop_assert!(position.piles.is_empty());
            let stuck = analysis.winner() + u64::from(rules.alliance.last_mover_wins());
            prop_assert_eq!(stuck % rules.players(), position.mover);
        }
    }
}
