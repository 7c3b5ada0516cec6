//! Searches for the moves to a given value, in a game with a saltus, a tail, or moves that leave many heaps.
//!
//! Under a pattern, each part is a *base* below the end of the first cycle, and some whole cycles. The
//! bases are tried one by one, and the cycles that are left are then dealt out bit by bit.

use std::ops::Range;

use hashbrown::HashSet;
use itertools::Itertools;

use crate::heap::grundy::Solution;
use crate::rules::{MOST_PARTS, Pattern, Place};

const TRIES_PER_POLL: u64 = 1 << 12;

/// What the moves leave that give `heap` the value `target`. They are numbered as they are found, and only the
/// `wanted` ones are given, in order. There may be fewer if the search `is_stopped`.
pub(super) fn search(
    solution: &Solution,
    (heap, target): (u64, u64),
    wanted: Range<usize>,
    is_stopped: &dyn Fn() -> bool,
) -> Vec<Vec<u64>> {
    let game = &solution.game;
    // With no pattern, every part is its own base.
    let pattern = match solution.period() {
        Some(pattern) => pattern.in_step_with(game),
        None => Pattern { period: heap + 1, saltus: 0, preperiod: heap + 1 },
    };
    let (found, bases) = Default::default();
    let mut search =
        Search { solution, pattern, target, wanted, is_stopped, found, count: 0, bases, tries: 0 };
    for place in game.places(pattern.period).take_while(|place| place.taken <= heap) {
        for parts in place.digit.parts() {
            search.choose_bases(place, parts, heap - place.taken);
        }
    }
    let order = |leaves: &Vec<u64>| (heap - leaves.iter().sum::<u64>(), leaves.len());
    search.found.sort_unstable_by(|a, b| order(a).cmp(&order(b)).then_with(|| a.cmp(b)));
    search.found
}

struct Search<'a> {
    solution: &'a Solution,
    pattern: Pattern,
    target: u64,
    wanted: Range<usize>,
    is_stopped: &'a dyn Fn() -> bool,
    found: Vec<Vec<u64>>,
    /// How many moves have been found, wanted or not.
    count: usize,
    /// Those that have been chosen, in ascending order.
    bases: Vec<u64>,
    tries: u64,
}

/// What is still to be settled when the lowest bits of each part's cycles have been chosen.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Rest {
    bits: u32,
    /// The cycles that are left, in units of the next bit.
    cycles: u64,
    /// The higher bits of each part's value so far.
    carries: [u128; MOST_PARTS],
}

impl Search<'_> {
    fn goes_on(&mut self) -> bool {
        self.tries += 1;
        if self.tries.is_multiple_of(TRIES_PER_POLL) && (self.is_stopped)() {
            self.wanted = 0..0;
        }
        self.count < self.wanted.end
    }

    /// Chooses so many more bases, which leave a whole number of cycles of the counters that are `left`.
    fn choose_bases(&mut self, place: Place, parts: usize, left: u64) {
        let (period, least) = (self.pattern.period, self.bases.last().copied().unwrap_or(1));
        let (first, step) = match parts {
            0 if left.is_multiple_of(period) => return self.try_bases(place, left / period),
            0 => return,
            1 => (least + left.saturating_sub(least) % period, period),
            _ => (least, 1),
        };
        let last = (left / parts as u64).min(self.pattern.cycle_end() - 1);
        for base in (first..=last).step_by(step as usize) {
            if !self.goes_on() {
                break;
            }
            self.bases.push(base);
            self.choose_bases(place, parts - 1, left - base);
            self.bases.pop();
        }
    }

    fn try_bases(&mut self, place: Place, cycles: u64) {
        let mut carries = [0; MOST_PARTS];
        for (carry, &base) in carries.iter_mut().zip(&self.bases) {
            *carry = self.solution.value(base).unwrap_or_default().into();
        }
        let rest = Rest { bits: 0, cycles, carries };
        self.deal(place, rest, [0; MOST_PARTS], &mut HashSet::new());
    }

    /// Deals out the other cycles, to the parts that have been `dealt` some and to what a tail takes. It
    /// is false if no way gives the target, and `failed` remembers that.
    fn deal(
        &mut self,
        place: Place,
        rest: Rest,
        dealt: [u64; MOST_PARTS],
        failed: &mut HashSet<Rest>,
    ) -> bool {
        let sum = |carries: [u128; MOST_PARTS]| carries.iter().fold(0, |sum, carry| sum ^ carry);
        let target = u128::from(self.target) >> rest.bits;
        if rest.cycles == 0 && sum(rest.carries) == target {
            self.record(place, dealt);
            return true;
        } else if rest.cycles == 0 || failed.contains(&rest) || !self.goes_on() {
            return false;
        }
        let fixed = self.bases.partition_point(|&base| base < self.pattern.preperiod);
        let takers = self.bases.len() - fixed + usize::from(place.repeats);
        let mut is_found = false;
        for choice in 0..1u64 << takers {
            let (mut carries, mut dealt) = (rest.carries, dealt);
            for part in fixed..self.bases.len() {
                let bit = choice >> (part - fixed) & 1;
                carries[part] += u128::from(bit * self.pattern.saltus);
                dealt[part] += bit << rest.bits;
            }
            let cycles = rest.cycles.checked_sub(choice.count_ones().into());
            if let Some(cycles) = cycles.filter(|it| it % 2 == 0 && sum(carries) % 2 == target % 2)
            {
                let carries = carries.map(|carry| carry / 2);
                let next = Rest { bits: rest.bits + 1, cycles: cycles / 2, carries };
                is_found |= self.deal(place, next, dealt, failed);
            }
        }
        if !is_found && rest.bits > 0 {
            failed.insert(rest);
        }
        is_found
    }

    /// Equal bases could swap their cycles, so only one order of them counts.
    fn record(&mut self, place: Place, dealt: [u64; MOST_PARTS]) {
        let parts = self.bases.iter().copied().zip(dealt);
        let leaves = parts.clone().map(|(base, cycles)| base + cycles * self.pattern.period);
        let is_legal = !place.digit.unequal || leaves.clone().all_unique();
        if parts.is_sorted() && is_legal {
            self.found.extend(
                self.wanted.contains(&self.count).then(|| leaves.sorted_unstable().collect()),
            );
            self.count += 1;
        }
    }
}
