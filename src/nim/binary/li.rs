//! Li's theorem for n players. Write the piles in binary, one below another. They are *balanced* if
//! the ones in each column are a multiple of n, and the value is the fewest moves that balance them.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use itertools::Itertools;

use super::Steps;
use crate::nim::{Error, memory};

/// What a move that is found is charged, in steps. This bounds the memory.
const MOVE: usize = 64;

/// The fewest piles that must be lowered to balance them all.
pub(super) fn distance(piles: &[u64], players: u64, steps: &mut Steps) -> Result<u64, Error> {
    if (piles.len() as u64) < players {
        return Ok(piles.len() as u64);
    }
    let ones = ones_by_column(piles);
    steps.take(ones.len() * piles.len())?;
    for count in 0..players - 1 {
        for mut chosen in piles.iter().copied().combinations(count as usize) {
            if fits(&needs(&ones, &chosen, players), &mut chosen, steps)? {
                return Ok(count);
            }
        }
    }
    Ok(players - 1)
}

/// The moves that reduce the `distance`, as a pile and what is left of it, in order. Only the first
/// `most` are sure to be there.
pub(super) fn nearer(
    piles: &[u64],
    players: u64,
    distance: u64,
    most: usize,
    steps: &mut Steps,
) -> Result<Vec<(u64, u64)>, Error> {
    if (piles.len() as u64) < players {
        return Ok(piles.iter().dedup().map(|&pile| (pile, 0)).collect());
    }
    let (ones, mut moves) = (ones_by_column(piles), BTreeSet::new());
    for chosen in piles.iter().copied().combinations(distance as usize) {
        let needs = needs(&ones, &chosen, players);
        for (place, &pile) in chosen.iter().enumerate() {
            let others = [&chosen[..place], &chosen[place + 1..]].concat();
            let mut search = SizeSearch { pile, most, sizes: Vec::new(), steps };
            search.extend(&needs, 0, &others)?;
            // A tree may be half empty.
            memory::require(search.sizes.len(), 3 * size_of::<(u64, u64)>())?;
            moves.extend(search.sizes.into_iter().map(|to| (pile, to)));
        }
    }
    memory::require(moves.len(), size_of::<(u64, u64)>())?;
    Ok(moves.into_iter().collect())
}

/// From the lowest column to the highest that has a one.
fn ones_by_column(piles: &[u64]) -> Vec<u64> {
    let columns = piles.iter().max().map_or(0, |pile| u64::BITS - pile.leading_zeros());
    (0..columns).map(|column| piles.iter().map(|pile| pile >> column & 1).sum()).collect()
}

/// The ones that the `chosen` piles, which are fewer than the players, must have in each column to
/// balance the rest.
fn needs(ones: &[u64], chosen: &[u64], players: u64) -> Vec<u64> {
    let need = |(column, all): (usize, &u64)| {
        let rest = all - chosen.iter().map(|pile| pile >> column & 1).sum::<u64>();
        rest.next_multiple_of(players) - rest
    };
    ones.iter().enumerate().map(need).collect()
}

/// Whether numbers that are at most the `rooms` can have the ones that each column needs.
fn fits(needs: &[u64], rooms: &mut [u64], steps: &mut Steps) -> Result<bool, Error> {
    steps.take((needs.len() + MOVE / 4) * (rooms.len() + 1))?;
    Ok(needs.iter().enumerate().rev().all(|(column, &need)| fill(column, need, rooms)))
}

/// Puts the ones of the highest column that is left into the largest rooms, which is never worse than
/// any other way.
fn fill(column: usize, need: u64, rooms: &mut [u64]) -> bool {
    rooms.sort_unstable_by_key(|&room| Reverse(room));
    let take = |room: &mut u64| room.checked_sub(1 << column).map(|left| *room = left).is_some();
    rooms.get_mut(..need as usize).is_some_and(|rooms| rooms.iter_mut().all(take))
}

/// Lists in order the sizes that one of the chosen piles can be left with.
struct SizeSearch<'a> {
    pile: u64,
    most: usize,
    sizes: Vec<u64>,
    steps: &'a mut Steps,
}

impl SizeSearch<'_> {
    /// `size` has the pile's digits above the columns of `needs`, and `others` the rooms of the rest.
    fn extend(&mut self, needs: &[u64], size: u64, others: &[u64]) -> Result<(), Error> {
        let Some(room) = self.pile.checked_sub(size) else { return Ok(()) };
        if self.sizes.len() == self.most
            || !fits(needs, &mut [others, &[room]].concat(), self.steps)?
        {
            return Ok(());
        }
        let Some((&need, lower)) = needs.split_last() else {
            memory::push(&mut self.sizes, size)?;
            return self.steps.take(MOVE);
        };
        for digit in 0..=need.min(1) {
            let mut others = others.to_vec();
            if fill(lower.len(), need - digit, &mut others) {
                self.extend(lower, size | digit << lower.len(), &others)?;
            }
        }
        Ok(())
    }
}
