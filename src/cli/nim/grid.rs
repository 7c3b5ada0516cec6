//! `mexhunt nim grid`

use itertools::Itertools;

use super::{Variant, row_memory};
use crate::Result;
use crate::cli::Common;
use crate::cli::quantity::Ranges;
use crate::nim::{self, Grid};
use crate::reports::nim::NimGrid;
use crate::table::Kind;

/// The values that occur in Small Nim or Last Nim for each number of piles, players and passes
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  mexhunt nim grid --piles 1..10 --players 3..6 --passes 0..12
  mexhunt nim grid --game last --alliance li --piles 1..6 --players 3 --passes 0..5 --across passes

Each row holds for piles of every size. `theorem` is 4 or 6 where that theorem of Liu and Zhou \
covers the cell and is found to be true, and `none` where neither covers it.")]
pub(in crate::cli) struct Args {
    /// The numbers of piles, up to 10000
    #[arg(long, value_name = "RANGE")]
    piles: Ranges,

    /// The numbers of players, from 2 to 256, unless an alliance matrix gives one
    #[arg(long, value_name = "RANGE")]
    players: Option<Ranges>,

    /// The numbers of passes
    #[arg(long, value_name = "RANGE", default_value = "0")]
    passes: Ranges,

    #[command(flatten)]
    variant: Variant,
}

impl Args {
    pub(super) fn run(self, common: &Common) -> Result<()> {
        for piles in self.piles.iter() {
            Grid::check_piles(piles)?;
        }
        let rules = self.variant.rules_to_solve(self.players.as_ref(), common)?;
        let rows = self.piles.count() * rules.len() as u128 * self.passes.count();
        nim::check_rows(rows)?;
        let output = common.output_sparing(self.variant.player_args.file())?;
        let grid =
            |rules| Grid::of(rules, self.variant.player_args.first_player, self.piles.greatest());
        let mut grids: Vec<_> = rules.iter().map(grid).try_collect()?;
        let alliance = &rules[rules.len() - 1].alliance;
        let length = row_memory::length(0..alliance.players()) + row_memory::length([alliance]);
        row_memory::require(&common.style_for(&output), rows, length)?;
        let mut writer = common.writer_in(
            if rules[0].is_liu_and_zhou() { NimGrid::USUAL } else { NimGrid::SCHEMA },
            output,
        )?;
        for piles in self.piles.iter() {
            for grid in &mut grids {
                grid.set_piles(piles)?;
                for passes in self.passes.iter() {
                    writer.row(&NimGrid::new(&grid.solution, piles, passes, grid.cell(passes)))?;
                }
            }
        }
        writer.finish()
    }
}
