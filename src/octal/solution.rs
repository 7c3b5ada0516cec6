//! A game's values in memory, and the winning moves that follow from them.

use itertools::Itertools;

use super::sequence::Sequence;
use super::tuning::Tuning;
use super::{Error, Game, Period, pace};
use crate::Control;
use crate::batch::Batch;

/// The values of a game up to some heap, or of all heaps if a period is proved by then.
///
/// ```
/// use mexhunt::octal::Solution;
///
/// let kayles = Solution::new(&"kayles".parse()?, 1000)?;
/// assert_eq!(kayles.period().map(|proved| proved.period), Some(12));
/// assert_eq!(kayles.value(10u64.pow(18)), Some(1));
/// # Ok::<(), mexhunt::octal::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Solution {
    game: Game,
    values: Vec<u16>,
    period: Option<Period>,
}

/// A move in one heap of a sum.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Move {
    /// The size of the heap before the move.
    pub heap: u64,
    /// The heaps that take its place, the smaller first.
    pub leaves: Vec<u64>,
    /// In Treblecross, each cell whose marking is this move, counted from 1. Otherwise it is empty.
    pub cells: Vec<u64>,
}

impl Solution {
    /// Computes heaps 0 to `max_heap`, or fewer if they prove a period. It keeps every value, and
    /// uses the threads of the current rayon pool.
    pub fn new(game: &Game, max_heap: u64) -> Result<Self, Error> {
        let mut sequence = Sequence::new(game, Tuning::default().keeping_all());
        while sequence.known() <= max_heap && sequence.period().is_none() {
            sequence.step(max_heap.saturating_add(1), rayon::current_num_threads(), |_, _| ())?;
        }
        Ok(Self::from_sequence(sequence))
    }

    /// As [`Solution::new`], but under a [`Control`], so that it can be watched and cancelled.
    pub fn compute(game: &Game, max_heap: u64, control: &Control) -> crate::Result<Self> {
        let mut solution = Self { game: game.clone(), values: Vec::new(), period: None };
        solution.extend(max_heap, control).map(|()| solution)
    }

    /// Goes on up to `max_heap` or to a proof, without computing any value again.
    ///
    /// # Errors
    ///
    /// If the work is stopped or hits a limit. The solution then holds the values found so far.
    ///
    /// ```
    /// use mexhunt::{Control, octal::Solution};
    ///
    /// let mut solution = Solution::new(&"0.156".parse()?, 1000)?;
    /// assert_eq!(solution.period(), None);
    /// solution.extend(10_000, &Control::default())?;
    /// assert_eq!(solution.period().map(|proved| proved.period), Some(349));
    /// # Ok::<(), mexhunt::Error>(())
    /// ```
    pub fn extend(&mut self, max_heap: u64, control: &Control) -> crate::Result<()> {
        if self.period.is_some() || self.values.len() as u64 > max_heap {
            return Ok(());
        }
        Batch::plain(control)?.run_one(&self.game.short_name(), |context| {
            let tuning = pace::tuning(context).keeping_all();
            let mut sequence =
                Sequence::from_values(&self.game, tuning, std::mem::take(&mut self.values));
            let result = pace::drive(context, &mut sequence, max_heap, |_, _| Ok(()));
            *self = Self::from_sequence(sequence);
            result
        })
    }

    /// It takes over the values and copies none, since the memory may just have run out.
    fn from_sequence(sequence: Sequence) -> Self {
        let (game, period) = (sequence.game().clone(), sequence.period());
        let needed = period.map_or(sequence.known(), Period::cycle_end);
        let mut values = sequence.into_recent();
        values.truncate(needed as usize);
        values.shrink_to_fit();
        Self { game, values, period }
    }

    /// The period, if it was proved.
    pub fn period(&self) -> Option<Period> {
        self.period
    }

    /// The nim-value of a heap, or `None` if it is beyond the bound and no period was proved.
    pub fn value(&self, heap: u64) -> Option<u32> {
        let heap = self.period.map_or(heap, |period| period.fold(heap));
        self.values.get(usize::try_from(heap).ok()?).map(|&value| value.into())
    }

    /// The nim-value of a sum of heaps. The player to move wins exactly when it is not zero.
    pub fn sum_value(&self, heaps: &[u64]) -> Result<u32, Error> {
        heaps
            .iter()
            .try_fold(0, |sum, &heap| Ok(sum ^ self.value(heap).ok_or(Error::Unknown { heap })?))
    }

    /// The moves that leave a sum of value zero, by heap, then by counters taken, then by smaller
    /// part. A huge heap can have a huge number of them.
    pub fn winning_moves(&self, heaps: &[u64]) -> Result<impl Iterator<Item = Move>, Error> {
        heaps.iter().try_for_each(|&heap| self.game.check_playable(heap))?;
        let sum = self.sum_value(heaps)?;
        let sizes = heaps.iter().copied().filter(move |_| sum != 0).sorted().dedup();
        Ok(sizes
            .flat_map(move |heap| self.moves_to(heap, self.value(heap).map(|value| value ^ sum))))
    }

    fn moves_to(&self, heap: u64, target: Option<u32>) -> impl Iterator<Item = Move> {
        let moves = self.game.moves();
        let has_moves = heap >= moves.prescribed.len() as u64;
        let places = (0..=moves.longest).filter(move |&taken| has_moves && taken as u64 <= heap);
        let options = places.flat_map(move |taken| {
            let left = heap - taken as u64;
            let clears = left == 0 && moves.clear.contains(&taken) && target == Some(0);
            let takes = left > 0 && moves.take.contains(&taken) && self.value(left) == target;
            let largest = if moves.split.contains(&taken) { moves.smaller_part(left) } else { 0 };
            let splits = self.smaller_parts(left, largest, target).map(move |a| vec![a, left - a]);
            clears.then(Vec::new).into_iter().chain(takes.then(|| vec![left])).chain(splits)
        });
        options.map(move |leaves| Move { heap, cells: self.game.cells(heap, &leaves), leaves })
    }

    fn smaller_parts(
        &self,
        total: u64,
        largest: u64,
        target: Option<u32>,
    ) -> impl Iterator<Item = u64> {
        // Once both parts are in the cycle, a whole cycle with no such split means there is none.
        let (mut give_up, period) = match self.period {
            Some(Period { period, preperiod }) => (preperiod + period, period),
            None => (u64::MAX, 0),
        };
        let value = move |part| Some(self.value(part)? ^ self.value(total - part)?);
        let found = (1..=largest).map_while(move |part| {
            let is_winning = value(part) == target;
            give_up = if is_winning { give_up.max(part + period) } else { give_up };
            (part <= give_up).then_some(is_winning.then_some(part))
        });
        found.flatten()
    }
}
