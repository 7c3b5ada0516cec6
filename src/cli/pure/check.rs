//! `mexhunt pure check`.

use std::path::PathBuf;

use super::given;
use crate::cli::Ending;
use crate::cli::options::Common;
use crate::reports::pure::PureCheck;
use crate::table::{abridged, spaced};
use crate::{Result, pure};

/// Show the options of each position of a sequence, and whether it is a pure period
///
/// The rows end at the first position whose value is not the mex of its options, and the exit
/// status is then 1.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  mexhunt pure check 2 3 3 2 1
  mexhunt pure check '0 1 4 1 4 2 (1 2)^3 5 1 2 6 0 2'
  mexhunt pure check --file periods.csv")]
pub(in crate::cli) struct Args {
    /// The values a_1 ... a_k, with spaces or commas, and exponents for repetition; without any, stdin is read
    #[arg(value_name = "VALUE", allow_negative_numbers = true)]
    values: Vec<String>,

    /// Check the sequences of this report, or those on this file's lines
    #[arg(long, value_name = "FILE", conflicts_with = "values")]
    file: Option<PathBuf>,
}

impl Args {
    pub(super) fn run(self, common: &Common) -> Result<Ending> {
        let (sequences, output) = given::sequences(&self.values, self.file.as_deref(), common)?;
        let mut writer = common.writer_to(output)?;
        let failures: Vec<_> = sequences.iter().map(|it| pure::first_failure(it)).collect();
        for (sequence, failure) in sequences.iter().zip(&failures) {
            for position in 1..=failure.unwrap_or(sequence.len()) {
                writer.row(&PureCheck::new(sequence, position))?;
            }
        }
        writer.finish()?;

        let failed = failures.iter().flatten().count();
        if let [sequence] = &sequences[..] {
            common.say(verdict(sequence, failures[0]));
        } else {
            for (sequence, &failure) in sequences.iter().zip(&failures).filter(|it| it.1.is_some())
            {
                common.say(format_args!(
                    "{}: {}",
                    abridged(&spaced(sequence)),
                    verdict(sequence, failure)
                ));
            }
            let count = sequences.len();
            common.say(format_args!("{} of {count} sequences are pure periods", count - failed));
        }
        Ok(if failed > 0 { Ending::Differs } else { Ending::Done })
    }
}

fn verdict(sequence: &[u64], failure: Option<usize>) -> String {
    match failure {
        Some(j) => format!(
            "not a pure period: position {j} holds {}, but the mex of its options is {}",
            sequence[j - 1],
            pure::mex(pure::options(sequence, j))
        ),
        None if pure::conjecture_holds(sequence) => {
            "a pure period, and a palindrome followed by 1".into()
        }
        None => "a pure period, and a counterexample: not a palindrome followed by 1".into(),
    }
}
