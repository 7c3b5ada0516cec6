//! Computes again the claims for which that is cheap. Costs are estimates, in the time that the octal
//! engine takes for one split, so that the clock decides nothing.

use hashbrown::HashSet;
use itertools::Itertools;

use super::{COMPUTED, Claim, Given};
use crate::batch::{Batch, Context};
use crate::heap::{self, Game};
use crate::octal::Sequence;
use crate::{Control, Error, Result};

/// The most that one period may cost: a fraction of a second.
const PERIOD_COST: f64 = (1u64 << 32) as f64;
/// The most that all the other claims may cost together: about a second.
const OTHERS_COST: f64 = (1u64 << 34) as f64;
/// What it costs to start on any game.
const LEAST_COST: f64 = (1 << 20) as f64;
/// A sparse game costs far less than a dense one, and so an octal period is tried up to this heap.
const LAST_OCTAL_HEAP: u64 = 1 << 20;
/// A game is taken this far in any case, since it may have an easy period that is not the claimed one.
const FIRST_HEAPS: u64 = 1 << 12;

impl Given {
    /// Settles the cheap ones among the claims that are `wanted`. No time limit applies.
    pub(crate) fn recheck(&self, control: &Control, wanted: impl Fn(usize) -> bool) -> Result<()> {
        let firsts = self.firsts.iter().enumerate().filter(|&(number, _)| wanted(number));
        let pending = firsts.map(|(_, &first)| first).filter(|&it| self.is_pending(it)).unique();
        let (periods, others): (Vec<_>, Vec<_>) =
            pending.partition(|&number| self.claims[number].cells.is_proved());
        let cost = |&number: &usize| {
            let Claim { game, cells, .. } = &self.claims[number];
            cells.max_heap.map_or(f64::INFINITY, |heap| LEAST_COST + game.rough_cost(heap))
        };
        let mut left = OTHERS_COST;
        let others =
            others.into_iter().sorted_by(|a, b| cost(a).total_cmp(&cost(b))).take_while(|it| {
                left -= cost(it);
                left >= 0.0
            });
        let chosen: HashSet<_> = periods.into_iter().chain(others).collect();
        if chosen.is_empty() {
            return Ok(());
        }
        let tasks = self.by_game.iter().filter_map(|(game, firsts)| {
            let numbers = firsts.iter().copied().filter(|it| chosen.contains(it)).collect_vec();
            let last = numbers.iter().map(|&number| self.claims[number].heap_to_check()).max()?;
            Some((last as f64, move |context: &Context| {
                self.compute(game, &numbers, last, context)
            }))
        });
        let mut control = control.clone();
        control.time_limit = None;
        Batch::plain(&control)?.run_all("checking the given rows", tasks).map(drop)
    }

    /// `last` is the last heap that any of these claims needs.
    fn compute(&self, game: &Game, numbers: &[usize], last: u64, context: &Context) -> Result<()> {
        if let Some(game) = game.as_octal() {
            let shift = numbers.iter().map(|&number| self.claims[number].shift()).max();
            let end = last + 1 + shift.unwrap_or(0);
            let sequence = Sequence::while_cheap(game, end, 4.0 * PERIOD_COST, context)?;
            self.compare_with_values(&sequence, 0);
            return Ok(());
        }
        for &number in numbers {
            let claim = &self.claims[number];
            let mut entry = heap::Entry::compute(game, claim.heap_to_check(), context);
            // Once the pattern is proved, the row at any bound is cheap.
            if let (Ok(first), Some(bound)) = (&entry, claim.cells.max_heap)
                && first.status == heap::Status::Arithmetic
                && bound > first.max_heap
            {
                entry = heap::Entry::compute(game, bound, context);
            }
            match entry {
                Ok(entry) => self.judge(number, &Claim::of_entry(&entry, COMPUTED)),
                // A game that hits a limit stays unchecked.
                Err(Error::OutOfMemory(_) | Error::Invalid(_)) => {}
                Err(stop) => return Err(stop),
            }
        }
        Ok(())
    }
}

impl Claim {
    /// How far its game is computed.
    fn heap_to_check(&self) -> u64 {
        let Self { game, cells, .. } = self;
        if !cells.is_proved() {
            return cells.max_heap.unwrap_or(0);
        }
        let is_cheap = |heap: u64| match game.as_octal() {
            Some(_) => heap <= LAST_OCTAL_HEAP,
            None => game.rough_cost(heap) <= PERIOD_COST,
        };
        let within_reach =
            |most: u64| (0..=most.ilog2()).map(|it| 1 << it).rfind(|&it| is_cheap(it));
        match cells.pattern().map(|pattern| game.least_bound_of_proof(pattern)) {
            Some(needed) if is_cheap(needed) && game.as_octal().is_some() => {
                needed.max(FIRST_HEAPS)
            }
            Some(needed) if is_cheap(needed) => needed,
            Some(_) => within_reach(FIRST_HEAPS).unwrap_or(0),
            None => within_reach(u64::MAX).unwrap_or(0).min(cells.max_heap.unwrap_or(u64::MAX)),
        }
    }
}
