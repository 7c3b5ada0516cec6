//! The flags that `pure list` and `pure count` share.

use clap::builder::{PossibleValuesParser, TypedValueParser};

use crate::batch::Batch;
use crate::cli::number::{self, Ranges};
use crate::cli::options::{Common, ShardedRun};
use crate::error::Result;
use crate::jobs::pure::{Found, Keep, SearchJob};
use crate::pure::{Question, Search, Technique};
use crate::report::Report;
use crate::report::kind::Kind;

#[derive(clap::Args)]
pub(super) struct SearchArgs {
    /// The lengths to search, each from 1 to 64
    #[arg(long, value_name = "RANGE")]
    length: Ranges,

    /// Search only the periods with no value above this [default: no limit]
    #[arg(long, value_name = "V", value_parser = number::count)]
    max_value: Option<u64>,

    /// Switch off a technique, which changes only the time taken
    #[arg(long, value_name = "NAME", value_delimiter = ',', value_parser = technique())]
    without: Vec<Technique>,

    #[command(flatten)]
    run: ShardedRun,
}

fn technique() -> impl TypedValueParser<Value = Technique> {
    let all = || Technique::ALL.iter().copied();
    let named =
        move |name: String| all().find(|technique| technique.name() == name).ok_or("unknown");
    PossibleValuesParser::new(all().map(Technique::name)).try_map(named)
}

impl SearchArgs {
    pub(super) fn questions(&self) -> Result<Vec<Question>> {
        // Name the end of a range that is too long, and not the first length past the limit.
        super::question(self.length.greatest(), None)?;
        self.length.iter().map(|length| super::question(length, self.max_value)).collect()
    }

    /// Opens the report and the batch. Shards must agree on `flags`, and checkpoints need not.
    pub(super) fn start(
        &self,
        common: &Common,
        kind: &'static Kind,
        flags: &str,
    ) -> Result<(Report, Batch)> {
        let limit = self.max_value.map_or_else(String::new, |v| format!(" --max-value {v}"));
        let command = kind.name.trim_start_matches("pure ");
        let bounds = format!("{command} --length {}{flags}", self.length);
        self.run.start(common, kind, &format!("pure{limit}"), &bounds)
    }

    /// Searches one length, and hands over what each unit found.
    pub(super) fn search(
        &self,
        batch: &Batch,
        question: Question,
        keep: Keep,
        mut deliver: impl FnMut(Found),
    ) -> Result<()> {
        let search = self.without.iter().copied().fold(Search::default(), Search::without);
        let job = SearchJob { units: question.units(), search, keep };
        batch.run(&format!("length {}", question.length()), &job, |_, found| {
            found.into_iter().for_each(&mut deliver);
            Ok(())
        })
    }
}
