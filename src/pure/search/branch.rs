//! Branching: large values first, then the most active position.
//!
//! A value of 8 or more needs nearly every one of its splits. Once all such values are placed, the
//! cover rules bite from the first small value on, and not only near the leaves.

use super::node::Node;
use super::relaxation::Relaxation;
use super::sets::{Sets, members};
use crate::pure::relabelling::SMALL;
use crate::simd::lanes::Lanes;

const SMALL_VALUES: u64 = (1 << SMALL) - 1;

impl<L: Lanes, const PLANES: usize> Node<L, PLANES> {
    /// A bit for each open position that may still take a large value.
    #[inline(always)]
    pub fn possibly_large(&self) -> u64 {
        self.open & !self.domains.without(Sets::splat(SMALL_VALUES)).is_empty().bits()
    }

    /// A child for each large value in the domain of p, and one for all the small values.
    #[inline(always)]
    pub fn branch_on_size(&self, p: usize, domain: u64, children: &mut Vec<Self>) {
        if domain & SMALL_VALUES != 0 {
            children.push(self.with_domain(p, domain & SMALL_VALUES));
        }
        for value in members(domain & !SMALL_VALUES) {
            children.push(self.with_domain(p, 1 << value));
        }
    }

    /// A child for each value in the domain of p, up to relabelling.
    #[inline(always)]
    pub fn branch_on_value(
        &self,
        p: usize,
        domain: u64,
        relaxation: Relaxation,
        children: &mut Vec<Self>,
    ) {
        for value in members(domain & relaxation.representatives(self.span)) {
            children.push(Self { span: self.span.with(value), ..self.with_domain(p, 1 << value) });
        }
    }

    #[inline(always)]
    fn with_domain(&self, p: usize, domain: u64) -> Self {
        let lane = L::indices().equals(L::splat(p as u8));
        Self { domains: self.domains.outside(lane).or(Sets::splat(domain).inside(lane)), ..*self }
    }
}
