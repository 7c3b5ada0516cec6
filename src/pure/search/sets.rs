//! A set of values for every position at once.
//!
//! Plane i holds the values 8i … 8i + 7, in one byte a position. An operation that distributes
//! over unions is two table look-ups a plane, one for each half of the byte.

use crate::base::simd::lanes::{Lanes, MAX_LANES};

/// The members of a bit set, in ascending order.
#[inline(always)]
pub(super) fn members(mut set: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let least = (set != 0).then_some(set.trailing_zeros() as usize);
        set &= set.wrapping_sub(1);
        least
    })
}

/// The images of the low and the high half of a byte, under a map that distributes over unions.
type ByteMap = [[u8; 16]; 2];

/// Extends the images of eight single values to all sets of them.
const fn byte_map(images: [u8; 8]) -> ByteMap {
    let mut map = [[0; 16]; 2];
    let mut set = 1_usize;
    while set < 16 {
        let (least, rest) = (set.trailing_zeros() as usize, set & (set - 1));
        map[0][set] = map[0][rest] | images[least];
        map[1][set] = map[1][rest] | images[least + 4];
        set += 1;
    }
    map
}

/// Entry A maps a set B to { a xor b : a in A, b in B }, for values below 8.
static NIM_SUMS: [ByteMap; 256] = {
    let mut maps = [[[0; 16]; 2]; 256];
    let mut set = 0;
    while set < 256 {
        let mut images = [0; 8];
        let mut pair = 0;
        while pair < 64 {
            let (a, b) = (pair / 8, pair % 8);
            images[b] |= (set as u8 >> a & 1) << (a ^ b);
            pair += 1;
        }
        maps[set] = byte_map(images);
        set += 1;
    }
    maps
};

#[inline(always)]
fn apply<L: Lanes>(map: &ByteMap, plane: L) -> L {
    let [low, high] = plane.nibbles();
    low.look_up(&map[0]).or(high.look_up(&map[1]))
}

/// A relation between values, ready to be applied to [`Sets`].
pub(super) struct Relation<const PLANES: usize>([[ByteMap; PLANES]; PLANES]);

impl<const PLANES: usize> Relation<PLANES> {
    pub fn new(related: impl Fn(usize, usize) -> bool) -> Self {
        use std::array::from_fn;
        let image = |value, to| (0..8).map(|b| u8::from(related(value, 8 * to + b)) << b).sum();
        Self(from_fn(|from| from_fn(|to| byte_map(from_fn(|a| image(8 * from + a, to))))))
    }
}

#[derive(Clone, Copy)]
pub(super) struct Sets<L, const PLANES: usize>(pub [L; PLANES]);

/// The sets whose plane `$i` is `$plane`. A closure would not inherit the instruction set.
macro_rules! planes {
    ($i:ident => $plane:expr) => {{
        let mut sets = Sets::<L, PLANES>::empty();
        for $i in 0..PLANES {
            sets.0[$i] = $plane;
        }
        sets
    }};
}

impl<L: Lanes, const PLANES: usize> Sets<L, PLANES> {
    #[inline(always)]
    pub fn empty() -> Self {
        Self([L::splat(0); PLANES])
    }

    /// The same set at every position.
    #[inline(always)]
    pub fn splat(set: u64) -> Self {
        planes!(i => L::splat(set.to_le_bytes()[i]))
    }

    /// The given sets at the first positions, and empty sets after them.
    #[inline(always)]
    pub fn from_slice(sets: &[u64]) -> Self {
        planes!(i => {
            let mut bytes = [0; MAX_LANES];
            for (byte, set) in bytes.iter_mut().zip(sets) {
                *byte = set.to_le_bytes()[i];
            }
            L::load(&bytes)
        })
    }

    #[inline(always)]
    pub fn and(self, other: Self) -> Self {
        planes!(i => self.0[i].and(other.0[i]))
    }

    #[inline(always)]
    pub fn or(self, other: Self) -> Self {
        planes!(i => self.0[i].or(other.0[i]))
    }

    #[inline(always)]
    pub fn without(self, other: Self) -> Self {
        planes!(i => self.0[i].without(other.0[i]))
    }

    /// Empties the sets outside `lanes`.
    #[inline(always)]
    pub fn inside(self, lanes: L) -> Self {
        planes!(i => self.0[i].and(lanes))
    }

    /// Empties the sets in `lanes`.
    #[inline(always)]
    pub fn outside(self, lanes: L) -> Self {
        planes!(i => self.0[i].without(lanes))
    }

    #[inline(always)]
    pub fn is_empty(self) -> L {
        let mut any = self.0[0];
        for i in 1..PLANES {
            any = any.or(self.0[i]);
        }
        any.is_zero()
    }

    #[inline(always)]
    pub fn sizes(self) -> L {
        const SIZES: [u8; 16] = [0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4];
        let mut sizes = L::splat(0);
        for i in 0..PLANES {
            let [low, high] = self.0[i].nibbles();
            sizes = sizes.wrapping_add(low.look_up(&SIZES).wrapping_add(high.look_up(&SIZES)));
        }
        sizes
    }

    /// Removes the least member of each set in `lanes`: x & (x - 1), with a borrow between planes.
    #[inline(always)]
    pub fn without_least(self, mut lanes: L) -> Self {
        planes!(i => {
            let plane = self.0[i].and(self.0[i].wrapping_add(lanes));
            lanes = lanes.and(self.0[i].is_zero());
            plane
        })
    }

    /// Removes the least member of each plane in which `other` has a member.
    #[inline(always)]
    pub fn without_least_by_plane(self, other: Self) -> Self {
        planes!(i => self.0[i].and(self.0[i].wrapping_add(other.0[i].is_zero().not())))
    }

    /// The values that some member is related to.
    #[inline(always)]
    pub fn image(self, relation: &Relation<PLANES>) -> Self {
        planes!(to => {
            let mut plane = L::splat(0);
            for from in 0..PLANES {
                plane = plane.or(apply(&relation.0[from][to], self.0[from]));
            }
            plane
        })
    }

    /// Every member xor every member of `set`, leaving out what is too large for the planes.
    #[inline(always)]
    pub fn nim_sums(self, set: u64) -> Self {
        planes!(to => {
            let mut plane = L::splat(0);
            for from in 0..PLANES {
                if from ^ to < PLANES {
                    let byte = set.to_le_bytes()[from ^ to];
                    plane = plane.or(apply(&NIM_SUMS[usize::from(byte)], self.0[from]));
                }
            }
            plane
        })
    }
}
