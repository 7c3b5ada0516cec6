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

/// A set of common values, as a bit for each *rank*: the least common value has rank 0, and so on.
/// Half of all values are common, so it serves for the values below 128 times `WORDS`.
type Ranks<const WORDS: usize> = [u64; WORDS];

pub(super) struct Guesser<'a> {
    plan: &'a Plan,
    rare: &'a [(usize, u16)],
    /// A power of two above the first values and the latest, and hence above every option.
    width: usize,
}

impl<'a> Guesser<'a> {
    pub(super) fn new(plan: &'a Plan, start: &'a Start, latest: &Latest) -> Self {
        let largest = usize::from(start.first.iter().chain(&latest.values).copied().fold(0, u16::max));
        Self { plan, rare: &start.rare, width: (largest + 1).next_power_of_two() }
    }

    pub(super) fn steps_per_heap(&self) -> u64 {
        self.rare.len() as u64 + self.plan.game.last_place() + 1
    }

    /// Adds the guesses for the heaps below `end` to `latest`, which must hold a window.
    pub(super) fn extend(&mut self, latest: &mut Latest, end: u64, meter: &mut Meter) -> Result<(), Halt> {
        meter.charge((end - latest.next_heap()) * self.steps_per_heap())?;
        loop {
            match self.width.div_ceil(128) {
                1 => self.extend_while_narrow::<1>(latest, end),
                2 => self.extend_while_narrow::<2>(latest, end),
                4 => self.extend_while_narrow::<4>(latest, end),
                8 => self.extend_while_narrow::<8>(latest, end),
                16 => self.extend_while_narrow::<16>(latest, end),
                32 => self.extend_while_narrow::<32>(latest, end),
                _ => {
                    let heap = latest.next_heap();
                    return Err(Halt::Failed(format!("heap {heap} meets a value above 4095")));
                }
            }
            if latest.next_heap() == end {
                return Ok(());
            }
            self.width *= 2;
        }
    }

    /// The same, but stops before a guess that would not be below the width.
    fn extend_while_narrow<const WORDS: usize>(&self, latest: &mut Latest, end: u64) {
        let Plan { game, space, .. } = self.plan;
        let tables = [0, 1].map(|parity| Table::<WORDS>::new(self, parity));
        let [shrinks, splitting] = [1, 2].map(|parts| game.places(parts));
        // The common options from splitting each of the latest totals, in a ring. If the parity
        // counts, all the heaps that can leave a total have the parity of total + phase.
        let mut splits = vec![[0; WORDS]; (game.last_place() as usize + 1).next_power_of_two()];
        let last_slot = splits.len() - 1;
        let slot = |total: u64| total as usize & last_slot;
        let split = |total: u64, below: &[u16]| {
            let table = &tables[(total + space.phase.unwrap_or(0)) as usize % 2];
            let options = self.rare.iter().map(|&(part, value)| value ^ below[below.len() - part]);
            options.fold([0; WORDS], |set, option| table.with(set, option))
        };

        let first = latest.next_heap();
        for total in first - game.last_place()..first {
            splits[slot(total)] = split(total, latest.below(total, self.plan.last_rare as usize));
        }
        let values = &mut latest.values;
        for heap in first..end {
            let table = &tables[heap as usize % 2];
            splits[slot(heap)] = split(heap, values);
            let mut options = [0; WORDS];
            for place in &splitting {
                options = union(options, splits[slot(heap - place)]);
            }
            for &place in &shrinks {
                options = table.with(options, values[values.len() - place as usize]);
            }
            let Some(guess) = table.least_outside(options) else { return };
            values.push(guess);
        }
    }
}

/// Translates between values and ranks, for the heaps of one parity.
struct Table<const WORDS: usize> {
    /// The common values below the width, in order, as far as a set has room for their ranks.
    common: Vec<u16>,
    /// For each value below the width, the set of just its rank. It is empty if there is none.
    singletons: Vec<Ranks<WORDS>>,
}

impl<const WORDS: usize> Table<WORDS> {
    fn new(guesser: &Guesser, parity: u64) -> Self {
        let is_common = |&value: &u16| guesser.plan.space.is_common(value, parity);
        let common: Vec<_> = (0..guesser.width as u16).filter(is_common).take(64 * WORDS).collect();
        let mut singletons = vec![[0; WORDS]; guesser.width];
        for (rank, &value) in common.iter().enumerate() {
            singletons[usize::from(value)][rank / 64] = 1 << (rank % 64);
        }
        Self { common, singletons }
    }

    fn with(&self, set: Ranks<WORDS>, value: u16) -> Ranks<WORDS> {
        union(set, self.singletons[usize::from(value)])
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
