//! Pieces: the parts into which a pooled unit with few large values is cut, since it may cost as much as thousands.
//!
//! The *shape* of some small values is the least sequence that a relabelling makes of them. A leader belongs to the
//! piece whose number is, modulo their count, the sum of its large positions plus the number of the shape of its first
//! small values. No relabelling changes that, so a piece is searched up to relabellings as the whole unit is.
//!
//! Labels depend on all of this, so it may never change.

use std::fmt;
use std::sync::LazyLock;

use itertools::Itertools;

use super::{Peak, Unit};
use crate::pure::relabelling::{Relabelling, SMALL, SMALL_VALUES};

/// Shorter lengths are not cut.
const LEAST_LENGTH: usize = 20;
/// The pieces of a unit, by the number of large values in its prefix.
const PIECES: [usize; 4] = [32, 32, 32, 8];
/// The small values that have a shape are so many of the first, in reading order.
const SHAPED: usize = 4;
/// A leader with more than one large value for so many positions has no shape, and counts as having the first.
const POSITIONS_PER_LARGE: usize = 4;

/// In lexicographic order.
static SHAPES: LazyLock<Vec<Vec<usize>>> = LazyLock::new(|| {
    // The least image of a value outside the span of the earlier ones is the next power of two.
    let is_least = |values: &Vec<usize>| {
        let next = |span: usize, &value: &usize| {
            (value <= span).then(|| span.max((value + 1).next_power_of_two()))
        };
        values.iter().try_fold(1, next).is_some()
    };
    (0..SHAPED).map(|_| 0..SMALL).multi_cartesian_product().filter(is_least).collect()
});

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Piece {
    number: usize,
    count: usize,
}

impl Piece {
    pub(super) const WHOLE: Self = Self { number: 0, count: 1 };
}

impl fmt::Display for Piece {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "piece {}/{}", self.number, self.count)
    }
}

impl Unit {
    /// The unit cut further, into parts that share out its orbits. Only a few of the costliest units have several.
    pub fn pieces(&self) -> impl ExactSizeIterator<Item = Self> + use<> {
        let may_be_cut = self.peak() == Peak::Pooled
            && self.length() >= LEAST_LENGTH
            && self.piece == Piece::WHOLE;
        let large = may_be_cut.then(|| self.prefix().map(|(_, symbol)| symbol).sum::<usize>());
        let count = large.and_then(|large| PIECES.get(large).copied());
        let (unit, own) = (self.clone(), self.piece);
        (0..count.unwrap_or(1)).map(move |number| Self {
            piece: count.map_or(own, |count| Piece { number, count }),
            ..unit.clone()
        })
    }

    /// Narrows the domains of a pattern in each way that belongs to this piece. With `is_relabelled` they cover every
    /// sequence of the piece, and otherwise at least one relabelling of each.
    pub(in crate::pure) fn share_of(&self, pattern: &[u64], is_relabelled: bool) -> Vec<Vec<u64>> {
        let Piece { number, count } = self.piece;
        let (large, small): (Vec<usize>, Vec<usize>) =
            self.reading_order().iter().partition(|&&p| pattern[p] > SMALL_VALUES);
        let is_own = |shape: usize| (large.iter().sum::<usize>() + shape) % count == number;
        if count == 1 || large.len() > pattern.len() / POSITIONS_PER_LARGE {
            return Vec::from_iter(is_own(0).then(|| pattern.to_vec()));
        }
        let maps = if is_relabelled { Relabelling::all() } else { vec![Relabelling::IDENTITY] };
        let narrowed = |(shape, map): (usize, &Relabelling)| {
            let mut domains = pattern.to_vec();
            small
                .iter()
                .zip(&SHAPES[shape])
                .for_each(|(&p, &value)| domains[p] &= 1 << map.apply(value));
            domains
        };
        let shapes = (0..SHAPES.len()).filter(|&shape| is_own(shape));
        shapes.cartesian_product(&maps).map(narrowed).unique().collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_shapes_are_the_least_images_of_all_small_values() {
        let least = |values: Vec<usize>| {
            let image =
                |map: Relabelling| values.iter().map(|&value| map.apply(value)).collect_vec();
            Relabelling::all().into_iter().map(image).min().unwrap()
        };
        let all = (0..SHAPED).map(|_| 0..SMALL).multi_cartesian_product();
        assert_eq!(*SHAPES, all.map(least).sorted().dedup().collect_vec());
    }
}
