//! `mexhunt pure`: pure periods of splitting games.

mod check;
mod cnf;
mod count;
mod family;
mod find;
mod given;
mod list;
mod search;

use clap::Subcommand;

use super::Ending;
use super::options::Common;
use crate::Result;
use crate::pure::Problem;

/// Find, count and check the pure periods of splitting games
#[derive(Subcommand)]
#[command(after_help = "\
Examples:
  mexhunt pure count --length 1..16
  mexhunt pure list --length 18 --counterexamples
  mexhunt pure check 2 3 3 2 1

A pure period is a sequence a_1 ... a_k in which each a_j is the mex of all a_i xor a_(j-i), with \
indices modulo k. The conjecture is that each is a palindrome followed by 1.")]
pub(in crate::cli) enum Command {
    List(list::Args),
    Count(count::Args),
    Find(find::Args),
    Check(check::Args),
    Family(family::Args),
    Cnf(cnf::Args),
}

impl Command {
    pub(super) fn run(self, common: &Common) -> Result<Ending> {
        match self {
            Self::List(args) => args.run(common),
            Self::Count(args) => args.run(common),
            Self::Find(args) => args.run(common),
            Self::Check(args) => args.run(common),
            Self::Family(args) => args.run(common),
            Self::Cnf(args) => args.run(common),
        }
    }
}

fn problem(length: u64, value_limit: Option<u64>) -> Result<Problem> {
    let length = usize::try_from(length).unwrap_or(usize::MAX);
    Ok(Problem::new(length, value_limit)?)
}
