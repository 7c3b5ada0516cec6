//! Sparse spaces: ways to call each heap rare or common, such that only a split into one rare and
//! one common heap gives a common value.

use serde::{Deserialize, Serialize};

use super::moves::Moves;
use crate::rules::Game;

/// A value is rare at heap n when popcount(value & `mask`), plus n + `phase` if there is a phase,
/// is even.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Space {
    pub(crate) mask: u16,
    /// The parity that all the splitting moves' places share, if the heap's parity counts.
    pub(crate) phase: Option<u8>,
}

/// How many even and how many odd heaps have each value.
pub(crate) type Frequencies = [[u64; 2]];

impl Space {
    pub(crate) fn is_rare(self, value: u16, heap: u64) -> bool {
        let heap_bit = self.phase.map_or(0, |phase| (heap as u32 ^ u32::from(phase)) & 1);
        (value & self.mask).count_ones() & 1 == heap_bit
    }

    /// The space with the fewest rare heaps. Ties go to the least mask, then to no phase.
    pub(crate) fn sparsest(counts: &Frequencies, phase: Option<u8>) -> Self {
        let size = counts.len().next_power_of_two();
        // Each transform holds, for every mask, the rare heaps less the common ones.
        let [even, odd] = [0, 1].map(|parity| {
            let column = counts.iter().map(|count| i128::from(count[parity]));
            walsh_hadamard(column.chain(std::iter::repeat(0)).take(size).collect())
        });
        let excess = |space: &Self| {
            let (even, odd) = (even[usize::from(space.mask)], odd[usize::from(space.mask)]);
            match space.phase {
                None => even + odd,
                Some(0) => even - odd,
                Some(_) => odd - even,
            }
        };
        let masks = (0..size).map(|mask| mask as u16);
        let spaces = masks.flat_map(|mask| [None, phase].map(|phase| Self { mask, phase }));
        spaces.min_by_key(excess).unwrap_or_default()
    }

    /// The sparsest space of heaps 1, 2, …, and how many of them it leaves rare.
    pub(super) fn fit(values: &[u16], moves: &Moves) -> (Self, usize) {
        let mut counts = vec![[0; 2]; usize::from(values.iter().copied().max().unwrap_or(0)) + 1];
        for (heap, &value) in values.iter().enumerate().skip(1) {
            counts[usize::from(value)][heap % 2] += 1;
        }
        let space = Self::sparsest(&counts, phase(moves));
        (space, space.rare_count(&counts) as usize)
    }

    pub(crate) fn rare_count(self, counts: &Frequencies) -> u64 {
        let cells = itertools::iproduct!(0..counts.len(), 0..2);
        let rare = cells.filter(|&(value, parity)| self.is_rare(value as u16, parity as u64));
        rare.map(|(value, parity)| counts[value][parity]).sum()
    }

    /// The *rank* of a common value: how many common values are smaller. It is the value without
    /// the mask's lowest bit, which follows from the bits above. So ranks commute with xor.
    pub(super) fn rank(self, value: u16) -> u16 {
        let below = self.lowest_bit().wrapping_sub(1);
        value & below | value >> 1 & !below
    }

    /// The value with this rank that is common at `heap`. The mask is not zero.
    pub(super) fn common_value(self, rank: u16, heap: u64) -> u16 {
        let below = self.lowest_bit() - 1;
        let value = rank & below | (rank & !below) << 1;
        if self.is_rare(value, heap) { value | self.lowest_bit() } else { value }
    }

    fn lowest_bit(self) -> u16 {
        self.mask & self.mask.wrapping_neg()
    }
}

/// The parity of the splitting moves' places, if they all have one.
pub(super) fn phase(moves: &Moves) -> Option<u8> {
    let parity = moves.split.first()? % 2;
    moves.split.iter().all(|place| place % 2 == parity).then_some(parity as u8)
}

/// The phase that a space of this game has, if the heap's parity can count at all.
pub(crate) fn phase_of(game: &Game) -> Option<u8> {
    phase(&Moves::of(game))
}

fn walsh_hadamard(mut terms: Vec<i128>) -> Vec<i128> {
    for level in 0..terms.len().ilog2() {
        for block in terms.chunks_mut(2 << level) {
            let (low, high) = block.split_at_mut(1 << level);
            for (a, b) in low.iter_mut().zip(high) {
                (*a, *b) = (*a + *b, *a - *b);
            }
        }
    }
    terms
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded(200))]

        #[test]
        fn ranks_number_the_common_values_in_order(mask in 1..600u16, phase: Option<bool>, heap: u64) {
            let space = Space { mask, phase: phase.map(u8::from) };
            let common = (0..1024).filter(|&value| !space.is_rare(value, heap));
            for (rank, value) in (0..).zip(common) {
                prop_assert_eq!((space.rank(value), space.common_value(rank, heap)), (rank, value));
            }
        }

        #[test]
        fn no_space_is_sparser(values in prop::collection::vec(0..16u16, 1..60), code in "0\\.[04]{3}") {
            let moves = Moves::of(&code.parse().unwrap());
            let rare = |space: Space| (1..values.len()).filter(|&n| space.is_rare(values[n], n as u64)).count();
            let spaces = itertools::iproduct!(0..16, [None, phase(&moves)]).map(|(mask, phase)| Space { mask, phase });
            let best = spaces.min_by_key(|&space| rare(space)).unwrap();
            prop_assert_eq!(Space::fit(&values, &moves), (best, rare(best)));
        }
    }
}
