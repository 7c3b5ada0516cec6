//! What the checkpoint of an enumeration holds.

use std::collections::BTreeMap;

use hashbrown::HashMap;

use super::work::{self, Found};
use super::{Counts, Problem, Unit, is_pure_period};
use crate::Result;
use crate::base::control::Shard;
use crate::batch::{CheckpointReader, Saved};

/// What has been found of one length.
pub(crate) struct SavedLength {
    pub(crate) problem: Problem,
    /// How many of the shard's units are finished, and how many it has.
    pub(crate) units: (usize, usize),
    pub(crate) counts: Counts,
    /// The least member of each orbit that was kept.
    pub(crate) representatives: Vec<Vec<u64>>,
}

impl SavedLength {
    /// In ascending order of length.
    pub(crate) fn read_all(checkpoint: &CheckpointReader, limit: Option<u64>) -> Result<Vec<Self>> {
        let Shard { index, count } = checkpoint.shard().unwrap_or(Shard::WHOLE);
        // A unit runs again only to keep more, so its last line is its best.
        let mut units = HashMap::new();
        checkpoint.for_each_outcome(&mut |saved: Saved<Option<Found>>| {
            units.insert(saved.unit, saved.result);
            Ok(())
        })?;
        let mut lengths = BTreeMap::new();
        let total = |problem: Problem| {
            let all = problem.units();
            let is_whole = |unit: &Unit| units.contains_key(&unit.to_string());
            let uncut = work::uncut(&all, checkpoint.shard(), is_whole);
            let own = |large| work::pieces(&all, &uncut, large).skip(index).step_by(count).count();
            own(false) + own(true)
        };
        for (label, found) in &units {
            let length = label.split([' ', ',']).nth(1).and_then(|length| length.parse().ok());
            let problem = Problem::new(length.ok_or_else(|| checkpoint.unknown(label))?, limit)?;
            let saved = lengths.entry(problem.length()).or_insert_with(|| Self {
                problem,
                units: (0, total(problem)),
                counts: Counts::default(),
                representatives: Vec::new(),
            });
            saved.units.0 += 1;
            if let Some(Found { counts, representatives }) = found {
                saved.counts += *counts;
                let pure = representatives.iter().filter(|it| is_pure_period(it));
                saved.representatives.extend(pure.cloned());
            }
        }
        Ok(lengths.into_values().collect())
    }
}
