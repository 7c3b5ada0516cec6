//! `mexhunt octal play`

use super::EngineFlags;
use crate::cli::Common;
use crate::cli::rows::PlayFlags;
use crate::kinds;
use crate::octal::{Game, Solution};
use crate::{Error, Result, number};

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

    /// The sizes of the heaps, or in treblecross of the boards
    #[arg(value_name = "HEAP", required = true, value_parser = number::count)]
    heaps: Vec<u64>,

    #[command(flatten)]
    flags: PlayFlags,

    /// Compute no further than this [default: the largest heap, or 1M if that is above 100M]
    #[arg(long, value_name = "N", value_parser = number::count)]
    max_heap: Option<u64>,

    #[command(flatten)]
    engine: EngineFlags,
}

impl Play {
    pub(super) fn run(self, common: &Common) -> Result<()> {
        let Self { game, mut heaps, flags, .. } = self;
        heaps.iter().try_for_each(|&heap| game.check_playable(heap))?;
        heaps.sort_unstable();
        let largest = heaps[heaps.len() - 1];
        let max_heap =
            self.max_heap.unwrap_or(if largest <= COMPUTED { largest } else { SEARCHED });
        let (writer, control) = (common.writer()?, self.engine.apply(common.control()?));
        let solution = Solution::compute(&game, max_heap.min(largest), &control)?;
        let unknown =
            |cause| Error::Invalid(format!("{game}: {cause}; try a --max-heap above {max_heap}"));
        let value = solution.sum_value(&heaps).map_err(unknown)?;
        let moves = solution.winning_moves(&heaps).map_err(unknown)?;
        let moves =
            moves.flat_map(|it| kinds::Play::spell_moves(None, it.heap, &it.leaves, &it.cells));
        let sum = (kinds::Games(vec![game.clone().into()]), heaps.clone(), value.into());
        flags.write(common, (writer, &control), sum, moves)
    }
}
