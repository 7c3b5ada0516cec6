//! The flags that `pure list`, `pure count` and `pure find` share.

use clap::builder::{PossibleValuesParser, TypedValueParser};

use crate::cli::quantity::Ranges;
use crate::pure::{Enumeration, Searcher, Technique};
use crate::{Result, number};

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
}

#[derive(clap::Args)]
pub(super) struct Filters {
    /// Only the periods that are not a palindrome followed by 1
    #[arg(long)]
    counterexamples: bool,

    /// Only the periods that end in this value
    #[arg(long, value_name = "V", value_parser = number::count)]
    last_value: Option<u64>,

    /// Only the least period of each orbit under the multipliers j -> u*j
    #[arg(long)]
    up_to_symmetry: bool,
}

fn technique() -> impl TypedValueParser<Value = Technique> {
    let all = || Technique::ALL.iter().copied();
    let named =
        move |name: String| all().find(|technique| technique.name() == name).ok_or("unknown");
    PossibleValuesParser::new(all().map(Technique::name)).try_map(named)
}

impl SearchArgs {
    pub(super) fn enumeration(&self) -> Result<Enumeration> {
        // Name the end of a range that is too long, and not the first length past the limit.
        super::problem(self.length.greatest(), None)?;
        let enumeration =
            Enumeration::new(self.length.iter().map(|length| length as usize), self.max_value)?;
        Ok(enumeration
            .search(self.without.iter().copied().fold(Searcher::default(), Searcher::without)))
    }

    /// The greatest length. Call it only after `enumeration` has accepted the lengths.
    pub(super) fn longest(&self) -> usize {
        self.length.greatest() as usize
    }

    /// The command without its filters. Shards must agree on both.
    pub(super) fn command(
        &self,
        enumeration: &Enumeration,
        verb: &str,
    ) -> (crate::batch::Question, String) {
        (enumeration.question(), format!(" {verb} --length {}", self.length))
    }
}

impl Filters {
    /// Also gives these flags as canonical text.
    pub(super) fn apply(&self, mut enumeration: Enumeration) -> (Enumeration, String) {
        let mut flags = String::new();
        if self.counterexamples {
            enumeration = enumeration.only_counterexamples();
            flags += " --counterexamples";
        }
        if let Some(value) = self.last_value {
            enumeration = enumeration.ending_in(value);
            flags += &format!(" --last-value {value}");
        }
        if self.up_to_symmetry {
            enumeration = enumeration.up_to_symmetry();
            flags += " --up-to-symmetry";
        }
        (enumeration, flags)
    }
}
