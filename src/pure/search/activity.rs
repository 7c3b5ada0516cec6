//! The choice of a position to branch on: a small domain, and a part in recent failures.

use super::sets::members;
use super::{Searcher, Technique};
use crate::base::simd::lanes::{Lanes, MAX_LANES};

/// Each failure counts this much more than the one before it.
const GROWTH: f32 = 1.003;
/// Scores are scaled down long before they could overflow.
const RESCALE_ABOVE: f32 = 1e9;

pub(super) struct Activity {
    scores: [f32; MAX_LANES],
    /// It is 0 if the technique is switched off, so that the scores stay equal.
    increment: f32,
}

impl Activity {
    pub fn new(search: Searcher) -> Self {
        Self { scores: [1.0; MAX_LANES], increment: search.uses(Technique::Activity).into() }
    }

    /// Credits the positions that were fixed on the way to a conflict.
    #[inline(always)]
    pub fn bump(&mut self, positions: u64) {
        for p in members(positions) {
            self.scores[p] += self.increment;
        }
        self.increment *= GROWTH;
        if self.increment > RESCALE_ABOVE {
            // The floor keeps idle positions away from zero and from slow subnormal numbers.
            self.scores = self.scores.map(|score| score / self.increment + 1e-3);
            self.increment = 1.0;
        }
    }

    /// The open position with the fewest values for its score, if any is open.
    #[inline(always)]
    pub fn choose<L: Lanes>(&self, open: u64, domain_sizes: L) -> Option<usize> {
        let mut sizes = [0; MAX_LANES];
        domain_sizes.store(&mut sizes);
        // Positive floats order as their bits do, and an integer minimum needs no branch.
        let cost = |p: usize| (f32::from(sizes[p]) / self.scores[p]).to_bits();
        let best = members(open).map(|p| u64::from(cost(p)) << 8 | p as u64).min()?;
        Some(usize::from(best as u8))
    }
}
