//! Pieces: the parts into which a pooled unit with few large values is cut, since it may cost as much as thousands.
//!
//! A leader belongs to the piece whose number is the sum of its large positions, modulo their count. Cutting by small
//! values too would fix the order of the search, which doubles its work.
//!
//! Labels depend on all of this, so it may never change.

use std::fmt;

use super::{Peak, Unit};
use crate::pure::relabelling::SMALL_VALUES;

/// Shorter lengths are not cut.
const LEAST_LENGTH: usize = 20;
/// The pieces of a unit, by the number of large values in its prefix.
const PIECES: [usize; 4] = [32, 32, 32, 8];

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

    /// Whether a pattern, whose domains are each all small or all large, belongs to this piece.
    pub(in crate::pure) fn owns(&self, pattern: &[u64]) -> bool {
        let large = (0..pattern.len()).filter(|&p| pattern[p] > SMALL_VALUES);
        large.sum::<usize>() % self.piece.count == self.piece.number
    }
}
