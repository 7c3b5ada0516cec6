//! A second look at a heap whose guess failed after values were forgotten.
//!
//! It need not be a late rare heap, which would cost a second start. Its witnesses may be among the
//! forgotten values. Or its value may be a new power of two, which the mask is free to call common.

use itertools::Itertools;

use super::Engine;
use crate::heap::grundy::octal::moves::MAX_VALUE;

/// Splits are replayed this many at a time.
const BLOCK: u64 = 1 << 21;

/// The value of a heap, and a bound on the smaller part of each split that verified it.
pub(in crate::heap::grundy::octal) struct Recalled {
    value: u16,
    part: u64,
}

impl Engine {
    /// The value of the next heap, if it can be shown to need no new rare heap. `values` yields
    /// the exact values from a given heap on.
    pub(in crate::heap::grundy::octal) fn recall<I: Iterator<Item = u16>>(
        &self,
        values: impl Fn(u64) -> I,
    ) -> Option<Recalled> {
        let Self { tuning, moves, rare, .. } = self;
        let (heap, recent) = (self.end(), self.recent());
        let bound = self.sources().bound() as u16;
        let guess = self.guess_one(recent, heap).map_or(bound, |guess| guess.min(bound));
        (guess <= MAX_VALUE).then_some(())?;
        let is_taken = |value| moves.take.iter().any(|taken| recent[recent.len() - taken] == value);
        let mut missing = (0..guess)
            .filter(|&value| rare.space.is_rare(value, heap) && !is_taken(value))
            .collect_vec();

        // The smaller parts that every splitting move allows.
        let last = moves.smaller_part(heap - moves.longest as u64).min(tuning.recalled);
        let mut parts = values(1);
        for first in (1..=last).step_by(BLOCK as usize) {
            let count = BLOCK.min(last + 1 - first) as usize;
            let mut smaller = parts.by_ref().take(count).collect_vec();
            smaller.reverse();
            let lowest = heap - (first + (count - 1 + moves.longest) as u64);
            let larger = values(lowest).take(count + moves.longest).collect_vec();
            let gives = |value, taken: &usize| {
                tuning
                    .backend
                    .find_xor(&larger[moves.longest - taken..][..count], &smaller, value)
                    .is_some()
            };
            missing.retain(|&value| !moves.split.iter().any(|taken| gives(value, taken)));
            if missing.is_empty() {
                return Some(Recalled { value: guess, part: first + count as u64 - 1 });
            }
        }
        None
    }

    /// Adds the value that [`Engine::recall`] gave.
    pub(in crate::heap::grundy::octal) fn accept(&mut self, Recalled { value, part }: Recalled) {
        self.recalled = self.recalled.max(part);
        self.retract();
        if self.rare.space.is_rare(value, self.end()) {
            // No earlier value has this bit, so each stays as rare or common as it was.
            self.rare.space.mask ^= value;
        }
        self.store.recent.push(value);
        self.max_value = self.max_value.max(value);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::heap::grundy::octal::moves::Moves;
    use crate::heap::grundy::octal::tuning::Tuning;
    use crate::rules::{Game, definition};

    #[test]
    fn most_heaps_get_their_value_and_none_a_wrong_one() {
        for name in ["0.167", "0.104", "0.354", "grundy"] {
            let game: Game = name.parse().unwrap();
            let values =
                definition::values(&game, 3400).into_iter().map(|v| v as u16).collect_vec();
            let mut outcomes = [0, 0];
            for heap in (100..3400).step_by(7) {
                let engine =
                    Engine::from_values(Moves::of(&game), Tuning::default(), values[..heap].into());
                if engine.reach() > heap {
                    continue;
                }
                let earlier = |from| values[from as usize..heap].iter().copied();
                let found = engine.recall(earlier).map(|found| found.value);
                assert!(found.is_none_or(|value| value == values[heap]), "{name} {heap}");
                outcomes[usize::from(found.is_some())] += 1;
            }
            assert!(outcomes[1] > outcomes[0], "{name} {outcomes:?}");
        }
    }
}
