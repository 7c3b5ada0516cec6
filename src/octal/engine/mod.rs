//! Computes exact values, a stretch at a time, in whichever regime suits the game just now.

mod dense;
mod far;
mod guess;
mod rare;
mod recall;
mod replay;
mod store;
mod sweep;
mod witness;

use std::ops::Range;

use super::Error;
use super::game::{MAX_VALUE, Moves};
use super::space::Space;
use super::tuning::Tuning;
use dense::{Dense, Past};
use guess::Guesser;
use rare::Rare;
use store::Store;
use witness::{BLOCK, CHUNK, Claim, Verifier};

/// How many of the latest heaps decide whether the rare ones have become scarce enough to guess.
const CALM_HEAPS: u64 = 8192;
/// About how many cycles a step may take, so that its caller can stop or save in time.
const STEP_CYCLES: usize = 50_000_000;
/// About how many cycles a lag adds to the guess of one heap.
const LAG_CYCLES: usize = 2;
/// A rare heap wastes the guesses after it, so they run ahead by only this fraction of the heaps
/// since the last one.
const GUESS_AHEAD: usize = 4;
/// A dense step adds at most this fraction of the heaps so far, or `SHORT_STEP` heaps, so that the
/// space and the regime are soon chosen again.
const STEP_GROWTH: usize = 16;
const SHORT_STEP: usize = 256;
/// A shared batch of dense heaps has a heap for so many values, since the longer it is, the
/// likelier that a heap depends on another of the batch. These bound its length too.
const VALUES_PER_SHARED_HEAP: usize = 8;
const LEAST_BATCH: usize = 8;
const BATCH_PER_THREAD: usize = 32;
/// From this many values on, the system may refuse more memory, and so it is asked in advance.
const LARGE: usize = 1 << 20;

/// The fewest values that can be kept at each end.
pub(super) const LEAST_DEPTH: usize = witness::LOOKBACK;

/// Why a step added no value.
pub(super) enum Stall {
    /// The next heap needs values that were forgotten. It may be a late rare heap.
    Forgotten,
    Failed(Error),
}

#[derive(Clone)]
pub(super) struct Engine {
    tuning: Tuning,
    moves: Moves,
    store: Store,
    rare: Rare,
    max_value: u16,
    dense: Vec<Dense>,
    guesser: Guesser,
    verifier: Verifier,
    /// Guesses for the heaps after the store's last.
    pending: Vec<u16>,
    /// How many of the first and of the latest values are kept, once the rest are forgotten.
    depth: Option<usize>,
}

impl Engine {
    pub(super) fn new(moves: Moves, tuning: Tuning) -> Self {
        let values = moves.prescribed.clone();
        Self::from_values(moves, tuning, values)
    }

    /// Continues from the exact values of heaps 0, 1, 2, …, the prescribed ones at least.
    pub(super) fn from_values(moves: Moves, tuning: Tuning, values: Vec<u16>) -> Self {
        Self {
            tuning,
            rare: Rare::new(tuning.space.unwrap_or_else(|| Space::fit(&values, &moves).0), &values),
            moves,
            max_value: values.iter().copied().max().unwrap_or(0),
            store: Store { recent: values, ..Store::default() },
            dense: vec![Dense::default()],
            guesser: Guesser::default(),
            verifier: Verifier::default(),
            pending: Vec::new(),
            depth: None,
        }
    }

    /// Continues from the first values and the latest. Every heap in between is common in `space`.
    pub(super) fn from_window(
        moves: Moves,
        tuning: Tuning,
        first: Vec<u16>,
        window: Window,
    ) -> Self {
        let mut engine = Self::from_values(moves, tuning, first);
        let first = std::mem::replace(&mut engine.store.recent, window.latest);
        engine.rare = Rare::new(window.space, &first);
        engine.store.base = window.end - engine.store.recent.len() as u64;
        engine.store.mirror = first.into_iter().rev().collect();
        engine.depth = Some(engine.store.mirror.len());
        engine.max_value = engine.store.recent.iter().copied().fold(engine.max_value, u16::max);
        engine
    }

    /// How many values from heap 0 on are in memory.
    pub(super) fn first_count(&self) -> usize {
        self.depth.unwrap_or(self.store.recent.len())
    }

    /// The values of some of those heaps.
    pub(super) fn among_first(&self, heaps: Range<usize>) -> Vec<u16> {
        let Store { recent, mirror, .. } = &self.store;
        match self.depth {
            None => recent[heaps].to_vec(),
            Some(_) => heaps.map(|heap| mirror[mirror.len() - 1 - heap]).collect(),
        }
    }

    /// What `from_window` needs besides, once values have been forgotten.
    pub(super) fn window(&self) -> Option<Window> {
        let recent = &self.store.recent;
        self.depth.map(|depth| Window {
            space: self.rare.space,
            latest: recent[recent.len() - depth..].to_vec(),
            end: self.end(),
        })
    }

    /// How many values have been computed.
    pub(super) fn end(&self) -> u64 {
        self.store.end()
    }

    pub(super) fn max_value(&self) -> u16 {
        self.max_value
    }

    /// The values in memory, which run up to the last heap.
    pub(super) fn recent(&self) -> &[u16] {
        &self.store.recent
    }

    pub(super) fn into_recent(self) -> Vec<u16> {
        self.store.recent
    }

    pub(super) fn bytes(&self) -> usize {
        let values = self.store.recent.len() + self.store.mirror.len();
        2 * values + self.guesser.bytes() + 8 * self.rare.heaps.len()
    }

    /// The rare heaps from heap 1 on, in the space now used. No space leaves many fewer.
    pub(super) fn rare_heaps(&self) -> usize {
        self.rare.heaps.len()
    }

    /// While no rare heap comes, each value follows from this many before it.
    pub(super) fn reach(&self) -> usize {
        (self.rare.last() as usize + self.moves.longest + 1).max(self.moves.prescribed.len())
    }

    pub(super) fn is_sparse(&self) -> bool {
        let end = self.end();
        end >= witness::FIRST_HEAP.max(CALM_HEAPS)
            && end >= self.reach() as u64
            && self.rare.from(end - CALM_HEAPS).len() <= self.tuning.calm_rare
            && Guesser::can_serve(self.rare.space, self.max_value)
    }

    /// Chooses the space again, with all the values in memory.
    pub(super) fn refit(&mut self) {
        if self.tuning.space.is_some() {
            return;
        }
        let space = self.rare.space;
        self.rare.refit(&self.store.recent, &self.moves);
        if self.rare.space != space {
            self.retract();
        }
    }

    /// From now on keeps only the first and the latest `depth` values, which exceeds the reach.
    pub(super) fn forget(&mut self, depth: usize) {
        self.store.mirror = self.store.recent[..depth].iter().rev().copied().collect();
        self.depth = Some(depth);
    }

    /// Adds at least one value, for heaps below `limit`. It shows `visit` the values in memory
    /// and how many of them are new, possibly on another thread. Once values are forgotten, it
    /// cannot go on unless it `may_guess`.
    pub(super) fn step(
        &mut self,
        limit: u64,
        threads: usize,
        may_guess: bool,
        mut visit: impl FnMut(&[u16], usize) + Send,
    ) -> Result<(), Stall> {
        let start = self.end();
        if let Some(depth) = self.depth {
            self.slide(depth);
        } else if !self.make_room() {
            return Err(Stall::Failed(Error::OutOfMemory { heap: start }));
        } else if self.rare.is_stale(self.store.recent.len()) {
            self.refit();
        }
        if may_guess && self.is_sparse() && self.sparse_step(limit, threads, &mut visit) {
            return Ok(());
        }
        if self.depth.is_some() {
            return Err(Stall::Forgotten);
        }
        self.retract();
        let result = self.dense_step(limit, threads, may_guess);
        visit(&self.store.recent, (self.end() - start) as usize);
        result
    }

    /// Whether all the values can be kept for another step.
    fn make_room(&mut self) -> bool {
        let Store { recent, mirror, .. } = &mut self.store;
        let wanted = recent.len() + (recent.len() / STEP_GROWTH).max(2 * CHUNK);
        let reserve = |values: &mut Vec<u16>| values.try_reserve(wanted - values.len()).is_ok();
        (recent.len() as u64) < self.tuning.most_kept
            && (recent.len() < LARGE
                || [recent, mirror, self.guesser.storage()].into_iter().all(reserve))
    }

    fn slide(&mut self, depth: usize) {
        if self.store.recent.len() >= 2 * depth {
            let dropped = self.store.recent.len() - depth;
            self.store.recent.drain(..dropped);
            self.store.base += dropped as u64;
            self.guesser.slide(self.store.base);
        }
    }

    fn retract(&mut self) {
        self.pending.clear();
        self.guesser.retract(self.store.end());
    }

    /// Verifies the pending guesses while the next ones are made. False if the first one fails.
    fn sparse_step(
        &mut self,
        limit: u64,
        threads: usize,
        visit: &mut (impl FnMut(&[u16], usize) + Send),
    ) -> bool {
        let (tuning, start) = (self.tuning, self.end());
        let backend = tuning.backend;
        let calm = (start - self.rare.last()) as usize / GUESS_AHEAD;
        let lags = self.rare.heaps.len() * self.moves.split.len();
        let affordable = STEP_CYCLES / (LAG_CYCLES * lags).max(1);
        let size = (calm.min(affordable) / BLOCK * BLOCK).clamp(BLOCK, CHUNK);
        if self.pending.is_empty() {
            self.guesser.catch_up(
                backend,
                &self.rare,
                &self.moves,
                self.store.base,
                &self.store.recent,
            );
            self.pending = self.guesser.guess(&tuning, size, threads);
        }
        let count = (limit - start).min(self.pending.len() as u64) as usize;
        let end = start + count as u64;
        self.store.reflect(end);
        self.store.recent.extend(self.pending.drain(..count));
        let store = &self.store;
        let largest = |end| {
            store.recent[store.index(start)..store.index(end)]
                .iter()
                .copied()
                .fold(self.max_value, u16::max)
        };
        let claim = Claim {
            backend,
            moves: &self.moves,
            space: self.rare.space,
            store,
            max_value: largest(end),
        };

        let mut verify = || {
            let exact = self.verifier.exact_until(claim, start..end, threads);
            visit(&store.recent[..store.index(exact)], (exact - start) as usize);
            exact
        };
        let exact = if threads > 1 && self.pending.is_empty() && end < limit && count > 0 {
            let (next, exact) = rayon::join(|| self.guesser.guess(&tuning, size, threads), verify);
            self.pending = next;
            exact
        } else {
            verify()
        };
        self.max_value = if exact == end { claim.max_value } else { largest(exact) };
        if exact < end {
            self.store.recent.truncate(self.store.index(exact));
            self.retract();
        }
        exact > start
    }

    fn past(&self) -> Past<'_> {
        let Self { tuning, moves, store, rare, max_value, .. } = self;
        Past { backend: tuning.backend, moves, store, rare, max_value: *max_value }
    }

    fn dense_step(&mut self, limit: u64, threads: usize, may_guess: bool) -> Result<(), Stall> {
        let mut workers = std::mem::take(&mut self.dense);
        let cost = workers[0].cost(self.past());
        // Right after a lone rare heap, only the heaps that a move links to it need this regime.
        let is_calm =
            self.rare.from(self.end().saturating_sub(CALM_HEAPS)).len() < self.tuning.calm_rare;
        let count = if may_guess
            && is_calm
            && self.end() > CALM_HEAPS
            && Guesser::can_serve(self.rare.space, self.max_value)
        {
            self.moves.longest + 1
        } else {
            (STEP_CYCLES / cost).clamp(1, SHORT_STEP.max(self.end() as usize / STEP_GROWTH))
        };
        let limit = limit.min(self.end() + count as u64);
        let values_per_heap = VALUES_PER_SHARED_HEAP * self.moves.split.len().max(1);
        let batch = (usize::from(self.max_value) / values_per_heap).min(BATCH_PER_THREAD * threads);
        let is_shared = threads > 1
            && cost >= self.tuning.shared_cycles
            && batch >= LEAST_BATCH
            && self.end() > CALM_HEAPS.max(4 * batch as u64);
        if is_shared && workers.len() < 2 * threads {
            workers.resize(2 * threads, workers[0].clone());
        }
        let mut result = Ok(());
        while self.end() < limit && result.is_ok() {
            let count = (limit - self.end()).min(batch as u64) as usize;
            self.store.reflect(self.end() + count as u64);
            result = match is_shared {
                true => self.dense_batch(&mut workers, count),
                false => self.push(workers[0].next_value(self.past())),
            };
        }
        self.dense = workers;
        result
    }

    fn dense_batch(&mut self, workers: &mut [Dense], count: usize) -> Result<(), Stall> {
        for (late, bound) in
            dense::lower_bounds(workers, self.past(), count).into_iter().enumerate()
        {
            let at = self.past();
            let is_exact = !dense::is_late_option(at, late, bound);
            self.push(if is_exact { bound } else { workers[0].next_value(at) })?;
        }
        Ok(())
    }

    fn push(&mut self, value: u16) -> Result<(), Stall> {
        if value > MAX_VALUE {
            return Err(Stall::Failed(Error::ValueTooLarge { heap: self.end() }));
        }
        self.rare.note(self.store.recent.len(), value);
        self.store.recent.push(value);
        self.max_value = self.max_value.max(value);
        Ok(())
    }
}

/// The latest values of a game whose rare heaps are all among its first.
pub(super) struct Window {
    pub(super) space: Space,
    pub(super) latest: Vec<u16>,
    /// One more than the heap of the last value.
    pub(super) end: u64,
}
