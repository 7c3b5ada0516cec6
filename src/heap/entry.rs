//! The rows of censuses and hunts.

use super::grundy::{Finding, Rarity, Summary};
use crate::rules::{Game, Pattern, Status};

/// What the heaps up to a bound show about one game: a row of a census.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Entry {
    /// The game.
    pub game: Game,
    /// Its pattern, if the heaps up to the bound prove one.
    pub period: Option<Pattern>,
    /// A pattern that they show and do not prove. It may be false.
    pub apparent: Option<Pattern>,
    /// If that one is known to be false, a heap by which it fails.
    pub fails_by: Option<u64>,
    /// The largest value up to the bound.
    pub max_value: u64,
    /// The bound.
    pub max_heap: u64,
    /// A CRC-32 of the values from heap 0 to the bound, or to the end of a proved first cycle.
    pub digest: u32,
}

/// A row of a hunt.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct HuntRow {
    /// What a census gives at this row's own bound.
    pub entry: Entry,
    /// The least code of the hunt, without its idle moves, that is proved to have the same values up to a shift.
    pub game: Game,
    /// The rare heaps up to the bound, unless they were not counted.
    pub rarity: Option<Rarity>,
}

impl Entry {
    pub(crate) fn new(game: Game, finding: Finding, max_heap: u64) -> Self {
        let Finding { period, apparent, fails_by, summary: Summary { max_value, crc32: digest } } =
            finding;
        Self { game, period, apparent, fails_by, max_value, max_heap, digest }
    }

    /// Whether it has a pattern, and whether that is proved.
    pub fn status(&self) -> Status {
        let unproved = if self.apparent.is_some() { Status::Apparent } else { Status::Open };
        self.period.map_or(unproved, |pattern| Status::of_proved(pattern.saltus))
    }

    /// Orders the entries of one game by how much they know.
    pub(crate) fn reach(&self) -> (bool, u64) {
        (self.period.is_some(), self.max_heap)
    }

    /// The entry of one game, for a work unit.
    #[cfg(feature = "reports")]
    pub(crate) fn compute(
        context: &crate::batch::Context,
        game: &Game,
        max_heap: u64,
    ) -> crate::Result<Self> {
        let solver =
            super::grundy::solve(game, max_heap, context).map_err(|halt| halt.error(game))?;
        let finding = solver
            .finding(game, max_heap)
            .ok_or_else(|| crate::Error::Internal(game.short_name()))?;
        Ok(Self::new(game.clone(), finding, max_heap))
    }
}
