//! Counts the values of games over a range of heaps: one unit a game.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use super::pace::{Pace, Resources};
use crate::batch::{Context, Job};
use crate::error::Result;
use crate::octal::{Game, Sequence, Snapshot, Tally};

pub(crate) struct Tallies {
    pub(crate) games: Vec<Game>,
    /// Ends below `u64::MAX`, so that every count fits.
    pub(crate) heaps: RangeInclusive<u64>,
    pub(crate) resources: Resources,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Outcome {
    max_heap: u64,
    pub(crate) tally: Tally,
}

/// The tally covers every heap that the sequence has shown.
#[derive(Serialize, Deserialize)]
struct State {
    sequence: Snapshot,
    tally: Tally,
}

impl Job for Tallies {
    type Unit = usize;
    type Outcome = Outcome;

    fn units(&self) -> impl Iterator<Item = usize> {
        0..self.games.len()
    }

    fn label(&self, &game: &usize) -> String {
        format!("{} from heap {}", self.games[game], self.heaps.start())
    }

    fn reuse(&self, _: &usize, saved: Outcome) -> Option<Outcome> {
        (saved.max_heap == *self.heaps.end()).then_some(saved)
    }

    fn run(&self, &game: &usize, context: &Context) -> Result<Outcome> {
        let (game, max_heap) = (&self.games[game], *self.heaps.end());
        let load = || match context.snapshot()? {
            Some(State { sequence, tally }) => {
                Ok((self.resources.restore(context, game, sequence)?, tally))
            }
            None => Result::Ok((Sequence::new(game, self.resources.tuning), Tally::default())),
        };
        let (mut sequence, mut tally) = load()?;
        // A tally past the bound cannot be wound back, and must not be overwritten.
        if sequence.shown() > max_heap + 1 {
            context.qualify_snapshots(&format!("to heap {max_heap}"));
            (sequence, tally) = load()?;
        }
        let state = |sequence: &Sequence, tally: &Tally| State {
            sequence: sequence.snapshot(),
            tally: tally.clone(),
        };
        let pace = Pace::new(context, &self.resources, &sequence, max_heap + 1);
        while pace.goes_on(&sequence, || state(&sequence, &tally))? {
            pace.step(&mut sequence, |heap, values| tally.add(heap, values, &self.heaps))?;
        }
        pace.save(&sequence, || state(&sequence, &tally))?;
        tally.add_cycles(&sequence, &self.heaps);
        Ok(Outcome { max_heap, tally })
    }
}
