//! `mexhunt pure count`.

use super::search::SearchArgs;
use crate::cli::Verdict;
use crate::cli::options::Common;
use crate::error::Result;
use crate::jobs::pure::Keep;
use crate::jobs::rows;
use crate::pure::Counts;
use crate::report::kind::PURE_COUNT;

/// Count the pure periods of each length
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  mexhunt pure count --length 1..18
  mexhunt pure count --length 30..36 --max-value 3
  mexhunt pure count --length 23 --checkpoint saved --time-limit 8h")]
pub(crate) struct Args {
    #[command(flatten)]
    search: SearchArgs,
}

impl Args {
    pub(super) fn run(self, common: &Common) -> Result<Verdict> {
        let questions = self.search.questions()?;
        let (mut report, batch) = self.search.start(common, &PURE_COUNT, "")?;
        for question in questions {
            let mut counts = Counts::default();
            self.search.search(&batch, question, Keep::Nothing, |found| counts += found.counts)?;
            report.row(&rows::pure_count(question, &counts))?;
        }
        report.finish()?;
        Ok(Verdict::Done)
    }
}
