//! `mexhunt pure cnf`.

use std::io::Write;

use crate::cli::Ending;
use crate::cli::options::Common;
use crate::pure::Cnf;
use crate::{Error, Result, number};

/// Write the definition of a pure period as a DIMACS formula, for a SAT solver
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  mexhunt pure cnf --length 11 --counterexamples | cadical
  mexhunt pure cnf --length 18 --max-value 7 --out periods.cnf")]
pub(in crate::cli) struct Args {
    /// The length, from 1 to 64
    #[arg(long, value_name = "K", value_parser = number::count)]
    length: u64,

    /// Allow no value above this [default: no limit]
    #[arg(long, value_name = "V", value_parser = number::count)]
    max_value: Option<u64>,

    /// Allow only the periods that are not a palindrome followed by 1
    #[arg(long)]
    counterexamples: bool,
}

impl Args {
    pub(super) fn run(self, common: &Common) -> Result<Ending> {
        if common.format.is_some() {
            return Err(Error::invalid("`pure cnf` writes DIMACS, and takes no --format"));
        }
        common.refuse_view()?;
        let all = Cnf::new(super::problem(self.length, self.max_value)?);
        let cnf = if self.counterexamples { all.only_counterexamples() } else { all };
        let mut output = common.output()?;
        write!(output, "{cnf}").map_err(|cause| output.failure(cause))?;
        output.commit()?;
        Ok(Ending::Done)
    }
}
