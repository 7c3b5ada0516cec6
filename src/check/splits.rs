//! What is known of the values G(a) xor G(b) with a + b equal to one total.
//!
//! A game that splits at several places meets each total at several heaps, which share this work.

use super::buffer::ValueBuffer;
use super::game::Game;
use super::marks::Marks;
use super::saved::{Reader, Writer};

#[derive(Clone)]
pub(super) struct Splits {
    /// At least 2, or 0 while this is not in use.
    pub(super) total: u64,
    /// Marks the values of the splits that have been looked at, and nothing else. Those are all the
    /// splits with a rare part, and all whose smaller part is at most `scanned`.
    pub(super) found: Marks,
    scanned: usize,
}

impl Splits {
    pub(super) fn unused(width: usize) -> Self {
        Self { total: 0, found: Marks::new(width), scanned: 0 }
    }

    /// Starts on `total` by looking at every split with a rare part. None if one is not held.
    pub(super) fn start(
        &mut self,
        total: u64,
        game: &Game,
        buffer: &ValueBuffer,
        rare: &[(u64, u16)],
    ) -> Option<()> {
        let (_, last) = buffer.ends(total);
        // The rare heaps are in order, and soon all are smaller than the total.
        let parts = &rare[..rare.iter().rposition(|&(part, _)| part < total).map_or(0, |i| i + 1)];
        if parts.last().is_some_and(|&(part, _)| part > last.len() as u64) {
            return None;
        }
        let option = |&(part, value): &(u64, u16)| value ^ last[last.len() - part as usize];
        (self.total, self.scanned) = (total, 0);
        self.found.clear();
        if game.allows_equal_parts() {
            self.found.extend(parts.iter().map(option));
        } else {
            self.found.extend(parts.iter().filter(|&&(part, _)| 2 * part != total).map(option));
        }
        Some(())
    }

    /// The number of splits, which is also the greatest smaller part.
    fn count(&self, game: &Game) -> u64 {
        if game.allows_equal_parts() { self.total / 2 } else { (self.total - 1) / 2 }
    }

    pub(super) fn is_complete(&self, game: &Game) -> bool {
        self.scanned as u64 >= self.count(game)
    }

    /// Looks at some more splits, and says how many: 0 if no more exist or the next is not held.
    pub(super) fn scan_more(&mut self, game: &Game, buffer: &ValueBuffer) -> u64 {
        let (first, last) = buffer.ends(self.total);
        let reach = self.count(game).min((first.len() - 1).min(last.len()) as u64) as usize;
        let done = self.scanned;
        if done >= reach {
            return 0;
        }
        self.scanned = reach.min(done + 24 + done / 4);
        let smaller = &first[done + 1..=self.scanned];
        let larger = &last[last.len() - self.scanned..last.len() - done];
        self.found.extend(smaller.iter().zip(larger.iter().rev()).map(|(a, b)| a ^ b));
        smaller.len() as u64
    }

    pub(super) fn store(&self, out: &mut Writer) {
        out.numbers(&[self.total, self.scanned as u64]);
        self.found.store(out);
    }

    pub(super) fn load(data: &mut Reader, width: usize) -> Option<Self> {
        Some(Self {
            total: data.number()?,
            scanned: data.number()?,
            found: Marks::load(data, width)?,
        })
    }
}
