//! `mexhunt octal census` and `solve`

use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::Engine;
use crate::cli::options::ShardedRun;
use crate::cli::{Common, number};
use crate::error::{Error, Result};
use crate::jobs::{census, rows};
use crate::octal::Game;
use crate::octal::census::{Classes, Roster};
use crate::report::kind::OCTAL_CENSUS;
use crate::report::{Table, text};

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
    search: Search,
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

    /// Also the open rows of this census, or the games on this file's lines
    #[arg(long, value_name = "FILE")]
    games: Option<PathBuf>,

    /// Leave out a game once it has more rare heaps than this, and so is costly to deepen
    #[arg(long, value_name = "COUNT", value_parser = number::count)]
    max_rare: Option<u64>,

    #[command(flatten)]
    search: Search,
}

#[derive(clap::Args)]
struct Search {
    /// The last heap; a game stops sooner if its period is proved
    #[arg(long, value_name = "N", value_parser = number::count)]
    max_heap: u64,

    #[command(flatten)]
    long: ShardedRun,

    #[command(flatten)]
    engine: Engine,
}

impl Census {
    pub(super) fn run(self, common: &Common) -> Result<()> {
        let leads = self
            .lead
            .iter()
            .map(|lead| if lead == "4" { 4 } else { 0 })
            .sorted()
            .dedup()
            .collect_vec();
        let question =
            format!("octal census --digits {} --lead {}", self.digits, leads.iter().join(","));
        self.search.run(common, Roster::Codes { leads, digits: self.digits }, None, &question)
    }
}

impl Solve {
    pub(super) fn run(self, common: &Common) -> Result<()> {
        let listed = self.games.as_deref().map_or(Ok(Vec::new()), read_games)?;
        let games = self.named.into_iter().chain(listed).unique().collect_vec();
        let filter = self.max_rare.map_or_else(String::new, |most| format!(" --max-rare {most}"));
        let question = format!("octal solve {}{filter}", describe(&games));
        let max_rare = self.max_rare.map(|most| usize::try_from(most).unwrap_or(usize::MAX));
        self.search.run(common, Roster::Listed(games), max_rare, &question)
    }
}

impl Search {
    fn run(
        self,
        common: &Common,
        roster: Roster,
        max_rare: Option<usize>,
        question: &str,
    ) -> Result<()> {
        let max_heap = self.max_heap;
        let is_sorted = matches!(roster, Roster::Codes { .. });
        let (mut report, batch) =
            self.long.start(common, &OCTAL_CENSUS, question, &format!("--max-heap {max_heap}"))?;
        let classes = Classes::new(roster).map_err(Error::invalid)?;
        let census =
            census::Census { classes, max_heap, max_rare, resources: self.engine.resources() };
        let (mut periodic, mut open) = (0, 0);
        for (number, finding) in census.run(&batch)?.enumerate() {
            let Some(finding) = finding else { continue };
            if !is_sorted {
                report.place_next_row(number);
            }
            report.row(&rows::census(&census.classes.roster().game(number), finding, max_heap)?)?;
            *(if finding.period.is_some() { &mut periodic } else { &mut open }) += 1;
        }
        report.finish()?;
        let dense = match (max_rare, self.long.shard) {
            (Some(most), None) => {
                let dropped = census.classes.roster().len() - periodic - open;
                format!(", {dropped} left out with more than {most} rare heaps")
            }
            _ => String::new(),
        };
        common.say(format_args!("{periodic} periodic, {open} open at heap {max_heap}{dense}"));
        Ok(())
    }
}

/// The games by name, or by a checksum of their names if there are many.
pub(super) fn describe(games: &[Game]) -> String {
    match games.iter().join(" ") {
        names if names.len() <= 120 => names,
        names => format!(
            "({} games with checksum {:08x})",
            games.len(),
            crc32fast::hash(names.as_bytes())
        ),
    }
}

fn read_games(path: &Path) -> Result<Vec<Game>> {
    let table = Table::parse_listing(path.display().to_string(), text::read(path)?, &OCTAL_CENSUS)?;
    table.require(&["code"])?;
    table.require_unique_keys()?;
    if table.rows().len() == 0 {
        return Err(Error::Invalid(format!("{} lists no games", table.name())));
    }
    let open = table
        .rows()
        .filter(|row| row.text("status") != "periodic" && row.text("period").is_empty());
    open.map(|row| row.text("code").parse().map_err(|cause| row.error(cause))).collect()
}
