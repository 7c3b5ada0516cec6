//! `mexhunt octal`

mod census;
mod play;
mod tally;
mod values;

use std::ops::RangeInclusive;

use itertools::Itertools;

use super::{Common, number};
use crate::error::{Error, Result};
use crate::jobs::pace::Resources;
use crate::octal::Tuning;
use crate::octal::kernel::Kernel;

/// Octal and splitting games: periods, censuses and long nim-sequences
#[derive(clap::Subcommand)]
#[command(after_help = "\
Example:
  mexhunt octal solve kayles --max-heap 1000

A GAME is a code (0.07, .07, 4.), a name (kayles, dawsons-chess, dawsons-kayles, treblecross,
officers, she-loves-me), grundy, couples, couples:N or split:2,3,3,2,1.")]
pub(super) enum Command {
    Census(census::Census),
    Solve(census::Solve),
    Period(values::Period),
    Values(values::Values),
    Histogram(tally::Histogram),
    Stats(tally::Stats),
    Play(play::Play),
}

impl Command {
    pub(super) fn run(self, common: &Common) -> Result<()> {
        match self {
            Self::Census(args) => args.run(common),
            Self::Solve(args) => args.run(common),
            Self::Period(args) => args.run(common),
            Self::Values(args) => args.run(common),
            Self::Histogram(args) => args.run(common),
            Self::Stats(args) => args.run(common),
            Self::Play(args) => args.run(common),
        }
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Engine")]
pub(super) struct Engine {
    /// Stop with status 3 rather than keep more values than this
    #[arg(long, value_name = "BYTES", default_value = "8G", value_parser = number::bytes)]
    memory: u64,

    /// The instructions to use: auto, portable, avx2 or avx512; the results are the same
    #[arg(long, default_value = "auto", value_parser = kernel)]
    kernel: Kernel,
}

fn kernel(name: &str) -> std::result::Result<Kernel, String> {
    let available = Kernel::available();
    match available.iter().find(|kernel| kernel.name() == name) {
        Some(&kernel) => Ok(kernel),
        None if name == "auto" => Ok(Kernel::fastest()),
        None => {
            let names = available.iter().map(|kernel| kernel.name()).join(", ");
            Err(format!("on this CPU, the kernels are auto, {names}"))
        }
    }
}

impl Engine {
    pub(super) fn resources(&self) -> Resources {
        let tuning = Tuning { kernel: self.kernel, ..Tuning::default() };
        Resources { tuning, memory: self.memory }
    }
}

#[derive(clap::Args)]
struct Heaps {
    /// The first heap
    #[arg(long, value_name = "M", default_value = "0", value_parser = number::count)]
    min_heap: u64,

    /// The last heap
    #[arg(long, value_name = "N", value_parser = number::count)]
    max_heap: u64,
}

impl Heaps {
    fn range(&self) -> Result<RangeInclusive<u64>> {
        heap_range(self.min_heap, self.max_heap)
    }
}

pub(super) fn heap_range(min_heap: u64, max_heap: u64) -> Result<RangeInclusive<u64>> {
    if min_heap > max_heap {
        Err(Error::Invalid(format!("--min-heap {min_heap} is above --max-heap {max_heap}")))
    } else if max_heap == u64::MAX {
        Err(Error::invalid("--max-heap is at most 2^64 - 2 here, so that every count fits"))
    } else {
        Ok(min_heap..=max_heap)
    }
}
