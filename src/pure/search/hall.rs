//! Hall's condition: a split supplies one value, so when n needed values have only n splits that
//! can supply any of them, each of those splits must.
//!
//! Two cases are cheap to see: all the needed values of a position together, and a single one,
//! whose only split is its witness. Unlike the bounds, they narrow the ends of the splits.

use super::Technique;
use super::cover::Supply;
use super::propagate::Propagator;
use super::sets::{Sets, members};
use crate::base::simd::lanes::Lanes;

impl<const PLANES: usize> Propagator<PLANES> {
    /// Narrows `domains`, which lie within `supplied`, the domains that `supply` was found from.
    #[inline(always)]
    pub fn force<L: Lanes>(
        &mut self,
        supplied: Sets<L, PLANES>,
        mut domains: Sets<L, PLANES>,
        supply: &Supply<L, PLANES>,
    ) -> Sets<L, PLANES> {
        self.mirror.write(supplied);
        let needed = supply.wanted.without(domains.image(&self.spares));

        if self.search.uses(Technique::Hall) {
            let tight = needed.sizes().wrapping_add(supply.minus_useful).is_zero();
            self.ring.write(needed);
            for j in members(tight.without(needed.is_empty()).bits()) {
                domains = domains.without(self.wasteful(supplied, j, self.ring.get(j)));
            }
        }
        if self.search.uses(Technique::Witness) {
            let scarce = needed.without(supply.twice);
            self.ring.write(scarce);
            for j in members(scarce.is_empty().not().bits()) {
                for value in members(self.ring.get(j)) {
                    domains = domains.without(self.wasteful(supplied, j, 1 << value));
                }
            }
        }
        domains
    }

    /// At the ends of each split of j that can supply one of `needed`, the values that would not.
    #[inline(always)]
    fn wasteful<L: Lanes>(
        &self,
        domains: Sets<L, PLANES>,
        j: usize,
        needed: u64,
    ) -> Sets<L, PLANES> {
        let helpful = self.mirror.partners(j).nim_sums(needed).and(domains);
        let own_partner = L::load(&self.doubles).equals(L::splat(j as u8));
        domains.without(helpful).outside(helpful.is_empty().or(own_partner))
    }
}
