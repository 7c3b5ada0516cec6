//! `mexhunt octal play`

use super::Engine;
use crate::cli::{Common, number};
use crate::error::{Error, Result};
use crate::jobs::pace::compute;
use crate::octal::{self, Game, Move, Solution};
use crate::report::kind::OCTAL_PLAY;
use crate::report::{cells, spaced};

/// Heaps up to this size are computed without being asked.
const COMPUTED: u64 = 100_000_000;
/// For larger ones, a period is looked for this far.
const SEARCHED: u64 = 1_000_000;

/// Say who wins a sum of heaps, and list the winning moves
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  mexhunt octal play kayles 3 5 8\n  mexhunt octal play 0.07 1e18 --max-moves 3"
)]
pub(in crate::cli) struct Play {
    /// A code or a name
    game: Game,

    /// The sizes of the heaps
    #[arg(value_name = "HEAP", required = true, value_parser = number::count)]
    heaps: Vec<u64>,

    /// List at most this many winning moves
    #[arg(long, value_name = "COUNT", default_value = "100", value_parser = clap::value_parser!(u32).range(1..))]
    max_moves: u32,

    /// Compute no further than this [default: the largest heap, or 1M if that is above 100M]
    #[arg(long, value_name = "N", value_parser = number::count)]
    max_heap: Option<u64>,

    #[command(flatten)]
    engine: Engine,
}

impl Play {
    pub(super) fn run(mut self, common: &Common) -> Result<()> {
        if !self.game.has_moves() {
            return Err(Error::invalid(octal::Error::NoMoves));
        }
        self.heaps.sort_unstable();
        let largest = self.heaps[self.heaps.len() - 1];
        let max_heap =
            self.max_heap.unwrap_or(if largest <= COMPUTED { largest } else { SEARCHED });
        let mut report = common.report(&OCTAL_PLAY)?;
        let resources = self.engine.resources().keeping_all();
        let mut has_more = false;
        common.batch()?.run_single(&self.game.to_string(), |context| {
            let solution = Solution::from_sequence(&compute(
                context,
                &resources,
                &self.game,
                max_heap.min(largest),
            )?);
            let unknown = |cause| {
                Error::Invalid(format!("{}: {cause}; try a --max-heap above {max_heap}", self.game))
            };
            let value = solution.sum_value(&self.heaps).map_err(unknown)?;
            let (position, winner) =
                (spaced(&self.heaps), if value == 0 { "previous" } else { "next" });
            let mut row = |text: String| match context.must_stop() {
                true => Err(context.interruption()),
                false => report.row(&cells![self.game, position, text, value, winner]),
            };
            if value == 0 {
                return row(String::new());
            }
            let mut moves = solution.winning_moves(&self.heaps).map_err(unknown)?;
            moves.by_ref().take(self.max_moves as usize).map(describe).try_for_each(row)?;
            has_more = moves.next().is_some();
            Ok(())
        })?;
        report.finish()?;
        if has_more {
            common.say(format_args!(
                "there are more winning moves than --max-moves {}",
                self.max_moves
            ));
        }
        Ok(())
    }
}

fn describe(Move { heap, leaves }: Move) -> String {
    format!("{heap} -> {}", if leaves.is_empty() { "0".to_owned() } else { spaced(leaves) })
}
