//! `mexhunt nim solve`

use itertools::Itertools;

use super::{Variant, row_memory};
use crate::Result;
use crate::cli::Common;
use crate::cli::quantity::Ranges;
use crate::nim::{self, Solution, SolutionState};
use crate::reports::nim::NimSolve;
use crate::table::{Kind, Output, Schema};

/// Small Nim or Last Nim as a finite table, for all piles and all numbers of passes
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  mexhunt nim solve --players 2..6
  mexhunt nim solve --alliance li --players 3

Start in state 0, and take the piles from the largest to the smallest, or in Last Nim from the first \
to the last. A pile of size x leads to entry x of `next`, or to its last entry if there are fewer. In \
the final state, `values` is for 0, 1, 2, ... passes, and its last `period` entries repeat for ever.")]
pub(in crate::cli) struct Args {
    /// The numbers of players, from 2 to 256, unless an alliance matrix gives one
    #[arg(long, value_name = "RANGE")]
    players: Option<Ranges>,

    #[command(flatten)]
    variant: Variant,
}

impl Args {
    pub(super) fn run(self, common: &Common) -> Result<()> {
        let rules = self.variant.rules_to_solve(self.players.as_ref(), common)?;
        let output = common.output_sparing(self.variant.player_args.file())?;
        let solutions =
            rules.iter().map(|rules| Solution::of(rules, self.variant.player_args.first_player));
        if rules[0].is_liu_and_zhou() {
            return write(common, output, solutions, NimSolve::USUAL);
        }
        // These can be refused, and that should come before any row.
        let solutions: Vec<_> = solutions.try_collect()?;
        write(common, output, solutions.into_iter().map(Ok), NimSolve::SCHEMA)
    }
}

fn write(
    common: &Common,
    output: Output,
    solutions: impl Iterator<Item = std::result::Result<Solution, nim::Error>>,
    form: &'static Schema,
) -> Result<()> {
    let (style, mut rows, mut longest) = (common.style_for(&output), 0, 0);
    let mut writer = common.writer_in(form, output)?;
    for solution in solutions {
        let solution = solution?;
        let numbers =
            |it: &SolutionState| (it.preperiod() + it.period()) as usize + it.example().len();
        let most = solution.states().iter().map(numbers).max().unwrap_or(0);
        rows += solution.states().len() as u128;
        longest = longest.max(most * row_memory::length([solution.players()]));
        row_memory::require(
            &style,
            rows,
            longest + row_memory::length([&solution.rules.alliance]),
        )?;
        for (number, state) in solution.states().iter().enumerate() {
            writer.row(&NimSolve::new(&solution, number, state))?;
        }
    }
    writer.finish()
}
