//! Rotations of the positions.
//!
//! Every rule relates a position j to j + p, j - p or p - j. With the sets written out twice in a
//! row, each of these is one unaligned load for all j. Lanes past the length then hold rubbish.

use super::sets::Sets;
use crate::base::simd::lanes::{Lanes, MAX_LANES};

/// Offsets are below this, and saying so removes the bounds checks.
const OFFSETS: usize = 2 * MAX_LANES;

/// Sets that can be read one at a time, or rotated.
#[repr(align(64))]
pub(super) struct Ring<const PLANES: usize> {
    planes: [[u8; OFFSETS + MAX_LANES]; PLANES],
    length: usize,
}

impl<const PLANES: usize> Ring<PLANES> {
    pub fn new(length: usize) -> Self {
        Self { planes: [[0; OFFSETS + MAX_LANES]; PLANES], length }
    }

    #[inline(always)]
    pub fn write<L: Lanes>(&mut self, sets: Sets<L, PLANES>) {
        self.store(0, sets);
        self.store(self.length, sets);
    }

    #[inline(always)]
    pub fn get(&self, position: usize) -> u64 {
        let mut set = 0;
        for i in 0..PLANES {
            set |= u64::from(self.planes[i][position % OFFSETS]) << (8 * i);
        }
        set
    }

    /// The sets as bit sets, followed by empty ones.
    #[inline(always)]
    pub fn to_array(&self) -> [u64; MAX_LANES] {
        let mut sets = [0; MAX_LANES];
        (0..self.length).for_each(|p| sets[p] = self.get(p));
        sets
    }

    /// Lane j holds the set at j + p.
    #[inline(always)]
    pub fn plus<L: Lanes>(&self, p: usize) -> Sets<L, PLANES> {
        let mut sets = Sets::empty();
        for i in 0..PLANES {
            sets.0[i] = L::load(&self.planes[i][p % OFFSETS..]);
        }
        sets
    }

    /// Lane j holds the set at j - p.
    #[inline(always)]
    pub fn minus<L: Lanes>(&self, p: usize) -> Sets<L, PLANES> {
        self.plus(self.length - p)
    }

    #[inline(always)]
    fn store<L: Lanes>(&mut self, offset: usize, sets: Sets<L, PLANES>) {
        for i in 0..PLANES {
            sets.0[i].store(&mut self.planes[i][offset % OFFSETS..]);
        }
    }
}

/// Sets that can be read backwards from any position.
pub(super) struct Mirror<const PLANES: usize>(Ring<PLANES>);

impl<const PLANES: usize> Mirror<PLANES> {
    pub fn new(length: usize) -> Self {
        Self(Ring::new(length))
    }

    #[inline(always)]
    pub fn write<L: Lanes>(&mut self, mut sets: Sets<L, PLANES>) {
        for i in 0..PLANES {
            sets.0[i] = sets.0[i].reversed();
        }
        // Reversed, the unused lanes come first, so the later copy must be the one overwritten.
        self.0.store(self.0.length, sets);
        self.0.store(0, sets);
    }

    /// Lane q holds the set at j - q, the partner of q in a split of j.
    #[inline(always)]
    pub fn partners<L: Lanes>(&self, j: usize) -> Sets<L, PLANES> {
        self.0.plus(L::COUNT - 1 - j)
    }
}
