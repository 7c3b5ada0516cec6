//! The moves of a game that has a window.

use crate::rules::{Game, Structure};

pub(super) struct Set<'a> {
    pub(super) game: &'a Game,
    pub(super) members: &'a [usize],
    /// Whether a move takes a number that is no member.
    pub(super) is_cofinite: bool,
    pub(super) window: usize,
}

impl<'a> Set<'a> {
    pub(super) fn of(game: &'a Game) -> Self {
        let (members, is_cofinite) = match game.structure() {
            Structure::FiniteSet(members) => (members, false),
            Structure::CofiniteSet(members) => (members, true),
            _ => unreachable!("only these games have a window"),
        };
        Self { game, members, is_cofinite, window: game.window().unwrap_or(0) }
    }

    /// How many heaps to compute at once, up to the `most` that are wanted.
    pub(super) fn stretch(&self, most: u64) -> usize {
        most.min(((1 << 22) / self.members.len() as u64).min(1 << 14)) as usize
    }
}
