//! Branching: the children of a node.

use super::node::Node;
use super::relaxation::Relaxation;
use super::sets::{Sets, members};
use crate::base::simd::lanes::Lanes;

impl<L: Lanes, const PLANES: usize> Node<L, PLANES> {
    /// A child for each value in the domain of p, up to relabelling.
    #[inline(always)]
    pub fn branch_on_value(
        &self,
        p: usize,
        domain: u64,
        relaxation: Relaxation,
        children: &mut Vec<Self>,
    ) {
        for value in members(domain & relaxation.representatives(self.span, p)) {
            children
                .push(Self { span: self.span.with(p, value), ..self.with_domain(p, 1 << value) });
        }
    }

    #[inline(always)]
    pub fn with_domain(&self, p: usize, domain: u64) -> Self {
        let lane = L::indices().equals(L::splat(p as u8));
        Self { domains: self.domains.outside(lane).or(Sets::splat(domain).inside(lane)), ..*self }
    }
}
