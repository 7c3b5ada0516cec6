//! Drives one long nim-sequence inside a unit: progress, memory, snapshots and stopping.

use std::ops::RangeInclusive;

use itertools::Itertools;
use serde::Serialize;

use crate::batch::Context;
use crate::error::{Error, Result};
use crate::octal::{self, Game, Packed, Sequence, Snapshot, Tuning};

/// What the sequences of a job may use.
#[derive(Clone, Copy)]
pub(crate) struct Resources {
    pub(crate) tuning: Tuning,
    /// In bytes, for all the games that run at once.
    pub(crate) memory: u64,
}

impl Default for Resources {
    fn default() -> Self {
        Self { tuning: Tuning::default(), memory: u64::MAX }
    }
}

impl Resources {
    pub(crate) fn keeping_all(self) -> Self {
        Self { tuning: self.tuning.keeping_all(), ..self }
    }

    pub(crate) fn restore(
        &self,
        context: &Context,
        game: &Game,
        snapshot: Snapshot,
    ) -> Result<Sequence> {
        let mut first = Vec::new();
        context.read_pages(snapshot.pages(), |page: Packed| first.extend_from_slice(&page))?;
        Sequence::restore(game, self.tuning, first, snapshot).ok_or_else(|| {
            Error::Invalid(format!("the checkpoint's snapshot of {game} is not one of that game"))
        })
    }
}

/// The way of a sequence to its first `end` values, or to its proof.
pub(crate) struct Pace<'a> {
    context: &'a Context<'a>,
    /// The game that messages name.
    name: String,
    memory: u64,
    end: u64,
}

impl<'a> Pace<'a> {
    pub(crate) fn new(
        context: &'a Context,
        resources: &Resources,
        sequence: &Sequence,
        end: u64,
    ) -> Self {
        let name = sequence.game().short_name();
        let pace = Self { context, name, memory: resources.memory, end };
        context.resumed_at(pace.fraction(sequence));
        pace
    }

    /// For a sequence that is computed as the standard form of `game`.
    pub(crate) fn on_behalf_of(self, game: &Game) -> Self {
        Self { name: game.short_name(), ..self }
    }

    fn fraction(&self, sequence: &Sequence) -> f64 {
        let heaps = sequence.known() as f64 / self.end as f64;
        if sequence.is_sparse() { heaps } else { heaps * heaps }
    }

    /// Saves a `state` that holds a snapshot of the sequence.
    pub(crate) fn save<T: Serialize>(
        &self,
        sequence: &Sequence,
        state: impl FnOnce() -> T,
    ) -> Result<()> {
        self.context.save_pages(sequence.pages(), |number| sequence.page(number))?;
        self.context.save_snapshot(state)
    }

    /// Whether another step is due. Before that it saves `state`, or stops, if it is time to.
    pub(crate) fn goes_on<T: Serialize>(
        &self,
        sequence: &Sequence,
        state: impl FnOnce() -> T,
    ) -> Result<bool> {
        let context = self.context;
        if sequence.known() >= self.end || sequence.period().is_some() {
            return Ok(false);
        }
        context.reached(self.fraction(sequence));
        // Saving a window takes as much room again. Otherwise, leave some for the next step.
        let bytes = sequence.bytes() as u64;
        let saves_window = context.unsaved().is_some() && sequence.all_values().is_none();
        let needed = bytes + if saves_window { bytes } else { bytes / 4 };
        let is_full = needed > self.memory / context.neighbours() as u64;
        let must_stop = context.must_stop();
        if is_full || must_stop || context.snapshot_is_due() {
            self.save(sequence, state)?;
        }
        match is_full {
            true => Err(Error::Stopped(format!(
                "{} reached the memory limit near heap {}, and needs a larger --memory",
                self.name,
                sequence.known()
            ))),
            false if must_stop => Err(context.interruption()),
            false => Ok(true),
        }
    }

    pub(crate) fn step(
        &self,
        sequence: &mut Sequence,
        visit: impl FnMut(u64, &[u16]) + Send,
    ) -> Result<()> {
        sequence.step(self.end, self.context.threads(), visit).map_err(|cause| {
            let message = format!("{}: {cause}", self.name);
            match cause {
                octal::Error::OutOfMemory { .. } => Error::Stopped(message),
                _ => Error::Invalid(message),
            }
        })
    }
}

/// Runs a game up to `max_heap` or to its proof, for a job that keeps no checkpoint.
pub(crate) fn compute(
    context: &Context,
    resources: &Resources,
    game: &Game,
    max_heap: u64,
) -> Result<Sequence> {
    let mut sequence = Sequence::new(game, resources.tuning);
    let pace = Pace::new(context, resources, &sequence, max_heap.saturating_add(1));
    while pace.goes_on(&sequence, || ())? {
        pace.step(&mut sequence, |_, _| ())?;
    }
    Ok(sequence)
}

/// Shows `visit` the values of `heaps`, in stretches that come with their first heap. Beyond a
/// proof they come from the cycle. For a job that keeps no checkpoint.
pub(crate) fn stream(
    context: &Context,
    resources: &Resources,
    game: &Game,
    heaps: RangeInclusive<u64>,
    mut visit: impl FnMut(u64, &[u16]) -> Result<()> + Send,
) -> Result<()> {
    const STRETCH: u64 = 1 << 14;
    let (first, end) = (*heaps.start(), heaps.end().saturating_add(1));
    let mut sequence = Sequence::new(game, resources.tuning);
    let pace = Pace::new(context, resources, &sequence, end);
    while pace.goes_on(&sequence, || ())? {
        let mut visited = Ok(());
        pace.step(&mut sequence, |heap, values| {
            let skipped = first.saturating_sub(heap);
            if visited.is_ok() && skipped < values.len() as u64 {
                visited = visit(heap + skipped, &values[skipped as usize..]);
            }
        })?;
        visited?;
    }
    let rest = sequence.known().max(first);
    let mut cycle = sequence.cycle_from(rest);
    for heap in (rest..end).step_by(STRETCH as usize) {
        if context.must_stop() {
            return Err(context.interruption());
        }
        context.reached((heap - first) as f64 / (end - first) as f64);
        visit(heap, &cycle.by_ref().take(STRETCH.min(end - heap) as usize).collect_vec())?;
    }
    Ok(())
}
