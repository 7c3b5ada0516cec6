//! Walks along the values of a subtraction or all-but game, and forgets all but the last window.

use serde::{Deserialize, Serialize};

use super::set::Set;

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Cursor {
    /// How many values it has passed.
    pub(super) heaps: u64,
    /// The last of them: more than a window, or all.
    recent: Vec<u64>,
    #[serde(skip)]
    marks: Marks,
    #[serde(skip)]
    tally: Option<Tally>,
}

impl Cursor {
    /// The next `count` values.
    pub(super) fn advance(&mut self, set: &Set, count: usize) -> &[u64] {
        let Self { recent, marks, tally, .. } = self;
        if recent.len() > 2 * set.window + 1 {
            recent.drain(..recent.len() - set.window - 1);
        }
        for _ in 0..count {
            let members = match recent.len() >= set.window {
                true => set.members,
                false => {
                    &set.members[..set.members.partition_point(|&member| member <= recent.len())]
                }
            };
            let at_members = members.iter().map(|member| recent[recent.len() - member]);
            let value = if set.is_cofinite {
                tally.get_or_insert_with(|| Tally::new(set.window, recent)).next(at_members)
            } else if set.members.len() < 64 {
                at_members.fold(0u64, |options, value| options | 1 << value).trailing_ones().into()
            } else {
                marks.mex(at_members)
            };
            recent.push(value);
        }
        self.heaps += count as u64;
        self.last(count)
    }

    pub(super) fn last(&self, count: usize) -> &[u64] {
        &self.recent[self.recent.len() - count..]
    }
}

/// For each value, the last turn in which it was an option.
#[derive(Default)]
pub(in crate::heap) struct Marks {
    turns: Vec<u64>,
    turn: u64,
}

impl Marks {
    #[inline]
    pub(in crate::heap) fn mex(&mut self, options: impl ExactSizeIterator<Item = u64>) -> u64 {
        self.turn += 1;
        self.turns.resize(self.turns.len().max(options.len()), 0);
        let (turns, now) = (&mut self.turns[..], self.turn);
        for option in options {
            if let Some(turn) = turns.get_mut(option as usize) {
                *turn = now;
            }
        }
        turns.iter().take_while(|&&turn| turn == now).count() as u64
    }
}

/// How many heaps of an all-but game have each of the latest values.
///
/// The values so far are all those below some number, and one that is still in play has all its heaps in
/// the window. So a ring as long as the window holds them.
struct Tally {
    heaps: Vec<u32>,
    /// The least value that has not occurred.
    unused: u64,
}

impl Tally {
    fn new(window: usize, recent: &[u64]) -> Self {
        let unused = recent.iter().max().map_or(0, |largest| largest + 1);
        let mut tally = Self { heaps: vec![0; (window + 2).next_power_of_two()], unused };
        recent.iter().rev().take(window).for_each(|&value| *tally.count(value) += 1);
        tally
    }

    fn count(&mut self, value: u64) -> &mut u32 {
        let place = value as usize & (self.heaps.len() - 1);
        &mut self.heaps[place]
    }

    /// The next value, from those of the heaps that are out of its reach. It is the least that has no
    /// other heap.
    fn next(&mut self, out_of_reach: impl Iterator<Item = u64> + Clone) -> u64 {
        let mut least = self.unused;
        for value in out_of_reach.clone() {
            *self.count(value) -= 1;
            least = if *self.count(value) == 0 { least.min(value) } else { least };
        }
        out_of_reach.for_each(|value| *self.count(value) += 1);
        if least == self.unused {
            *self.count(least) = 0;
            self.unused += 1;
        }
        *self.count(least) += 1;
        least
    }
}
