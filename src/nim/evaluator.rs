//! What the formula, the automaton and the lattice have in common.

use super::Game;

/// Finds a value by reading the piles as a stack, from the bottom up.
pub(super) trait Evaluator {
    /// What the evaluator keeps of the piles that it has read.
    type State: Copy;

    fn empty(&self) -> Self::State;

    /// Puts a pile, which is not empty, on top of `rest`.
    fn add(&self, rest: Self::State, pile: u64) -> Self::State;

    /// A size from which all piles that may go on `rest` give the same values.
    fn alike_from(&self, rest: Self::State) -> u64;

    fn value(&self, state: Self::State, passes: u64, mover: u64) -> u64;

    fn read<'a>(&self, stack: impl Iterator<Item = &'a u64>) -> Self::State {
        stack.fold(self.empty(), |rest, &pile| self.add(rest, pile))
    }
}

/// The piles from the bottom up: the largest first, or in Last Nim the first first.
pub(super) fn stack(game: Game, piles: &[u64]) -> Vec<u64> {
    if game.is_ordered() { piles.to_vec() } else { piles.iter().rev().copied().collect() }
}
