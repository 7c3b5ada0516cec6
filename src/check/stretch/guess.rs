//! The *guess* for a heap: the least common value that is no option.
//!
//! Let heap n be past the first window, and let all heaps after the last rare one and below n be
//! common. Heap n is too large to be taken whole. By `space`, its common options come from moves
//! that leave one heap, and from splits with a rare part. Those leave nothing but rare heaps and
//! heaps of the window below n. So **the guess follows from that window**, and from the parity of n
//! if that counts. A heap that is common has its guess as its value.
//!
//! Equal parts give a rare option, so it does not matter here whether the game allows them.

use super::latest::Latest;
use super::meter::{Halt, Meter};
use super::plan::Plan;
use super::start::Start;
use std::array;

/// The splits of this many totals are looked at together, which is quicker. It is a power of two.
const BATCH: usize = 8;

/// A set of common values, as a bit for each *rank*: the least common value has rank 0, and so on.
/// Half of all values are common, so it serves for the values below 128 times `WORDS`.
type Ranks<const WORDS: usize> = [u64; WORDS];

pub(super) struct Guesser<'a> {
    plan: &'a Plan,
    /// The rare heaps from `BATCH` on, with their values. For a whole batch of totals, the other
    /// parts of their splits come before the batch. Heaps that can leave one total share that work.
    far: &'a [(usize, u16)],
    /// The other moves: those that leave one heap, and the splits with a smaller rare part. Each
    /// gives heap n the option G(n - distance) xor value.
    near: Vec<(usize, u16)>,
    /// A power of two above the first values and the latest, and hence above every option.
    width: usize,
}

impl<'a> Guesser<'a> {
    pub(super) fn new(plan: &'a Plan, start: &'a Start, latest: &Latest) -> Self {
        let (small, far) = start.rare.split_at(start.rare.partition_point(|rare| rare.0 < BATCH));
        let mut near: Vec<_> = plan.places(1).into_iter().map(|place| (place, 0)).collect();
        for place in plan.places(2) {
            near.extend(small.iter().map(|&(part, value)| (place + part, value)));
        }
        let largest = start.first.iter().chain(&latest.values).copied().fold(0, u16::max);
        Self { plan, far, near, width: (usize::from(largest) + 1).next_power_of_two() }
    }

    /// Adds the guesses for the heaps below `end` to `latest`, which must hold a window.
    pub(super) fn extend(
        &mut self,
        latest: &mut Latest,
        end: u64,
        meter: &mut Meter,
    ) -> Result<(), Halt> {
        while latest.next_heap() < end {
            match self.width.div_ceil(128) {
                1 => self.extend_within_width::<1>(latest, end, meter)?,
                2 => self.extend_within_width::<2>(latest, end, meter)?,
                4 => self.extend_within_width::<4>(latest, end, meter)?,
                8 => self.extend_within_width::<8>(latest, end, meter)?,
                16 => self.extend_within_width::<16>(latest, end, meter)?,
                _ => {
                    let heap = latest.next_heap();
                    return Err(Halt::Failed(format!("heap {heap} meets a value above 2047")));
                }
            }
        }
        Ok(())
    }

    /// The same, but at a guess that would not be below the width, it doubles that and returns.
    fn extend_within_width<const WORDS: usize>(
        &mut self,
        latest: &mut Latest,
        end: u64,
        meter: &mut Meter,
    ) -> Result<(), Halt> {
        let tables = [0, 1].map(|parity| Table::<WORDS>::new(self, parity));
        let (splitting, last_place) = (self.plan.places(2), self.plan.game.last_place());
        // The far options of the latest totals, in a ring whose length is a power of two. A *total*
        // is what a heap leaves to be split in two.
        let mut ring = vec![[0; WORDS]; (last_place as usize + BATCH).next_power_of_two()];
        let last_slot = ring.len() - 1;
        let first = latest.next_heap();
        for batch in ((first - last_place) & !(BATCH as u64 - 1)..end).step_by(BATCH) {
            meter.charge((BATCH * (self.far.len() + self.near.len())) as u64)?;
            let below = latest.below(batch, self.plan.last_rare as usize);
            ring[batch as usize & last_slot..][..BATCH]
                .copy_from_slice(&self.far_options(&tables, below));
            for heap in first.max(batch)..end.min(batch + BATCH as u64) {
                let (table, values) = (&tables[heap as usize % 2], &mut latest.values);
                let mut options = [0; WORDS];
                for &place in &splitting {
                    options = union(options, ring[(heap - place as u64) as usize & last_slot]);
                }
                for &(distance, value) in &self.near {
                    options = table.with(options, values[values.len() - distance] ^ value);
                }
                let Some(guess) = table.least_outside(options) else {
                    self.width *= 2;
                    return Ok(());
                };
                values.push(guess);
            }
        }
        Ok(())
    }

    /// The common values of the splits with a far part, for the batch of totals that follows the
    /// values `below`. Its first total is even.
    fn far_options<const WORDS: usize>(
        &self,
        tables: &[Table<WORDS>; 2],
        below: &[u16],
    ) -> [Ranks<WORDS>; BATCH] {
        // If the parity counts, all the heaps that can leave a total have that of total + phase.
        let phase = self.plan.space.phase.unwrap_or(0) as usize;
        let tables = [&tables[phase], &tables[1 - phase]];
        let mut sets = [[0; WORDS]; BATCH];
        for &(part, value) in self.far {
            let others = &below[below.len() - part..][..BATCH];
            for i in 0..BATCH {
                sets[i] = tables[i % 2].with(sets[i], others[i] ^ value);
            }
        }
        sets
    }
}

/// Translates between values and ranks, for the heaps of one parity.
struct Table<const WORDS: usize> {
    /// The common values below the width, in order, as far as a set has room for their ranks.
    common: Vec<u16>,
    /// For each value, the set of just its rank, or the empty set if it is not in `common`.
    singletons: Vec<Ranks<WORDS>>,
}

impl<const WORDS: usize> Table<WORDS> {
    fn new(guesser: &Guesser, parity: u64) -> Self {
        let is_common = |&value: &u16| guesser.plan.space.is_common(value, parity);
        let common: Vec<_> = (0..guesser.width as u16).filter(is_common).take(64 * WORDS).collect();
        let mut singletons = vec![[0; WORDS]; 128 * WORDS];
        for (rank, &value) in common.iter().enumerate() {
            singletons[usize::from(value)][rank / 64] = 1 << (rank % 64);
        }
        Self { common, singletons }
    }

    fn with(&self, set: Ranks<WORDS>, option: u16) -> Ranks<WORDS> {
        // An option is below the width, so the slice and the remainder only save index tests.
        union(set, self.singletons[..128 * WORDS][usize::from(option) % (128 * WORDS)])
    }

    /// The least common value that is not in the set, if the table has one.
    fn least_outside(&self, set: Ranks<WORDS>) -> Option<u16> {
        let ones = set.iter().rev().map(|word| word.trailing_ones() as usize);
        let rank = ones.fold(0, |above, ones| if ones == 64 { 64 + above } else { ones });
        self.common.get(rank).copied()
    }
}

fn union<const WORDS: usize>(a: Ranks<WORDS>, b: Ranks<WORDS>) -> Ranks<WORDS> {
    array::from_fn(|word| a[word] | b[word])
}
