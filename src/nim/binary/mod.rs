//! Ordinary Nim without passes, from the binary digits of the piles. `docs/nim.md` has the theorems.

mod bouton;
mod li;

use itertools::Itertools;

use super::algebra::{Algebra, BUDGET};
use super::lattice::Lattice;
use super::solver::Solver;
use super::{Alliance, Error, Game, Move, Position, Rules, memory};

/// The steps that one question may take. Each is a look at one digit of one pile.
const STEPS: u64 = 1 << 28;

/// A theorem, and the best moves of the position that it has solved, if any.
pub(super) struct Binary {
    players: u64,
    /// With two players and the standard matrix, whoever takes the last counter loses.
    is_misere: bool,
    best_moves: Vec<Move>,
}

/// What is left of a number of steps.
struct Steps(u64);

impl Steps {
    fn take(&mut self, steps: usize) -> Result<(), Error> {
        self.0.checked_sub(steps as u64).map(|left| self.0 = left).ok_or(Error::TooHard)
    }
}

impl Binary {
    /// The theorem for an alliance, if there is one.
    pub(super) fn of(alliance: &Alliance) -> Option<Self> {
        let players = alliance.players();
        let is_misere = players == 2 && alliance.is_standard();
        let theorem = Self { players, is_misere, best_moves: Vec::new() };
        (is_misere || alliance.last_mover_wins()).then_some(theorem)
    }

    /// Whether every position with so many piles has its value in few steps.
    pub(super) fn is_quick_for(&self, piles: u64) -> bool {
        self.players <= 3 || piles < self.players.max(13)
    }

    pub(super) fn solve(self, piles: &[u64]) -> Result<Self, Error> {
        let steps = &mut Steps(STEPS);
        let value = self.value(piles, steps)?;
        let best = self.lowerings(piles, value, usize::MAX, steps);
        let best = best.map_err(|cause| cause.explained_by(Error::TooManyMoves(value)))?;
        // The runs may have room to spare, and each caller gets a copy.
        memory::require(best.len(), 3 * size_of::<Move>())?;
        Ok(Self { best_moves: Move::runs(best.into_iter()), ..self })
    }

    fn value(&self, piles: &[u64], steps: &mut Steps) -> Result<u64, Error> {
        steps.take(piles.len())?;
        match self.players {
            2 => Ok(u64::from(bouton::wins(piles, self.is_misere) != self.is_misere)),
            players => li::distance(piles, players, steps),
        }
    }

    /// The best moves in order, of which only the first `most` are sure to be there. The piles ascend.
    fn lowerings(
        &self,
        piles: &[u64],
        value: u64,
        most: usize,
        steps: &mut Steps,
    ) -> Result<Vec<Move>, Error> {
        // From the worst value, which is 1 in misère play and otherwise 0, all moves are as good.
        if value == u64::from(self.is_misere) {
            let all = |&pile: &u64| Move::Lower { pile, to: 0..=pile - 1 };
            return Ok(piles.iter().dedup().map(all).collect());
        }
        let moves = match self.players {
            2 => bouton::winning_moves(piles, self.is_misere),
            players => li::nearer(piles, players, value, most, steps)?,
        };
        memory::require(moves.len(), size_of::<Move>())?;
        Ok(moves.into_iter().map(|(pile, to)| Move::Lower { pile, to: to..=to }).collect())
    }

    fn play_out(&self, piles: &[u64]) -> Result<Vec<Move>, Error> {
        let (mut piles, mut line, steps) = (piles.to_vec(), Vec::new(), &mut Steps(STEPS));
        loop {
            let value = self.value(&piles, steps)?;
            let best = self.lowerings(&piles, value, 1, steps)?.into_iter().next();
            let Some(Move::Lower { pile, to }) = best else { return Ok(line) };
            let to = *to.start();
            piles.remove(piles.partition_point(|&other| other < pile));
            if to > 0 {
                piles.insert(piles.partition_point(|&other| other < to), to);
            }
            memory::push(&mut line, Move::Lower { pile, to: to..=to })?;
        }
    }
}

impl Solver for Binary {
    fn evaluate(&self, _: Game, piles: &[u64], _passes: u64, _mover: u64) -> u64 {
        self.value(piles, &mut Steps(u64::MAX)).expect("the steps have no limit")
    }

    fn best_moves(&self, _: &Rules, _: &Position) -> Vec<Move> {
        self.best_moves.clone()
    }

    fn line(&self, rules: &Rules, position: &Position) -> Result<Vec<Move>, Error> {
        self.play_out(&position.piles).or_else(|cause| {
            if cause != Error::TooHard {
                return Err(cause);
            }
            Lattice::new(Algebra::new(&rules.alliance, 0, BUDGET), &position.piles)?
                .line(rules, position)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The lattice is tested against the game tree, and reaches further.
    #[test]
    fn the_theorems_agree_with_the_lattice() {
        let alliances = (2..=6).map(Alliance::li).chain([Alliance::standard(2)]);
        for alliance in alliances.map(Result::unwrap) {
            let rules = Rules::new(Game::Nim, alliance);
            for (piles, max_pile) in [(3, 20), (5, 8), (7, 4)] {
                let algebra = Algebra::new(&rules.alliance, 0, BUDGET);
                let lattice = Lattice::new(algebra, &vec![max_pile; piles]).unwrap();
                for piles in (0..=max_pile).combinations_with_replacement(piles) {
                    let position = rules.position(piles, 0, 0).unwrap();
                    let theorem =
                        Binary::of(&rules.alliance).unwrap().solve(&position.piles).unwrap();
                    let answers = |solver: &dyn Solver| {
                        let value = solver.evaluate(Game::Nim, &position.piles, 0, 0);
                        (
                            value,
                            solver.best_moves(&rules, &position),
                            solver.line(&rules, &position),
                        )
                    };
                    assert_eq!(answers(&theorem), answers(&lattice), "{rules:?} {position:?}");
                    assert!(theorem.play_out(&position.piles).is_ok());
                }
            }
        }
    }

    #[test]
    fn the_top_digit_of_a_pile_counts() {
        let [high, most] = [1 << 63, u64::MAX];
        let solved = |players, piles: &[u64]| {
            Binary::of(&Alliance::li(players).unwrap()).unwrap().solve(piles).unwrap().best_moves
        };
        let lower = |pile, to| vec![Move::Lower { pile, to: to..=to }];
        assert_eq!(solved(2, &[high, most]), lower(most, high));
        assert_eq!(solved(3, &[high, high, most]), lower(most, high));
        assert_eq!(solved(3, &[high, most, most]), lower(most, high));
    }
}
