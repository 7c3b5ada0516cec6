//! The work of a hunt: each thread takes a game from the schedule, deepens it, and puts it back.

use std::time::Instant;

use parking_lot::Mutex;

use super::distinct::DistinctGame;
use super::paused::PausedSolver;
use super::progress::{GameProgress, is_solved};
use super::schedule::{Schedule, priority};
use crate::Result;
use crate::batch::{Batch, Context, Job};
use crate::heap::claims::Given;
use crate::heap::entry::HuntRow;
use crate::heap::grundy::{Goal, Halt};

/// The last heap of a game's first round.
const FIRST_DEPTH: u64 = 256;
/// A game that has cost less than this grows fourfold in a round, and is not kept between rounds.
const CHEAP_SECONDS: f64 = 0.004;
/// A round ends early after this part of the game's time so far, within these bounds. Its cost is then
/// measured again, since a game can turn dense.
const ROUND_SHARE: f64 = 0.25;
const ROUND_SECONDS: (f64, f64) = (2.0, 60.0);
/// The paused solvers may take this fraction of the memory for values.
const PAUSED_FRACTION: u64 = 3;

/// Hunts the open games until the batch stops, and keeps their `progress` up to date.
pub(super) fn run_all(
    batch: &Batch,
    given: &Given,
    games: &[DistinctGame],
    progress: &mut [Option<GameProgress>],
    announce: &(dyn Fn(&HuntRow) + Sync),
) -> Result<()> {
    let mut schedule = Schedule::new(batch.memory_for_values() / PAUSED_FRACTION);
    for (number, progress) in
        progress.iter().enumerate().filter(|(_, progress)| !is_solved(progress))
    {
        schedule.put(number, priority(progress.as_ref(), games[number].stored), None);
    }
    let threads = batch.threads().min(schedule.len());
    let job = Rounds {
        threads,
        given,
        games,
        announce,
        schedule: schedule.into(),
        progress: progress.into(),
    };
    batch.run("hunt", &job, |_, ()| Ok(()))
}

/// Each unit is a thread's whole share of the hunt.
struct Rounds<'a> {
    threads: usize,
    given: &'a Given,
    games: &'a [DistinctGame],
    announce: &'a (dyn Fn(&HuntRow) + Sync),
    schedule: Mutex<Schedule>,
    progress: Mutex<&'a mut [Option<GameProgress>]>,
}

impl Job for Rounds<'_> {
    type Unit = usize;
    type Outcome = ();

    fn units(&self) -> impl Iterator<Item = usize> {
        0..self.threads
    }

    fn label(&self, _: &usize) -> String {
        "hunt".to_owned()
    }

    fn is_final(&self, (): &()) -> bool {
        false
    }

    fn shared_memory(&self, bytes: u64) -> u64 {
        bytes / PAUSED_FRACTION
    }

    /// It ends when no game is waiting, and leaves its thread to those that are still running.
    fn run(&self, _: &usize, context: &Context) -> Result<()> {
        loop {
            context.poll()?;
            let Some((number, paused)) = self.schedule.lock().take() else { return Ok(()) };
            if let Err(halt) = self.round(number, paused, context) {
                let (limit, name) =
                    (halt.into_limit()?, self.games[number].first.game.short_name());
                let heap =
                    self.progress.lock()[number].as_ref().map_or(0, |progress| progress.depth);
                context.control().warn(format_args!("{name} stays open near heap {heap}: {limit}"));
            }
        }
    }
}

impl Rounds<'_> {
    fn round(
        &self,
        number: usize,
        paused: Option<PausedSolver>,
        context: &Context,
    ) -> std::result::Result<(), Halt> {
        let (game, mut progress) = (&self.games[number], self.progress.lock()[number].clone());
        context.relabel(&game.label());
        let mut paused = paused
            .map_or_else(|| PausedSolver::open(&game.game, progress.as_ref(), context), Ok)?;
        let max_heap = progress.as_ref().map_or(FIRST_DEPTH, |it| {
            (it.depth + 1).next_power_of_two() * if it.seconds < CHEAP_SECONDS { 2 } else { 1 }
        });
        let (start, allowed) = (
            Instant::now(),
            (paused.seconds * ROUND_SHARE).clamp(ROUND_SECONDS.0, ROUND_SECONDS.1),
        );
        let goal =
            Goal { max_heap, shift: 0, is_enough: &|_| start.elapsed().as_secs_f64() >= allowed };
        let advanced = self.given.advance(&mut *paused.solver, &game.game, goal, context);
        paused.seconds += start.elapsed().as_secs_f64();
        if paused.solver.pattern(&game.game).is_none() {
            paused.save_if_worth_it(context)?;
        }

        let passed = paused.solver.heaps();
        if let Some((depth, rows)) =
            paused.solver.deepest_rows(&game.codes, progress.as_ref().map(|it| it.depth))
        {
            let deeper = GameProgress {
                depth,
                seconds: paused.seconds,
                growth: paused.solver.growth(),
                rows,
            };
            context.record(&game.label(), &deeper)?;
            progress = Some(deeper);
            self.progress.lock()[number].clone_from(&progress);
        }
        // The rows may have needed a few more heaps.
        self.given.compare_with_values(&*paused.solver, &game.game, passed.saturating_sub(1));
        game.compare(&progress, self.given, "this hunt");
        if is_solved(&progress) {
            if !self.given.has_period_of(&game.game) {
                (self.announce)(&game.row(game.first.game.clone(), &progress));
            }
            context.discard_snapshot()?;
            return advanced.or_else(|halt| Ok(halt.into_limit().map(drop)?));
        }
        advanced?;
        let kept =
            (paused.seconds >= CHEAP_SECONDS).then(|| (paused.solver.drop_caches() as u64, paused));
        self.schedule.lock().put(number, priority(progress.as_ref(), game.stored), kept);
        Ok(())
    }
}
