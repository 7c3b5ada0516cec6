//! The low-bit symmetry: v -> v xor f(half of v), for a linear map f to {0, 1}.
//!
//! These maps keep nim-sums and halves. They do not keep pure periods, because an odd value
//! demands its even twin as an option. Drop that demand and they keep the solutions, the *near
//! periods*. So the search finds one near period of each class, and then tries its few variants
//! against the definition. `docs/pure-search.md` has the proof.

use super::sets::members;
use super::{Search, Technique};
use crate::pure::Unit;

/// Which options a value must have.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Demand {
    /// All smaller values.
    Exact,
    /// All smaller values, but an odd value above 1 can do without its even twin.
    Near,
}

impl Demand {
    pub fn choose(search: Search, unit: &Unit) -> Self {
        // An even limit parts the largest value from its twin.
        let symmetric = unit.largest_value() % 2 == 1;
        // Every sequence of 2s and 3s is a near period, which is too many to try. With a_k = 1,
        // though, each value has its twin as an option, and near periods are pure.
        let few = unit.peak() >= 2 || unit.half_at(0) == Some(0);
        if search.uses(Technique::LowBit) && symmetric && few { Self::Near } else { Self::Exact }
    }

    /// The value demands the options below this.
    pub fn of(self, value: usize) -> usize {
        if self == Self::Near && value > 1 { value & !1 } else { value }
    }

    /// The different sequences that a leaf of the search stands for.
    pub fn variants(self, leaf: &[u64]) -> Vec<Vec<u64>> {
        let bits = leaf.iter().fold(0, |bits, value| bits | value) & !1;
        let masks = (0..=bits).filter(|mask| mask & !bits == 0);
        let flip = |mask: u64| leaf.iter().map(move |v| v ^ u64::from((v & mask).count_ones() % 2));
        let mut variants: Vec<Vec<u64>> = match self {
            Self::Exact => vec![leaf.to_vec()],
            Self::Near => masks.map(|mask| flip(mask).collect()).collect(),
        };
        variants.sort_unstable();
        variants.dedup();
        variants
    }
}

/// The halves on which f is settled: a subspace, as a bit set.
#[derive(Clone, Copy)]
pub(super) struct Span(u64);

impl Span {
    pub fn at_root(demand: Demand) -> Self {
        Self(if demand == Demand::Near { 1 } else { u64::MAX })
    }

    /// The span after a decision for `value`, or `None` if the branch for its twin stands for it.
    #[inline(always)]
    pub fn after(self, value: usize) -> Option<Self> {
        let half = value / 2;
        if self.0 >> half & 1 == 1 {
            Some(self)
        } else if value % 2 == 1 {
            None
        } else {
            Some(Self(members(self.0).fold(self.0, |span, old| span | 1 << (old ^ half))))
        }
    }
}
