//! A census: one unit for each class of codes, in a cheap pass and then a deep one.

use std::collections::BTreeMap;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::pace::{Pace, Resources};
use crate::batch::{Batch, Context, Job};
use crate::error::Result;
use crate::octal::Sequence;
use crate::octal::census::{Class, Classes, Finding};

/// The cheap pass settles most of the games that will be settled, so that the deep pass has units
/// of like cost and can estimate its time. It is skipped unless the bound is far above it.
const CHEAP_HEAP: u64 = 255;
const CHEAP_PASS_FROM: u64 = 16 * CHEAP_HEAP;
/// An open class leaves a snapshot for a later, larger bound, if that saves more than it costs.
const WORTH_A_SNAPSHOT: Duration = Duration::from_millis(300);
const FEW_GAMES: usize = 32;

pub(crate) struct Census {
    pub(crate) classes: Classes,
    pub(crate) max_heap: u64,
    /// Gives up on a class once every sparse space leaves more rare heaps than this.
    pub(crate) max_rare: Option<usize>,
    pub(crate) resources: Resources,
}

#[derive(Serialize, Deserialize)]
struct Outcome {
    max_heap: u64,
    /// By code. Empty if the class has too many rare heaps.
    games: BTreeMap<String, Finding>,
}

/// What is known of each game of the roster.
#[derive(Clone, Copy, PartialEq)]
enum Standing {
    /// Another shard has it, or no pass has reached it.
    Untouched,
    Open,
    TooDense,
    Settled(Finding),
}

struct Pass<'a> {
    census: &'a Census,
    max_heap: u64,
    /// By the number of each class's first member.
    is_settled: Vec<bool>,
    weight: Option<f64>,
}

impl Census {
    /// Each game's finding, in the roster's order. Other shards' games and dense ones have none.
    pub(crate) fn run(
        &self,
        batch: &Batch,
    ) -> Result<impl Iterator<Item = Option<Finding>> + use<>> {
        let mut standings = vec![Standing::Untouched; self.classes.roster().len()];
        let cheap = self.max_heap >= CHEAP_PASS_FROM && standings.len() > FEW_GAMES;
        let mut weight = None;
        for max_heap in cheap.then_some(CHEAP_HEAP).into_iter().chain([self.max_heap]) {
            let is_settled =
                standings.iter().map(|s| !matches!(s, Standing::Untouched | Standing::Open));
            let pass = Pass { census: self, max_heap, is_settled: is_settled.collect(), weight };
            let mut open_classes = 0;
            batch.run(&format!("games to heap {max_heap}"), &pass, |class, outcome| {
                let is_final =
                    max_heap == self.max_heap || outcome.games.values().all(|f| f.period.is_some());
                open_classes += usize::from(!is_final);
                for (number, game, _) in &class.members {
                    standings[*number] = match outcome.games.get(&game.to_string()) {
                        None => Standing::TooDense,
                        Some(finding) if is_final => Standing::Settled(*finding),
                        Some(_) => Standing::Open,
                    };
                }
                Ok(())
            })?;
            weight = Some((open_classes * batch.shards()) as f64);
        }
        Ok(standings.into_iter().map(|standing| match standing {
            Standing::Settled(finding) => Some(finding),
            _ => None,
        }))
    }
}

impl Pass<'_> {
    fn is_too_dense(&self, class: &Class, sequence: &Sequence) -> bool {
        let proof_heap =
            sequence.period().map_or(u64::MAX, |period| class.standard.proof_heap(period));
        let end = self.max_heap.min(proof_heap).saturating_add(1);
        self.census.max_rare.is_some_and(|most| sequence.is_denser_than(most, end))
    }
}

impl Job for Pass<'_> {
    type Unit = Class;
    type Outcome = Outcome;

    fn units(&self) -> impl Iterator<Item = Class> {
        self.census.classes.iter()
    }

    fn is_needed(&self, class: &Class) -> bool {
        !self.is_settled[class.members[0].0]
    }

    fn total_weight(&self) -> f64 {
        self.weight.unwrap_or_else(|| self.units().count() as f64)
    }

    fn label(&self, class: &Class) -> String {
        match self.max_heap == self.census.max_heap {
            true => format!("class {}", class.standard),
            false => format!("class {} to heap {}", class.standard, self.max_heap),
        }
    }

    fn reuse(&self, class: &Class, saved: Outcome) -> Option<Outcome> {
        let still_holds = |(_, game, _): &(_, crate::octal::Game, _)| match saved
            .games
            .get(&game.to_string())
        {
            None => saved.games.is_empty() && saved.max_heap <= self.max_heap,
            Some(Finding { period: Some(period), .. }) => game.proof_heap(*period) <= self.max_heap,
            Some(_) => saved.max_heap == self.max_heap,
        };
        class.members.iter().all(still_holds).then_some(saved)
    }

    fn run(&self, class: &Class, context: &Context) -> Result<Outcome> {
        let (Census { resources, classes, .. }, max_heap) = (self.census, self.max_heap);
        let mut sequence = match context.snapshot()? {
            Some(snapshot) => resources.restore(context, &class.standard, snapshot)?,
            None => Sequence::new(&class.standard, resources.tuning),
        };
        let restored = sequence.known();
        let pace = Pace::new(context, resources, &sequence, class.horizon(max_heap))
            .on_behalf_of(&class.members[0].1);
        loop {
            if self.is_too_dense(class, &sequence) {
                return Ok(Outcome { max_heap, games: BTreeMap::new() });
            } else if !pace.goes_on(&sequence, || sequence.snapshot())? {
                break;
            }
            pace.step(&mut sequence, |_, _| ())?;
        }
        let is_cheap = context.unsaved().is_none_or(|unsaved| unsaved < WORTH_A_SNAPSHOT);
        let may_deepen = sequence.period().is_none() && sequence.known() > restored;
        if may_deepen && (!is_cheap || classes.roster().len() <= FEW_GAMES) {
            pace.save(&sequence, || sequence.snapshot())?;
        }
        let codes = class.members.iter().map(|(_, game, _)| game.to_string());
        Ok(Outcome { max_heap, games: codes.zip(class.findings(&sequence, max_heap)).collect() })
    }
}
