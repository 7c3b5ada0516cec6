//! Arithmetic periods: how one is seen in some values, and when an ordinary one is proved.

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::Game;
use crate::cycle::{borders, fold, gcd};

/// G(n + `period`) = G(n) + `saltus` for every heap n from `preperiod` on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Pattern {
    /// The least length of a cycle.
    pub period: u64,
    /// How much the values grow in each cycle.
    pub saltus: u64,
    /// The least heap from which it holds, heaps being counted from 0.
    pub preperiod: u64,
}

impl Pattern {
    pub(crate) fn without_saltus(period: crate::octal::Period) -> Self {
        Self { period: period.period, saltus: 0, preperiod: period.preperiod }
    }

    /// The heap after the first cycle.
    pub(crate) fn cycle_end(self) -> u64 {
        self.preperiod.saturating_add(self.period)
    }

    /// The least heap with the same place in the pattern, and how much smaller its value is, if that fits.
    pub(super) fn fold(self, heap: u64) -> Option<(u64, u64)> {
        let least = fold(heap, self.preperiod, self.period);
        Some((least, self.saltus.checked_mul((heap - least) / self.period)?))
    }

    /// The value that the first `cycle` gives to a heap, when it is carried on in both directions.
    #[cfg(feature = "cli")]
    pub(crate) fn carry(self, cycle: &[impl Copy + Into<u64>], heap: u64) -> i128 {
        let (beyond, period) = (i128::from(heap) - i128::from(self.preperiod), self.period.into());
        i128::from(cycle[beyond.rem_euclid(period) as usize].into())
            + i128::from(self.saltus) * beyond.div_euclid(period)
    }

    /// The least bound at which it counts as apparent.
    pub(crate) fn apparent_from(self) -> u64 {
        self.preperiod.saturating_mul(2).max(self.period.saturating_mul(4))
    }

    /// The pattern that is apparent in the values of heaps 0 to some bound. It holds on the later half of them.
    pub(super) fn apparent_in(values: &[u64]) -> Option<Self> {
        let bound = values.len() - 1;
        let half = bound / 2;
        let steps =
            values[half..].windows(2).map(|pair| pair[1].wrapping_sub(pair[0])).collect_vec();
        let period = steps.len() - borders(&steps).last()?;
        let saltus = values[half + period].checked_sub(values[half])?;
        let exception = (0..half).rfind(|&heap| values[heap + period] != values[heap] + saltus);
        let preperiod = exception.map_or(0, |heap| heap as u64 + 1);
        let pattern = Self { period: period as u64, saltus, preperiod };
        (pattern.apparent_from() <= bound as u64).then_some(pattern)
    }

    /// What follows from it in the form that the theorems need: the preperiod is at least 1, and the
    /// period is a multiple of the length of any tail.
    pub(super) fn in_step_with(self, game: &Game) -> Self {
        let length = game.tail().map_or(1, |(_, length)| length);
        let times = length / gcd(length as usize, (self.period % length) as usize) as u64;
        let preperiod = self.preperiod.max(1);
        Self {
            period: self.period.saturating_mul(times),
            saltus: self.saltus.saturating_mul(times),
            preperiod,
        }
    }

    /// The heap up to which a code's values must follow a pattern with no saltus, to prove it. This is
    /// Theorem 1 of `docs/heap-games.md`.
    pub(super) fn proof_heap(self, game: &Game) -> u64 {
        let Self { period, preperiod, .. } = self.in_step_with(game);
        let places = game.places(game.tail().map_or(0, |(_, length)| length)).collect_vec();
        let parts = places.iter().flat_map(|place| place.digit.parts()).fold(1, usize::max) as u64;
        let shrunk = if places.iter().any(|place| place.digit.unequal) { parts } else { 1 };
        let taken = match game.tail() {
            Some((start, _)) => period.saturating_add(start - 1),
            None => places.last().map_or(0, |place| place.taken),
        };
        let largest = period.saturating_mul(shrunk).saturating_add(preperiod);
        largest.saturating_mul(parts).saturating_add(taken) - 1
    }
}
