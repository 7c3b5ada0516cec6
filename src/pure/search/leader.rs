//! Symmetry breaking: of each orbit under the multipliers, search only for the leader.
//!
//! The leader's halves, in the unit's reading order, are lexicographically at least those of each
//! of its images. So at the first place where they are not known to be equal, the sequence's half
//! bounds the image's. This is scalar code, which pays only near the root.

use super::node::Conflict;
use crate::pure::Unit;
use crate::pure::symmetry::multipliers;

pub(super) struct Leader {
    /// For each multiplier u, the pairs (p, u·p) of different positions, in reading order.
    comparisons: Vec<Vec<(usize, usize)>>,
}

impl Leader {
    pub fn new(unit: &Unit) -> Self {
        let k = unit.length();
        let pairs = |u| unit.reading_order().iter().map(move |&p| (p, u * p % k));
        let comparisons = multipliers(k).map(|u| pairs(u).filter(|(p, q)| p != q).collect());
        Self { comparisons: comparisons.collect() }
    }

    /// Narrows domains, none of them empty, and says whether any changed.
    pub fn narrow(&self, domains: &mut [u64]) -> Result<bool, Conflict> {
        let mut changed = false;
        for comparison in &self.comparisons {
            for &(p, image) in comparison {
                let before = (domains[p], domains[image]);
                let ceiling = domains[p].ilog2() | 1;
                domains[image] &= (2 << ceiling) - 1;
                if domains[image] == 0 {
                    return Err(Conflict);
                }
                let floor = domains[image].trailing_zeros() & !1;
                domains[p] &= u64::MAX << floor;
                changed |= before != (domains[p], domains[image]);
                if floor / 2 != ceiling / 2 {
                    break;
                }
            }
        }
        Ok(changed)
    }
}
