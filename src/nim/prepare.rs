//! Chooses the solver for a question.

use super::algebra::Algebra;
use super::automaton::Automaton;
use super::binary::Binary;
use super::evaluator::stack;
use super::formula::Formula;
use super::lattice::Lattice;
use super::solver::Solver;
use super::{Error, Game, Rules};

/// The positions that a solver must know.
#[derive(Clone, Copy)]
pub(super) enum Scope<'a> {
    /// These piles, and all that play can leave of them.
    From(&'a [u64]),
    /// All that have at most so many piles, of at most this size.
    Within { max_piles: u64, max_pile: u64 },
}

/// Does all the work that can fail. The solver then answers by looking up.
pub(super) fn prepare(
    rules: &Rules,
    scope: Scope,
    max_passes: u64,
    budget: u64,
) -> Result<Box<dyn Solver>, Error> {
    if rules.is_liu_and_zhou() {
        return Ok(Box::new(Formula { players: rules.players() }));
    }
    let algebra = Algebra::new(&rules.alliance, max_passes, budget);
    if rules.game == Game::Nim {
        return ordinary(algebra, scope, Binary::of(&rules.alliance).filter(|_| max_passes == 0));
    }
    let mut automaton = Automaton::new(algebra);
    match scope {
        Scope::From(piles) => automaton.follow(&stack(rules.game, piles))?,
        Scope::Within { max_piles, max_pile } => {
            automaton.explore(rules.game, max_piles, max_pile)?;
        }
    }
    Ok(Box::new(automaton))
}

/// For one position a theorem is the quicker, and for all within bounds the lattice. Each stands in
/// for the other where that is past its limit.
fn ordinary(
    algebra: Algebra,
    scope: Scope,
    theorem: Option<Binary>,
) -> Result<Box<dyn Solver>, Error> {
    let lattice = |top: &[u64]| Ok(Box::new(Lattice::new(algebra, top)?) as Box<dyn Solver>);
    match scope {
        Scope::From(piles) => match theorem.map(|theorem| theorem.solve(piles)) {
            Some(Ok(solved)) => Ok(Box::new(solved)),
            Some(Err(refusal)) => {
                lattice(piles).map_err(|cause: Error| cause.explained_by(refusal))
            }
            None => lattice(piles),
        },
        Scope::Within { max_piles, max_pile } => lattice(&vec![max_pile; max_piles as usize])
            .or_else(|refusal| {
                let theorem = theorem.filter(|theorem| theorem.is_quick_for(max_piles));
                Ok(Box::new(theorem.ok_or(refusal)?))
            }),
    }
}
