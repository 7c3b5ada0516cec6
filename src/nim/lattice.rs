//! Ordinary Nim for any alliance: the row of every position below a given one.
//!
//! A position is its piles in ascending order, padded with zeros. Positions are numbered so that
//! options come first, and solved in that order with no recursion. The cost is one step for each
//! pile of each position, however large the piles are.

use super::algebra::{Algebra, RowId};
use super::evaluator::Evaluator;
use super::{Error, memory};

pub(super) struct Lattice {
    algebra: Algebra,
    /// `below[i][v]` counts the ways to fill places `0..=i` with a pile below `v` in place `i`.
    /// The number of a position is the sum of these over its piles.
    below: Vec<Vec<usize>>,
    rows: Vec<RowId>,
}

/// The largest piles of a position, and their part of its number.
#[derive(Clone, Copy)]
pub(super) struct Placed {
    piles: usize,
    number: usize,
}

impl Lattice {
    /// Solves every position that play can leave from `top`, whose piles are in ascending order.
    pub(super) fn new(mut algebra: Algebra, top: &[u64]) -> Result<Self, Error> {
        let mut below: Vec<Vec<usize>> = Vec::new();
        let mut count = 1;
        for &bound in top {
            algebra.spend(bound.saturating_mul(2))?;
            let ways = |pile: usize| below.last().map_or(1, |b| b[(pile + 1).min(b.len() - 1)]);
            let mut sums = vec![0usize];
            memory::reserve(&mut sums, bound as usize + 1)?;
            for pile in 0..=bound as usize {
                sums.push(sums[pile].saturating_add(ways(pile)));
            }
            count = sums[sums.len() - 1];
            memory::require(1, size_of_val(&sums))?;
            memory::push(&mut below, sums)?;
        }
        algebra.spend((count as u64).saturating_mul(top.len() as u64 + 1))?;
        let mut lattice = Self { algebra, below, rows: vec![RowId::END] };
        lattice.solve(top, count)?;
        Ok(lattice)
    }

    fn solve(&mut self, top: &[u64], count: usize) -> Result<(), Error> {
        let (algebra, places) = (&mut self.algebra, top.len());
        memory::reserve(&mut self.rows, count - 1)?;
        memory::require(count.saturating_add(2).saturating_mul(places), size_of::<RowId>())?;
        let mut piles = vec![0; places];
        // For each position and place, the best offer among the moves that lower that pile.
        let mut offers = vec![RowId::END; count * places];
        for number in 1..count {
            advance(&mut piles, top);
            let mut best = None;
            for (place, &pile) in piles.iter().enumerate().filter(|(_, pile)| **pile > 0) {
                let slot = number * places + place;
                if place > 0 && piles[place - 1] == pile {
                    offers[slot] = offers[slot - 1];
                    continue;
                }
                // Take one counter, or go on as if from the position that this leaves.
                let next = number - (self.below[place][pile] - self.below[place][pile - 1]);
                let mut offer = algebra.offer(self.rows[next])?;
                if pile > 1 {
                    offer = algebra.better(offers[next * places + place], offer)?;
                }
                offers[slot] = offer;
                best = Some(best.map_or(Ok(offer), |best| algebra.better(best, offer))?);
            }
            self.rows.push(algebra.with_passes(best.expect("only position 0 has no move"))?);
        }
        Ok(())
    }
}

/// Steps to the position with the next number: raises the first pile that can rise.
fn advance(piles: &mut [usize], top: &[u64]) {
    for place in 0..piles.len() {
        let fits = piles.get(place + 1).is_none_or(|&next| piles[place] < next);
        if fits && (piles[place] as u64) < top[place] {
            piles[place] += 1;
            return;
        }
        piles[place] = 0;
    }
}

impl Evaluator for Lattice {
    type State = Placed;

    fn empty(&self) -> Placed {
        Placed { piles: 0, number: 0 }
    }

    fn add(&self, rest: Placed, pile: u64) -> Placed {
        let below = &self.below[self.below.len() - 1 - rest.piles];
        Placed { piles: rest.piles + 1, number: rest.number + below[pile as usize] }
    }

    fn alike_from(&self, _rest: Placed) -> u64 {
        u64::MAX
    }

    fn value(&self, state: Placed, passes: u64, mover: u64) -> u64 {
        self.algebra.row(self.rows[state.number]).value(passes, mover)
    }
}
