//! Best play, move by move, with the values that an evaluator gives.

use std::cmp::Reverse;

use itertools::Itertools;

use super::evaluator::{self, Evaluator};
use super::{Error, Game, Move, Position, Rules, memory};

const MAX_LINE: usize = 10_000_000;

/// A position in play. A move on the top pile takes constant time, however many piles lie below.
pub(super) struct Board<'a, E: Evaluator> {
    evaluator: &'a E,
    rules: &'a Rules,
    stack: Vec<u64>,
    /// The state of the lowest 0, 1, 2, … piles.
    states: Vec<E::State>,
    passes: u64,
    mover: u64,
}

impl<'a, E: Evaluator> Board<'a, E> {
    pub(super) fn new(evaluator: &'a E, rules: &'a Rules, position: &Position) -> Self {
        let Position { passes, mover, .. } = *position;
        let (stack, mut states) =
            (Vec::with_capacity(position.piles.len()), vec![evaluator.empty()]);
        states.reserve_exact(position.piles.len());
        let mut board = Self { evaluator, rules, stack, states, passes, mover };
        board.pile_up(evaluator::stack(rules.game, &position.piles));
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
            memory::push(&mut line, self.play(best))?;
        }
    }

    /// The best moves, in runs that the evaluator does not tell apart.
    fn best_runs(&self) -> impl Iterator<Item = Move> {
        let value = self.evaluator.value(self.state(), self.passes, self.mover);
        let players = self.rules.players();
        let is_best = move |option, passes| {
            (self.evaluator.value(option, passes, (self.mover + 1) % players) + 1) % players
                == value
        };
        let lowerings = self.playable().flat_map(move |place| {
            let pile = self.stack[place];
            let last = self.evaluator.alike_from(self.states[place]).min(pile - 1);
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
        piles.fold(self.states[place], |rest, pile| self.evaluator.add(rest, pile))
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
            self.states.push(self.evaluator.add(self.state(), pile));
            self.stack.push(pile);
        }
    }

    fn state(&self) -> E::State {
        self.states[self.stack.len()]
    }
}
