//! Brings back values that were verified and then forgotten. Guessing again is enough for that.

use super::Engine;
use super::guess::Guesser;
use crate::octal::tuning::Tuning;

const STRETCH: usize = 1 << 14;

/// Yields the values from some heap on. They are exact only below the engine's end.
pub(in crate::octal) struct Replay {
    tuning: Tuning,
    guesser: Guesser,
    reach: u64,
    /// The heap after the last one that was guessed.
    end: u64,
    ready: std::vec::IntoIter<u16>,
}

impl Engine {
    /// The values from heap 0 to the first that was forgotten.
    pub(in crate::octal) fn first_values(&self) -> impl Iterator<Item = u16> {
        self.store.mirror.iter().rev().copied()
    }

    /// Replays from heap `end`, given the values of the [`Engine::reach`] heaps before it.
    pub(in crate::octal) fn replay(&self, window: &[u16], end: u64) -> Replay {
        let mut guesser = Guesser::default();
        guesser.catch_up(
            self.tuning.backend,
            &self.rare,
            &self.moves,
            end - window.len() as u64,
            window,
        );
        let reach = window.len() as u64;
        Replay { tuning: self.tuning, guesser, reach, end, ready: Vec::new().into_iter() }
    }
}

impl Iterator for Replay {
    type Item = u16;

    fn next(&mut self) -> Option<u16> {
        if self.ready.len() == 0 {
            if self.guesser.bytes() as u64 > 4 * self.reach {
                self.guesser.slide(self.end - self.reach);
            }
            self.ready = self.guesser.guess(&self.tuning, STRETCH, 1).into_iter();
            self.end += self.ready.len() as u64;
        }
        self.ready.next()
    }
}
