//! One computation, and the names of all that comes from it.

use super::PaperClaim;
use crate::Result;
use crate::batch::Context;
use crate::reports::Report;
use crate::table::Kind;

/// A topic that takes fewer seconds than this is quick.
const QUICK: f64 = 10.0;

pub(crate) struct Topic {
    /// Roughly, in seconds.
    pub(super) cost: f64,
    pub(crate) claims: &'static [&'static str],
    pub(crate) tables: &'static [&'static str],
    pub(crate) figures: &'static [&'static str],
    pub(super) compute: fn(&Context) -> Result<TopicResults>,
}

/// What a topic computed, in the order in which it names them.
#[derive(Default)]
pub(super) struct TopicResults {
    pub(super) claims: Vec<PaperClaim>,
    pub(super) tables: Vec<Report>,
    /// As SVG.
    pub(super) figures: Vec<String>,
}

pub(super) fn table<K: Kind>(rows: impl IntoIterator<Item = K>) -> Report {
    Report::of("the computed table", K::FORMS[0], rows)
}

impl Topic {
    pub(super) fn names(&self) -> impl Iterator<Item = &'static str> {
        [self.claims, self.tables, self.figures].into_iter().flatten().copied()
    }

    pub(crate) fn is_quick(&self) -> bool {
        self.cost < QUICK
    }
}
