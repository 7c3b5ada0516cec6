//! The flags that `pure list` and `pure count` share.

use clap::builder::{PossibleValuesParser, TypedValueParser};

use crate::cli::options::{Common, ShardedRun};
use crate::cli::quantity::Ranges;
use crate::pure::{Search, Survey, Technique};
use crate::table::{Kind, Writer};
use crate::{Control, Result, number};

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
    pub(super) fn survey(&self) -> Result<Survey> {
        // Name the end of a range that is too long, and not the first length past the limit.
        super::question(self.length.greatest(), None)?;
        let survey = Survey::new(self.length.iter().map(|length| length as usize), self.max_value)?;
        Ok(survey.search(self.without.iter().copied().fold(Search::default(), Search::without)))
    }

    /// `verb` and `flags` complete the command, on all of which shards must agree.
    pub(super) fn start<K: Kind>(
        &self,
        common: &Common,
        survey: &Survey,
        verb: &str,
        flags: &str,
    ) -> Result<(Writer<K>, Control)> {
        let command = format!("{} {verb} --length {}{flags}", survey.question(), self.length);
        self.run.start(common, self.run.output(common)?, &command)
    }
}
