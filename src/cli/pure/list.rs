//! `mexhunt pure list`.

use super::search::SearchArgs;
use crate::cli::Verdict;
use crate::cli::options::Common;
use crate::error::Result;
use crate::jobs::pure::Keep;
use crate::jobs::rows;
use crate::pure;
use crate::report::kind::PURE_LIST;

/// List the pure periods of each length, in lexicographic order
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  mexhunt pure list --length 1..8
  mexhunt pure list --length 18 --counterexamples --up-to-symmetry
  mexhunt pure list --length 24 --max-value 3 --out periods.csv")]
pub(crate) struct Args {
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
    pub(super) fn run(self, common: &Common) -> Result<Verdict> {
        let questions = self.search.questions()?;
        let (mut report, batch) = self.search.start(common, &PURE_LIST, &self.flags())?;
        let keep = if self.counterexamples { Keep::Counterexamples } else { Keep::Everything };
        for question in questions {
            let mut periods = Vec::new();
            self.search
                .search(&batch, question, keep, |found| periods.extend(found.representatives))?;
            if !self.up_to_symmetry {
                periods = periods.iter().flat_map(|period| pure::orbit(period)).collect();
            }
            periods.sort_unstable();
            for period in &periods {
                report.row(&rows::pure_period(period))?;
            }
        }
        report.finish()?;
        Ok(Verdict::Done)
    }

    fn flags(&self) -> String {
        let flags = [
            (self.counterexamples, " --counterexamples"),
            (self.up_to_symmetry, " --up-to-symmetry"),
        ];
        flags.into_iter().filter_map(|(given, flag)| given.then_some(flag)).collect()
    }
}
