//! Computes again the claims for which that is cheap. Costs are estimates, in the time that the octal
//! engine takes for one split, so that the clock decides nothing.

use hashbrown::HashSet;
use itertools::Itertools;

use super::claim::Claim;
use super::given::Given;
use crate::batch::{Batch, Context};
use crate::heap::grundy::{self, Goal, Halt, Solver};
use crate::rules::{Digit, Game, Structure};
use crate::{Control, Result};

/// The most that one period may cost: a fraction of a second.
const PERIOD_COST: f64 = (1u64 << 32) as f64;
/// The most that all the other claims may cost together: about a second.
const OTHERS_COST: f64 = (1u64 << 34) as f64;
/// What it costs to start on any game.
const LEAST_COST: f64 = (1 << 20) as f64;
/// A misère quotient costs about this many times the square of its order.
const QUOTIENT_COST: f64 = 2000.0;
/// A sparse game costs far less than a dense one, and so an octal period is tried up to this heap.
pub(crate) const LAST_CHEAP_HEAP: u64 = 1 << 20;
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
            let of_quotient =
                cells.order.map_or(0.0, |order| QUOTIENT_COST * (order as f64).powi(2));
            let cost = |heap| LEAST_COST + of_quotient + rough_cost(game, heap);
            cells.max_heap.map_or(f64::INFINITY, cost)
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
                // A game that hits a limit stays unchecked.
                self.compute(game, &numbers, context).or_else(|halt| halt.into_limit().map(drop))
            }))
        });
        let mut control = control.clone();
        (control.time_limit, control.snapshots) = (None, None);
        Batch::plain(&control)?.run_all("checking the given rows", tasks).map(drop)
    }

    fn compute(
        &self,
        game: &Game,
        numbers: &[usize],
        context: &Context,
    ) -> std::result::Result<(), Halt> {
        let (mut solver, is_enough) =
            (grundy::open(game, u64::MAX, context)?, &|it: &dyn Solver| {
                it.cost() > 4.0 * PERIOD_COST
            });
        for claim in numbers
            .iter()
            .map(|&number| &self.claims[number])
            .sorted_by_key(|it| it.heap_to_check())
        {
            let goal = Goal { is_enough, ..Goal::for_codes(claim.heap_to_check(), [&claim.game]) };
            solver.advance(goal, context)?;
            // Once a pattern with a saltus is proved, the row at any bound is cheap.
            let has_saltus = solver.pattern(game).is_some_and(|pattern| pattern.saltus > 0);
            if let Some(max_heap) = claim.cells.max_heap.filter(|_| has_saltus) {
                solver.advance(Goal::heap(max_heap), context)?;
            }
            if !game.is_octal() {
                self.compare_with_values(&*solver, game, 0);
            }
        }
        self.compare_with_values(&*solver, game, 0);
        Ok(())
    }
}

/// About how long the heaps up to this one take at worst.
fn rough_cost(game: &Game, max_heap: u64) -> f64 {
    let heaps = max_heap as f64;
    let of_parts = |digit: &Digit| match digit.parts().max().unwrap_or(0) {
        parts @ 3.. if digit.unequal => heaps.powi(parts as i32) / 2.0,
        3 => 100.0 * heaps * heaps,
        4.. => heaps.powi(3) / 64.0,
        _ => 0.0,
    };
    match game.structure() {
        _ if game.check_listed().is_err() => f64::INFINITY,
        _ if game.is_octal() => heaps * heaps,
        _ if game.is_misere() => 10.0 * heaps * heaps,
        Structure::Digits { head, tail } => {
            head.iter().chain(tail).map(of_parts).fold(10.0 * heaps * heaps, f64::max)
        }
        Structure::Cuts(cuts) => heaps.powi(3) * cuts[cuts.len() - 1] as f64 / 64.0,
        Structure::Passing(set, passes) => {
            200.0 * heaps * set.len() as f64 * f64::from(passes.count)
        }
        Structure::FiniteSet(set) | Structure::CofiniteSet(set) => 200.0 * heaps * set.len() as f64,
        Structure::InfiniteSet(_) => 20.0 * heaps.powf(1.5),
    }
}

impl Claim {
    /// How far its game is computed.
    fn heap_to_check(&self) -> u64 {
        let Self { game, cells, .. } = self;
        if !cells.is_proved() {
            return cells.max_heap.unwrap_or(0);
        }
        let is_cheap = |heap: u64| match game.is_octal() {
            true => heap <= LAST_CHEAP_HEAP,
            false => rough_cost(game, heap) <= PERIOD_COST,
        };
        let within_reach =
            |most: u64| (0..=most.ilog2()).map(|it| 1 << it).rfind(|&it| is_cheap(it));
        match cells.pattern().map(|pattern| game.proof_heap(pattern)) {
            Some(needed) if is_cheap(needed) && game.is_octal() => needed.max(FIRST_HEAPS),
            Some(needed) if is_cheap(needed) => needed,
            Some(_) => within_reach(FIRST_HEAPS).unwrap_or(0),
            None => within_reach(u64::MAX).unwrap_or(0).min(cells.max_heap.unwrap_or(u64::MAX)),
        }
    }
}
