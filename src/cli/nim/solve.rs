//! `mexhunt nim solve`

use crate::Result;
use crate::cli::Common;
use crate::cli::quantity::Ranges;
use crate::kinds::NimSolve;
use crate::nim::Solution;

/// Small Nim as a finite table, for all piles and all numbers of passes
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  mexhunt nim solve --players 2..6

Start in state 0, and take the piles from the largest to the smallest. A pile of size x leads to \
entry x of `next`, or to its last entry if there are fewer. In the final state, `values` is for 0, \
1, 2, ... passes, and its last `period` entries repeat for ever.")]
pub(in crate::cli) struct Args {
    /// The numbers of players, from 2 to 256
    #[arg(long, value_name = "RANGE")]
    players: Ranges,
}

impl Args {
    pub(super) fn run(self, common: &Common) -> Result<()> {
        for players in self.players.iter() {
            Solution::check_players(players)?;
        }
        let mut writer = common.writer()?;
        for players in self.players.iter() {
            for (number, state) in Solution::new(players)?.states().iter().enumerate() {
                writer.row(&NimSolve::new(players, number, state))?;
            }
        }
        writer.finish()
    }
}
