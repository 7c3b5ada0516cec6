//! The command line: arguments in, rows out, and no mathematics.

mod diff;
mod manual;
mod merge;
mod nim;
mod number;
mod octal;
mod options;
mod plot;
mod pure;
mod reproduce;
mod verify;

use std::process::ExitCode;

use clap::error::ErrorKind;
use clap::{Parser, Subcommand};
use itertools::Itertools;

use crate::error::{Error, Result, tell};
use crate::report::printable;
use options::Common;

/// Exhaustive search in combinatorial game theory
#[derive(Parser)]
#[command(
    name = "mexhunt",
    version,
    max_term_width = 100,
    after_help = "\
Examples:
  mexhunt reproduce
  mexhunt pure count --length 1..16
  mexhunt octal solve kayles 0.156 --max-heap 10k
  mexhunt nim value --players 3 --passes 1 2 5 5

A RANGE is 7, 1..18 or 3,5,9..12. A count is 50000000, 50_000_000, 50M, 5e7 or 2^26.

Exit status: 0 done, 1 a difference or a false row, 2 bad input, 3 stopped early."
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    common: Common,
}

#[derive(Subcommand)]
enum Command {
    Reproduce(reproduce::Args),
    #[command(subcommand)]
    Pure(pure::Command),
    #[command(subcommand)]
    Octal(octal::Command),
    #[command(subcommand)]
    Nim(nim::Command),
    Diff(diff::Args),
    Verify(verify::Args),
    Merge(merge::Args),
    Plot(plot::Args),
    Completions(manual::Completions),
    Man(manual::Man),
}

/// How a command that ran to its end came out.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Verdict {
    Done,
    /// It found a difference or a false row.
    Differs,
}

impl Cli {
    fn run(self) -> Result<Verdict> {
        let common = &self.common;
        match self.command {
            Command::Pure(command) => command.run(common),
            Command::Octal(command) => command.run(common).map(|()| Verdict::Done),
            Command::Nim(command) => command.run(common).map(|()| Verdict::Done),
            Command::Diff(args) => args.run(common),
            Command::Verify(args) => args.run(common),
            Command::Merge(args) => args.run(common).map(|()| Verdict::Done),
            Command::Reproduce(args) => args.run(common),
            Command::Plot(args) => args.run(common).map(|()| Verdict::Done),
            Command::Completions(args) => args.run(common).map(|()| Verdict::Done),
            Command::Man(args) => args.run(common).map(|()| Verdict::Done),
        }
    }
}

/// Runs the command that the process was started with.
pub fn main() -> ExitCode {
    let result = match Cli::try_parse() {
        Ok(cli) => cli.run(),
        Err(error) if !error.use_stderr() => error.exit(),
        Err(error) if error.kind() == ErrorKind::DisplayHelpOnMissingArgumentOrSubcommand => {
            error.exit()
        }
        Err(error) => Err(Error::Invalid(one_line(&error))),
    };
    ExitCode::from(match result {
        Ok(verdict) => u8::from(verdict == Verdict::Differs),
        Err(error) => {
            match &error {
                Error::ClosedPipe => {}
                Error::Stopped(message) => tell(printable(message)),
                Error::Invalid(message) => tell(format_args!("error: {}", printable(message))),
            }
            error.exit_status()
        }
    })
}

/// The cause and any tip from a parser's error, without the usage text.
fn one_line(error: &clap::Error) -> String {
    let text = error.to_string();
    let is_boilerplate = |part: &&str| part.starts_with("Usage:") || part.starts_with("For more");
    let parts = text.trim_start_matches("error: ").split("\n\n").filter(|p| !is_boilerplate(p));
    parts.map(|part| part.split_whitespace().join(" ")).join("; ")
}
