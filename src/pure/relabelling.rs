//! Relabellings: the invertible linear maps on the values below 8.
//!
//! They keep nim-sums, and so keep exclusion. They do not keep the order of the values, on which
//! the mex depends.

use itertools::iproduct;

/// Values below this are *small*, and the others are *large*.
pub(super) const SMALL: usize = 8;
/// All the small values, as a bit set.
pub(super) const SMALL_VALUES: u64 = (1 << SMALL) - 1;

#[derive(Clone, Copy)]
pub(super) struct Relabelling([u8; SMALL]);

impl Relabelling {
    pub const IDENTITY: Self = Self::from_basis(1, 2, 4);

    /// The map that takes 1, 2 and 4 to a, b and c.
    const fn from_basis(a: u8, b: u8, c: u8) -> Self {
        Self([0, a, b, b ^ a, c, c ^ a, c ^ b, c ^ b ^ a])
    }

    /// The four that change only the lowest bit.
    pub fn keeping_halves() -> Vec<Self> {
        iproduct!([2, 3], [4, 5]).map(|(b, c)| Self::from_basis(1, b, c)).collect()
    }

    /// All 168 of them.
    pub fn all() -> Vec<Self> {
        let maps = iproduct!(1..=7, 1..=7, 1..=7).map(|(a, b, c)| Self::from_basis(a, b, c));
        maps.filter(|map| !map.0[1..].contains(&0)).collect()
    }

    /// A large value stays, since in a near period it only marks its position as large.
    pub fn apply(self, value: usize) -> usize {
        self.0.get(value).map_or(value, |&image| image.into())
    }

    pub fn inverse(self) -> Self {
        let mut inverse = [0; SMALL];
        for (value, image) in (0..).zip(self.0) {
            inverse[usize::from(image)] = value;
        }
        Self(inverse)
    }
}
