//! The rows of censuses and hunts as claims, and what is known about them before any work.

use std::sync::Arc;

use itertools::Itertools;

use super::Report;
use crate::claims::{Cells, Claim, Given, Source};
use crate::heap::{Game, Status};
use crate::kinds::{self, Census, HeapCensus};
use crate::octal::{Hunt, Rarity};
use crate::table::read::{Sheet, Text};
use crate::table::{Kind, Row, Table};
use crate::{Result, memory};

/// The periods of the stored tables that are costly to prove again.
const STORED: &[u8] = include_bytes!("../../results/octal/deep-periods.csv");
const STORED_NAME: &str = "the results that come with mexhunt";
/// About what a row takes as a claim, with its share of the indices.
const BYTES_PER_CLAIM: u64 = 600;

impl Report {
    /// For each row of a census or a hunt: its claim, or why it cannot be true.
    pub(crate) fn claim_of_each_row(&self) -> Result<impl Iterator<Item = Result<Claim>>> {
        let (rows, file) = (self.as_heap_census()?, Arc::<str>::from(self.table.name()));
        let (hunt, count) = (self.as_hunt().ok(), rows.iter().len() as u64);
        memory::require(BYTES_PER_CLAIM * count, format_args!("the rows of {file}"))?;
        Ok(rows.iter().map(move |row| {
            let hunt = hunt.map(|rows| rows.row(row.index));
            let claim = Claim {
                game: row.required(HeapCensus::code)?,
                cells: Cells { rarity: hunt.and_then(rarity_of), ..cells_of(row)? },
                source: Source::Line(file.clone(), row.line()),
            };
            let is_listed_only = claim.cells.status.is_none();
            let misnamed = || {
                hunt.filter(|_| !is_listed_only)
                    .and_then(|row| misnaming(&claim.game, row.narrow()))
            };
            match claim.absurdity().or_else(misnamed) {
                Some(fault) => {
                    let game = claim.game.short_name();
                    Err(row.error(format_args!("the row of {game} cannot be true: {fault}")))
                }
                None => Ok(claim),
            }
        }))
    }

    pub(crate) fn claims(&self) -> Result<Vec<Claim>> {
        self.claim_of_each_row()?.collect()
    }
}

fn cells_of(row: Row<HeapCensus>) -> Result<Cells> {
    let (status, period) = (HeapCensus::claimed_status(row), row.get(HeapCensus::period).flatten());
    if let (None, Some(word)) = (status, row.text(HeapCensus::status)) {
        return Err(row.error(format_args!("`{word}` is no status")));
    }
    let digest = |text: &str| {
        let crc32 = text.strip_prefix('x').and_then(|hex| u32::from_str_radix(hex, 16).ok());
        crc32.ok_or_else(|| row.error(format_args!("`{text}` is not a digest")))
    };
    // A blank saltus beside a period is 0.
    let saltus = row.get(HeapCensus::saltus).and_then(|saltus| saltus.or(period.map(|_| 0)));
    Ok(Cells {
        status,
        period,
        saltus: saltus.or((status == Some(Status::Periodic)).then_some(0)),
        preperiod: row.get(HeapCensus::preperiod).flatten(),
        max_value: row.get(HeapCensus::max_value),
        max_heap: row.get(HeapCensus::max_heap),
        digest: row.text(HeapCensus::digest).map(digest).transpose()?,
        rarity: None,
    })
}

fn rarity_of(row: Row<kinds::Hunt>) -> Option<Rarity> {
    Some(Rarity {
        mask: row.get(kinds::Hunt::mask)??.0,
        parity: row.get(kinds::Hunt::parity)??,
        rare_heaps: row.get(kinds::Hunt::rare_heaps)??,
        last_rare_heap: row.get(kinds::Hunt::last_rare_heap)?,
    })
}

/// What is wrong with the cells that only `octal` has, or with one that it could not have written.
fn misnaming(game: &Game, row: Row<Census>) -> Option<&'static str> {
    let (class, shift) = game.as_octal()?.standard_form();
    let is_other_class =
        |cell| !<kinds::Class as crate::table::Cell>::agree(cell, &class.to_string());
    if row.get(Census::shift).is_some_and(|cell| cell != shift as u64)
        || row.text(Census::class).is_some_and(is_other_class)
    {
        Some("its class or shift is not that of its code")
    } else if row.get(Census::max_value) > Some(u16::MAX.into()) {
        Some("its max_value is too large")
    } else {
        let is_known =
            row.text(Census::status).is_none() || Census::is_periodic(row) || Census::is_open(row);
        (!is_known).then_some("its status is neither periodic nor open")
    }
}

impl Given {
    /// The rows of some censuses and hunts, which must agree with each other and with the stored results.
    pub(crate) fn of_reports<'a>(reports: impl IntoIterator<Item = &'a Report>) -> Result<Self> {
        let claims = reports.into_iter().map(Report::claims).flatten_ok().try_collect()?;
        let given = Self::agreeing(claims)?;
        given.compare_with_stored()?;
        given.refuse_faults().map(|()| given)
    }

    pub(crate) fn compare_with_stored(&self) -> Result<()> {
        if self.claims().is_empty() {
            return Ok(());
        }
        let text = Text::decode(STORED_NAME.to_owned(), STORED)?;
        let sheet = Sheet::with_header(text, &[Census::SCHEMA]);
        let sheet = sheet.map_err(|_| crate::Error::Internal(STORED_NAME.to_owned()))?;
        for claim in Report::new(Table::read(&sheet, Census::SCHEMA, &[])?).claims()? {
            self.compare_with_row(&Claim { source: Source::Other(STORED_NAME), ..claim });
        }
        Ok(())
    }
}

impl Hunt {
    /// Adds the codes of a census, a hunt or a list of games, and starts from its rows. Each row is a
    /// claim, which [`Hunt::run`] checks. An open one stays until the hunt has passed it.
    ///
    /// # Errors
    ///
    /// If the report is of another kind, or its rows cannot all be true.
    pub fn starting_from(self, report: &Report) -> Result<Self> {
        let codes = report.as_hunt()?.iter().map(|row| row.required(kinds::Hunt::code));
        self.and_games(codes.collect::<Result<Vec<_>>>()?)?.knowing(report)
    }

    /// The same, but it adds no code.
    pub(crate) fn knowing(mut self, report: &Report) -> Result<Self> {
        let claims = self.given.claims().iter().cloned().chain(report.claims()?);
        self.given = Arc::new(Given::agreeing(claims.collect())?);
        self.given.compare_with_stored()?;
        self.given.refuse_faults().map(|()| self)
    }
}
