//! Cover: every value below a_j is an option of j.
//!
//! One pass over the open positions finds what the open splits of every position can still supply.
//! It is where most of the search's time goes. Two upper bounds on a_j follow from it.

use super::Technique;
use super::node::Node;
use super::propagate::Propagator;
use super::sets::{Sets, members};
use crate::simd::lanes::Lanes;

/// What the open splits can do for each position.
pub(super) struct Supply<L, const PLANES: usize> {
    /// The values that are not options yet, and that some value of the domain demands.
    pub wanted: Sets<L, PLANES>,
    /// The wanted values that at least one split can supply.
    pub once: Sets<L, PLANES>,
    /// The wanted values that at least two splits can supply.
    pub twice: Sets<L, PLANES>,
    /// Minus the number of useful splits: those that can supply a wanted value.
    pub minus_useful: L,
    /// The wanted values that are left when each useful split has taken the least.
    pub surplus: Sets<L, PLANES>,
}

impl<const PLANES: usize, const DEMANDED: usize> Propagator<PLANES, DEMANDED> {
    /// The lanes in `closed` must be those of the positions that are not open.
    #[inline(always)]
    pub fn supply<L: Lanes>(&mut self, node: &Node<L, PLANES>, closed: L) -> Supply<L, PLANES> {
        // A split is counted at its end of lower rank, and closed positions rank above open ones.
        // That also leaves out the splits q + q, whose option 0 is known from the start.
        self.ranks.write(Sets([L::indices().or(closed.and(L::splat(127)))]));
        self.ring.write(node.domains);

        let wanted = node.domains.image(&self.demands).without(node.options).truncated(DEMANDED);
        let (mut once, mut twice) = (Sets::empty(), Sets::empty());
        let (mut minus_useful, mut surplus) = (L::splat(0), wanted);
        for q in members(node.open) {
            let Sets([partner_ranks]) = self.ranks.minus::<L>(q);
            let counted = partner_ranks.exceeds(L::splat(q as u8));
            let offer = self.ring.minus(q).nim_sums(self.ring.get(q)).and(wanted).inside(counted);
            twice = twice.or(once.and(offer));
            once = once.or(offer);
            let useful = offer.is_empty().not();
            minus_useful = minus_useful.wrapping_add(useful);
            surplus = surplus.without_least(useful);
        }
        Supply { wanted, once, twice, minus_useful, surplus }
    }

    /// Removes the values that demand more than the splits can supply.
    #[inline(always)]
    pub fn bound<L: Lanes>(
        &self,
        domains: Sets<L, PLANES>,
        supply: &Supply<L, PLANES>,
    ) -> Sets<L, PLANES> {
        let mut out_of_reach = Sets::empty();
        if self.search.uses(Technique::Support) {
            out_of_reach = supply.wanted.without(supply.once);
        }
        if self.search.uses(Technique::Counting) {
            out_of_reach = out_of_reach.or(supply.surplus);
        }
        domains.without(out_of_reach.truncated(DEMANDED).image(&self.demanded_by))
    }
}
