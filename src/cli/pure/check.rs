//! `mexhunt pure check`.

use itertools::Itertools;

use crate::cli::Ending;
use crate::cli::options::Common;
use crate::kinds::PureCheck;
use crate::pure;
use crate::{Error, Result};

/// Show the options of each position of a sequence, and whether it is a pure period
///
/// The rows end at the first position whose value is not the mex of its options, and the exit
/// status is then 1.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  mexhunt pure check 2 3 3 2 1
  mexhunt pure check 0,1,2,1,6,5,1,2,1,2,1,5,3,1,5,3,0,1")]
pub(in crate::cli) struct Args {
    /// The values a_1 ... a_k, separated by spaces or commas
    #[arg(value_name = "VALUE", required = true, allow_negative_numbers = true)]
    values: Vec<String>,
}

impl Args {
    pub(super) fn run(self, common: &Common) -> Result<Ending> {
        let sequence = self.sequence()?;
        let failure = pure::first_failure(&sequence);
        let mut writer = common.writer()?;
        for position in 1..=failure.unwrap_or(sequence.len()) {
            writer.row(&PureCheck::new(&sequence, position))?;
        }
        writer.finish()?;

        common.say(match failure {
            Some(j) => format!(
                "not a pure period: position {j} holds {}, but the mex of its options is {}",
                sequence[j - 1],
                pure::mex(pure::options(&sequence, j))
            ),
            None if pure::conjecture_holds(&sequence) => {
                "a pure period, and a palindrome followed by 1".into()
            }
            None => "a pure period, and a counterexample: not a palindrome followed by 1".into(),
        });
        Ok(if failure.is_some() { Ending::Differs } else { Ending::Done })
    }

    fn sequence(&self) -> Result<Vec<u64>> {
        let text = self.values.join(" ").replace(',', " ");
        let value = |word: &str| {
            let refusal = |_| {
                Error::Invalid(format!(
                    "`{word}` is not a value: give a whole number from 0 to 2^64 - 1"
                ))
            };
            word.parse().map_err(refusal)
        };
        let sequence: Vec<u64> = text.split_whitespace().map(value).try_collect()?;
        if sequence.is_empty() {
            return Err(Error::invalid("the sequence has no values"));
        }
        Ok(sequence)
    }
}
