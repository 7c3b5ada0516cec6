//! Which game gets the next round, and which solvers wait for theirs in memory.
//!
//! The next game is the one with the best chance of a proof in its next doubling, for the seconds that
//! the doubling will take. `docs/octal-games.md` gives the evidence. None of this affects a row, only its bound.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use hashbrown::HashMap;
use itertools::Itertools;

use super::distinct::Stored;
use super::paused::PausedSolver;
use super::progress::GameProgress;

/// A game with this many rare heaps is half as likely to be solved as one with none.
const RARE_SCALE: f64 = 30.0;
/// The chance that any game has, however dense, as a part of the best one's.
const LEAST_CHANCE: f64 = 0.01;
/// A game that must first catch up with a stored row waits at most this many times longer than others.
/// Meanwhile its cost is measured, which its first few heaps do not foretell.
const LONGEST_CATCH_UP: f64 = 256.0;
/// The clock cannot tell shorter times apart.
const LEAST_SECONDS: f64 = 1e-6;

/// How well the next round pays. A game that has had no round comes first.
pub(super) fn priority(progress: Option<&GameProgress>, stored: Stored) -> f64 {
    let Some(progress) = progress else { return f64::INFINITY };
    let rare = progress.rare_heaps().max(stored.rare_heaps).unwrap_or(0);
    let chance = 1.0 / (1.0 + rare as f64 / RARE_SCALE) + LEAST_CHANCE;
    let growth = |heaps: f64| heaps.powf(progress.growth);
    let behind = if stored.is_periodic { 0.0 } else { stored.max_heap as f64 };
    let catch_up = growth(behind / (progress.depth + 1) as f64).clamp(1.0, LONGEST_CATCH_UP);
    chance / (progress.seconds.max(LEAST_SECONDS) * catch_up * (growth(2.0) - 1.0))
}

/// Games are numbered by their places in the hunt.
pub(super) struct Schedule {
    /// With the bits of each priority, which are ordered as positive numbers are.
    waiting: BinaryHeap<(u64, Reverse<usize>)>,
    /// Each with its bytes.
    paused: HashMap<usize, (u64, PausedSolver)>,
    paused_bytes: u64,
    /// The most bytes that paused solvers may keep.
    room: u64,
}

impl Schedule {
    pub(super) fn new(room: u64) -> Self {
        let (waiting, paused) = Default::default();
        Self { waiting, paused, paused_bytes: 0, room }
    }

    pub(super) fn len(&self) -> usize {
        self.waiting.len()
    }

    /// Adds a game, with its solver and the bytes of that, if it is worth keeping.
    pub(super) fn put(&mut self, game: usize, priority: f64, paused: Option<(u64, PausedSolver)>) {
        self.waiting.push((priority.to_bits(), Reverse(game)));
        if let Some((bytes, paused)) = paused {
            self.paused_bytes += bytes;
            self.paused.insert(game, (bytes, paused));
            self.evict();
        }
    }

    pub(super) fn take(&mut self) -> Option<(usize, Option<PausedSolver>)> {
        let (_, Reverse(game)) = self.waiting.pop()?;
        Some((game, self.resume(game)))
    }

    fn resume(&mut self, game: usize) -> Option<PausedSolver> {
        let (bytes, paused) = self.paused.remove(&game)?;
        self.paused_bytes -= bytes;
        Some(paused)
    }

    /// If the room is full, drops the solvers that lose the least work for their size. It frees a
    /// quarter of it, so that they are seldom sorted.
    fn evict(&mut self) {
        if self.paused_bytes <= self.room {
            return;
        }
        let loss = |(bytes, paused): &(u64, PausedSolver)| {
            (paused.unsaved_seconds() / *bytes as f64).to_bits()
        };
        let by_loss = self.paused.iter().map(|(&game, paused)| (loss(paused), game));
        for (_, game) in by_loss.sorted_unstable() {
            if self.paused_bytes > self.room - self.room / 4 {
                self.resume(game);
            }
        }
    }
}
