//! The search: propagate and branch, with the domains of all positions in vector registers.
//!
//! The tree only proposes sequences. What is reported is decided here, by the definition and by
//! the unit's own rule of ownership, so an unsound rule could lose a period but never invent one.

mod activity;
mod branch;
mod context;
mod cover;
mod cube;
mod exclusion;
mod hall;
mod leader;
mod node;
#[cfg(test)]
mod oracle;
mod patterns;
mod placement;
mod propagate;
mod relaxation;
mod ring;
mod sets;
mod span;
mod technique;
#[cfg(test)]
mod tests;
mod tree;
mod walk;

use std::sync::atomic::{AtomicBool, Ordering};

use super::{Unit, is_pure_period, orbit};
use crate::base::simd::Backend;
use context::UnitContext;
pub(super) use cube::Cube;
pub use technique::Technique;
use tree::Tree;

/// The stop flag was raised before the unit was finished.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the search was stopped")]
#[non_exhaustive]
pub struct Stopped;

/// A way to search. The default uses every [`Technique`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Searcher {
    switched_off: u32,
}

impl Searcher {
    /// The same search with one technique switched off.
    #[must_use]
    pub fn without(self, technique: Technique) -> Self {
        Self { switched_off: self.switched_off | 1 << technique as u32 }
    }

    /// Calls `visit` once for each orbit that the unit owns, with its periods in ascending order.
    ///
    /// Every one of them has passed [`is_pure_period`]. The orbits come in no particular order.
    ///
    /// # Errors
    ///
    /// If `stop` is raised first. The orbits visited until then are only a part of the unit.
    pub fn run(
        self,
        unit: &Unit,
        stop: &AtomicBool,
        mut visit: impl FnMut(&[Vec<u64>]),
    ) -> Result<(), Stopped> {
        self.run_while(
            unit,
            &mut vec![Cube::whole(self, unit)],
            &mut || !stop.load(Ordering::Relaxed),
            &mut visit,
        )
    }

    /// The same for some cubes of the unit. It asks `goes_on` before every so many nodes, and if it is stopped the
    /// cubes are what is left. It is not generic, so that the tree is compiled once, in this crate.
    pub(super) fn run_while(
        self,
        unit: &Unit,
        cubes: &mut Vec<Cube>,
        goes_on: &mut dyn FnMut() -> bool,
        visit: &mut dyn FnMut(&[Vec<u64>]),
    ) -> Result<(), Stopped> {
        let mut propose = |mut candidate: Vec<u64>| {
            // Inside the search, position 0 is a_k.
            candidate.rotate_left(1);
            report(unit, &candidate, visit);
        };
        let tree =
            Tree { context: UnitContext::new(self, unit, cubes, goes_on), propose: &mut propose };
        if self.uses(Technique::Simd) { Backend::fastest() } else { Backend::Portable }.run(tree)
    }

    #[inline(always)]
    fn uses(self, technique: Technique) -> bool {
        self.switched_off & 1 << technique as u32 == 0
    }
}

/// Visits the orbit of a candidate that is a pure period and its orbit's leader.
fn report(unit: &Unit, candidate: &[u64], visit: &mut dyn FnMut(&[Vec<u64>])) {
    if unit.is_leader(candidate) && is_pure_period(candidate) {
        let orbit = orbit(candidate);
        let mut images = orbit.iter().filter(|&image| image != candidate);
        assert!(images.all(|image| is_pure_period(image)), "multipliers keep periods");
        visit(&orbit);
    }
}
