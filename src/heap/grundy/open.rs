//! Chooses the solver for a game.

use super::limit::Halt;
use super::solver::Solver;
use super::{general, octal, window};
use crate::batch::Context;
use crate::rules::Game;

/// The label of a game's snapshot in a checkpoint.
pub(crate) fn snapshot_label(game: &Game) -> String {
    format!("game {game}")
}

/// A solver that goes on from the unit's snapshot, if it has one.
pub(crate) fn open(game: &Game, context: &Context) -> Result<Box<dyn Solver>, Halt> {
    Ok(match game.window() {
        Some(_) => Box::new(window::Search::open(game, context)?),
        None if game.is_octal() => {
            Box::new(octal::Driver::open(game, octal::tuning(context), context)?)
        }
        None => Box::new(general::Sequence::open(game, context)?),
    })
}

/// The same for an octal game whose values need more than 16 bits, and so snapshots of another form.
pub(crate) fn open_wide(game: &Game, context: &Context) -> Result<Box<dyn Solver>, Halt> {
    context.relabel(&format!("wide {game}"));
    Ok(Box::new(general::Sequence::open(game, context)?))
}
