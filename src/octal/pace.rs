//! Drives a sequence until it has enough values or a proved period, inside a work unit: it reports
//! progress, watches the memory, saves snapshots and stops when told to.

use std::cell::Cell;

use serde::Serialize;

use super::packed::Packed;
use super::sequence::{Sequence, Snapshot};
use super::tuning::Tuning;
use super::{Error, Game};
use crate::batch::Context;

/// Unless a save needs more, the values leave this fraction of their size free for the next step.
const HEADROOM: u64 = 4;
/// A save is due early when this many pages are unsaved, so that the one at a stop is quick.
const UNSAVED_PAGES: usize = 32;

/// Why a sequence ends before its bound and without a proof.
pub(super) enum Halt {
    /// This game can go no further, though others may.
    Limit(Error),
    /// All the work ends.
    Abort(crate::Error),
}

impl From<crate::Error> for Halt {
    fn from(error: crate::Error) -> Self {
        Self::Abort(error)
    }
}

/// The limit that a game hit, if it did, for a job that goes on with its other games.
pub(super) fn limit_of(result: Result<(), Halt>) -> crate::Result<Option<Error>> {
    match result {
        Ok(()) => Ok(None),
        Err(Halt::Limit(limit)) => Ok(Some(limit)),
        Err(Halt::Abort(error)) => Err(error),
    }
}

pub(crate) fn tuning(context: &Context) -> Tuning {
    Tuning { backend: context.control().backend, ..Tuning::default() }
}

/// The sequence in a snapshot of the unit, with the values on its pages.
pub(super) fn restore(
    context: &Context,
    game: &Game,
    tuning: Tuning,
    snapshot: Snapshot,
) -> crate::Result<Sequence> {
    // The engine copies the values, and leaves room for more.
    let count = snapshot.first_count();
    crate::memory::require(
        3 * (size_of::<u16>() * count) as u64,
        format_args!("the saved values of {game}"),
    )?;
    let mut first = Vec::with_capacity(count);
    context.read_pages(snapshot.pages(), |page: Packed| first.extend_from_slice(&page))?;
    Sequence::restore(game, tuning, first, snapshot).ok_or_else(|| {
        crate::Error::Invalid(format!(
            "the checkpoint's snapshot of {game} is not one of that game"
        ))
    })
}

pub(super) struct Pace<'a> {
    context: &'a Context<'a>,
    /// How many values are wanted.
    end: u64,
    saved_pages: Cell<usize>,
}

impl<'a> Pace<'a> {
    pub(super) fn new(context: &'a Context, sequence: &Sequence, end: u64) -> Self {
        let pace = Self { context, end, saved_pages: Cell::new(sequence.pages()) };
        context.resumed_at(pace.fraction(sequence));
        pace
    }

    fn fraction(&self, sequence: &Sequence) -> f64 {
        let heaps = sequence.known() as f64 / self.end as f64;
        if sequence.is_sparse() { heaps } else { heaps * heaps }
    }

    /// Saves a `state` that holds a snapshot of the sequence.
    pub(super) fn save<T: Serialize>(
        &self,
        sequence: &Sequence,
        state: impl FnOnce() -> T,
    ) -> crate::Result<()> {
        self.context.save_pages(sequence.pages(), |number| sequence.page(number))?;
        self.saved_pages.set(self.saved_pages.get().max(sequence.pages()));
        self.context.save_snapshot(state)
    }

    /// Whether another step is due. Before that it saves `state`, or halts, if it is time to. At a
    /// limit, saving is left to the caller.
    pub(super) fn goes_on<T: Serialize>(
        &self,
        sequence: &Sequence,
        state: impl FnOnce() -> T,
    ) -> Result<bool, Halt> {
        let context = self.context;
        if sequence.known() >= self.end || sequence.period().is_some() {
            return Ok(false);
        }
        context.reached(self.fraction(sequence));
        let stop = context.poll();
        let is_behind = sequence.pages() >= self.saved_pages.get() + UNSAVED_PAGES;
        if stop.is_err() || is_behind || context.snapshot_is_due() {
            self.save(sequence, state)?;
        }
        stop?;
        // In bounded memory, a save copies all that the sequence holds.
        let bytes = sequence.bytes() as u64;
        let copies = context.unsaved().is_some() && sequence.all_values().is_none();
        match bytes + if copies { bytes } else { bytes / HEADROOM } > context.memory() {
            true => Err(Halt::Limit(Error::OutOfMemory { heap: sequence.known() })),
            false => Ok(true),
        }
    }

    pub(super) fn step(
        &self,
        sequence: &mut Sequence,
        visit: impl FnMut(u64, &[u16]) + Send,
    ) -> Result<(), Halt> {
        sequence.step(self.end, self.context.threads(), visit).map_err(Halt::Limit)
    }
}

/// Takes a sequence up to `max_heap` or to its proof, with no checkpoint. `visit` gets the new
/// values, in stretches that come with their first heap.
pub(super) fn drive(
    context: &Context,
    sequence: &mut Sequence,
    max_heap: u64,
    visit: impl FnMut(u64, &[u16]) -> crate::Result<()> + Send,
) -> crate::Result<()> {
    let limit = drive_to_limit(context, sequence, max_heap, visit)?;
    refuse(sequence.game(), limit)
}

/// Turns a limit that the game hit into an error.
pub(super) fn refuse(game: &Game, limit: Option<Error>) -> crate::Result<()> {
    limit.map_or(Ok(()), |cause| Err(super::Omission { game: game.clone(), cause }.into()))
}

/// As [`drive`], but it gives any limit that the game hit, and keeps snapshots if there is a checkpoint.
pub(super) fn drive_to_limit(
    context: &Context,
    sequence: &mut Sequence,
    max_heap: u64,
    mut visit: impl FnMut(u64, &[u16]) -> crate::Result<()> + Send,
) -> crate::Result<Option<Error>> {
    let pace = Pace::new(context, sequence, max_heap.saturating_add(1));
    let mut run = || {
        while pace.goes_on(sequence, || sequence.snapshot())? {
            let mut visited = Ok(());
            pace.step(sequence, |heap, values| {
                if visited.is_ok() {
                    visited = visit(heap, values);
                }
            })?;
            visited?;
        }
        Ok(())
    };
    let limit = limit_of(run())?;
    if sequence.period().is_none() && context.is_worth_a_snapshot() {
        pace.save(sequence, || sequence.snapshot())?;
    }
    Ok(limit)
}
