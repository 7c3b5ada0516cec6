//! Folds censuses and hunts into one table, with the deepest row of each code.

use hashbrown::HashMap;
use itertools::Itertools;

use super::Report;
use crate::claims::{Claim, Given};
use crate::kinds::{self, Census, HeapCensus};
use crate::octal::{Game, Sighting};
use crate::table::Kind;
use crate::{Control, Error, Result};

/// What a folded report is called in messages.
const NAME: &str = "the best rows";

impl Report {
    /// Folds censuses and hunts into one table, with the deepest row of each code, in ascending order.
    /// It is a census of `heap` if they all are, or if a game needs that. Otherwise it is a hunt if any
    /// of them is.
    ///
    /// The rows that are cheap to compute are computed again. A [warning](Self::warnings) names each
    /// period that stays unchecked.
    ///
    /// # Errors
    ///
    /// If a row is false, two rows cannot both be true, or a row lacks a cell of a census.
    pub fn best_of(reports: &[Self]) -> Result<Self> {
        Self::best_under(reports, &Control::default())
    }

    pub(crate) fn best_under(reports: &[Self], control: &Control) -> Result<Self> {
        let given = Given::of_reports(reports)?;
        if let Some(claim) = given.claims().iter().find(|claim| claim.entry().is_none()) {
            return Err(Error::Invalid(format!(
                "{}: a cell of the census is missing",
                claim.source
            )));
        }
        given.recheck(control, |_| true)?;
        given.refuse_faults()?;
        let best = deepest(given.claims());
        let is_kind = |schema| move |report: &Self| report.table.schema() == schema;
        let octal =
            as_sightings(&best).filter(|_| !reports.iter().all(is_kind(HeapCensus::SCHEMA)));
        let mut report = match octal {
            None => {
                Self::of(NAME, best.iter().filter_map(|it| Some(HeapCensus::from(&it.entry()?))))
            }
            Some(rows) if reports.iter().any(is_kind(kinds::Hunt::SCHEMA)) => {
                Self::of(NAME, rows.into_iter().map(kinds::Hunt::from))
            }
            Some(rows) => Self::of(NAME, rows.into_iter().map(|row| Census::from(row.entry))),
        };
        report.notes = given.unchecked_periods();
        Ok(report)
    }
}

/// The deepest claim about each code, in ascending order. Of equally deep ones it is the last.
pub(crate) fn deepest(claims: &[Claim]) -> Vec<&Claim> {
    let by_code = claims.iter().into_grouping_map_by(|claim| claim.game.to_string());
    let best = by_code.max_by_key(|_, claim| claim.cells.depth());
    best.into_iter().sorted_unstable_by(|a, b| a.0.cmp(&b.0)).map(|(_, claim)| claim).collect()
}

/// The rows of a hunt, each with the name that its distinct game has among them, if all can be such rows.
pub(crate) fn as_sightings(claims: &[&Claim]) -> Option<Vec<Sighting>> {
    let mut rows: Vec<_> = claims.iter().map(|claim| claim.sighting()).collect::<Option<_>>()?;
    let mut games = HashMap::<Game, Vec<_>>::new();
    for row in &mut rows {
        games.entry(row.entry.game.distinct_game()).or_default().push(row);
    }
    for mut rows in games.into_values() {
        let name = Game::least_reduction(rows.iter().map(|row| &row.entry.game))?;
        rows.iter_mut().for_each(|row| row.game.clone_from(&name));
    }
    Some(rows)
}
