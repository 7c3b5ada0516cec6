//! `mexhunt octal census` and `solve`

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{EngineFlags, Leads, check_rows, name_false_rows, open_games, read_games};
use crate::claims::{Claim, Given};
use crate::cli::long_run::ShardedRun;
use crate::cli::rows::finish;
use crate::cli::{Common, Ending, destination, old_table};
use crate::kinds::Census as CensusRow;
use crate::octal::{self, Game};
use crate::reports::Report;
use crate::table::{Kind, Output};
use crate::{Error, Result, number};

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

    /// End a game once it has more rare heaps than this, and so is costly to deepen
    #[arg(long, value_name = "COUNT", value_parser = number::count)]
    max_rare: Option<u64>,

    /// Give such a game a row, at the last power of two that it reached; this is the default
    #[arg(long, requires = "max_rare")]
    keep_dense: bool,

    #[command(flatten)]
    long: ShardedRun,

    #[command(flatten)]
    engine: EngineFlags,
}

impl Census {
    pub(super) fn run(self, common: &Common) -> Result<Ending> {
        let census =
            octal::Census::of_codes(self.digits, &self.leads.digits(), self.depth.max_heap)?;
        self.depth.run(common, self.depth.long.output(common)?, census, None, Placing::ByKey)
    }
}

impl Solve {
    pub(super) fn run(self, common: &Common) -> Result<Ending> {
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
            old_table::check(old, common, self.depth.long.shard, loss)?;
        }
        let file = old.and(output.replaced()).map(Path::to_owned);
        self.depth.run(
            common,
            output,
            census,
            listed,
            file.map_or(Placing::AsGiven, Placing::Among),
        )
    }
}

/// Where the rows go in the report.
enum Placing {
    ByKey,
    AsGiven,
    /// Among those of the file that is being replaced.
    Among(PathBuf),
}

impl Depth {
    fn run(
        &self,
        common: &Common,
        output: Output,
        census: octal::Census,
        listed: Option<Report>,
        placing: Placing,
    ) -> Result<Ending> {
        let census = self.max_rare.into_iter().fold(census, octal::Census::max_rare);
        let command = format!("{} --max-heap {}", census.question(), self.max_heap);
        let given = check_rows(listed.as_ref(), common)?;
        drop(listed);
        let (mut writer, control) = self.long.start(common, output, &command)?;
        let findings =
            census.comparing_with(Arc::clone(&given)).run(&self.engine.apply(control.clone()))?;
        writer.qualify_question(findings.split());
        let ending = name_false_rows(&given);
        let (mut periodic, mut open, mut dense) = (0, 0, 0);
        let entries = findings.numbered_entries().inspect(|(_, entry)| match entry.period {
            Some(_) => periodic += 1,
            None if entry.max_heap == self.max_heap => open += 1,
            None => dense += 1,
        });
        if let Placing::Among(file) = &placing {
            let (_lock, entries) =
                (old_table::lock(Some(file)), entries.map(|(_, it)| it).collect());
            let old = read_again(file, &findings, &given, common)
                .map_err(|cause| old_table::write_beside(file, &Report::from(&findings), cause))?;
            old_table::write_among(&mut writer, &old, &given, entries)?;
            let codes =
                old.as_census().into_iter().flat_map(|rows| rows.iter()).map(|row| row.cell(0));
            finish(writer, (codes, common), findings.omissions(), &control)?;
        } else {
            for (number, entry) in entries {
                if matches!(placing, Placing::AsGiven) {
                    writer.place_next_row(number);
                }
                writer.row(&entry.into())?;
            }
            let codes = findings.entries().map(|entry| entry.game);
            finish(writer, (codes, common), findings.omissions(), &control)?;
        }
        let dense = self.max_rare.map_or_else(String::new, |most| {
            format!(", {dense} left open sooner with more than {most} rare heaps")
        });
        common
            .say(format_args!("{periodic} periodic, {open} open at heap {}{dense}", self.max_heap));
        Ok(ending)
    }
}

/// The file that is deepened in place, as it is now. Another run may have added to it.
fn read_again(
    file: &Path,
    findings: &octal::Findings,
    given: &Given,
    common: &Common,
) -> Result<Report> {
    let now = Report::read_census(file)?;
    if now.table.schema() != CensusRow::SCHEMA {
        return Err(Error::Invalid(format!("{} has become a hunt", file.display())));
    }
    old_table::check(&now, common, None, None)?;
    let claims = now.claims()?.into_iter().filter(|claim| !given.has_refuted(claim));
    let own = findings.entries().map(|entry| Claim::of_entry(&(&entry).into(), "this run"));
    Given::agreeing(claims.chain(own).collect()).map(|_| now)
}
