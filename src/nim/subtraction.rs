//! Subtraction games for any alliance, with their periods proved.
//!
//! The row of a heap depends only on the *window* of rows before it, which is as long as the largest
//! member of the set. So the rows repeat for ever once a window recurs.

use itertools::Itertools;

use super::algebra::{Algebra, BUDGET, RowId};
use super::error::{Error, within};
use super::row::Row;
use super::{Alliance, memory};
use crate::base::cycle::borders;

const MAX_MEMBER: u64 = 1_000_000;
const MAX_HEAPS: usize = 1 << 22;

/// One heap, from which a move takes a number of counters that is in a set. A player may pass only if
/// there is also a move.
///
/// ```
/// use mexhunt::nim::{Alliance, Subtraction};
///
/// let game = Subtraction::new([1, 2], &Alliance::li(3)?, 0)?;
/// let values = game.sequence(0, 0)?;
/// assert_eq!((values.period(), values.preperiod(), values.value(10u64.pow(18))), (5, 0, 0));
/// # Ok::<(), mexhunt::nim::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Subtraction {
    #[cfg_attr(not(feature = "reports"), expect(dead_code))]
    pub(crate) set: Vec<u64>,
    pub(crate) alliance: Alliance,
    max_passes: u64,
    /// The different rows, and which of them each heap has.
    rows: Vec<Row>,
    heaps: Vec<u32>,
    /// The heaps from this one to the last are a cycle.
    cycle_start: usize,
}

/// The values of the heaps 0, 1, 2, …, which are proved to end in a cycle.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SubtractionValues(Row);

impl Subtraction {
    /// Solves the game for all heaps, with up to `max_passes` passes. The members are from 1 to a million.
    pub fn new(
        set: impl IntoIterator<Item = u64>,
        alliance: &Alliance,
        max_passes: u64,
    ) -> Result<Self, Error> {
        let mut members = Vec::new();
        for member in set {
            memory::push(&mut members, Self::check_member(member)?)?;
        }
        members.sort_unstable();
        members.dedup();
        let set = members;
        within("the size of the set", 1..=MAX_MEMBER, set.len() as u64)?;
        let mut algebra = Algebra::new(alliance, max_passes, BUDGET);
        let (heaps, period) = until_recurrence(&set, &mut algebra)
            .map_err(|cause| cause.explained_by(Error::NoPeriod(alliance.players())))?;
        memory::require(heaps.len(), 3 * size_of::<RowId>())?;
        let different = heaps.iter().copied().sorted_unstable().dedup().collect_vec();
        let values: usize = different.iter().map(|&id| algebra.row(id).values().len()).sum();
        memory::require(1, values * size_of::<u32>() + different.len() * 2 * size_of::<Row>())?;
        Ok(Self {
            set,
            alliance: alliance.clone(),
            max_passes,
            rows: different.iter().map(|&id| algebra.row(id).clone()).collect(),
            cycle_start: heaps.len() - period,
            heaps: heaps.iter().map(|id| different.partition_point(|it| it < id) as u32).collect(),
        })
    }

    pub(crate) fn check_member(member: u64) -> Result<u64, Error> {
        within("a member of the set", 1..=MAX_MEMBER, member)
    }

    /// The values with so many passes, and `first_player` to move.
    pub fn sequence(&self, passes: u64, first_player: u64) -> Result<SubtractionValues, Error> {
        within("the number of passes", 0..=self.max_passes, passes)?;
        self.alliance.check_mover(first_player)?;
        memory::require(self.heaps.len(), size_of::<u32>())?;
        let value = |&row: &u32| self.rows[row as usize].value(passes, first_player) as u32;
        Ok(SubtractionValues(Row::new(1, self.cycle_start, self.heaps.iter().map(value).collect())))
    }
}

/// The rows of the first heaps, and how far back the last window of them last occurred.
fn until_recurrence(set: &[u64], algebra: &mut Algebra) -> Result<(Vec<RowId>, usize), Error> {
    let (window, mut heaps) = (set[set.len() - 1] as usize, Vec::new());
    for length in (4..=MAX_HEAPS.ilog2()).map(|power| 1 << power) {
        let known = heaps.len();
        memory::reserve(&mut heaps, length - known)?;
        for heap in known..length {
            let mut best = None;
            for &taken in set.iter().take_while(|&&taken| taken as usize <= heap) {
                algebra.spend(1)?;
                let offer = algebra.offer(heaps[heap - taken as usize])?;
                best = Some(best.map_or(Ok(offer), |best| algebra.better(best, offer))?);
            }
            heaps.push(best.map_or(Ok(RowId::END), |best| algebra.with_passes(best))?);
        }
        memory::require(length, size_of::<RowId>() + size_of::<usize>())?;
        let backwards = heaps.iter().rev().copied().collect_vec();
        if let Some(end) = borders(&backwards).iter().position(|&border| border == window) {
            return Ok((heaps, end + 1 - window));
        }
    }
    Err(Error::TooHard)
}

impl SubtractionValues {
    /// The seat, counted from the player to move, of the player who will be unable to move.
    pub fn value(&self, heap: u64) -> u64 {
        self.0.value(heap, 0)
    }

    /// The least period.
    pub fn period(&self) -> u64 {
        self.0.period() as u64
    }

    /// The least heap from which the values repeat.
    pub fn preperiod(&self) -> u64 {
        self.0.preperiod() as u64
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::nim::definition;

    proptest! {
        #![proptest_config(crate::seeded(300))]

        #[test]
        fn agrees_with_the_definition(
            set in prop::collection::vec(1..=12u64, 1..=4),
            alliance in crate::nim::alliance::arbitrary(),
            passes in 0..8u64,
            spare in 0..30u64,
            mover in 0..60u64,
        ) {
            let mover = mover % alliance.players();
            let game = Subtraction::new(set.clone(), &alliance, passes + spare).unwrap();
            let fast = game.sequence(passes, mover).unwrap();
            let values = (0..fast.preperiod() + fast.period()).map(|heap| fast.value(heap));
            let plain = definition::subtraction(&set, &alliance, passes, mover, &mut { u64::MAX });
            prop_assert_eq!(Ok((values.collect_vec(), fast.period())), plain);
        }
    }

    #[test]
    fn two_players_in_normal_play_lose_where_the_nim_value_is_zero() {
        let game = Subtraction::new([1, 3, 4], &Alliance::li(2).unwrap(), 0).unwrap();
        let values = game.sequence(0, 0).unwrap();
        assert_eq!((0..8).map(|heap| values.value(heap)).collect_vec(), [0, 1, 0, 1, 1, 1, 1, 0]);
        assert!(values.period() == 7 && game.sequence(1, 0).is_err());
    }
}
