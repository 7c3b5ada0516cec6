//! `mexhunt pure count`.

use super::search::SearchArgs;
use crate::Result;
use crate::cli::Ending;
use crate::cli::long_run::ShardedRun;
use crate::cli::options::Common;
use crate::reports::pure::PureCount;
use crate::table::Kind;

/// Count the pure periods of each length
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  mexhunt pure count --length 1..18
  mexhunt pure count --length 30..36 --max-value 3
  mexhunt pure count --length 23 --checkpoint saved --time-limit 8h")]
pub(in crate::cli) struct Args {
    #[command(flatten)]
    search: SearchArgs,
    #[command(flatten)]
    long: ShardedRun,
}

impl Args {
    pub(super) fn run(self, common: &Common) -> Result<Ending> {
        let enumeration = self.search.enumeration()?;
        let command = self.search.command(&enumeration, "count");
        let (mut writer, control) =
            self.long.start(common, PureCount::SCHEMA, self.long.output(common)?, command)?;
        enumeration
            .count(&control, |problem, counts| writer.row(&PureCount::new(problem, counts)))?;
        writer.finish()?;
        Ok(Ending::Done)
    }
}
