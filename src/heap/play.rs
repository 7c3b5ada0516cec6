//! Who wins a sum of heaps, which may be of different games, and how.

use hashbrown::HashMap;
use itertools::Itertools;

use super::Game;
use super::finding::Finding;
use super::game::Rule;
use super::moves::moves_to;
use super::sequence::Sequence;
use super::stream::stream_within;
use crate::batch::{Batch, Context};
use crate::{Control, Error, Result, octal};

/// The outcome of a sum of heaps.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Play {
    /// The nim-value. The player to move wins exactly when it is not zero.
    pub value: u64,
    /// Moves that leave the value zero: by heap as given, then by counters taken, then by parts.
    pub moves: Vec<Move>,
}

/// A move in one heap of a sum.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Move {
    /// The game of the heap.
    pub game: Game,
    /// Its size before the move.
    pub heap: u64,
    /// The heaps that take its place, in ascending order.
    pub leaves: Vec<u64>,
    /// In Treblecross, each cell whose marking is this move, counted from 1. Otherwise it is empty.
    pub cells: Vec<u64>,
}

/// Solves a sum of heaps, each given with its game, and finds up to `max_moves` winning moves.
///
/// Each game is computed up to its largest heap or to a proof, and no further than `max_heap`. With none,
/// a game whose largest heap is out of reach is searched for a pattern only for some seconds' worth of heaps.
///
/// # Errors
///
/// If a heap is above those that were computed, and they prove no pattern.
///
/// ```
/// use mexhunt::{Control, heap};
///
/// let sum = [("nim".parse()?, 1_000_000_000), ("kayles".parse()?, 5)];
/// let play = heap::play(&sum, None, 10, &Control::default())?;
/// assert_eq!((play.moves[0].heap, &play.moves[0].leaves[..]), (1_000_000_000, &[4][..]));
/// # Ok::<(), mexhunt::Error>(())
/// ```
pub fn play(
    sum: &[(Game, u64)],
    max_heap: Option<u64>,
    max_moves: usize,
    control: &Control,
) -> Result<Play> {
    for (game, heap) in sum {
        game.as_octal().map_or(Ok(()), |game| game.check_playable(*heap))?;
    }
    Batch::plain(control)?.run_one("the sum", |context| {
        let (mut sequences, mut values) = (HashMap::new(), Vec::new());
        for (game, heap) in sum {
            if !sequences.contains_key(game) {
                let heaps = sum.iter().filter(|other| other.0 == *game).map(|other| other.1);
                sequences.insert(game, solve(game, heaps.fold(0, u64::max), max_heap, context)?);
            }
            values.push(sequences[game].value(*heap).ok_or_else(|| game.overflow())?);
        }
        let (value, mut moves) = (values.iter().fold(0, |sum, value| sum ^ value), Vec::new());
        for ((game, heap), own) in sum.iter().zip(values).filter(|_| value != 0).unique() {
            let wanted = max_moves - moves.len();
            let found = moves_to(game, &sequences[game], (*heap, own ^ value), wanted, context)?;
            moves.extend(found.into_iter().map(|leaves| Move {
                game: game.clone(),
                heap: *heap,
                cells: game.as_octal().map_or_else(Vec::new, |game| game.cells(*heap, &leaves)),
                leaves,
            }));
        }
        Ok(Play { value, moves })
    })
}

/// A sequence that has the value of the `largest` heap.
fn solve(game: &Game, largest: u64, max_heap: Option<u64>, context: &Context) -> Result<Sequence> {
    let (in_reach, searched) = match game.0 {
        Rule::Code { .. } => (1 << 16, 1 << 13),
        Rule::Squares => (100_000_000, 0),
        Rule::Octal(_) => (100_000_000, 1_000_000),
        Rule::Subtraction(_) | Rule::AllBut(_) => (100_000_000, 100_000_000),
    };
    let bound =
        largest.min(max_heap.unwrap_or(if largest <= in_reach { largest } else { searched }));
    let mut sequence = match game.0 {
        Rule::Code { .. } | Rule::Squares => Sequence::compute(game, bound, context)?,
        _ => Sequence {
            values: Vec::new(),
            outlook: Finding::compute(game, bound, context)?.outlook,
        },
    };
    let pattern = sequence.outlook.proved();
    if pattern.is_none() && bound < largest {
        let (game, cause) = (game.short_name(), octal::Error::Unknown { heap: largest });
        return Err(Error::Invalid(format!("{game}: {cause}; try a --max-heap above {bound}")));
    }
    // The other games have kept no values.
    if sequence.values.is_empty() {
        let last = pattern.map_or(bound, |pattern| pattern.cycle_end() - 1);
        if last >= context.memory() / size_of::<u64>() as u64 {
            return Err(game.out_of_memory(last));
        }
        sequence.values.reserve_exact(last as usize + 1);
        stream_within(context, game, 0..=last, &mut |_, values| {
            sequence.values.extend(values);
            Ok(())
        })?;
    }
    Ok(sequence)
}
