//! Censuses and hunts side by side: what is new in one, and which rows cannot be true.

use std::cmp::Reverse;

use hashbrown::HashSet;
use itertools::Itertools;

use super::Report;
use crate::claims::{Column, Given};
use crate::kinds::{self, Census, HeapCensus};
use crate::octal::{Game, Haul, Period};
use crate::table::{self, Change, Comparison, Difference, Kind, Row, Rows};
use crate::{Control, Error, Result};

impl Report {
    /// The distinct games for which a newer census or hunt gives a period, and this one gives none.
    /// Each comes as its least periodic code there, and the latest proofs come first. A game with a
    /// row that is found false is left out. It is empty for other kinds of report.
    pub fn newly_solved(&self, new: &Self) -> Vec<(Game, Period)> {
        self.diff(new).map_or_else(|_| Vec::new(), |comparison| self.solved_in(new, &comparison))
    }

    /// The same, from the comparison of the two.
    pub(crate) fn solved_in(&self, new: &Self, comparison: &Comparison) -> Vec<(Game, Period)> {
        let Some((old, new)) = self.as_census().zip(new.as_census()) else { return Vec::new() };
        let solved = old.iter().filter(|&row| Census::is_periodic(row)).map(|row| row.cell(0));
        let doubted = comparison.differences.iter().filter(|it| it.change == Change::Contradiction);
        let codes = solved.chain(doubted.map(|it| it.row().cell(0)));
        let mut seen: HashSet<_> =
            codes.filter_map(|code| Some(code.parse::<Game>().ok()?.distinct_game())).collect();
        let claim = |row: Row<Census>| row.get(Census::code).zip(Census::claimed_period(row));
        let mut claims = new.iter().filter_map(claim).collect_vec();
        claims.sort_unstable_by(|a, b| a.0.digits().cmp(b.0.digits()));
        claims.retain(|(code, _)| seen.insert(code.distinct_game()));
        hardest_first(&mut claims);
        claims
    }

    /// Compares two censuses or hunts, of `octal` or of `heap`, row by row. Then it looks for rows of
    /// different codes that contradict each other, and computes again the cheap periods that are new.
    pub(super) fn diff_censuses<'a>(
        &'a self,
        new: &'a Self,
        control: &Control,
    ) -> Result<Comparison<'a>> {
        let tables = [self.as_heap_census()?, new.as_heap_census()?];
        let mut comparison = match self.as_census().zip(new.as_census()) {
            Some((old, new)) => table::compare(old, new)?,
            None => table::compare(tables[0], tables[1])?,
        };
        let mut found = Vec::new();
        // Each claim comes with its row, and whether that is in the new report.
        let (mut claims, mut rows) = (Vec::new(), Vec::new());
        for (report, table, is_new) in [(self, tables[0], false), (new, tables[1], true)] {
            for (claim, row) in report.claim_of_each_row()?.zip(table.table().untyped().iter()) {
                match claim {
                    Ok(claim) => {
                        claims.push(claim);
                        rows.push((row, is_new));
                    }
                    Err(cause) => found.push(Difference::false_row(row, cause.to_string())),
                }
            }
        }
        let given = Given::new(claims);
        for (pair @ [a, b], column) in given.conflicts() {
            let cells = pair.map(|number| shown(rows[number].0, column));
            let reason = given.describe_conflict(pair, column);
            let cells = [column.name(), cells[0], cells[1]];
            found.push(Difference::between([rows[a].0, rows[b].0], cells, reason));
        }
        let is_gain = |it: &&Difference| matches!(it.change, Change::Progress | Change::OnlyNew);
        let gains: HashSet<_> =
            comparison.differences.iter().filter(is_gain).map(|it| it.row().cell(0)).collect();
        let is_new_period = |number: usize| {
            let (row, is_new) = rows[number];
            is_new && given.claims()[number].cells.is_proved() && gains.contains(row.cell(0))
        };
        given.compare_with_stored()?;
        given.recheck(control, is_new_period)?;
        let faults = rows.iter().enumerate().filter_map(|(number, &(row, _))| {
            Some(Difference::false_row(row, given.fault(number)?.to_owned()))
        });
        found.extend(faults);

        // One contradiction for a code is enough, and with it the code has made no progress.
        let mut reported: HashSet<_> = comparison
            .differences
            .iter()
            .filter(|it| it.change == Change::Contradiction)
            .map(|it| it.key())
            .collect();
        found.retain(|it| {
            let is_repeated = it.rows().all(|row| reported.contains(&row.key()));
            reported.extend(it.rows().map(|row| row.key()));
            !is_repeated
        });
        let is_doubted =
            |it: &Difference| it.change == Change::Progress && reported.contains(&it.key());
        comparison.differences.retain(|it| reported.is_empty() || !is_doubted(it));
        comparison.differences.extend(found);
        comparison.differences.sort_by_key(|difference| difference.change);
        Ok(comparison)
    }

    /// Whether it is a hunt, or a census of either command.
    pub(crate) fn is_census(&self) -> bool {
        self.table.schema() == HeapCensus::SCHEMA || self.as_hunt().is_ok()
    }

    /// The rows of a census of `octal`, or of a hunt.
    pub(crate) fn as_census(&self) -> Option<Rows<'_, Census>> {
        self.as_hunt().ok().map(Rows::narrow)
    }

    pub(super) fn as_hunt(&self) -> Result<Rows<'_, kinds::Hunt>> {
        match self.table.schema() {
            schema if schema == Census::SCHEMA => Ok(self.table.typed::<Census>().widen()),
            schema if schema == kinds::Hunt::SCHEMA => Ok(self.table.typed()),
            _ => Err(Error::Invalid(format!(
                "{} is a report of `{}`, and not a census or a hunt",
                self.table.name(),
                self.kind()
            ))),
        }
    }

    /// The rows of a census of either command, or of a hunt, in the columns that suit any heap game.
    pub(crate) fn as_heap_census(&self) -> Result<Rows<'_, HeapCensus>> {
        if self.table.schema() == HeapCensus::SCHEMA {
            return Ok(self.table.typed());
        }
        self.as_hunt()?;
        // An ordinary period has the saltus 0.
        let saltus = |row: Row| match row.known(Census::period.index) {
            None => "?",
            Some("") => "",
            Some(_) => "0",
        };
        let table = || self.table.recast(HeapCensus::SCHEMA, saltus);
        Ok(self.as_heap_census.get_or_init(table).typed())
    }
}

fn shown(row: Row<'_>, column: Column) -> &str {
    let place = HeapCensus::SCHEMA.columns.iter().position(|it| it.name == column.name());
    place.map_or("", |place| row.cell(place))
}

/// By proof heap, and then by code.
pub(super) fn hardest_first(solved: &mut [(Game, Period)]) {
    solved.sort_unstable_by(|(a, a_period), (b, b_period)| {
        let order = |game: &'_ Game, period| Reverse(game.proof_heap(period));
        order(a, *a_period).cmp(&order(b, *b_period)).then_with(|| a.digits().cmp(b.digits()))
    });
}

impl From<&Haul> for Report {
    fn from(haul: &Haul) -> Self {
        Self::of("the hunt", haul.entries().map(kinds::Hunt::from))
    }
}
