//! Counts and lists the positions with a given number of piles, in lexicographic order.

use std::ops::Range;

use super::Game;

/// The positions of `piles` piles, each from 1 to `max_pile`. They ascend, except in Last Nim.
#[derive(Clone, Copy)]
pub(super) struct Positions {
    pub(super) game: Game,
    pub(super) piles: u64,
    pub(super) max_pile: u64,
}

impl Positions {
    /// How many there are, or `u64::MAX` if that is fewer.
    pub(super) fn count(self) -> u64 {
        if self.game.is_ordered() {
            self.max_pile.saturating_pow(self.piles as u32)
        } else {
            multisets(self.piles, self.max_pile)
        }
    }

    /// Shows `visit` the positions at `ranks`, each with the first place that differs from the
    /// position before.
    pub(super) fn try_for_each<E>(
        self,
        ranks: Range<u64>,
        mut visit: impl FnMut(&[u64], usize) -> Result<(), E>,
    ) -> Result<(), E> {
        let mut piles = self.at(ranks.start);
        let mut changed = 0;
        for _ in ranks {
            visit(&piles, changed)?;
            let Some(place) = piles.iter().rposition(|&pile| pile < self.max_pile) else { break };
            piles[place] += 1;
            let least = if self.game.is_ordered() { 1 } else { piles[place] };
            piles[place + 1..].fill(least);
            changed = place;
        }
        Ok(())
    }

    fn at(self, rank: u64) -> Vec<u64> {
        let lengths = (1..=self.piles).rev();
        if self.game.is_ordered() {
            let digit = |length| rank / self.max_pile.pow(length as u32 - 1) % self.max_pile + 1;
            return lengths.map(digit).collect();
        }
        // The positions that come later are those that first differ by a larger pile.
        let mut later = self.count() - 1 - rank;
        let pile = |length| {
            let (mut larger_sizes, mut too_many) = (0, self.max_pile);
            while too_many - larger_sizes > 1 {
                let middle = larger_sizes.midpoint(too_many);
                if multisets(length, middle) <= later {
                    larger_sizes = middle;
                } else {
                    too_many = middle;
                }
            }
            later -= multisets(length, larger_sizes);
            self.max_pile - larger_sizes
        };
        lengths.map(pile).collect()
    }
}

/// The ways to choose `length` > 0 piles from `sizes` sizes, with repeats. It saturates.
fn multisets(length: u64, sizes: u64) -> u64 {
    let Some(steps) = sizes.checked_sub(1) else { return 0 };
    let (few, many) = (length.min(steps), u128::from(length.max(steps)));
    let grow = |count: u64, k: u64| {
        u64::try_from(u128::from(count).checked_mul(many + u128::from(k))? / u128::from(k)).ok()
    };
    (1..=few).try_fold(1, grow).unwrap_or(u64::MAX)
}

#[cfg(test)]
mod tests {
    use itertools::{Itertools, iproduct};

    use super::*;

    #[test]
    fn any_rank_starts_the_rest_of_the_list() {
        for (game, piles, max_pile) in iproduct!([Game::Small, Game::Last], 1..=4, 1..=4) {
            let rows = (0..piles).map(|_| 1..=max_pile).multi_cartesian_product();
            let all = rows.filter(|row| game.is_ordered() || row.is_sorted()).collect_vec();
            let positions = Positions { game, piles, max_pile };
            assert_eq!(positions.count(), all.len() as u64);
            for rank in 0..positions.count() {
                let mut listed = Vec::new();
                let Ok(()) = positions.try_for_each(rank..positions.count(), |piles, _| {
                    listed.push(piles.to_vec());
                    Ok::<_, std::convert::Infallible>(())
                });
                assert_eq!(listed, all[rank as usize..]);
            }
        }
    }

    #[test]
    fn counts_saturate() {
        assert_eq!(multisets(6, 30), 1_623_160);
        assert_eq!([multisets(100, 100), multisets(3, u64::MAX)], [u64::MAX; 2]);
    }
}
