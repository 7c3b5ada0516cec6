//! Exclusion: a_p xor a_q is an option of p + q, and so differs from a_(p+q).
//!
//! Once two of the three are known, the third loses a value. So a newly fixed position p and any
//! fixed q each take a value from q + p, q - p and p - q.

use super::Technique;
use super::node::Node;
use super::propagate::Propagator;
use super::sets::members;
use crate::base::simd::lanes::Lanes;

impl<const PLANES: usize> Propagator<PLANES> {
    /// Closes the open positions among `fixed`, the lanes with a single value.
    #[inline(always)]
    pub fn close<L: Lanes>(&mut self, node: &mut Node<L, PLANES>, fixed: L) {
        let values = node.domains.inside(fixed);
        self.ring.write(values);
        self.mirror.write(values);

        let mut domains = node.domains;
        for p in members(fixed.bits() & node.open) {
            let value = self.ring.get(p);
            node.options = node.options.or(self.ring.minus(p).nim_sums(value));
            let others = self.ring.plus(p).or(self.mirror.partners(p));
            domains = domains.without(others.nim_sums(value));
        }
        node.open &= !fixed.bits();
        if self.search.uses(Technique::Exclusion) {
            node.domains = domains.without(node.options);
        }
    }
}
