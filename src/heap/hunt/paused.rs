//! A game's solver between its rounds.

use super::progress::GameProgress;
use crate::batch::Context;
use crate::heap::grundy::{self, Halt, Solver};
use crate::rules::Game;

/// A snapshot must save at least this much work, and a second of it for so many bytes.
const SNAPSHOT_SECONDS: f64 = 1.0;
const SNAPSHOT_BYTES_PER_SECOND: f64 = 2e6;

/// With the seconds that it has taken, and those among them that a snapshot holds.
pub(super) struct PausedSolver {
    pub(super) solver: Box<dyn Solver>,
    pub(super) seconds: f64,
    saved_seconds: f64,
}

impl PausedSolver {
    /// From the game's snapshot, or else from heap 0. The time that a snapshot took follows from the `progress`.
    pub(super) fn open(
        game: &Game,
        progress: Option<&GameProgress>,
        context: &Context,
    ) -> Result<Self, Halt> {
        let solver = grundy::open(game, context)?;
        let seconds = progress.map_or(0.0, |it| {
            it.seconds * (solver.heaps() as f64 / (it.depth + 1) as f64).powf(it.growth)
        });
        Ok(Self { solver, seconds, saved_seconds: seconds })
    }

    pub(super) fn unsaved_seconds(&self) -> f64 {
        self.seconds - self.saved_seconds
    }

    pub(super) fn save_if_worth_it(&mut self, context: &Context) -> crate::Result<()> {
        if self.unsaved_seconds()
            < SNAPSHOT_SECONDS.max(self.solver.bytes() as f64 / SNAPSHOT_BYTES_PER_SECOND)
        {
            return Ok(());
        }
        self.saved_seconds = self.seconds;
        self.solver.save(context)
    }
}
