//! The work of a hunt: each thread takes a game from the schedule, deepens it, and puts it back.

use std::cell::Cell;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Instant;

use serde::{Deserialize, Serialize};

use super::Sighting;
use super::look::Look;
use super::quarry::Quarry;
use super::schedule::{Schedule, promise};
use crate::batch::{Batch, Context, Job};
use crate::claims::Given;
use crate::octal::pace::{Halt, Pace, restore, tuning};
use crate::octal::sequence::{Sequence, Snapshot};
use crate::{Error, Result};

/// The last heap of a game's first look.
const FIRST_DEPTH: u64 = 256;
/// A game that has cost less than this grows fourfold in a stint, and is not kept between stints.
const CHEAP_SECONDS: f64 = 0.004;
/// A stint ends early after this part of the game's time so far, within these bounds. Its cost is then
/// measured again, since a game can turn dense.
const STINT_SHARE: f64 = 0.25;
const STINT_SECONDS: (f64, f64) = (2.0, 60.0);
/// A snapshot must save at least this much work, and a second of it for so many bytes.
const SNAPSHOT_SECONDS: f64 = 1.0;
const SNAPSHOT_BYTES_PER_SECOND: f64 = 2e6;

/// A sequence, with the seconds that it has taken, and those among them that a snapshot holds.
pub(super) struct Trail {
    sequence: Sequence,
    seconds: f64,
    saved_seconds: f64,
}

#[derive(Serialize, Deserialize)]
struct SavedTrail {
    sequence: Snapshot,
    seconds: f64,
}

impl Trail {
    fn load(quarry: &Quarry, context: &Context) -> Result<Self> {
        let (game, tuning) = (&quarry.reduced, tuning(context));
        let (sequence, seconds) = match context.snapshot::<SavedTrail>()?.map(|it| it.result) {
            Some(saved) => (restore(context, game, tuning, saved.sequence)?, saved.seconds),
            None => (Sequence::new(game, tuning), 0.0),
        };
        Ok(Self { sequence, seconds, saved_seconds: seconds })
    }

    /// Gives the bytes that it keeps.
    pub(super) fn shed(&mut self) -> u64 {
        self.sequence.shed() as u64
    }

    pub(super) fn unsaved_seconds(&self) -> f64 {
        self.seconds - self.saved_seconds
    }
}

/// The sequences that wait may take this fraction of the memory for values.
const WAITING_FRACTION: u64 = 3;

/// Hunts the open games until the batch stops, and keeps `looks` up to date.
pub(super) fn run_all(
    batch: &Batch,
    given: &Given,
    quarries: &[Quarry],
    looks: &mut [Option<Look>],
    announce: &(dyn Fn(&Sighting) + Sync),
) -> Result<()> {
    let mut schedule = Schedule::new(batch.memory_for_values() / WAITING_FRACTION);
    for (game, look) in looks.iter().enumerate() {
        if !look.as_ref().is_some_and(Look::is_periodic) {
            schedule.put(game, promise(look.as_ref(), quarries[game].stored), None);
        }
    }
    let hunters = batch.threads().min(schedule.len());
    let job = Hunters { hunters, given, quarries, announce, shared: Mutex::new((schedule, looks)) };
    batch.run("hunt", &job, |_, ()| Ok(()))
}

/// Each unit is a thread's whole share of the hunt.
struct Hunters<'a> {
    hunters: usize,
    given: &'a Given,
    quarries: &'a [Quarry],
    announce: &'a (dyn Fn(&Sighting) + Sync),
    shared: Mutex<(Schedule, &'a mut [Option<Look>])>,
}

impl Job for Hunters<'_> {
    type Unit = usize;
    type Outcome = ();

    fn units(&self) -> impl Iterator<Item = usize> {
        0..self.hunters
    }

    fn label(&self, _: &usize) -> String {
        "hunt".to_owned()
    }

    fn is_final(&self, (): &()) -> bool {
        false
    }

    fn shared_memory(&self, bytes: u64) -> u64 {
        bytes / WAITING_FRACTION
    }

    /// It ends when no game is waiting, and leaves its thread to those that are still running.
    fn run(&self, _: &usize, context: &Context) -> Result<()> {
        loop {
            context.poll()?;
            let Some((game, parked)) = self.shared().0.take() else { return Ok(()) };
            self.stint(game, parked, context)?;
        }
    }
}

impl<'a> Hunters<'a> {
    fn shared(&self) -> MutexGuard<'_, (Schedule, &'a mut [Option<Look>])> {
        self.shared.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn stint(&self, game: usize, parked: Option<Trail>, context: &Context) -> Result<()> {
        let quarry = &self.quarries[game];
        context.relabel(&quarry.label());
        let mut trail = match parked.map_or_else(|| Trail::load(quarry, context), Ok) {
            Err(Error::OutOfMemory(cause)) => {
                let name = quarry.first.game.short_name();
                context.control().warn(format_args!("{name} stays open: {cause}"));
                return Ok(());
            }
            trail => trail?,
        };
        let passed = trail.sequence.known();
        let mut look = self.shared().1[game].clone();
        let goal = look.as_ref().map_or(FIRST_DEPTH, |look| {
            let factor = if look.seconds < CHEAP_SECONDS { 2 } else { 1 };
            (look.depth + 1).next_power_of_two() * factor
        });
        let halt = self.deepen(&mut trail, goal, context).err();

        let depth = look.as_ref().map(|look| look.depth);
        if let Some(deeper) = look_at(quarry, &mut trail.sequence, trail.seconds, depth) {
            context.record(&quarry.label(), &deeper)?;
            look = Some(deeper);
            self.shared().1[game].clone_from(&look);
        }
        self.given.compare_with_values(&trail.sequence, passed);
        quarry.compare(&look, self.given, "this hunt");
        if look.as_ref().is_some_and(Look::is_periodic) {
            if !self.given.has_period_of(&quarry.reduced.clone().into()) {
                (self.announce)(&quarry.row(quarry.first.game.clone(), &look));
            }
            context.discard_snapshot()?;
        } else if let Some(Halt::Limit(cause)) = &halt {
            let (name, heap) = (quarry.first.game.short_name(), look.map_or(0, |look| look.depth));
            context.control().warn(format_args!("{name} stays open near heap {heap}: {cause}"));
        } else if halt.is_none() {
            let kept = (trail.seconds >= CHEAP_SECONDS).then(|| (trail.shed(), trail));
            self.shared().0.put(game, promise(look.as_ref(), quarry.stored), kept);
        }
        if let Some(Halt::Abort(error)) = halt { Err(error) } else { Ok(()) }
    }

    /// Takes a sequence to the heap `goal`, to its proof, or to the end of the stint's time.
    fn deepen(
        &self,
        Trail { sequence, seconds, saved_seconds }: &mut Trail,
        goal: u64,
        context: &Context,
    ) -> std::result::Result<(), Halt> {
        let (start, before, saved) = (Instant::now(), *seconds, Cell::from_mut(saved_seconds));
        let now = || before + start.elapsed().as_secs_f64();
        let end = before + (before * STINT_SHARE).clamp(STINT_SECONDS.0, STINT_SECONDS.1);
        let state = |sequence: &Sequence| {
            saved.set(now());
            SavedTrail { sequence: sequence.snapshot(), seconds: saved.get() }
        };
        let pace = Pace::new(context, sequence, goal + 1);
        let mut run = || {
            while now() < end && pace.goes_on(sequence, || state(sequence))? {
                pace.step(sequence, |_, _| ())?;
            }
            Ok(())
        };
        let result = run();
        *seconds = now();
        let worth = SNAPSHOT_SECONDS.max(sequence.bytes() as f64 / SNAPSHOT_BYTES_PER_SECOND);
        if sequence.period().is_none() && *seconds - saved.get() >= worth {
            pace.save(sequence, || state(sequence))?;
            saved.set(*seconds);
        }
        result
    }
}

/// The look that a sequence gives, unless it is open and no deeper than `depth`.
pub(super) fn look_at(
    quarry: &Quarry,
    sequence: &mut Sequence,
    seconds: f64,
    depth: Option<u64>,
) -> Option<Look> {
    if sequence.period().is_none() {
        let known = sequence.known();
        known.checked_sub(1).filter(|&last| Some(last) > depth)?;
        let open = Look::at(sequence, &quarry.members, seconds);
        // A shifted code can prove its period a few heaps before the reduced code does, so its row
        // is known to be open only when those have come.
        let horizon = known + 2 * quarry.largest_shift();
        while (known..horizon).contains(&sequence.known()) && sequence.period().is_none() {
            sequence.step(horizon, 1, |_, _| ()).ok()?;
        }
        if sequence.period().is_none() {
            return (sequence.known() >= horizon).then_some(open);
        }
    }
    Some(Look::at(sequence, &quarry.members, seconds))
}
