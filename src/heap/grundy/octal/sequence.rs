//! A nim-sequence as it grows: exact values in bounded memory, and the proof of its period.
//!
//! ```text
//!              the values prove a period
//! Remembering ---------------------------> Proved
//!   |      ^
//!   |      | a late rare heap or a false alarm, below: start again from heap 0
//!   | the rare heaps have long stopped
//!   v      |        a window recurs
//! Watching -------------------------------> Confirming, which is proved a little further on
//! ```

use std::ops::Range;

use itertools::{Either, Itertools};

use super::cycle_detector::{CycleDetector, HashCollision};
use super::engine::{Engine, LEAST_DEPTH, Stall};
use super::moves::Moves;
use super::period::{PeriodTest, test_periods};
use super::space::Space;
use super::tally::Tally;
use super::tuning::Tuning;
use crate::base::cycle::fold;
use crate::heap::grundy::limit::Limit;
use crate::heap::grundy::summary::Summary;
use crate::rules::{Game, Pattern, definition};

/// Values are forgotten only once the last rare heap is this many times further back than it is
/// from the start. A later one means starting again, and the factor keeps that cheap in sum.
const FORGETTING_FACTOR: u64 = 16;
/// When the values crowd the memory, this factor is enough. With a smaller one, a window might first
/// recur after the proof heap.
const CROWDED_FACTOR: u64 = 4;
/// Windows are at least this wide, which lets the guesser read back a whole batch.
pub(super) const LEAST_WIDTH: usize = 1024;
/// In bounded memory, at least this fraction of the values at that time is kept at each end. The proof of a
/// period relies on it for old snapshots too, so it is part of the format.
const KEPT_FRACTION: usize = 8;
/// At least so many windows are kept at each end. The largest values are scarce and come in bursts, and
/// a later burst needs the heaps of an earlier one as witnesses. In Grundy's game, the first burst
/// lies just past the last rare heap.
const KEPT_WINDOWS: usize = 2;
/// A cycle up to this long is replayed once and kept, however often it is needed.
const SHORT_CYCLE: u64 = 1 << 24;

#[derive(Clone)]
pub(crate) struct Sequence {
    game: Game,
    pub(super) tuning: Tuning,
    pub(super) engine: Engine,
    pub(super) state: State,
    /// How many values have been shown to the caller. The engine is behind after a restart.
    shown: u64,
}

#[derive(Clone)]
pub(super) enum State {
    /// Every value is in memory. No period can be proved with fewer values than `next_test`.
    Remembering { next_test: u64 },
    /// Every value is in memory, and they prove this period.
    Proved(Pattern),
    /// Values are being forgotten, and no window has recurred.
    Watching(Box<CycleDetector>),
    /// A window has recurred. The period holds unless a rare heap comes before its proof is complete.
    Confirming(Box<CycleDetector>, Pattern),
}

impl State {
    pub(super) const START: Self = Self::Remembering { next_test: 0 };

    pub(super) fn detector(&self) -> Option<&CycleDetector> {
        match self {
            Self::Remembering { .. } | Self::Proved(_) => None,
            Self::Watching(detector) | Self::Confirming(detector, _) => Some(detector),
        }
    }

    /// Takes note of the last `fresh` of the `recent` values.
    fn observe(&mut self, recent: &[u16], fresh: usize) {
        if let Self::Watching(detector) | Self::Confirming(detector, _) = self {
            detector.observe(recent, fresh);
        }
    }

    pub(super) fn cycle(&self) -> Option<Pattern> {
        match *self {
            Self::Remembering { .. } | Self::Watching(_) => None,
            Self::Proved(period) | Self::Confirming(_, period) => Some(period),
        }
    }
}

impl Sequence {
    pub(crate) fn new(game: &Game, tuning: Tuning) -> Self {
        let moves = Moves::of(game);
        let values = moves.prescribed.clone();
        let engine = Engine::from_values(moves, tuning, values);
        Self { game: game.clone(), tuning, engine, state: State::START, shown: 0 }
    }

    pub(super) fn resume(
        game: &Game,
        tuning: Tuning,
        engine: Engine,
        state: State,
        shown: u64,
    ) -> Self {
        let mut sequence = Self { game: game.clone(), tuning, engine, state, shown };
        sequence.look_for_period();
        sequence
    }

    pub(crate) fn game(&self) -> &Game {
        &self.game
    }

    /// How many values have been shown: those of heaps 0 to one less than this.
    pub(crate) fn shown(&self) -> u64 {
        self.shown
    }

    /// How many values [`Sequence::values`] can give.
    pub(crate) fn known(&self) -> u64 {
        self.shown.min(self.engine.end())
    }

    pub(crate) fn bytes(&self) -> usize {
        self.engine.bytes() + self.state.detector().map_or(0, CycleDetector::bytes)
    }

    /// Gives back what memory it can, for a sequence that must wait, and says how many bytes it keeps.
    pub(super) fn drop_caches(&mut self) -> usize {
        self.engine.drop_caches();
        size_of::<Self>() + self.bytes() + self.engine.witness_bytes()
    }

    /// The engine's space, and the known heaps from 1 on that are rare in it, with their values.
    pub(crate) fn rare_heaps(&self) -> (Space, &[(u32, u16)]) {
        self.engine.rare_heaps()
    }

    /// Whether each further heap costs about the same, rather than more and more.
    pub(crate) fn is_sparse(&self) -> bool {
        self.engine.is_sparse()
    }

    /// The period, if the known values prove one. They do at its proof heap, and in bounded memory
    /// usually long before, so whoever reports a period must still compare that heap with the bound.
    pub(crate) fn period(&self) -> Option<Pattern> {
        self.state.cycle().filter(|&cycle| self.proof_end(cycle) <= self.known())
    }

    /// How many values prove a cycle: by the test of Guy and Smith, or by the short proof of
    /// `docs/octal-algorithms.md`, which needs one period and one window beyond the preperiod.
    fn proof_end(&self, cycle: Pattern) -> u64 {
        let classical = self.game.proof_heap(cycle).saturating_add(1);
        if self.state.detector().is_none() {
            return classical;
        }
        let part = self.largest_part();
        let window = part + self.engine.longest() as u64;
        classical.min(cycle.preperiod.max(part + 1) + window + cycle.period)
    }

    /// In bounded memory, a bound on the smaller part of every split that has verified a value.
    pub(super) fn largest_part(&self) -> u64 {
        // Before any value was forgotten, a split could have a smaller part up to half of its heap.
        // Since then, all have been among the first values, or were recalled.
        let remembered = (self.engine.first_count() + 1) * KEPT_FRACTION;
        (remembered as u64 / 2).max(self.engine.recalled()).max(self.engine.reach() as u64)
    }

    /// Works for a few milliseconds towards knowing the heaps below `limit`. `visit` gets each
    /// value once, in order, in stretches that come with their first heap.
    pub(crate) fn step(
        &mut self,
        limit: u64,
        threads: usize,
        mut visit: impl FnMut(u64, &[u16]) + Send,
    ) -> Result<(), Limit> {
        let pause = self.next_pause();
        let Self { engine, state, shown, .. } = self;
        let mut show = |values: &[u16], end: u64| {
            let (first, stop) = (end - values.len() as u64, end.min(limit));
            if *shown < stop {
                visit(*shown, &values[(*shown - first) as usize..(stop - first) as usize]);
                *shown = stop;
            }
        };
        // Prescribed values are there from the start.
        let mut end = engine.end();
        show(engine.recent(), end);
        if end < limit.min(pause) {
            let step = engine.step((limit.min(pause), limit), threads, |recent, fresh| {
                end += fresh as u64;
                state.observe(recent, fresh);
                show(recent, end);
            });
            let recall =
                |detector: &CycleDetector| engine.recall(|heap| detector.values(engine, heap));
            match step {
                Ok(()) => {}
                Err(Stall::Failed(error)) => return Err(error),
                Err(Stall::Forgotten) => match state.detector().and_then(recall) {
                    Some(recalled) => {
                        engine.accept(recalled);
                        state.observe(engine.recent(), 1);
                        show(engine.recent(), engine.end());
                    }
                    None => self.start_again(),
                },
            }
        }
        self.look_for_period();
        self.forget_if_rare_heaps_have_stopped();
        Ok(())
    }

    /// The number of values at which a period may next be proved, so that the engine must pause.
    fn next_pause(&self) -> u64 {
        match self.state {
            State::Remembering { next_test } => next_test,
            State::Confirming(_, cycle) if self.proof_end(cycle) > self.engine.end() => {
                self.proof_end(cycle)
            }
            State::Proved(_) | State::Watching(_) | State::Confirming(..) => u64::MAX,
        }
    }

    /// A late rare heap needs every value, to confirm it and then as the other part of its splits.
    fn start_again(&mut self) {
        let tuning = Tuning { kept: self.engine.end().saturating_mul(2), ..self.tuning };
        *self = Self { shown: self.shown, ..Self::new(&self.game, tuning) };
    }

    fn look_for_period(&mut self) {
        self.state = match std::mem::replace(&mut self.state, State::START) {
            State::Remembering { next_test } if self.engine.end() >= next_test => {
                match test_periods(&self.game, self.engine.recent()) {
                    PeriodTest::Proved(period) => State::Proved(period),
                    PeriodTest::NotBefore(next_test) => State::Remembering { next_test },
                }
            }
            State::Watching(detector) => match detector.cycle(&self.engine) {
                Ok(Some(period)) => State::Confirming(detector, period),
                Ok(None) => State::Watching(detector),
                Err(HashCollision) => {
                    self.tuning.widest_window = usize::MAX;
                    return self.start_again();
                }
            },
            unchanged => unchanged,
        };
    }

    fn forget_if_rare_heaps_have_stopped(&mut self) {
        let end = self.engine.end();
        let factor = if end >= self.tuning.crowded { CROWDED_FACTOR } else { FORGETTING_FACTOR };
        let have_stopped = |engine: &Engine| {
            engine.is_sparse() && end >= factor * engine.reach().max(LEAST_WIDTH) as u64
        };
        let is_due = end >= self.tuning.kept && end == self.shown;
        if !matches!(self.state, State::Remembering { .. })
            || !is_due
            || !have_stopped(&self.engine)
        {
            return;
        }
        self.engine.refit();
        if have_stopped(&self.engine) {
            let width = self.engine.reach().max(LEAST_WIDTH);
            self.state = State::Watching(Box::new(CycleDetector::new(
                &self.tuning,
                self.engine.recent(),
                width,
            )));
            let depth = (end as usize / KEPT_FRACTION).max(KEPT_WINDOWS * width);
            self.engine.forget(depth.max(LEAST_DEPTH));
            self.look_for_period();
        }
    }

    /// All the known values, unless some have been forgotten.
    pub(crate) fn all_values(&self) -> Option<&[u16]> {
        self.state.detector().is_none().then(|| &self.engine.recent()[..self.known() as usize])
    }

    /// The values in memory, which start at heap 0 if none was forgotten.
    pub(in crate::heap::grundy) fn into_recent(self) -> Vec<u16> {
        self.engine.into_recent()
    }

    /// The known values from `heap` on. Forgotten ones are computed again.
    pub(crate) fn values(&self, heap: u64) -> impl Iterator<Item = u16> {
        match self.state.detector() {
            None => Either::Left(
                self.engine.recent()[heap as usize..self.known() as usize].iter().copied(),
            ),
            Some(detector) => Either::Right(detector.values(&self.engine, heap)),
        }
    }

    /// The values of some heaps that are known, or that follow from a proved period.
    pub(super) fn between(&self, heaps: Range<u64>) -> impl Iterator<Item = u16> {
        // Either part may be costly to start.
        let (first, turn) = (heaps.start, self.known().max(heaps.start));
        let known = (first < turn).then(|| self.values(first)).into_iter().flatten();
        let later = (turn < heaps.end).then(|| self.cycle_from(turn)).into_iter().flatten();
        known.chain(later).take(heaps.end.saturating_sub(first).try_into().unwrap_or(usize::MAX))
    }

    /// Replays forgotten values up to a `heap`, so that those from there on are at hand. It ends with the first error
    /// of `poll`.
    pub(super) fn revisit<E>(
        &mut self,
        heap: u64,
        poll: &dyn Fn() -> Result<(), E>,
    ) -> Result<(), E> {
        match &mut self.state {
            State::Watching(it) | State::Confirming(it, _) => it.revisit(&self.engine, heap, poll),
            State::Remembering { .. } | State::Proved(_) => Ok(()),
        }
    }

    /// The counts of some heaps, most of which are forgotten, if they were kept.
    pub(crate) fn tally_at_hand(&self) -> Option<(Range<u64>, &Tally)> {
        self.state.detector()?.tally()
    }

    /// Whether its last few values follow from the earlier ones by the plain rules, if it has all of those.
    pub(super) fn ends_as_defined(&self) -> bool {
        const CHECKED: usize = 4;
        let Some(values) = self.all_values() else { return true };
        let wide = values.iter().copied().map(u32::from).collect_vec();
        let heaps =
            values.len().saturating_sub(CHECKED).max(self.game.first_free_heap())..values.len();
        { heaps }.all(|heap| definition::next_value(&self.game, &wide[..heap]) == wide[heap])
    }

    /// The values from `heap` on for ever, if a period is proved and `heap` is not yet known.
    pub(crate) fn cycle_from(&self, heap: u64) -> impl Iterator<Item = u16> {
        let known = self.known();
        self.period().into_iter().flat_map(move |Pattern { period, .. }| {
            let lap = move |heap| self.values(fold(heap, known - period, period));
            // Starting a lap, which may be a replay, costs more than a short cycle does.
            let laps = match period <= SHORT_CYCLE {
                true => Either::Left(lap(known).collect_vec().into_iter().cycle()),
                false => Either::Right(std::iter::repeat_with(move || lap(known)).flatten()),
            };
            lap(heap).chain(laps)
        })
    }

    /// Of the heaps below `end`, which are known or follow from a proved period.
    pub(crate) fn summary(&self, end: u64) -> Summary {
        let known = self.known();
        if let Some(Pattern { period, .. }) = self.period().filter(|_| end > known) {
            let (start, beyond) = (known - period, end - known);
            let before = self.summary(start);
            let part = |length| self.summary(start + length).after(before, length);
            return self
                .summary(known)
                .then_repeat(part(period), period, beyond / period)
                .then(part(beyond % period), beyond % period);
        }
        match self.state.detector() {
            None => Summary::of(&self.engine.recent()[..end as usize]),
            Some(detector) => detector.summary(&self.engine, end),
        }
    }

    /// Whether every space leaves more than `most` rare heaps from heap 1 to below `end`, as far as
    /// those are known or follow from a proved period.
    pub(crate) fn is_denser_than(&self, most: u64, end: u64) -> bool {
        let (rare, known) = (self.rare_heaps().1.len() as u64, self.known());
        // In bounded memory, all the later heaps are common.
        let Some(values) = self.all_values() else { return rare > most };
        let beyond = self.period().map_or(0, |_| end.saturating_sub(known));
        rare + beyond > most && {
            let mut values = values[..end.min(known) as usize].to_vec();
            values.extend(self.cycle_from(known).take(beyond as usize));
            Space::fit(&values, &Moves::of(&self.game)).1 as u64 > most
        }
    }
}
