//! `mexhunt nim grid`

use itertools::Itertools;

use crate::Result;
use crate::cli::Common;
use crate::cli::quantity::Ranges;
use crate::kinds::NimGrid;
use crate::nim::{self, Grid, Solution};

/// The values that occur in Small Nim for each number of piles, players and passes
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  mexhunt nim grid --piles 1..10 --players 3..6 --passes 0..12

Each row holds for piles of every size. `theorem` is 4 or 6 where that theorem of Liu and Zhou \
covers the cell and is found to be true, and `none` where neither covers it.")]
pub(in crate::cli) struct Args {
    /// The numbers of piles, up to 10000
    #[arg(long, value_name = "RANGE")]
    piles: Ranges,

    /// The numbers of players, from 2 to 256
    #[arg(long, value_name = "RANGE")]
    players: Ranges,

    /// The numbers of passes
    #[arg(long, value_name = "RANGE", default_value = "0")]
    passes: Ranges,
}

impl Args {
    pub(super) fn run(self, common: &Common) -> Result<()> {
        for piles in self.piles.iter() {
            Grid::check_piles(piles)?;
        }
        for players in self.players.iter() {
            Solution::check_players(players)?;
        }
        nim::check_rows(self.piles.count() * self.players.count() * self.passes.count())?;
        let mut writer = common.writer()?;
        let mut grids: Vec<_> = self.players.iter().map(Grid::new).try_collect()?;
        for piles in self.piles.iter() {
            for (players, grid) in self.players.iter().zip(&mut grids) {
                grid.set_piles(piles)?;
                for passes in self.passes.iter() {
                    writer.row(&NimGrid::new(piles, players, passes, grid.cell(passes)))?;
                }
            }
        }
        writer.finish()
    }
}
