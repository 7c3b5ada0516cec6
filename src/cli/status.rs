//! `mexhunt status`

use std::path::PathBuf;

use super::{Common, old_table, tell};
use crate::reports::Status;
use crate::table::Output;
use crate::{Error, Result};

/// Say what a checkpoint holds, also while its run is going; --out writes its rows so far
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  mexhunt status saved\n  mexhunt status saved --out so-far.csv"
)]
pub(super) struct Args {
    /// The folder that was given to --checkpoint
    #[arg(value_name = "DIR")]
    folder: PathBuf,
}

impl Args {
    pub(super) fn run(self, common: &Common) -> Result<()> {
        let rows = common.out.is_some().then(|| common.output()).transpose()?;
        let file = rows.as_ref().and_then(Output::replaced);
        if let Some(old) = file.map(old_table::read_report).transpose()?.flatten()
            && !old.table.is_partial
        {
            let name = old.table.name();
            return Err(Error::Invalid(format!(
                "--out would replace the whole report {name} with a partial one"
            )));
        }
        let status = Status::read(&self.folder)?;
        status.warnings().for_each(|warning| tell(format_args!("warning: {warning}")));
        let summary = status.to_string();
        // If the rows go to a stream, that may be stdout.
        let shares_stdout = rows.as_ref().is_some_and(|output| output.file().is_none());
        match rows {
            Some(output) => common.write(&status.into_report()?, output)?,
            None => common.refuse_view()?,
        }
        if shares_stdout {
            summary.lines().for_each(|line| common.say(line));
            return Ok(());
        }
        let mut stdout = Output::open(None)?;
        stdout.put(summary).and_then(|()| stdout.commit())
    }
}
