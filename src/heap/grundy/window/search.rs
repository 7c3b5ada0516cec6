//! Runs the wait for a recurrence inside a work unit, and walks along the values.

use std::ops::Range;

use itertools::Itertools;

use super::cursor::Cursor;
use super::recurrence::Recurrence;
use super::set::Set;
use crate::batch::Context;
use crate::heap::grundy::finding::{Finding, ShiftRow};
use crate::heap::grundy::limit::{Halt, Limit};
use crate::heap::grundy::solver::{Goal, Solver, Visit, single_row};
use crate::rules::{Game, Pattern};

/// About the most that a search holds for each heap of the window.
const BYTES_PER_HEAP: usize = 80;

pub(in crate::heap::grundy) struct Search {
    game: Game,
    /// The wait that is under way. Each bound needs its own.
    recurrence: Option<Recurrence>,
    /// The bound of the last wait that ended, and its finding.
    found: Option<(u64, Finding)>,
}

impl Search {
    /// With the wait in the unit's snapshot, if it has one.
    pub(in crate::heap::grundy) fn open(game: &Game, context: &Context) -> Result<Self, Halt> {
        let window = Set::of(game).window;
        if (BYTES_PER_HEAP * window) as u64 > context.memory() {
            return Err(Limit::OutOfMemory { heap: window as u64 }.into());
        }
        Ok(Self { game: game.clone(), recurrence: context.snapshot()?, found: None })
    }
}

impl Solver for Search {
    fn advance(&mut self, goal: Goal, context: &Context) -> Result<(), Halt> {
        if self.finding(&self.game, goal.max_heap).is_some() {
            return Ok(());
        }
        let mut wait = Recurrence::for_bound(goal.max_heap, self.recurrence.take());
        context.resumed_at(wait.fraction());
        while !(goal.is_enough)(self) {
            let stop = context.poll();
            if stop.is_err() || context.snapshot_is_due() {
                context.save_snapshot(|| &wait)?;
            }
            stop?;
            if let Some(finding) = wait.step(&Set::of(&self.game)) {
                self.found = Some((goal.max_heap, finding));
                return Ok(());
            }
            context.reached(wait.fraction());
        }
        self.recurrence = Some(wait);
        Ok(())
    }

    fn save(&mut self, context: &Context) -> crate::Result<()> {
        self.recurrence.iter().try_for_each(|wait| context.save_snapshot(|| wait))
    }

    fn pattern(&self, _: &Game) -> Option<Pattern> {
        self.found?.1.period
    }

    /// With no saltus, nothing but the bound changes after a proof.
    fn finding(&self, code: &Game, max_heap: u64) -> Option<Finding> {
        let (bound, finding) = self.found?;
        let is_periodic = |it: Pattern| it.saltus == 0 && code.proof_heap(it) <= max_heap;
        (max_heap == bound || self.pattern(code).is_some_and(is_periodic)).then_some(finding)
    }

    fn deepest_rows(&mut self, _: &[Game], depth: Option<u64>) -> Option<(u64, Vec<ShiftRow>)> {
        let periodic = self.pattern(&self.game).filter(|pattern| pattern.saltus == 0);
        single_row(
            self,
            &self.game,
            periodic.map_or(self.found?.0, |it| self.game.proof_heap(it)),
            depth,
        )
    }

    /// Any heaps will do. With a proved pattern, the walk starts in its first cycle.
    fn stream(&self, heaps: Range<u64>, context: &Context, visit: Visit) -> Result<(), Halt> {
        let (set, first) = (Set::of(&self.game), heaps.start);
        let folded = self.pattern(&self.game).map_or(Some((first, 0)), |it| it.fold(first));
        let (start, growth) = folded.ok_or(Limit::Overflow)?;
        let (mut cursor, end) = (Cursor::default(), start + (heaps.end - first));
        while cursor.heaps < end {
            context.poll()?;
            let heap = cursor.heaps;
            context.reached(heap as f64 / end as f64);
            let values =
                cursor.advance(&set, set.stretch(if heap < start { start } else { end } - heap));
            if heap >= start {
                let values = values.iter().map(|value| value + growth).collect_vec();
                visit(first + (heap - start), &values).map_err(Halt::Abort)?;
            }
        }
        Ok(())
    }

    fn heaps(&self) -> u64 {
        let ended = self.found.map_or(0, |(bound, _)| bound.saturating_add(1));
        self.recurrence.as_ref().map_or(ended, Recurrence::heaps)
    }

    fn growth(&self) -> f64 {
        1.0
    }

    fn bytes(&self) -> usize {
        self.recurrence.as_ref().map_or(0, |_| BYTES_PER_HEAP * Set::of(&self.game).window)
    }
}
