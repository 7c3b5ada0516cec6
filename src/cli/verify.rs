//! `mexhunt verify`

use std::path::PathBuf;

use super::input::{HintFlags, warned};
use super::long_run::ShardedRun;
use super::{Common, Ending, destination};
use crate::reports::Report;
use crate::verify::NO_BUDGET;
use crate::{Error, Result, number};

/// The steps that are spent unless `--strict` or `--budget` says otherwise.
const BUDGET: u64 = 4_000_000_000;

/// Recheck a report with the independent checker, and none of the fast code
#[derive(clap::Args)]
#[command(
    after_help = "\
Examples:
  mexhunt verify census.csv --budget 20G
  mexhunt verify counts.csv --strict --checkpoint checked --time-limit 8h
  mexhunt verify b002188.txt --game grundy",
    mut_arg("shard", |arg| arg.help("Check only part I of N, counted from 0")),
)]
pub(super) struct Args {
    /// A report, a table with a report's key columns and some of the others, or pasted values
    file: PathBuf,

    /// Exit with 0 only if every claim is confirmed, and a list is complete; with 3 if a limit is hit
    #[arg(long)]
    strict: bool,

    /// Spend at most this many steps, each about one option of one position [default: 4G, or none with --strict]
    #[arg(long, value_name = "STEPS", value_parser = number::count)]
    budget: Option<u64>,

    #[command(flatten)]
    hints: HintFlags,
    #[command(flatten)]
    long: ShardedRun,
}

impl Args {
    pub(super) fn run(self, common: &Common) -> Result<Ending> {
        let mut output = self.long.output(common)?;
        destination::spare(&output, &self.file)?;
        let report = warned(Report::read(&self.file, &self.hints.hints())?);
        let budget = self.budget.unwrap_or(if self.strict { NO_BUDGET } else { BUDGET });
        let control = self.long.control(common)?;
        let audit = report.audit(budget, self.strict, &control)?;
        // The verdict stands even if nobody reads to the end.
        match output.put(audit.to_string()).and_then(|()| output.commit()) {
            Ok(()) | Err(Error::ClosedPipe) => {}
            Err(error) => return Err(error),
        }
        match audit.stop.clone() {
            _ if audit.found_fault() => Ok(Ending::Differs),
            Some(stop) => Err(stop),
            None if self.strict && !audit.confirms_all() => Ok(Ending::Stopped),
            None => Ok(Ending::Done),
        }
    }
}
