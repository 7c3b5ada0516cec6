//! `mexhunt octal` and `mexhunt heap`: two notations for one set of commands.

mod census;
mod games;
mod hunt;
mod period;
mod play;
mod rows;
mod snapshots;
mod states;
mod tally;
mod values;

use super::{Common, Ending};
use crate::Result;
use crate::heap::Notation;

/// Octal and splitting games: periods, censuses and long nim-sequences
#[derive(clap::Subcommand)]
#[command(after_help = "\
Example:
  mexhunt octal solve kayles --max-heap 1000

A GAME is a code (0.07, .07, 4.), a name (kayles, dawsons-chess, dawsons-kayles, treblecross,
officers, she-loves-me), grundy, couples, couples:N or split:2,3,3,2,1.")]
pub(super) enum Octal {
    #[command(flatten)]
    Shared(Command),
    Histogram(tally::Histogram),
    Stats(tally::Stats),
    Snapshots(snapshots::Args),
    States(states::Args),
}

/// Hexadecimal, subtraction and other take-and-break games, with arithmetic periods
#[derive(clap::Subcommand)]
#[command(after_help = "\
Example:
  mexhunt heap solve 0.3F lasker 'S(2,4,7)' --max-heap 1000

A GAME is a code with digits 0 to V (0.3F), a repeating tail (4.[3]) or unequal parts (0.0C!), a
set (S(1,3,4), all-but(4,9)), nim, lasker, subtract-a-square, or any game of `octal`. Quote
brackets and ! in a shell.")]
pub(super) enum Heap {
    #[command(flatten)]
    Shared(Command),
}

#[derive(clap::Subcommand)]
pub(super) enum Command {
    Hunt(hunt::Args),
    Census(census::Census),
    Solve(census::Solve),
    Period(period::Args),
    Values(values::Args),
    Play(play::Args),
}

impl Octal {
    pub(super) fn run(self, common: &Common) -> Result<Ending> {
        match self {
            Self::Shared(command) => command.run(Notation::Octal, common),
            Self::Histogram(args) => args.run(common).map(|()| Ending::Done),
            Self::Stats(args) => args.run(common),
            Self::Snapshots(args) => args.run(common).map(|()| Ending::Done),
            Self::States(args) => args.run(common).map(|()| Ending::Done),
        }
    }
}

impl Heap {
    pub(super) fn run(self, common: &Common) -> Result<Ending> {
        let Self::Shared(command) = self;
        command.run(Notation::Heap, common)
    }
}

impl Command {
    fn run(self, notation: Notation, common: &Common) -> Result<Ending> {
        match self {
            Self::Hunt(args) => args.run(notation, common),
            Self::Census(args) => args.run(notation, common),
            Self::Solve(args) => args.run(notation, common),
            Self::Period(args) => args.run(notation, common).map(|()| Ending::Done),
            Self::Values(args) => args.run(notation, common).map(|()| Ending::Done),
            Self::Play(args) => args.run(notation, common).map(|()| Ending::Done),
        }
    }
}
