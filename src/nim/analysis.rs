//! One position: its value, its winner, its best moves and a line of best play.

use std::fmt;

use super::algebra::BUDGET;
use super::prepare::{Scope, prepare};
use super::solver::Solver;
use super::{Error, Move, Position, Rules, memory};

/// The bytes for a pile in the copies of a position and on a board, and for its best move.
const PILE_BYTES: usize = 96;

/// A solved position.
pub struct Analysis {
    rules: Rules,
    position: Position,
    solver: Box<dyn Solver>,
}

impl Analysis {
    /// Solves a position. Small Nim with the standard matrix is never [`Error::TooHard`].
    pub fn new(rules: &Rules, position: &Position) -> Result<Self, Error> {
        memory::require(position.piles.len(), PILE_BYTES)?;
        // The position may have been made under other rules.
        let position = rules.position(position.piles.clone(), position.passes, position.mover)?;
        let solver = prepare(rules, Scope::From(&position.piles), position.passes, BUDGET)?;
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

#[cfg(test)]
mod tests {
    use itertools::Itertools;
    use proptest::prelude::*;

    use super::*;
    use crate::nim::{Game, alliance, definition};

    fn questions() -> impl Strategy<Value = (Rules, Position)> {
        let piles = |size, count| prop::collection::vec(0..=size, 0..=count);
        let games = prop_oneof![
            (Just(Game::Small), piles(5u64, 12), 0..60u64),
            (Just(Game::Small), piles(30, 4), 0..60u64),
            (Just(Game::Last), piles(9, 8), 0..60u64),
            (Just(Game::Last), piles(9, 8), 0..4u64),
            (Just(Game::Nim), piles(5, 4), 0..20u64),
        ];
        (games, alliance::arbitrary(), 0..60u64).prop_map(
            |((game, piles, passes), alliance, mover)| {
                let rules = Rules::new(game, alliance);
                let position = rules.position(piles, passes, mover % rules.players()).unwrap();
                (rules, position)
            },
        )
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
            let mut search = definition::GameTree::new(&rules);
            prop_assert_eq!(Ok(analysis.value()), search.value(&start, &mut { u64::MAX }));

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
