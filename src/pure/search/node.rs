//! A node of the search tree. Inside the search, position 0 stands for a_k.

use super::ring::Ring;
use super::sets::Sets;
use super::span::Span;
use crate::base::simd::lanes::Lanes;

#[derive(Clone, Copy)]
pub(super) struct Node<L, const PLANES: usize> {
    /// The values that each position may still take. Lanes past the length are empty.
    pub domains: Sets<L, PLANES>,
    /// The options that the closed positions give each position.
    pub options: Sets<L, PLANES>,
    /// A bit for each position whose value is unknown, or not yet entered in `options`.
    pub open: u64,
    /// The maps that keep the decisions so far, and so permute the solutions below this node.
    pub span: Span,
    /// A bit for each multiplier that may yet map the sequence to a greater one.
    pub live_images: u64,
}

impl<L: Lanes, const PLANES: usize> Node<L, PLANES> {
    /// Those of so many positions, as bit sets.
    #[inline(always)]
    pub fn domains_of(&self, length: usize) -> Vec<u64> {
        let mut ring = Ring::new(length);
        ring.write(self.domains);
        ring.to_array()[..length].to_vec()
    }
}

/// Some position has no value left.
pub(super) struct Conflict;
