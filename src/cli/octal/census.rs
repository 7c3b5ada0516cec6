//! `mexhunt octal census` and `solve`

use std::path::PathBuf;

use itertools::Itertools;

use super::{EngineFlags, finish, in_place};
use crate::cli::options::{ShardedRun, warned};
use crate::cli::{Common, destination};
use crate::kinds::Census as CensusRow;
use crate::octal::{self, Game};
use crate::reports::Report;
use crate::table::{Output, Rows};
use crate::{Error, Result, number};

/// Look for the period of every code with a given number of digits
#[derive(clap::Args)]
#[command(after_help = "Example:\n  mexhunt octal census --digits 3 --lead 0,4 --max-heap 16384")]
pub(in crate::cli) struct Census {
    /// The digits after the point; shorter codes are included
    #[arg(long, value_name = "D", value_parser = clap::value_parser!(u32).range(1..=8))]
    digits: u32,

    /// The digits before the point: 0, 4 or 0,4
    #[arg(long, value_delimiter = ',', default_value = "0", value_parser = ["0", "4"], hide_possible_values = true)]
    lead: Vec<String>,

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

    /// Leave out a game once it has more rare heaps than this, and so is costly to deepen
    #[arg(long, value_name = "COUNT", value_parser = number::count)]
    max_rare: Option<u64>,

    #[command(flatten)]
    depth: Depth,
}

#[derive(clap::Args)]
struct Depth {
    /// The last heap; a game stops sooner if its period is proved
    #[arg(long, value_name = "N", value_parser = number::count)]
    max_heap: u64,

    #[command(flatten)]
    long: ShardedRun,

    #[command(flatten)]
    engine: EngineFlags,
}

impl Census {
    pub(super) fn run(self, common: &Common) -> Result<()> {
        let leads = self.lead.iter().map(|lead| if lead == "4" { 4 } else { 0 }).collect_vec();
        let census = octal::Census::of_codes(self.digits, &leads, self.depth.max_heap)?;
        self.depth.run(common, self.depth.long.output(common)?, &census, Placing::ByKey, None)
    }
}

impl Solve {
    pub(super) fn run(self, common: &Common) -> Result<()> {
        let listed = self.games.as_ref().map(Report::read_census).transpose()?.map(warned);
        let rows = listed.as_ref().map(|report| report.table.typed::<CensusRow>());
        let games = self.named.into_iter().chain(rows.map_or(Ok(Vec::new()), open_games)?);
        let games = games.unique().collect_vec();
        let (count, census) = (games.len(), octal::Census::of_games(games, self.depth.max_heap)?);
        let census = self.max_rare.into_iter().fold(census, octal::Census::max_rare);

        let output = self.depth.long.output(common)?;
        let is_in_place = self.games.is_some_and(|file| destination::replaces(&output, &file));
        let placing = match rows.filter(|_| is_in_place) {
            Some(rows) => Placing::Among(in_place::check(rows, common, self.depth.long.shard)?),
            None => Placing::AsGiven,
        };
        self.depth.run(common, output, &census, placing, self.max_rare.map(|most| (most, count)))
    }
}

/// The games that a table does not know to be periodic.
fn open_games(rows: Rows<CensusRow>) -> Result<Vec<Game>> {
    if rows.iter().len() == 0 {
        return Err(Error::Invalid(format!("{} lists no games", rows.table().name())));
    }
    rows.iter()
        .filter(|&row| !CensusRow::is_periodic(row))
        .map(|row| row.required(CensusRow::code))
        .collect()
}

/// Where the rows go in the report.
enum Placing<'a> {
    ByKey,
    AsGiven,
    /// Among those of the report that is being replaced.
    Among(Rows<'a, CensusRow>),
}

impl Depth {
    /// `filter` has the value of `--max-rare` and the number of games, for the summary.
    fn run(
        &self,
        common: &Common,
        output: Output,
        census: &octal::Census,
        placing: Placing,
        filter: Option<(u64, usize)>,
    ) -> Result<()> {
        let command = format!("{} --max-heap {}", census.question(), self.max_heap);
        let (mut writer, control) = self.long.start(common, output, &command)?;
        let findings = census.run(&self.engine.apply(control.clone()))?;
        writer.qualify_question(findings.split());
        let (mut periodic, mut open) = (0, 0);
        let entries = findings.numbered_entries().inspect(|(_, entry)| {
            *(if entry.period.is_some() { &mut periodic } else { &mut open }) += 1;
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
        finish(writer, periodic + open > 0, findings.omissions(), &control)?;
        let dense = match (filter, self.long.shard) {
            (Some((most, games)), None) => {
                format!(", {} left out with more than {most} rare heaps", games - periodic - open)
            }
            _ => String::new(),
        };
        common
            .say(format_args!("{periodic} periodic, {open} open at heap {}{dense}", self.max_heap));
        Ok(())
    }
}
