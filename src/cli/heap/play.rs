//! `mexhunt heap play`

use itertools::Itertools;

use crate::cli::Common;
use crate::cli::octal::EngineFlags;
use crate::cli::rows::PlayFlags;
use crate::heap::{self, Game};
use crate::{Error, Result, kinds, number};

/// Say who wins a sum of heaps, of one game or of several, and list the winning moves
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  mexhunt heap play lasker 3 5 8
  mexhunt heap play 0.3F 10^18 + kayles 5 7 + 'S(2,4,7)' 100 --max-moves 3")]
pub(in crate::cli) struct Play {
    /// A game and the sizes of its heaps, with + before each further game
    #[arg(value_name = "GAME HEAP", required = true)]
    sum: Vec<String>,

    #[command(flatten)]
    flags: PlayFlags,

    /// Compute no further than this [default: the largest heap, unless that is out of reach]
    #[arg(long, value_name = "N", value_parser = number::count)]
    max_heap: Option<u64>,

    #[command(flatten)]
    engine: EngineFlags,
}

/// A word with a point, such as `4.5M`, could be a game whose `+` was forgotten.
fn size(word: &str) -> Result<u64> {
    match (number::count(word), word.parse::<Game>().is_ok()) {
        (Ok(heap), is_game) if !is_game || !word.contains('.') => Ok(heap),
        (_, true) => Err(Error::Invalid(format!("`{word}` is a game: put + before it"))),
        (heap, false) => heap.map_err(|cause| Error::Invalid(format!("heap `{word}`: {cause}"))),
    }
}

impl Play {
    /// Each heap with its game: the games as they first come, and the heaps of each in ascending order.
    fn heaps(&self) -> Result<Vec<(Game, u64)>> {
        let mut sum = Vec::new();
        for term in self.sum.split(|word| word == "+") {
            let [game, heaps @ ..] = term else {
                return Err(Error::invalid("a + must stand between two games"));
            };
            let game: Game = game.parse()?;
            if heaps.is_empty() {
                return Err(Error::Invalid(format!("give the heaps of {}", game.short_name())));
            }
            for word in heaps {
                sum.push((game.clone(), size(word)?));
            }
        }
        let games = sum.iter().map(|(game, _)| game.clone()).unique().collect_vec();
        sum.sort_by_cached_key(|(game, heap)| (games.iter().position(|it| it == game), *heap));
        Ok(sum)
    }

    pub(super) fn run(self, common: &Common) -> Result<()> {
        let sum = self.heaps()?;
        let (writer, control) = (common.writer()?, self.engine.apply(common.control()?));
        // One more move shows whether there are more.
        let wanted = (self.flags.max_moves as usize).saturating_add(1);
        let play = heap::play(&sum, self.max_heap, wanted, &control)?;
        let (games, heaps): (Vec<_>, _) = sum.into_iter().unzip();
        let is_mixed = !games.iter().all_equal();
        let moves = play.moves.iter();
        let moves = moves.flat_map(|it| {
            kinds::Play::spell_moves(is_mixed.then_some(&it.game), it.heap, &it.leaves, &it.cells)
        });
        self.flags.write(
            common,
            (writer, &control),
            (kinds::Games(games), heaps, play.value),
            moves,
        )
    }
}
