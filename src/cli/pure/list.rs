//! `mexhunt pure list`.

use super::search::SearchArgs;
use crate::Result;
use crate::cli::Ending;
use crate::cli::options::Common;
use crate::kinds::PureList;

/// List the pure periods of each length, in lexicographic order
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  mexhunt pure list --length 1..8
  mexhunt pure list --length 18 --counterexamples --up-to-symmetry
  mexhunt pure list --length 24 --max-value 3 --out periods.csv")]
pub(in crate::cli) struct Args {
    /// List only the periods that are not a palindrome followed by 1
    #[arg(long)]
    counterexamples: bool,

    /// List only the least period of each orbit under the multipliers j -> u*j
    #[arg(long)]
    up_to_symmetry: bool,

    #[command(flatten)]
    search: SearchArgs,
}

impl Args {
    pub(super) fn run(self, common: &Common) -> Result<Ending> {
        let (mut survey, mut flags) = (self.search.survey()?, String::new());
        if self.counterexamples {
            survey = survey.only_counterexamples();
            flags += " --counterexamples";
        }
        if self.up_to_symmetry {
            survey = survey.up_to_symmetry();
            flags += " --up-to-symmetry";
        }
        let (mut writer, control) = self.search.start(common, &survey, "list", &flags)?;
        survey.list(&control, |period| writer.row(&PureList::new(period)))?;
        writer.finish()?;
        Ok(Ending::Done)
    }
}
