//! `mexhunt octal hunt`

use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use itertools::{Either, Itertools};

use super::{EngineFlags, Leads, in_place, read_games};
use crate::Result;
use crate::cli::long_run::ShardedRun;
use crate::cli::{Common, Ending, destination, tell};
use crate::kinds::{Census, Hunt as HuntRow};
use crate::octal::{self, Game};
use crate::reports::{Report, Status, describe_solution};

/// Spend a given time on solving as many games as can be solved
#[derive(clap::Args)]
#[command(
    after_help = "\
Examples:
  mexhunt octal hunt --digits 4 --lead 0,4 --time-limit 8h --checkpoint saved --out tonight.csv
  mexhunt octal hunt --games results/octal/games-5.csv --time-limit 1h --out tonight.csv",
    mut_arg("time_limit", |arg| arg.required(true).help("Write the report after this long, such as 8h")),
    mut_arg("lead", |arg| arg.requires("digits")),
)]
pub(in crate::cli) struct Hunt {
    /// Codes or names
    #[arg(value_name = "GAME", required_unless_present_any = ["games", "digits"])]
    named: Vec<Game>,

    /// Also the games of this list, census or hunt, whose rows are taken as true; --out may name it too
    #[arg(long, value_name = "FILE")]
    games: Option<PathBuf>,

    /// Also every code with at most this many digits after the point
    #[arg(long, value_name = "D", value_parser = clap::value_parser!(u32).range(1..=7))]
    digits: Option<u32>,

    /// Give one row for each distinct game, and not one for each code
    #[arg(long)]
    distinct: bool,

    #[command(flatten)]
    leads: Leads,
    #[command(flatten)]
    long: ShardedRun,
    #[command(flatten)]
    engine: EngineFlags,
}

impl Hunt {
    pub(super) fn run(self, common: &Common) -> Result<Ending> {
        let stored = self.games.as_deref().map(read_games).transpose()?;
        let mut hunt = match self.digits {
            Some(digits) => octal::Hunt::of_codes(digits, &self.leads.digits())?,
            None => octal::Hunt::of_games([])?,
        };
        hunt = stored.iter().try_fold(hunt.and_games(self.named.clone())?, |hunt, report| {
            hunt.starting_from(report)
        })?;
        let output = self.long.output(common)?;
        if self.games.as_ref().is_some_and(|file| destination::replaces(&output, file)) {
            stored.iter().try_for_each(|stored| self.check_in_place(stored, common))?;
        }
        let command = hunt.question() + if self.distinct { " --distinct" } else { "" };
        let (mut writer, control) = self.long.start::<HuntRow>(common, output, &command)?;
        drop(stored);

        let new = AtomicUsize::new(0);
        let haul = hunt.run(&self.engine.apply(control), |octal::Sighting { entry, .. }| {
            new.fetch_add(1, Relaxed);
            let solution = entry.period.map(|period| describe_solution(&entry.game, period));
            solution.inspect(|solution| common.say(format_args!("solved: {solution}")));
        })?;
        let mut rows = match self.distinct {
            true => Either::Left(haul.distinct()),
            false => Either::Right(haul.entries()),
        };
        rows.try_for_each(|row| writer.row(&row.into()))?;
        writer.finish()?;
        drop(rows);
        let ending = if haul.was_cancelled() { Ending::Stopped } else { Ending::Done };
        if haul.was_cancelled() {
            tell("stopped by a signal; the report holds all that was found");
        }
        let status = Status::of_hunt(hunt.question(), haul).to_string();
        status.lines().for_each(|line| common.say(line));
        common.say(format_args!("found: {} of the solutions in this run", new.into_inner()));
        Ok(ending)
    }

    /// Refuses to replace the stored table with one that would lack any of it.
    fn check_in_place(&self, stored: &Report, common: &Common) -> Result<()> {
        let rows = || stored.as_census().into_iter().flat_map(|rows| rows.iter());
        let games = || rows().filter_map(|row| Some(row.get(Census::code)?.distinct_game()));
        let is_typed = |row| !matches!(Census::entry(row), Ok(Some(_))) && Census::is_periodic(row);
        let loss = if self.distinct && !games().all_unique() {
            Some("--distinct would drop some of its rows")
        } else {
            rows().any(is_typed).then_some("a period in a row that lacks other cells may be lost")
        };
        in_place::check(stored, common, self.long.shard, loss)
    }
}
