//! The units of one length as a job: their outcomes, their snapshots, and what a later run can take of them.

use std::sync::atomic::Ordering::Relaxed;

use hashbrown::HashSet;
use itertools::Either;
use serde::{Deserialize, Serialize};

use super::search::Cube;
use super::{Counts, Searcher, Unit, Units, conjecture_holds, is_pure_period, orbit};
use crate::Result;
use crate::base::control::Shard;
use crate::batch::{Context, Job};

/// Which orbits are wanted, beyond being counted. A checkpoint always gets the counterexamples.
#[derive(Clone, Copy, Debug)]
pub(super) enum Keep {
    Nothing,
    Counterexamples,
    Everything,
}

impl Keep {
    /// The multipliers keep the conjecture, so one member of an orbit decides for all.
    pub(super) fn wants(self, period: &[u64]) -> bool {
        match self {
            Self::Nothing => false,
            Self::Counterexamples => !conjecture_holds(period),
            Self::Everything => true,
        }
    }

    pub(super) fn periods(self, counts: &Counts) -> u64 {
        match self {
            Self::Nothing => 0,
            Self::Counterexamples => counts.counterexamples,
            Self::Everything => counts.periods,
        }
    }
}

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Found {
    pub(super) counts: Counts,
    /// The least member of each orbit that was kept.
    pub(super) representatives: Vec<Vec<u64>>,
}

/// A unit that was stopped.
#[derive(Serialize, Deserialize)]
struct Snapshot<F, C> {
    found: F,
    cubes: C,
}

/// The labels of the units that have pieces, but that a checkpoint holds whole. Shards must all cut alike, and so
/// have none.
pub(super) fn uncut(
    units: &Units,
    shard: Option<Shard>,
    is_whole: impl Fn(&Unit) -> bool,
) -> HashSet<String> {
    let candidates = units.with_large(true).take_while(|_| shard.is_none());
    candidates.filter(|it| it.pieces().len() > 1 && is_whole(it)).map(|it| it.to_string()).collect()
}

/// What is dealt to the shards and threads: each unit's pieces, unless it is `uncut`.
pub(super) fn pieces<'a>(
    units: &'a Units,
    uncut: &'a HashSet<String>,
    has_large: bool,
) -> impl Iterator<Item = Unit> + 'a {
    units.with_large(has_large).flat_map(move |unit| {
        match has_large && (uncut.is_empty() || !uncut.contains(&unit.to_string())) {
            true => Either::Left(unit.pieces()),
            false => Either::Right([unit].into_iter()),
        }
    })
}

/// Those units of one length that have large values, or those that have none.
pub(super) struct OneLength<'a> {
    pub(super) units: &'a Units,
    pub(super) uncut: &'a HashSet<String>,
    pub(super) has_large: bool,
    pub(super) search: Searcher,
    pub(super) keep: Keep,
    pub(super) last_value: Option<u64>,
}

impl OneLength<'_> {
    /// Whether all the periods that are now wanted were kept, of those that were counted.
    fn has_enough(&self, found: &Found) -> bool {
        let kept = found.representatives.iter().filter(|period| self.keep.wants(period));
        let sizes = kept.map(|period| is_pure_period(period).then(|| orbit(period).len() as u64));
        sizes.sum::<Option<u64>>() == Some(self.keep.periods(&found.counts))
    }
}

impl Job for OneLength<'_> {
    type Unit = Unit;
    /// Most units hold no period.
    type Outcome = Option<Found>;

    fn units(&self) -> impl Iterator<Item = Unit> {
        pieces(self.units, self.uncut, self.has_large)
    }

    fn is_needed(&self, unit: &Unit) -> bool {
        self.last_value.is_none_or(|value| unit.may_end_in(value))
    }

    fn label(&self, unit: &Unit) -> String {
        unit.to_string()
    }

    fn run(&self, unit: &Unit, context: &Context) -> Result<Option<Found>> {
        let saved: Option<Snapshot<Found, Vec<Cube>>> = context.snapshot()?;
        let Snapshot { mut found, mut cubes } =
            saved.filter(|it| self.has_enough(&it.found)).unwrap_or_else(|| Snapshot {
                found: Found::default(),
                cubes: vec![Cube::whole(self.search, unit)],
            });
        loop {
            let mut note = |orbit: &[Vec<u64>]| {
                found.counts.add_orbit(orbit);
                if self.keep.wants(&orbit[0]) || !conjecture_holds(&orbit[0]) {
                    found.representatives.push(orbit[0].clone());
                }
            };
            // The first question comes before any work.
            let mut is_first = true;
            let mut goes_on = || {
                let is_due = !std::mem::take(&mut is_first) && context.snapshot_is_due();
                !is_due && !context.stop_flag().load(Relaxed)
            };
            if self.search.run_while(unit, &mut cubes, &mut goes_on, &mut note).is_ok() {
                context.discard_snapshot_when_done();
                return Ok((found.counts.periods > 0).then_some(found));
            }
            if context.snapshot_is_due() || context.is_worth_a_snapshot() {
                context.save_snapshot(|| Snapshot { found: &found, cubes: &cubes })?;
            }
            context.poll()?;
        }
    }

    /// A unit runs again only if it counted periods that are now to be listed, and did not keep them.
    fn reuse(&self, _: &Unit, saved: Option<Found>) -> Option<Option<Found>> {
        saved.as_ref().is_none_or(|found| self.has_enough(found)).then_some(saved)
    }
}
