//! `mexhunt pure family`.

use std::path::PathBuf;

use super::given;
use crate::cli::Ending;
use crate::cli::options::Common;
use crate::pure::{Decision, Family};
use crate::reports::pure::PureFamily;
use crate::{Result, number};

/// Decide for all n at once whether a pattern with repeated blocks is a pure period
///
/// If some member is none, the exit status is 1, and the row gives the least such n.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  mexhunt pure family '2^n 3 3 2^n 1'
  mexhunt pure family '0 1 4 1 4 2 (1 2)^n 5 1 2 6 0 2' --from 3
  mexhunt pure family --discover 2 3 3 2 1
  mexhunt pure family --discover --file counterexamples.csv")]
pub(in crate::cli) struct Args {
    /// Values and blocks, such as 1 (3 0)^n 3 1 1; an exponent may also be 3, 2n or (n+1)
    #[arg(value_name = "PATTERN", required_unless_present = "discover")]
    pattern: Vec<String>,

    /// The least n
    #[arg(long, value_name = "N", default_value = "1", value_parser = least_n)]
    from: u32,

    /// Take periods instead, as `pure check` does, and list the families that pass through them
    #[arg(long, conflicts_with = "from")]
    discover: bool,

    /// With --discover, read the periods from this report or list
    #[arg(long, value_name = "FILE", requires = "discover", conflicts_with = "pattern")]
    file: Option<PathBuf>,
}

fn least_n(text: &str) -> std::result::Result<u32, String> {
    number::count(text)?.try_into().map_err(|_| "n starts below 2^32".to_owned())
}

impl Args {
    pub(super) fn run(self, common: &Common) -> Result<Ending> {
        if self.discover {
            return self.discover(common).map(|()| Ending::Done);
        }
        let (family, from): (Family, _) = (self.pattern.join(" ").parse()?, self.from);
        let (mut writer, decision) = (common.writer()?, family.decide(from));
        writer.row(&PureFamily::new(&family, from, decision))?;
        writer.finish()?;
        let all = format!("a pure period for every n >= {from}");
        common.say(match decision {
            Decision { first_failure: Some(n), .. } => format!("not a pure period for n = {n}"),
            Decision { first_palindrome: None, .. } => {
                format!("{all}, and always a counterexample")
            }
            Decision { first_counterexample: None, .. } => {
                format!("{all}, and always a palindrome followed by 1")
            }
            Decision { first_counterexample: Some(n), .. } => {
                format!("{all}, and a counterexample for some, first for n = {n}")
            }
        });
        Ok(if decision.first_failure.is_some() { Ending::Differs } else { Ending::Done })
    }

    fn discover(&self, common: &Common) -> Result<()> {
        let (periods, output) = given::sequences(&self.pattern, self.file.as_deref(), common)?;
        let mut writer = common.writer_to(output)?;
        let found = Family::discover(&periods, &common.plain_control())?;
        for (family, from) in &found {
            writer.row(&PureFamily::new(family, *from, family.decide(*from)))?;
        }
        writer.finish()?;
        common.say(format_args!(
            "families with one or two blocks of up to six values: {}",
            found.len()
        ));
        Ok(())
    }
}
