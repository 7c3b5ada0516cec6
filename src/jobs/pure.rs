//! The search for pure periods of one length.
//!
//! Listing and counting leave the same kind of outcome, so either can continue the other's
//! checkpoint.

use serde::{Deserialize, Serialize};

use crate::batch::{Context, Job};
use crate::error::Result;
use crate::pure::{self, Counts, Search, Unit, Units};

/// Which orbits are remembered, beyond being counted.
#[derive(Clone, Copy)]
pub(crate) enum Keep {
    Nothing,
    Counterexamples,
    Everything,
}

impl Keep {
    /// The multipliers keep the conjecture, so one member speaks for an orbit.
    fn wants(self, period: &[u64]) -> bool {
        match self {
            Self::Nothing => false,
            Self::Counterexamples => !pure::conjecture_holds(period),
            Self::Everything => true,
        }
    }

    fn periods(self, counts: &Counts) -> u64 {
        match self {
            Self::Nothing => 0,
            Self::Counterexamples => counts.counterexamples,
            Self::Everything => counts.periods,
        }
    }
}

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Found {
    pub(crate) counts: Counts,
    /// The least member of each orbit that was kept.
    pub(crate) representatives: Vec<Vec<u64>>,
}

pub(crate) struct SearchJob {
    pub(crate) units: Units,
    pub(crate) search: Search,
    pub(crate) keep: Keep,
}

impl Job for SearchJob {
    type Unit = Unit;
    /// Most units hold no period.
    type Outcome = Option<Found>;

    fn units(&self) -> impl Iterator<Item = Unit> {
        self.units.iter()
    }

    fn label(&self, unit: &Unit) -> String {
        unit.to_string()
    }

    fn run(&self, unit: &Unit, context: &Context) -> Result<Option<Found>> {
        let mut found = Found::default();
        let note = |orbit: &[Vec<u64>]| {
            found.counts.add_orbit(orbit);
            if self.keep.wants(&orbit[0]) {
                found.representatives.push(orbit[0].clone());
            }
        };
        self.search.run(unit, context.stop_flag(), note).map_err(|_| context.interruption())?;
        Ok((found.counts.periods > 0).then_some(found))
    }

    /// A unit runs again only if it counted periods that are now to be listed, and did not keep them.
    fn reuse(&self, _: &Unit, saved: Option<Found>) -> Option<Option<Found>> {
        let Some(mut found) = saved else { return Some(None) };
        found
            .representatives
            .retain(|period| self.keep.wants(period) && pure::is_pure_period(period));
        let kept: usize =
            found.representatives.iter().map(|period| pure::orbit(period).len()).sum();
        (kept as u64 == self.keep.periods(&found.counts)).then_some(Some(found))
    }

    fn total_weight(&self) -> f64 {
        self.units.count() as f64
    }
}
