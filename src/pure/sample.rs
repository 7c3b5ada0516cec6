//! Finding some periods of a length that may be far too long to exhaust.
//!
//! Periods are spread very unevenly over the units, and a depth-first search can spend hours in one
//! that has none. So each unit gets a try with a small budget, in a scattered order, and a larger one
//! when all the others with its peak and anchor have had theirs. Those blocks share the work equally.
//! In the end every unit is finished, so a length that runs out has no other periods.

use std::cell::Cell;
use std::collections::VecDeque;
use std::ops::Range;

use hashbrown::HashSet;
use parking_lot::Mutex;

use super::search::Cube;
use super::unit::Peak;
use super::{Searcher, Unit, Units};
use crate::Result;
use crate::base::cycle::gcd;
use crate::batch::{Batch, Context, Job};

/// The budget of a unit's first try. Each poll of the search counts one, and so does each orbit.
pub(super) const FIRST_BUDGET: u64 = 64;
/// Each try has this many times the budget of the one before.
const BUDGET_GROWTH: u64 = 8;
/// Few periods have large values, so the work on them counts this many times in sharing it out.
const LARGE_PEAK_PRICE: u64 = 16;

/// Gets each orbit once, and says whether more are wanted.
type Take<'a> = &'a mut (dyn FnMut(&[Vec<u64>]) -> Result<bool> + Send);

/// Each unit of this job is a thread's whole share of the tries.
pub(super) struct Sample<'a> {
    search: Searcher,
    units: &'a Units,
    is_needed: &'a (dyn Fn(&Unit) -> bool + Sync),
    threads: usize,
    shared: Mutex<Shared<'a>>,
}

struct Shared<'a> {
    blocks: Vec<Queue>,
    /// The least member of each orbit that was offered. A later try of its unit finds it again.
    offered_orbits: HashSet<Vec<u64>>,
    take: Take<'a>,
    has_enough: bool,
}

/// The unfinished units of one block, by their indices, each with its next budget.
struct Queue {
    untried: Box<dyn Iterator<Item = (usize, u64)> + Send>,
    tried: VecDeque<(usize, u64)>,
    spent: u64,
}

impl Queue {
    /// Neighbouring units are alike, so it strides through them by about the golden section.
    fn new(block: Range<usize>, budget: u64) -> Self {
        let size = block.len();
        let stride = (size * 34 / 55..).find(|&stride| gcd(stride, size) == 1).unwrap_or(1);
        let places = std::iter::successors(Some(0), move |place| Some((place + stride) % size));
        let untried = places.take(size).map(move |place| (block.start + place, budget));
        Self { untried: Box::new(untried), tried: VecDeque::new(), spent: 0 }
    }

    fn pop(&mut self) -> Option<(usize, u64)> {
        self.untried.next().or_else(|| self.tried.pop_front())
    }
}

impl Shared<'_> {
    /// A unit and its budget, from the block that has had the least work.
    fn next_try(&mut self) -> Option<(usize, (usize, u64))> {
        let mut order: Vec<_> = (0..self.blocks.len()).filter(|_| !self.has_enough).collect();
        order.sort_unstable_by_key(|&block| (self.blocks[block].spent, block));
        order.into_iter().find_map(|block| Some((block, self.blocks[block].pop()?)))
    }

    fn offer(&mut self, orbit: &[Vec<u64>]) -> Result<()> {
        if !self.has_enough && self.offered_orbits.insert(orbit[0].clone()) {
            self.has_enough = !(self.take)(orbit)?;
        }
        Ok(())
    }
}

impl<'a> Sample<'a> {
    /// It will offer `take` the orbits of the units that are needed.
    pub(super) fn new(
        (search, first_budget): (Searcher, u64),
        units: &'a Units,
        is_needed: &'a (dyn Fn(&Unit) -> bool + Sync),
        take: Take<'a>,
    ) -> Self {
        let blocks = units.blocks().map(|block| Queue::new(block, first_budget)).collect();
        let shared =
            Mutex::new(Shared { blocks, offered_orbits: HashSet::new(), take, has_enough: false });
        Self { search, units, is_needed, threads: 1, shared }
    }

    /// Runs until no more orbits are wanted, or there are none. True in the first case.
    pub(super) fn take_enough(self, batch: &Batch, title: &str, threads: usize) -> Result<bool> {
        let job = Self { threads, ..self };
        batch.run(title, &job, |_, ()| Ok(()))?;
        Ok(job.shared.lock().has_enough)
    }

    /// The work that a try took, and whether it finished the unit.
    fn try_unit(&self, unit: &Unit, budget: u64, context: &Context) -> Result<(u64, bool)> {
        let (spent, mut offered) = (Cell::new(0), Ok(()));
        let mut goes_on = || {
            spent.set(spent.get() + 1);
            spent.get() <= budget && context.poll().is_ok() && !self.shared.lock().has_enough
        };
        let mut visit = |orbit: &[Vec<u64>]| {
            spent.set(spent.get() + 1);
            if offered.is_ok() {
                offered = self.shared.lock().offer(orbit);
            }
        };
        let cubes = &mut vec![Cube::whole(self.search, unit)];
        let is_finished = self.search.run_while(unit, cubes, &mut goes_on, &mut visit).is_ok();
        offered.map(|()| (spent.get(), is_finished))
    }
}

impl Job for Sample<'_> {
    type Unit = usize;
    type Outcome = ();

    fn units(&self) -> impl Iterator<Item = usize> {
        0..self.threads
    }

    fn label(&self, _: &usize) -> String {
        "a sample of pure periods".to_owned()
    }

    fn run(&self, _: &usize, context: &Context) -> Result<()> {
        loop {
            let Some((block, (index, budget))) = self.shared.lock().next_try() else {
                return Ok(());
            };
            context.poll()?;
            let Some(unit) = self.units.get(index).filter(self.is_needed) else { continue };
            let (spent, is_finished) = self.try_unit(&unit, budget, context)?;
            let price = if unit.peak() == Peak::Pooled { LARGE_PEAK_PRICE } else { 1 };
            let queue = &mut self.shared.lock().blocks[block];
            queue.spent += spent * price;
            if !is_finished {
                queue.tried.push_back((index, budget.saturating_mul(BUDGET_GROWTH)));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Control;
    use crate::pure::Problem;

    #[test]
    fn a_sample_that_never_has_enough_gets_each_period_once_whatever_the_budget() {
        let problem = Problem::new(16, None).unwrap();
        let (units, all) = (problem.units(), problem.periods(Searcher::default()));
        for (budget, threads) in [(1, 1), (1, 3), (FIRST_BUDGET, 2), (u64::MAX, 2)] {
            let (control, mut found) = (Control::default().threads(threads), Vec::new());
            let mut take = |orbit: &[Vec<u64>]| {
                found.extend_from_slice(orbit);
                Ok(true)
            };
            let sample = Sample::new((Searcher::default(), budget), &units, &|_| true, &mut take);
            let batch = Batch::plain(&control).unwrap();
            assert_eq!(sample.take_enough(&batch, "", threads), Ok(false));
            found.sort_unstable();
            assert_eq!(found, all, "budget {budget}");
        }
    }
}
