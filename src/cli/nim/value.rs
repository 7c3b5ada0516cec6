//! `mexhunt nim value`

use std::io::{IsTerminal, stdin};
use std::path::{Path, PathBuf};

use super::Variant;
use super::input::Numbers;
use crate::cli::Common;
use crate::cli::number::{self, Ranges};
use crate::error::{Error, Result};
use crate::nim::Analysis;
use crate::report::{cells, kind, spaced};

/// The value, the winner and the best moves of one position
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  mexhunt nim value --players 3 --passes 1 2 5 5
  mexhunt nim value --players 5 --passes 10^18 --file piles.txt
  mexhunt nim value --game nim --alliance li --players 2 --passes 1 --line 3 5 7

The move 7->2 lowers a pile of 7 to 2, and 7->2..5 stands for four such moves.")]
pub(in crate::cli) struct Args {
    /// The sizes of the piles; without any, they are read from stdin
    #[arg(value_name = "PILE", value_parser = number::count, allow_negative_numbers = true)]
    piles: Vec<u64>,

    /// Read the piles from this file
    #[arg(long, value_name = "FILE", conflicts_with = "piles")]
    file: Option<PathBuf>,

    /// The number of players, unless an alliance matrix gives it
    #[arg(long, value_name = "N", value_parser = number::count)]
    players: Option<u64>,

    /// The passes that are left, for all the players together
    #[arg(long, value_name = "S", default_value = "0", value_parser = number::count)]
    passes: u64,

    /// Add a column with a whole game of best moves
    #[arg(long)]
    line: bool,

    #[command(flatten)]
    variant: Variant,
}

impl Args {
    pub(super) fn run(self, common: &Common) -> Result<()> {
        let rules = self.variant.rules(self.players.map(Ranges::from).as_ref(), common)?.remove(0);
        let mut report =
            common.report(if self.line { &kind::NIM_LINE } else { &kind::NIM_VALUE })?;
        let first_player = self.variant.first_player;
        let position = rules.position(self.read_piles(common)?, self.passes, first_player)?;
        let analysis = Analysis::new(&rules, &position)?;
        let mut row = Vec::from(cells![
            rules.game,
            rules.alliance,
            first_player,
            position.piles().len(),
            rules.players(),
            self.passes,
            spaced(position.piles()),
            analysis.value(),
            analysis.winner(),
            spaced(analysis.best_moves()),
        ]);
        if self.line {
            row.push(spaced(analysis.line()?));
        }
        report.row(&row)?;
        report.finish()
    }

    fn read_piles(&self, common: &Common) -> Result<Vec<u64>> {
        let file = match &self.file {
            Some(file) => file,
            None if !self.piles.is_empty() => return Ok(self.piles.clone()),
            None if !stdin().is_terminal() => Path::new("-"),
            None => return Err(Error::invalid("give the piles, or --file FILE")),
        };
        Numbers::read(file, common)?.into_piles()
    }
}
