//! `mexhunt verify`

use std::path::PathBuf;

use super::options::{HintFlags, warned};
use super::{Common, Ending};
use crate::reports::Report;
use crate::{Error, Result, number};

/// Recheck a report with the plain definitions, and none of the fast code
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  mexhunt verify census.csv --budget 20G\n  mexhunt verify b002188.txt --game grundy"
)]
pub(super) struct Args {
    /// A report, a table with a report's key columns and some of the others, or pasted values
    file: PathBuf,

    /// Spend at most this many steps, a step being one option of one position
    #[arg(long, value_name = "STEPS", default_value = "4G", value_parser = number::count)]
    budget: u64,

    #[command(flatten)]
    hints: HintFlags,
}

impl Args {
    pub(super) fn run(self, common: &Common) -> Result<Ending> {
        let mut output = common.output_sparing([&self.file])?;
        let report = warned(Report::read(&self.file, &self.hints.hints())?);
        let audit = report.verify(self.budget, &common.plain_control())?;
        match output.put(audit.to_string()).and_then(|()| output.commit()) {
            Ok(()) | Err(Error::ClosedPipe) if !audit.false_rows.is_empty() => Ok(Ending::Differs),
            written => written.map(|()| Ending::Done),
        }
    }
}
