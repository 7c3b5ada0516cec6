//! A census as work units: one for each class of codes, in a cheap pass and then a deep one.

use std::collections::BTreeMap;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::Census;
use super::class::{Class, Finding, Member};
use super::roster::Classes;
use crate::Result;
use crate::batch::{Batch, Context, Job, Saved};
use crate::octal::pace::{Pace, limit_of, restore, tuning};
use crate::octal::sequence::Sequence;
use crate::octal::{Error, Omission, spoilt};

/// The cheap pass settles most of the games that will be settled, so that the deep pass has units
/// of like cost and can estimate its time. It is skipped unless the bound is far above it.
const CHEAP_HEAP: u64 = 255;
const CHEAP_PASS_FROM: u64 = 16 * CHEAP_HEAP;
/// An open class leaves a snapshot for a later, larger bound, if that saves more than it costs.
const WORTH_A_SNAPSHOT: Duration = Duration::from_millis(300);
const FEW_GAMES: usize = 32;

/// What is settled so far, in four bytes for each game that has no finding.
pub(super) struct Ledger {
    /// For each game: `UNSETTLED`, `LEFT_OUT`, or `FIRST_FINDING` plus the place of its finding.
    standings: Vec<u32>,
    findings: Vec<Finding>,
    pub(super) omissions: Vec<Omission>,
}

const UNSETTLED: u32 = 0;
const LEFT_OUT: u32 = 1;
const FIRST_FINDING: u32 = 2;

impl Ledger {
    /// The findings in the roster's order, each with the number of its game.
    pub(super) fn findings(&self) -> impl Iterator<Item = (usize, Finding)> {
        self.standings.iter().enumerate().filter_map(|(number, standing)| {
            Some((number, self.findings[standing.checked_sub(FIRST_FINDING)? as usize]))
        })
    }

    fn settle(&mut self, member: Member, outcome: &Outcome) {
        let finding = outcome.games.get(&member.game.to_string());
        let place = FIRST_FINDING + self.findings.len() as u32;
        self.standings[member.number] = finding.map_or(LEFT_OUT, |_| place);
        self.findings.extend(finding);
        if let Some(limit) = outcome.limit.as_ref().filter(|_| finding.is_none()) {
            let cause = match *limit {
                Error::ValueTooLarge { heap } => {
                    Error::ValueTooLarge { heap: heap + member.shift as u64 }
                }
                _ => limit.clone(),
            };
            self.omissions.push(Omission { game: member.game, cause });
        }
    }
}

pub(super) fn run_passes(census: &Census, classes: &Classes, batch: &Batch) -> Result<Ledger> {
    let games = census.roster.len();
    let mut ledger =
        Ledger { standings: vec![UNSETTLED; games], findings: Vec::new(), omissions: Vec::new() };
    let has_cheap_pass = census.max_heap >= CHEAP_PASS_FROM && games > FEW_GAMES;
    let mut weight = classes.rough_count();
    for max_heap in has_cheap_pass.then_some(CHEAP_HEAP).into_iter().chain([census.max_heap]) {
        let is_settled = ledger.standings.iter().map(|&standing| standing != UNSETTLED).collect();
        let pass = Pass { census, classes, max_heap, is_settled, weight };
        let mut open_classes = 0;
        batch.run(&format!("games to heap {max_heap}"), &pass, |class, outcome| {
            if max_heap == census.max_heap || outcome.games.values().all(|f| f.period.is_some()) {
                class.members.into_iter().for_each(|member| ledger.settle(member, &outcome));
            } else {
                open_classes += 1;
            }
            Ok(())
        })?;
        weight = open_classes * batch.shards();
    }
    Ok(ledger)
}

#[derive(Serialize, Deserialize)]
struct Outcome {
    max_heap: u64,
    /// By code. Empty if the class has too many rare heaps.
    games: BTreeMap<String, Finding>,
    /// Why some games are missing, in terms of the standard form. Such an outcome is not saved.
    #[serde(skip)]
    limit: Option<Error>,
}

impl Outcome {
    /// The findings of the members whose values are known up to `max_heap`.
    fn new(class: &Class, sequence: &Sequence, max_heap: u64, limit: Option<Error>) -> Self {
        let is_known = |member: &&Member| match limit {
            None => true,
            // A member with a larger shift meets that value later, perhaps past the bound.
            Some(Error::ValueTooLarge { heap }) => heap + member.shift as u64 > max_heap,
            Some(_) => false,
        };
        let finding =
            |member: &Member| (member.game.to_string(), member.finding(sequence, max_heap));
        Self {
            max_heap,
            games: class.members.iter().filter(is_known).map(finding).collect(),
            limit,
        }
    }
}

struct Pass<'a> {
    census: &'a Census,
    classes: &'a Classes<'a>,
    max_heap: u64,
    /// By the number of each game.
    is_settled: Vec<bool>,
    /// About how many classes are needed.
    weight: usize,
}

impl Pass<'_> {
    fn is_too_dense(&self, class: &Class, sequence: &Sequence) -> bool {
        let proof_heap =
            sequence.period().map_or(u64::MAX, |period| class.standard.proof_heap(period));
        let end = self.max_heap.min(proof_heap).saturating_add(1);
        self.census.max_rare.is_some_and(|most| sequence.is_denser_than(most, end))
    }

    fn load(&self, class: &Class, context: &Context, notice: &spoilt::Notice) -> Result<Sequence> {
        if let Some(saved) = context.snapshot()? {
            let is_suspect = spoilt::is_suspect(&class.standard, &saved);
            let sequence = restore(context, &class.standard, tuning(context), saved.result)?;
            if !is_suspect || spoilt::has_sound_values(&sequence) {
                return Ok(sequence);
            }
            notice.give(context);
            context.discard_snapshot()?;
        }
        Ok(Sequence::new(&class.standard, tuning(context)))
    }
}

impl Job for Pass<'_> {
    type Unit = Class;
    type Outcome = Outcome;

    fn units(&self) -> impl Iterator<Item = Class> {
        self.classes.iter()
    }

    fn is_needed(&self, class: &Class) -> bool {
        !self.is_settled[class.members[0].number]
    }

    fn total_weight(&self) -> f64 {
        self.weight as f64
    }

    fn label(&self, class: &Class) -> String {
        match self.max_heap == self.census.max_heap {
            true => format!("class {}", class.standard),
            false => format!("class {} to heap {}", class.standard, self.max_heap),
        }
    }

    fn reuse(&self, class: &Class, saved: Saved<Outcome>) -> Option<Outcome> {
        let Outcome { max_heap, games, .. } = &saved.result;
        let still_holds = |Member { game, .. }: &Member| match games.get(&game.to_string()) {
            None => games.is_empty() && *max_heap <= self.max_heap,
            Some(Finding { period: Some(period), .. }) => game.proof_heap(*period) <= self.max_heap,
            Some(_) => *max_heap == self.max_heap,
        };
        let is_trusted = !spoilt::is_suspect(&class.standard, &saved);
        (is_trusted && class.members.iter().all(still_holds)).then_some(saved.result)
    }

    fn is_final(&self, outcome: &Outcome) -> bool {
        outcome.limit.is_none()
    }

    fn run(&self, class: &Class, context: &Context) -> Result<Outcome> {
        let (max_heap, notice) = (self.max_heap, spoilt::Notice::default());
        let mut sequence = self.load(class, context, &notice)?;
        let restored = sequence.known();
        let pace = Pace::new(context, &sequence, class.horizon(max_heap));
        let mut deepen = || {
            while !self.is_too_dense(class, &sequence)
                && pace.goes_on(&sequence, || sequence.snapshot())?
            {
                pace.step(&mut sequence, |_, _| ())?;
            }
            Ok(())
        };
        let limit = limit_of(deepen())?;
        if self.is_too_dense(class, &sequence) {
            return Ok(Outcome { max_heap, games: BTreeMap::new(), limit: None });
        }
        let is_cheap = context.unsaved().is_none_or(|unsaved| unsaved < WORTH_A_SNAPSHOT);
        let may_deepen = sequence.period().is_none() && sequence.known() > restored;
        if may_deepen && (!is_cheap || self.census.roster.len() <= FEW_GAMES) {
            pace.save(&sequence, || sequence.snapshot())?;
        }
        let is_refuted = |saved: &Saved<Outcome>| {
            let Outcome { max_heap, games, .. } = &saved.result;
            spoilt::is_suspect(&class.standard, saved)
                && !games.is_empty()
                && *max_heap < sequence.known()
                && *games != Outcome::new(class, &sequence, *max_heap, None).games
        };
        if context.declined()?.iter().any(is_refuted) {
            notice.give(context);
        }
        Ok(Outcome::new(class, &sequence, max_heap, limit))
    }
}
