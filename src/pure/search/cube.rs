//! Cubes: the parts of a unit that are still to be searched. A snapshot holds a list of them.

use serde::{Deserialize, Serialize};

use super::relaxation::Relaxation;
use super::span::Span;
use super::{Searcher, Technique, leader};
use crate::pure::Unit;
use crate::pure::unit::Peak;

/// Its JSON form is a promise to later versions.
#[derive(Clone, Serialize, Deserialize)]
pub(in crate::pure) struct Cube {
    /// The values that each position modulo the length may take, as bit sets.
    pub(super) domains: Vec<u64>,
    /// A bit for each multiplier that may yet map the sequence to a greater one.
    pub(super) live_images: u64,
    pub(super) stage: Stage,
}

/// What is sought within a cube's domains.
#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Stage {
    /// The patterns of small and large values.
    Patterns,
    /// Near periods, up to the maps that the span leaves.
    Near { relaxation: Relaxation, span: Span },
    /// Periods with large values, whose positions are known.
    Exact,
}

impl Cube {
    pub(in crate::pure) fn whole(search: Searcher, unit: &Unit) -> Self {
        let (relaxation, domains) = (Relaxation::choose(search, unit), unit.domains());
        let stage = match unit.peak() {
            Peak::Small { .. } => Stage::Near { relaxation, span: relaxation.first_span(&domains) },
            Peak::Pooled => Stage::Patterns,
        };
        let live_images =
            if search.uses(Technique::Multipliers) { leader::all_images(unit) } else { 0 };
        Self { domains, live_images, stage }
    }

    pub(super) fn exact(domains: Vec<u64>) -> Self {
        Self { domains, live_images: 0, stage: Stage::Exact }
    }
}
