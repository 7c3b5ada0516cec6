//! `mexhunt verify`

use std::path::PathBuf;

use super::{Common, Verdict, number};
use crate::error::{Error, Result};
use crate::report::{Table, printable};
use crate::verify::verify;

/// Recheck a report with the plain definitions, and none of the fast code
#[derive(clap::Args)]
#[command(after_help = "Example:\n  mexhunt verify census.csv --budget 20G")]
pub(super) struct Args {
    /// A report, or a table with a report's key columns and some of the others
    file: PathBuf,

    /// Spend at most this many steps, a step being one option of one position
    #[arg(long, value_name = "STEPS", default_value = "4G", value_parser = number::count)]
    budget: u64,
}

impl Args {
    pub(super) fn run(self, common: &Common) -> Result<Verdict> {
        let mut output = common.output()?;
        let audit = verify(&Table::read(&self.file)?, self.budget)?;
        let text: String = audit.lines().iter().map(|line| printable(line) + "\n").collect();
        match output.put(text).and_then(|()| output.commit()) {
            Ok(()) | Err(Error::ClosedPipe) if audit.found_false_rows() => Ok(Verdict::Differs),
            written => written.map(|()| Verdict::Done),
        }
    }
}
