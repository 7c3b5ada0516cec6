//! Verifies a guess whose only witnesses are among the forgotten values, by replaying those.
//!
//! That happens now and then at an unusually large value, and must not cost a second start.

use itertools::Itertools;

use super::Engine;

/// Splits are replayed this many at a time. Past `FURTHEST`, the heap is taken for a rare one.
const BLOCK: u64 = 1 << 21;
const FURTHEST: u64 = 1 << 28;

impl Engine {
    /// The value of the next heap, if it can be shown to be common. `values` yields the exact
    /// values from a given heap on.
    pub(in crate::octal) fn verify_from_afar<I: Iterator<Item = u16>>(
        &self,
        values: impl Fn(u64) -> I,
    ) -> Option<u16> {
        let Self { kernel, moves, rare, .. } = self;
        let (heap, recent) = (self.end(), self.recent());
        let guess = self.replay(recent, heap).next()?;
        let is_taken = |value| moves.take.iter().any(|taken| recent[recent.len() - taken] == value);
        let mut missing = (0..guess)
            .filter(|&value| rare.space.is_rare(value, heap) && !is_taken(value))
            .collect_vec();

        // The smaller parts that every splitting move allows.
        let last = moves.smaller_part(heap - moves.longest as u64).min(FURTHEST);
        let mut parts = values(1);
        for first in (1..=last).step_by(BLOCK as usize) {
            let count = BLOCK.min(last + 1 - first) as usize;
            let mut smaller = parts.by_ref().take(count).collect_vec();
            smaller.reverse();
            let lowest = heap - (first + (count - 1 + moves.longest) as u64);
            let larger = values(lowest).take(count + moves.longest).collect_vec();
            let gives = |value, taken: &usize| {
                kernel
                    .find_xor(&larger[moves.longest - taken..][..count], &smaller, value)
                    .is_some()
            };
            missing.retain(|&value| !moves.split.iter().any(|taken| gives(value, taken)));
            if missing.is_empty() {
                return Some(guess);
            }
        }
        None
    }

    /// Adds the value that [`Engine::verify_from_afar`] gave.
    pub(in crate::octal) fn accept(&mut self, value: u16) {
        self.retract();
        self.store.recent.push(value);
        self.max_value = self.max_value.max(value);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::octal::kernel::Kernel;
    use crate::octal::{Game, definition};

    #[test]
    fn common_heaps_get_their_value_and_rare_ones_none() {
        for name in ["0.167", "0.104", "0.354", "grundy"] {
            let game: Game = name.parse().unwrap();
            let values =
                definition::values(&game, 3400).into_iter().map(|v| v as u16).collect_vec();
            let mut outcomes = [0, 0];
            for heap in (100..3400).step_by(7) {
                let engine =
                    Engine::from_values(game.moves(), Kernel::fastest(), values[..heap].into());
                if engine.reach() > heap {
                    continue;
                }
                let found =
                    engine.verify_from_afar(|from| values[from as usize..heap].iter().copied());
                let is_common = !engine.rare.space.is_rare(values[heap], heap as u64);
                assert!(
                    found.is_none() || is_common && found == Some(values[heap]),
                    "{name} {heap}"
                );
                outcomes[usize::from(found.is_some())] += 1;
            }
            assert!(outcomes[1] > outcomes[0], "{name} {outcomes:?}");
        }
    }
}
