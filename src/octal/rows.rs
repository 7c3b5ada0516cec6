//! The rows that one sequence gives, for any code of its distinct game and at any bound that it reaches.

use serde::{Deserialize, Serialize};

use super::Game;
use super::census::{Entry, Member};
use super::pace::tuning;
use super::sequence::Sequence;
use super::space::Space;
use super::summary::Summary;
use super::tally::Tally;
use crate::batch::Context;

/// From this many values on, counting them all again would be a real part of a sparse game's time.
const RECOUNTED: u64 = 1 << 20;
/// A heap costs about this many splits for each rare heap, and for each of so many besides.
const SPLITS_PER_RARE_HEAP: f64 = 2.0;
const OVERHEAD: usize = 100;

/// The rare heaps of a game from heap 0 to a bound, as [`Stats`](crate::octal::Stats) counts them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Rarity {
    /// A value is rare when it has an even number of these bits.
    pub mask: u16,
    /// Whether the heap's parity counts as one more bit.
    pub parity: bool,
    /// How many heaps have a rare value.
    pub rare_heaps: u64,
    /// The last of them.
    pub last_rare_heap: Option<u64>,
}

/// The digest of `to` zeros and then `count` values, from that of `from` zeros and those values.
pub(crate) fn shift_digest(crc32: u32, count: u64, from: u64, to: u64) -> u32 {
    let zeros = |count: u64| Summary::of(&vec![0; count as usize]);
    zeros(to).then(Summary { crc32, max_value: 0 }.after(zeros(from), count), count).crc32
}

impl Sequence {
    /// A game's first `end` values, or fewer if they prove a period, hit a limit, or cost more than so
    /// many splits.
    pub(crate) fn while_cheap(
        game: &Game,
        end: u64,
        splits: f64,
        context: &Context,
    ) -> crate::Result<Self> {
        let mut sequence = Self::new(game, tuning(context));
        let cost = |it: &Self| {
            it.known() as f64 * (it.rare_heaps().1.len() + OVERHEAD) as f64 * SPLITS_PER_RARE_HEAP
        };
        while sequence.known() < end && sequence.period().is_none() && cost(&sequence) <= splits {
            context.poll()?;
            if sequence.step(end, 1, |_, _| ()).is_err() {
                break;
            }
        }
        Ok(sequence)
    }

    /// A code of the same distinct game, unless its values start with fewer zeros than these do.
    fn member(&self, code: &Game) -> Option<Member> {
        let shift = code.standard_form().1.checked_sub(self.game().standard_form().1)?;
        Some(Member { number: 0, game: code.clone(), shift })
    }

    /// How many values settle the row of such a code at a bound, if they prove no period sooner. A code
    /// that is shorter than the sequence's own can prove a period a few heaps before it.
    pub(crate) fn values_needed(&self, code: &Game, max_heap: u64) -> Option<u64> {
        Some(max_heap.saturating_add(1 + self.member(code)?.shift as u64))
    }

    /// The row of such a code at a bound, if the known values settle it.
    pub(crate) fn entry(&self, code: &Game, max_heap: u64) -> Option<Entry> {
        (self.period().is_some() || self.known() >= self.values_needed(code, max_heap)?)
            .then_some(())?;
        Some(Entry::new(code.clone(), self.member(code)?.finding(self, max_heap), max_heap))
    }

    /// Its rare heaps under the mask and parity of a row, if they can be counted cheaply.
    pub(crate) fn rarity_under(&self, code: &Game, max_heap: u64, row: Rarity) -> Option<Rarity> {
        let space = Space { mask: row.mask, phase: code.phase().filter(|_| row.parity) };
        let reach = self.known() + if self.period().is_some() { RECOUNTED } else { 0 };
        (max_heap < reach).then_some(())?;
        Some(rarity(&tally_of_all(self, &self.member(code)?, max_heap)?, space))
    }

    /// The rare heaps of a member under the best mask. `max_heap` is the last heap that is known, or its
    /// proof heap.
    pub(super) fn rarity(&self, member: &Member, max_heap: u64) -> Rarity {
        let is_recounted =
            self.known() <= RECOUNTED || !self.is_sparse() || self.period().is_some();
        if let Some(tally) = is_recounted.then(|| tally_of_all(self, member, max_heap)).flatten() {
            return rarity(&tally, tally.sparsest_space(&member.game));
        }
        // The engine lists the rare heaps of its own space. A proof in bounded memory adds none.
        let ((space, rare), mut tally) = (self.rare_heaps(), tally_of_zeros(member, max_heap));
        for &(heap, value) in rare {
            tally.add(member.shift as u64 + u64::from(heap), &[value], &(0..=max_heap));
        }
        rarity(&tally, Space { mask: space.mask, phase: space.phase.and(member.game.phase()) })
    }
}

/// Of a member's heaps up to the one that stands for heap 0 of the sequence.
fn tally_of_zeros(member: &Member, max_heap: u64) -> Tally {
    let mut tally = Tally::default();
    tally.add(0, &vec![0; member.shift + 1], &(0..=max_heap));
    tally
}

/// Of all its heaps up to `max_heap`, unless some values have been forgotten.
fn tally_of_all(sequence: &Sequence, member: &Member, max_heap: u64) -> Option<Tally> {
    let (values, shift, heaps) = (sequence.all_values()?, member.shift as u64, 0..=max_heap);
    let beyond = max_heap.saturating_sub(shift + sequence.known() - 1) as usize;
    let later: Vec<_> = sequence.cycle_from(sequence.known()).take(beyond).collect();
    let mut tally = tally_of_zeros(member, max_heap);
    tally.add(shift + 1, &values[1..], &heaps);
    tally.add(shift + sequence.known(), &later, &heaps);
    Some(tally)
}

fn rarity(tally: &Tally, space: Space) -> Rarity {
    let (rare, mask, parity) = (tally.rare(space), space.mask, space.phase.is_some());
    Rarity { mask, parity, rare_heaps: rare.count, last_rare_heap: rare.last() }
}
