//! `mexhunt octal census` and `solve`

use std::path::PathBuf;

use super::{EngineFlags, Leads, in_place, open_games, read_games};
use crate::cli::long_run::ShardedRun;
use crate::cli::rows::finish;
use crate::cli::{Common, destination};
use crate::kinds::Census as CensusRow;
use crate::octal::{self, Game};
use crate::reports::Report;
use crate::table::{Kind, Output, Rows};
use crate::{Result, number};

/// Look for the period of every code with a given number of digits
#[derive(clap::Args)]
#[command(after_help = "Example:\n  mexhunt octal census --digits 3 --lead 0,4 --max-heap 16384")]
pub(in crate::cli) struct Census {
    /// The digits after the point; shorter codes are included
    #[arg(long, value_name = "D", value_parser = clap::value_parser!(u32).range(1..=8))]
    digits: u32,

    #[command(flatten)]
    leads: Leads,
    #[command(flatten)]
    depth: Depth,
}

/// Look for the periods of the given games
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  mexhunt octal solve kayles 0.56 grundy --max-heap 1M
  mexhunt octal solve --games census.csv --max-rare 500 --max-heap 2^26")]
pub(in crate::cli) struct Solve {
    /// Codes or names
    #[arg(value_name = "GAME", required_unless_present = "games")]
    named: Vec<Game>,

    /// Also the open rows of this census, or the games on this file's lines; --out may name it too
    #[arg(long, value_name = "FILE")]
    games: Option<PathBuf>,

    #[command(flatten)]
    depth: Depth,
}

#[derive(clap::Args)]
struct Depth {
    /// The last heap; a game stops sooner if its period is proved
    #[arg(long, value_name = "N", value_parser = number::count)]
    max_heap: u64,

    /// Leave out a game once it has more rare heaps than this, and so is costly to deepen
    #[arg(long, value_name = "COUNT", value_parser = number::count)]
    max_rare: Option<u64>,

    /// Give such a game a row after all, at the last power of two that it reached
    #[arg(long, requires = "max_rare")]
    keep_dense: bool,

    #[command(flatten)]
    long: ShardedRun,

    #[command(flatten)]
    engine: EngineFlags,
}

impl Census {
    pub(super) fn run(self, common: &Common) -> Result<()> {
        let census =
            octal::Census::of_codes(self.digits, &self.leads.digits(), self.depth.max_heap)?;
        self.depth.run(common, self.depth.long.output(common)?, census, Placing::ByKey)
    }
}

impl Solve {
    pub(super) fn run(self, common: &Common) -> Result<()> {
        let listed = self.games.as_deref().map(read_games).transpose()?;
        let games = self.named.into_iter().chain(open_games(listed.as_ref())?);
        let census = octal::Census::of_games(games, self.depth.max_heap)?;
        let output = self.depth.long.output(common)?;
        let is_in_place = self.games.is_some_and(|file| destination::replaces(&output, &file));
        let old = listed.as_ref().filter(|_| is_in_place);
        if let Some(old) = old {
            let is_hunt = old.table.schema() != CensusRow::SCHEMA;
            let loss =
                is_hunt.then_some("the columns of its hunt would be lost: use `merge --best`");
            in_place::check(old, common, self.depth.long.shard, loss)?;
        }
        let placing = old.and_then(Report::as_census).map_or(Placing::AsGiven, Placing::Among);
        self.depth.run(common, output, census, placing)
    }
}

/// Where the rows go in the report.
enum Placing<'a> {
    ByKey,
    AsGiven,
    /// Among those of the report that is being replaced.
    Among(Rows<'a, CensusRow>),
}

impl Depth {
    fn run(
        &self,
        common: &Common,
        output: Output,
        census: octal::Census,
        placing: Placing,
    ) -> Result<()> {
        let census = self.max_rare.into_iter().fold(census, octal::Census::max_rare);
        let census = if self.keep_dense { census.keep_dense() } else { census };
        let command = format!("{} --max-heap {}", census.question(), self.max_heap);
        let (mut writer, control) = self.long.start(common, output, &command)?;
        let findings = census.run(&self.engine.apply(control.clone()))?;
        writer.qualify_question(findings.split());
        let (mut periodic, mut open, mut kept) = (0, 0, 0);
        let entries = findings.numbered_entries().inspect(|(_, entry)| match entry.period {
            Some(_) => periodic += 1,
            None if entry.max_heap == self.max_heap => open += 1,
            None => kept += 1,
        });
        if let Placing::Among(old) = placing {
            in_place::write(&mut writer, old, entries.map(|(_, entry)| entry).collect())?;
        } else {
            for (number, entry) in entries {
                if matches!(placing, Placing::AsGiven) {
                    writer.place_next_row(number);
                }
                writer.row(&entry.into())?;
            }
        }
        finish(writer, periodic + open + kept > 0, findings.omissions(), &control)?;
        let dense = match (self.max_rare, self.long.shard) {
            (Some(most), _) if self.keep_dense => {
                format!(", {kept} left open sooner with more than {most} rare heaps")
            }
            (Some(most), None) => {
                let left_out = census.games() - periodic - open;
                format!(", {left_out} left out with more than {most} rare heaps")
            }
            _ => String::new(),
        };
        common
            .say(format_args!("{periodic} periodic, {open} open at heap {}{dense}", self.max_heap));
        Ok(())
    }
}
