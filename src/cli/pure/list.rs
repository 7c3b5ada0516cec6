//! `mexhunt pure list`.

use super::search::{Filters, SearchArgs};
use crate::Result;
use crate::cli::Ending;
use crate::cli::long_run::ShardedRun;
use crate::cli::options::Common;
use crate::reports::pure::PureList;
use crate::table::Kind;

/// List the pure periods of each length, in lexicographic order
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  mexhunt pure list --length 1..8
  mexhunt pure list --length 18 --counterexamples --up-to-symmetry
  mexhunt pure list --length 24 --max-value 3 --out periods.csv")]
pub(in crate::cli) struct Args {
    #[command(flatten)]
    search: SearchArgs,
    #[command(flatten)]
    filters: Filters,
    #[command(flatten)]
    long: ShardedRun,
}

impl Args {
    pub(super) fn run(self, common: &Common) -> Result<Ending> {
        let (enumeration, flags) = self.filters.apply(self.search.enumeration()?);
        let mut command = self.search.command(&enumeration, "list");
        command.1 += &flags;
        let (mut writer, control) =
            self.long.start(common, PureList::SCHEMA, self.long.output(common)?, command)?;
        enumeration.list(&control, |period| writer.row(&PureList::new(period)))?;
        writer.finish()?;
        Ok(Ending::Done)
    }
}
