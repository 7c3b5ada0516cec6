//! Finds the checkpoints in which version 0.1.0 saved wrong values.
//!
//! That version could lose the option 0 in Grundy's game, under a space in which the heap's parity
//! counts. It chose such a space only when it went on from a few dozen heaps, and chose again before
//! heap 1000. So a sequence that is right that far is right throughout.

use std::cell::Cell;
use std::ops::RangeInclusive;

use itertools::Itertools;

use super::game::Rule;
use super::sequence::Sequence;
use super::tally::Tally;
use super::{Game, definition};
use crate::batch::{Context, Saved};

/// How many values are compared with the definition, or with a tally.
const COMPARED: usize = 2048;

/// Whether the fault can have touched this line. Such an outcome is never reused: the unit runs
/// again, which costs nothing if it has a sound snapshot.
pub(super) fn is_suspect<T>(game: &Game, saved: &Saved<T>) -> bool {
    saved.writer.is_none() && game.0 == Rule::Grundy
}

pub(super) fn has_sound_values(sequence: &Sequence) -> bool {
    let defined = definition::values(sequence.game(), COMPARED);
    sequence.values(0).zip(defined).all(|(saved, defined)| u32::from(saved) == defined)
}

/// A spoilt sequence that started again has the right values, and still its old counts.
pub(super) fn has_sound_tally(
    sequence: &Sequence,
    tally: &Tally,
    heaps: &RangeInclusive<u64>,
) -> bool {
    let first = *heaps.start();
    if first >= sequence.known() {
        return *tally == Tally::default();
    }
    let mut start = Tally::default();
    start.add(first, &sequence.values(first).take(COMPARED).collect_vec(), heaps);
    start.histogram().all(|(value, at)| tally.of(value).first_heap == at.first_heap)
}

/// Tells the user, once for a unit.
#[derive(Default)]
pub(super) struct Notice(Cell<bool>);

impl Notice {
    pub(super) fn give(&self, context: &Context) {
        if !self.0.replace(true) {
            context.control().warn(
                "mexhunt 0.1.0 saved wrong values of grundy in this checkpoint, so that game is \
                 computed again: do not use its earlier rows",
            );
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::octal::space::Space;
    use crate::octal::tuning::Tuning;

    fn grundy(end: u64) -> Sequence {
        let mut sequence = Sequence::new(&"grundy".parse().unwrap(), Tuning::default());
        while sequence.known() < end {
            sequence.step(end, 1, |_, _| ()).unwrap();
        }
        sequence
    }

    /// Later, the best space has about 1,300 rare heaps in all, and one with parity leaves half.
    #[test]
    fn parity_makes_the_sparsest_space_only_at_the_very_start() {
        let sequence = grundy(10_000);
        let (values, moves) = (sequence.values(0).collect_vec(), sequence.game().moves());
        let last =
            (1..values.len()).rfind(|&end| Space::fit(&values[..end], &moves).0.phase.is_some());
        assert!(last.is_some_and(|last| last < 100), "{last:?}");
    }

    #[test]
    fn a_tally_of_other_values_is_not_sound() {
        let (sequence, heaps) = (grundy(3000), 2500..=9000);
        let is_sound = |shift| {
            let mut tally = Tally::default();
            tally.add(0, &sequence.values(shift).collect_vec(), &heaps);
            has_sound_tally(&sequence, &tally, &heaps)
        };
        assert_eq!([0, 1].map(is_sound), [true, false]);
    }
}
