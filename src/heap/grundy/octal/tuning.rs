//! The choices that decide how a sequence is computed. None of them affects a value, and the tests
//! force each to its extremes to show that.

use super::kernel::Backend;
use super::space::Space;
use crate::heap::grundy::Repeat;

const DEPTH: usize = Repeat::WINDOW as usize + 4096;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Tuning {
    pub(crate) backend: Backend,
    /// The space to use throughout. Without one, the engine keeps looking for the sparsest.
    pub(crate) space: Option<Space>,
    /// How many of the first splits of each total are sieved. Without it, the number adapts.
    pub(crate) depth: Option<usize>,
    /// Whether the later ones are sifted, and not marked. Without it, they are where that is faster.
    pub(crate) sifts: Option<bool>,
    /// Whether they are scattered over all the parts. Without it, they are where few are needed and it pays.
    pub(crate) scatters: Option<bool>,
    /// Whether the splits with a rare part are sieved too. Without it, they are if they are few.
    pub(crate) marks_rare: Option<bool>,
    /// Whether small values are marked for a whole tile at once. Without it, they are where that is faster.
    pub(crate) marks_tiles: Option<bool>,
    /// Guessing starts when the latest few thousand heaps hold at most this many rare ones.
    pub(crate) most_recent_rare: usize,
    /// With large values, it also waits for this many heaps after a rare one.
    pub(crate) lull: u64,
    /// Learning the witnesses pays only in a run of this many heaps for each value.
    pub(crate) warm_up: u64,
    /// With a larger mean rank than this, the dense regime is faster than witnesses.
    pub(crate) largest_mean_rank: u64,
    /// With this many heaps still to come for each splitting move, witnesses are chosen with more care.
    pub(crate) selective_from: u64,
    /// Whether small ranks are guessed in the way that suits only them.
    pub(crate) is_narrow: bool,
    /// Whether far lags are marked from bitmaps. Without it, they are where that is faster.
    pub(crate) bitmaps: Option<bool>,
    /// The bitmaps of far lags may take about this much.
    pub(crate) spare_bytes: usize,
    /// All values are kept until there are this many. After that only the first and the latest
    /// are, if the rare heaps have stopped.
    pub(crate) kept: u64,
    /// A brief snapshot keeps at least this many at each end.
    pub(crate) brief_depth: usize,
    /// Whether the forgotten values are counted, so that a snapshot can give their statistics.
    pub(crate) tallies: bool,
    /// From this many values on, the rare heaps need not have stopped for so long.
    pub(crate) crowded: u64,
    /// The cycle detector saves windows of up to this many values, and only the hashes of wider ones.
    pub(crate) widest_window: usize,
    /// Forgotten values are replayed for the splits with a part up to this. If those do not settle a
    /// heap, the game starts again.
    pub(crate) recalled: u64,
    /// A game that would have to keep this many values is out of memory.
    pub(crate) most_kept: u64,
    /// Dense heaps that cost this many cycles are shared between threads.
    pub(crate) shared_cycles: usize,
    /// A further thread shares the far lags for each time that they cost a heap this many cycles.
    pub(crate) shared_marks: usize,
    /// Not a choice but a planted fault, for the independent checker to catch.
    #[cfg(test)]
    pub(crate) trusts_guesses: bool,
}

impl Default for Tuning {
    fn default() -> Self {
        Self {
            backend: Backend::fastest(),
            space: None,
            depth: None,
            sifts: None,
            scatters: None,
            marks_rare: None,
            marks_tiles: None,
            most_recent_rare: 6,
            lull: 16_384,
            warm_up: 64,
            largest_mean_rank: 180,
            selective_from: 1 << 21,
            is_narrow: true,
            bitmaps: None,
            spare_bytes: 32 << 20,
            // Each end then has room for a repeat, at the bound of any code.
            kept: 8 * DEPTH as u64,
            brief_depth: DEPTH,
            tallies: true,
            crowded: 1 << 27,
            widest_window: 1 << 22,
            recalled: 1 << 24,
            // Rare heaps are numbered in 32 bits, with room for the counters that a move takes.
            most_kept: (1 << 32) - (1 << 20),
            shared_cycles: 3000,
            shared_marks: 60,
            #[cfg(test)]
            trusts_guesses: false,
        }
    }
}

impl Tuning {
    pub(crate) fn keeping_all(self) -> Self {
        Self { kept: u64::MAX, ..self }
    }
}
