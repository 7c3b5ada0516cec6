//! The rare heaps so far, under the sparsest space found so far.

use crate::heap::grundy::octal::moves::Moves;
use crate::heap::grundy::octal::space::Space;

/// Below this many heaps, no space pays for its upkeep.
const FIRST_FIT: usize = 512;

#[derive(Clone, Default)]
pub(super) struct Rare {
    pub(super) space: Space,
    /// Every rare heap from 1 up, in order, with its value.
    pub(super) heaps: Vec<(u32, u16)>,
    /// How many heaps, and how many rare ones, there were when the space was last chosen.
    fitted: (usize, usize),
}

impl Rare {
    /// The rare heaps among `values`, which start at heap 0.
    pub(super) fn new(space: Space, values: &[u16]) -> Self {
        let all = (0..).zip(values.iter().copied()).skip(1);
        let heaps: Vec<_> =
            all.filter(|&(heap, value)| space.is_rare(value, heap.into())).collect();
        Self { space, fitted: (values.len(), heaps.len()), heaps }
    }

    pub(super) fn last(&self) -> u64 {
        self.heaps.last().map_or(0, |&(heap, _)| heap.into())
    }

    /// The rare heaps from `heap` up.
    pub(super) fn from(&self, heap: u64) -> &[(u32, u16)] {
        &self.heaps[self.heaps.partition_point(|&(rare, _)| u64::from(rare) < heap)..]
    }

    /// Whether enough has changed for another space to be worth looking for. If no rare heap has
    /// come since the last choice, no other space can have overtaken it.
    pub(super) fn is_stale(&self, heaps: usize) -> bool {
        let (then, rare_then) = self.fitted;
        heaps >= FIRST_FIT.max(then + then / 4) && self.heaps.len() > rare_then
    }

    pub(super) fn refit(&mut self, values: &[u16], moves: &Moves) {
        let (space, count) = Space::fit(values, moves);
        if count < self.heaps.len() {
            *self = Self::new(space, values);
        }
        self.fitted = (values.len(), count);
    }
}
