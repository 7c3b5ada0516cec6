//! Symmetry breaking: of each orbit under the multipliers, search only for the leader.
//!
//! The leader's grades, in the unit's reading order, are lexicographically at least those of each
//! of its images. So at the first place where they are not known to be equal, the sequence's grade
//! bounds the image's. This is scalar code, which pays only near the root.

use super::node::Conflict;
use super::sets::members;
use crate::pure::Unit;

/// A bit for each image of the sequence: at the root of the search, any may be greater.
pub(super) fn all_images(unit: &Unit) -> u64 {
    (1 << unit.image_orders().len()) - 1
}

/// Narrows domains, none of them empty, and says whether any changed. Drops the images that can no
/// longer have greater grades.
pub(super) fn narrow(
    unit: &Unit,
    live_images: &mut u64,
    domains: &mut [u64],
) -> Result<bool, Conflict> {
    let lowest = |domain: u64| *unit.peak().grade(domain.trailing_zeros() as usize).start();
    let highest = |domain: u64| *unit.peak().grade(domain.ilog2() as usize).end();
    let mut changed = false;
    for index in members(*live_images) {
        let mut undecided = false;
        let pairs = unit.reading_order().iter().zip(&unit.image_orders()[index]);
        for (&own, &image) in pairs.filter(|(own, image)| own != image) {
            let before = (domains[own], domains[image]);
            domains[image] &= (2 << highest(domains[own])) - 1;
            if domains[image] == 0 {
                return Err(Conflict);
            }
            domains[own] &= u64::MAX << lowest(domains[image]);
            changed |= before != (domains[own], domains[image]);

            let both = domains[own] | domains[image];
            if !unit.peak().grade(lowest(both)).contains(&highest(both)) {
                undecided = lowest(domains[own]) <= highest(domains[image]);
                break;
            }
        }
        if !undecided {
            *live_images &= !(1 << index);
        }
    }
    Ok(changed)
}
