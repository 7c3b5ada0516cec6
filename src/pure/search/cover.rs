//! Cover: every value below a_j is an option of j.
//!
//! One pass over the open positions finds what the open splits of every position can still supply.
//! It is where most of the search's time goes. Two upper bounds on a_j follow from it.

use super::Technique;
use super::node::{Conflict, Node};
use super::propagate::Propagator;
use super::sets::{Sets, members};
use crate::base::simd::lanes::Lanes;

/// What the open splits can do for each position.
pub(super) struct Supply<L, const PLANES: usize> {
    /// The values that are not options yet, and that some value of the domain demands.
    pub wanted: Sets<L, PLANES>,
    /// The wanted values that at least one split can supply.
    once: Sets<L, PLANES>,
    /// The wanted values that at least two splits can supply.
    pub twice: Sets<L, PLANES>,
    /// Minus the number of useful splits: those that can supply a wanted value.
    pub minus_useful: L,
    /// The wanted values that are left when each useful split has taken the least.
    surplus: Sets<L, PLANES>,
    /// The same, with each plane counted for itself.
    surplus_by_plane: Sets<L, PLANES>,
}

impl<L: Lanes, const PLANES: usize> Supply<L, PLANES> {
    /// Counts one more split for each position, which can supply these wanted values.
    #[inline(always)]
    fn add(&mut self, offer: Sets<L, PLANES>) {
        self.twice = self.twice.or(self.once.and(offer));
        self.once = self.once.or(offer);
        let useful = offer.is_empty().not();
        self.minus_useful = self.minus_useful.wrapping_add(useful);
        self.surplus = self.surplus.without_least(useful);
        self.surplus_by_plane = self.surplus_by_plane.without_least_by_plane(offer);
    }
}

impl<const PLANES: usize> Propagator<PLANES> {
    /// The lanes in `closed` must be those of the positions that are not open.
    #[inline(always)]
    pub fn supply<L: Lanes>(&mut self, node: &Node<L, PLANES>, closed: L) -> Supply<L, PLANES> {
        // A split is counted at its end of lower rank, and closed positions rank above open ones.
        // That also leaves out the splits q + q, whose option 0 is known from the start.
        self.ranks.write(Sets([L::indices().or(closed.and(L::splat(127)))]));
        self.ring.write(node.domains);

        let mut demanded = node.domains.image(&self.demands);
        demanded.0[0] = demanded.0[0].or(L::load(&self.large));
        let (wanted, none) = (demanded.without(node.options), Sets::empty());
        let (once, twice, surplus, surplus_by_plane) = (none, none, wanted, wanted);
        let mut supply =
            Supply { wanted, once, twice, minus_useful: L::splat(0), surplus, surplus_by_plane };
        for fewer in 0..self.most_free_splits {
            supply.add(wanted.inside(L::load(&self.free_splits).exceeds(L::splat(fewer))));
        }
        for q in members(node.open) {
            let Sets([partner_ranks]) = self.ranks.minus::<L>(q);
            let counted = partner_ranks.exceeds(L::splat(q as u8));
            supply.add(self.ring.minus(q).nim_sums(self.ring.get(q)).and(wanted).inside(counted));
        }
        supply
    }

    /// Removes the values that demand more than the splits can supply.
    #[inline(always)]
    pub fn bound<L: Lanes>(
        &self,
        domains: Sets<L, PLANES>,
        supply: &Supply<L, PLANES>,
    ) -> Result<Sets<L, PLANES>, Conflict> {
        let mut out_of_reach = Sets::empty();
        if self.search.uses(Technique::Support) {
            out_of_reach = supply.wanted.without(supply.once);
        }
        if self.search.uses(Technique::Counting) {
            out_of_reach = out_of_reach.or(supply.surplus);
            if PLANES > 1 {
                out_of_reach = out_of_reach.or(supply.surplus_by_plane);
            }
        }
        match L::load(&self.large).without(out_of_reach.is_empty()).bits() {
            0 => Ok(domains.without(out_of_reach.image(&self.demanded_by))),
            _ => Err(Conflict),
        }
    }
}
