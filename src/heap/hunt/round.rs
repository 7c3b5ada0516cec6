//! The work of a hunt: each thread takes a game from the schedule, deepens it, and puts it back.

use std::time::Instant;

use itertools::Itertools;
use parking_lot::Mutex;

use super::distinct::DistinctGame;
use super::paused::PausedSolver;
use super::priority::{Priorities, is_far_past};
use super::progress::{GameProgress, is_solved};
use super::schedule::Schedule;
use crate::Result;
use crate::batch::{Batch, Context, Job};
use crate::heap::claims::Given;
use crate::heap::entry::HuntRow;
use crate::heap::grundy::{Goal, Halt, Solver};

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

/// Hunts the open games until the batch stops, and keeps their `progress` up to date. Those that are left to
/// others come first in the answer.
pub(super) fn run_all(
    batch: &Batch,
    (given, priorities): (&Given, Priorities),
    games: &[DistinctGame],
    progress: &mut [Option<GameProgress>],
    announce: &(dyn Fn(&HuntRow) + Sync),
) -> (Vec<usize>, Result<()>) {
    let schedule = Schedule::new(batch.memory_for_values() / PAUSED_FRACTION).into();
    let open = progress.iter().positions(|it| !is_solved(it)).collect_vec();
    let (threads, progress, left_alone) =
        (batch.threads().min(open.len()), progress.into(), Mutex::default());
    let job =
        Rounds { threads, given, priorities, games, announce, schedule, progress, left_alone };
    open.into_iter()
        .for_each(|number| job.put(number, games[number].saved.map_or(0, |it| it.0), None));
    let ending = batch.run("hunt", &job, |_, ()| Ok(()));
    (job.left_alone.into_inner(), ending)
}

/// Each unit is a thread's whole share of the hunt.
struct Rounds<'a> {
    threads: usize,
    given: &'a Given,
    priorities: Priorities,
    games: &'a [DistinctGame],
    announce: &'a (dyn Fn(&HuntRow) + Sync),
    schedule: Mutex<Schedule>,
    progress: Mutex<&'a mut [Option<GameProgress>]>,
    left_alone: Mutex<Vec<usize>>,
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
    /// Has a game wait for its next round, which can start with so many heaps.
    fn put(&self, number: usize, at_hand: u64, paused: Option<PausedSolver>) {
        let (progress, misses) =
            (self.progress.lock()[number].clone(), paused.as_ref().map_or(0, |it| it.misses));
        match self.priorities.of(&self.games[number], &progress, at_hand, misses) {
            Some(priority) => {
                let paused = paused.map(|mut it| (it.solver.drop_caches() as u64, it));
                self.schedule.lock().put(number, priority, paused);
            }
            None => self.left_alone.lock().push(number),
        }
    }

    fn round(
        &self,
        number: usize,
        paused: Option<PausedSolver>,
        context: &Context,
    ) -> std::result::Result<(), Halt> {
        let (game, mut progress) = (&self.games[number], self.progress.lock()[number].clone());
        context.relabel(&game.label());
        let is_first = game.is_unseen(&progress);
        let wanted = if is_first { FIRST_DEPTH } else { u64::MAX };
        let mut paused = paused.map_or_else(
            || PausedSolver::open(&game.game, wanted, progress.as_ref(), context),
            Ok,
        )?;
        let max_heap = if is_first { FIRST_DEPTH } else { next_bound(game, &progress, &paused) };
        let likely = |progress: &Option<GameProgress>| {
            game.row(game.first.game.clone(), progress).entry.likely_period()
        };
        let expected = likely(&progress);
        let (start, allowed) = (
            Instant::now(),
            (paused.seconds * ROUND_SHARE).clamp(ROUND_SECONDS.0, ROUND_SECONDS.1),
        );
        let is_enough = &|_: &dyn Solver| start.elapsed().as_secs_f64() >= allowed;
        let goal = Goal { max_heap, shift: 0, max_order: None, is_enough };
        let advanced = self.given.advance(&mut *paused.solver, &game.game, goal, context);
        paused.seconds += start.elapsed().as_secs_f64();
        paused.save_if_worth_it(context)?;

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
            if !game.was_solved() && !self.given.has_period_of(&game.game) {
                (self.announce)(&game.row(game.first.game.clone(), &progress));
            }
            return advanced.or_else(|halt| Ok(halt.into_limit().map(drop)?));
        }
        advanced?;
        paused.misses += u32::from(expected.is_some() && expected != likely(&progress));
        match game.saved.filter(|&(heaps, _)| is_first && heaps > passed) {
            Some((heaps, _)) => self.put(number, heaps, None),
            None if paused.seconds < CHEAP_SECONDS => self.put(number, 0, None),
            None => self.put(
                number,
                if game.game.is_octal() { passed } else { game.depth(&progress) },
                Some(paused),
            ),
        }
        Ok(())
    }
}

/// The last heap of a round that is not a game's first.
fn next_bound(game: &DistinctGame, progress: &Option<GameProgress>, paused: &PausedSolver) -> u64 {
    let own = progress.as_ref().map_or(0, |it| it.depth);
    let reached =
        if game.game.is_octal() { own.max(paused.solver.heaps().saturating_sub(1)) } else { own };
    let is_foretold = game.open_row().is_some_and(|row| row.cost().is_some());
    match game.depth(progress) {
        // A snapshot that no row has caught up with gives new rows for nothing.
        depth if is_far_past(reached, depth) => reached,
        depth if reached < depth && is_foretold => depth,
        _ => {
            let is_cheap = progress.as_ref().is_some_and(|it| it.seconds < CHEAP_SECONDS);
            (reached + 1).next_power_of_two() * if is_cheap { 2 } else { 1 }
        }
    }
}
