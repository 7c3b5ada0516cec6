//! The questions that every way to solve Nim answers.

use super::board::Board;
use super::evaluator::Evaluator;
use super::{Error, Game, Move, Position, Rules};

/// Any evaluator, behind one type.
pub(super) trait Solver: Send + Sync {
    fn evaluate(&self, game: Game, piles: &[u64], passes: u64, mover: u64) -> u64;

    fn best_moves(&self, rules: &Rules, position: &Position) -> Vec<Move>;

    fn line(&self, rules: &Rules, position: &Position) -> Result<Vec<Move>, Error>;
}

impl<E: Evaluator + Send + Sync> Solver for E {
    fn evaluate(&self, game: Game, piles: &[u64], passes: u64, mover: u64) -> u64 {
        let piles = piles.iter();
        let state = if game.is_ordered() { self.read(piles) } else { self.read(piles.rev()) };
        self.value(state, passes, mover)
    }

    fn best_moves(&self, rules: &Rules, position: &Position) -> Vec<Move> {
        Board::new(self, rules, position).best_moves()
    }

    fn line(&self, rules: &Rules, position: &Position) -> Result<Vec<Move>, Error> {
        Board::new(self, rules, position).play_out()
    }
}
