//! `mexhunt octal`

mod census;
mod hunt;
mod play;
mod tally;
mod values;

use std::path::Path;
use std::sync::Arc;

use itertools::Itertools;

use super::input::warned;
use super::{Common, Ending, tell};
use crate::claims::Given;
use crate::kinds::Census;
use crate::octal::Game;
use crate::reports::Report;
use crate::simd::Backend;
use crate::table::Rows;
use crate::{Control, Error, Result};

/// Octal and splitting games: periods, censuses and long nim-sequences
#[derive(clap::Subcommand)]
#[command(after_help = "\
Example:
  mexhunt octal solve kayles --max-heap 1000

A GAME is a code (0.07, .07, 4.), a name (kayles, dawsons-chess, dawsons-kayles, treblecross,
officers, she-loves-me), grundy, couples, couples:N or split:2,3,3,2,1.")]
pub(super) enum Command {
    Hunt(hunt::Hunt),
    Census(census::Census),
    Solve(census::Solve),
    Period(values::Period),
    Values(values::Values),
    Histogram(tally::Histogram),
    Stats(tally::Stats),
    Play(play::Play),
}

impl Command {
    pub(super) fn run(self, common: &Common) -> Result<Ending> {
        match self {
            Self::Hunt(args) => return args.run(common),
            Self::Census(args) => return args.run(common),
            Self::Solve(args) => return args.run(common),
            Self::Period(args) => args.run(common),
            Self::Values(args) => args.run(common),
            Self::Histogram(args) => args.run(common),
            Self::Stats(args) => return args.run(common),
            Self::Play(args) => args.run(common),
        }
        .map(|()| Ending::Done)
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Engine")]
pub(super) struct EngineFlags {
    /// The instructions to use: auto, portable, avx2, avx512 or neon; the results are the same
    #[arg(long, default_value = "auto", value_parser = backend)]
    kernel: Backend,
}

fn backend(name: &str) -> std::result::Result<Backend, String> {
    let available = Backend::available();
    match available.iter().find(|backend| backend.name() == name) {
        Some(&backend) => Ok(backend),
        None if name == "auto" => Ok(Backend::fastest()),
        None => {
            let names = available.iter().map(|backend| backend.name()).join(", ");
            Err(format!("on this CPU, the kernels are auto, {names}"))
        }
    }
}

impl EngineFlags {
    pub(super) fn apply(&self, mut control: Control) -> Control {
        control.backend = self.kernel;
        control
    }
}

#[derive(clap::Args)]
struct Leads {
    /// The digits before the point: 0, 4 or 0,4
    #[arg(long, value_delimiter = ',', default_value = "0", value_parser = ["0", "4"], hide_possible_values = true)]
    lead: Vec<String>,
}

impl Leads {
    fn digits(&self) -> Vec<u8> {
        self.lead.iter().map(|lead| if lead == "4" { 4 } else { 0 }).collect()
    }
}

/// The file of `--games`.
fn read_games(file: &Path) -> Result<Report> {
    let report = warned(Report::read_census(file)?);
    if report.rows().len() == 0 {
        return Err(Error::Invalid(format!("{} lists no games", report.table.name())));
    }
    Ok(report)
}

/// The games that such a file does not say to be periodic.
fn open_games(report: Option<&Report>) -> Result<Vec<Game>> {
    let rows = report.and_then(Report::as_census).into_iter().flat_map(Rows::iter);
    rows.filter(|&row| !Census::is_periodic(row)).map(|row| row.required(Census::code)).collect()
}

/// Its rows, once those that are cheap to compute again have been confirmed.
fn check_rows(report: Option<&Report>, common: &Common) -> Result<Arc<Given>> {
    let (given, control) = (Given::of_reports(report)?, common.plain_control());
    given.recheck(&control, |_| true)?;
    given.refuse_faults()?;
    given.unchecked_periods().iter().for_each(|warning| control.warn(warning));
    Ok(Arc::new(given))
}

/// Ends a run that has written its report, by naming the given rows that it found false.
fn name_false_rows(given: &Given) -> Ending {
    let faults = given.faults().inspect(|fault| tell(format_args!("error: {fault}")));
    if faults.count() > 0 { Ending::Differs } else { Ending::Done }
}
