//! A census as work units: one for each family, in a cheap pass and then a deep one.

use std::collections::BTreeMap;

use hashbrown::HashMap;
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::Census;
use super::class::{Class, Family, Finding, Member};
use super::roster::Families;
use crate::Result;
use crate::batch::{Batch, Context, Job, Saved};
use crate::octal::pace::{Pace, limit_of, restore, tuning};
use crate::octal::sequence::{Extent, Sequence};
use crate::octal::{Error, Omission, spoilt};

/// The cheap pass settles most of the games that will be settled, so that the deep pass has units
/// of like cost and can estimate its time. It is skipped unless the bound is far above it.
const CHEAP_HEAP: u64 = 255;
const CHEAP_PASS_FROM: u64 = 16 * CHEAP_HEAP;
const FEW_GAMES: usize = 32;

/// What is settled so far, in four bytes for each game that has no finding.
#[derive(Default)]
pub(super) struct Ledger {
    /// For each game: `UNSETTLED`, `LEFT_OUT`, or `FIRST_FINDING` plus the place of its finding.
    standings: Vec<u32>,
    findings: Vec<Finding>,
    /// The bounds of the games that were too dense to go on.
    pub(super) left_at: HashMap<usize, u64>,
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
        self.left_at.extend(outcome.left_at.map(|bound| (member.number, bound)));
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

pub(super) fn run_passes(census: &Census, families: &Families, batch: &Batch) -> Result<Ledger> {
    let games = census.roster.len();
    let mut ledger = Ledger { standings: vec![UNSETTLED; games], ..Ledger::default() };
    ledger.findings.reserve_exact(games / batch.shards());
    let has_cheap_pass = census.max_heap >= CHEAP_PASS_FROM && games > FEW_GAMES;
    let mut weight = families.rough_count();
    for max_heap in has_cheap_pass.then_some(CHEAP_HEAP).into_iter().chain([census.max_heap]) {
        let is_settled = ledger.standings.iter().map(|&standing| standing != UNSETTLED).collect();
        let pass = Pass { census, families, max_heap, is_settled, weight };
        let mut open_families = 0;
        batch.run(&format!("games to heap {max_heap}"), &pass, |family, outcomes| {
            let mut findings = outcomes.iter().flat_map(|outcome| outcome.games.values());
            if max_heap < census.max_heap && findings.any(|finding| finding.period.is_none()) {
                open_families += 1;
                return Ok(());
            }
            for (class, outcome) in family.classes.into_iter().zip(&outcomes) {
                class.members.into_iter().for_each(|member| ledger.settle(member, outcome));
            }
            Ok(())
        })?;
        weight = open_families * batch.shards();
    }
    Ok(ledger)
}

/// What a checkpoint keeps of one class.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Outcome {
    pub(super) max_heap: u64,
    /// By code. In a stored outcome it may be empty, if the class has too many rare heaps.
    pub(super) games: BTreeMap<String, Finding>,
    /// The bound of the findings, if it has too many rare heaps.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) left_at: Option<u64>,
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
            left_at: None,
            limit,
        }
    }
}

struct Pass<'a> {
    census: &'a Census,
    families: &'a Families<'a>,
    max_heap: u64,
    /// By the number of each game.
    is_settled: Vec<bool>,
    /// About how many families are needed.
    weight: usize,
}

impl Pass<'_> {
    fn class_label(&self, class: &Class) -> String {
        match self.max_heap == self.census.max_heap {
            true => format!("class {}", class.standard),
            false => format!("class {} to heap {}", class.standard, self.max_heap),
        }
    }

    fn still_holds(&self, class: &Class, saved: &Saved<Outcome>) -> bool {
        let Outcome { max_heap, games, left_at, .. } = &saved.result;
        let holds = |Member { game, .. }: &Member| match games.get(&game.to_string()) {
            None => false,
            Some(_) if left_at.is_some() => *max_heap <= self.max_heap,
            Some(Finding { period: Some(period), .. }) => game.proof_heap(*period) <= self.max_heap,
            Some(_) => *max_heap == self.max_heap,
        };
        !spoilt::is_suspect(&class.standard, saved) && class.members.iter().all(holds)
    }

    fn is_too_dense(&self, class: &Class, sequence: &Sequence) -> bool {
        self.census.max_rare.is_some_and(|most| {
            let proof_heap =
                sequence.period().map_or(u64::MAX, |period| class.standard.proof_heap(period));
            sequence.is_denser_than(most, self.max_heap.min(proof_heap).saturating_add(1))
        })
    }

    /// The outcome of a class that is too dense.
    fn ended_early(&self, class: &Class, sequence: &mut Sequence, most: u64) -> Result<Outcome> {
        // The heap at which too many rare heaps are noticed varies with the step size, so the row is
        // at a power of two.
        let powers = (0..u64::BITS).map(|exponent| 1 << exponent);
        let sparse = powers.take_while(|&heap| !sequence.is_denser_than(most, heap + 1));
        let bound = sparse.last().unwrap_or(0);
        while sequence.known() < class.horizon(bound) && sequence.period().is_none() {
            sequence.step(class.horizon(bound), 1, |_, _| ())?;
        }
        let Outcome { games, .. } = Outcome::new(class, sequence, bound, None);
        Ok(Outcome { games, left_at: Some(bound), max_heap: self.max_heap, limit: None })
    }

    /// The sequence so far. Version 0.1.0 may have left a snapshot for each class, and then the one
    /// that has gone furthest is continued.
    fn load(
        &self,
        family: &Family,
        context: &Context,
        notice: &spoilt::Notice,
    ) -> Result<Sequence> {
        let labels = family.classes.iter().map(|class| self.class_label(class)).collect_vec();
        let mut furthest = (0, &labels[0]);
        for label in labels.iter().filter(|_| labels.len() > 1) {
            context.relabel(label);
            let shown = context.snapshot::<Extent>()?.map_or(0, |saved| saved.result.shown);
            furthest = std::cmp::max_by_key((shown, label), furthest, |&(shown, _)| shown);
        }
        context.relabel(furthest.1);
        if let Some(saved) = context.snapshot()? {
            let is_suspect = spoilt::is_suspect(&family.reduced, &saved);
            let sequence = restore(context, &family.reduced, tuning(context), saved.result)?;
            if !is_suspect || spoilt::has_sound_values(&sequence) {
                return Ok(sequence);
            }
            notice.give(context);
            context.discard_snapshot()?;
        }
        Ok(Sequence::new(&family.reduced, tuning(context)))
    }

    /// Takes the family's sequence as far as these classes need, and says what limit it hit.
    fn deepen(
        &self,
        sequence: &mut Sequence,
        classes: &[&Class],
        context: &Context,
    ) -> Result<Option<Error>> {
        let (restored, horizon) =
            (sequence.known(), classes.iter().map(|class| class.horizon(self.max_heap)).max());
        let pace = Pace::new(context, sequence, horizon.unwrap_or(0));
        // Until there is a period, all the classes count the rare heaps alike.
        let mut run = || {
            while !(sequence.period().is_none() && self.is_too_dense(classes[0], sequence))
                && pace.goes_on(sequence, || sequence.snapshot())?
            {
                pace.step(sequence, |_, _| ())?;
            }
            Ok(())
        };
        let limit = limit_of(run())?;
        let is_open = |period| sequence.game().proof_heap(period) > self.max_heap;
        let may_deepen =
            sequence.period().is_none_or(is_open) && !self.is_too_dense(classes[0], sequence);
        if may_deepen
            && sequence.known() > restored
            && (context.is_worth_a_snapshot() || self.census.roster.len() <= FEW_GAMES)
        {
            pace.save(sequence, || sequence.snapshot())?;
        }
        Ok(limit)
    }
}

impl Job for Pass<'_> {
    type Unit = Family;
    /// For each class. They are saved one by one, under the labels of the classes.
    type Outcome = Vec<Outcome>;

    fn units(&self) -> impl Iterator<Item = Family> {
        self.families.iter()
    }

    fn is_needed(&self, family: &Family) -> bool {
        !self.is_settled[family.classes[0].members[0].number]
    }

    fn total_weight(&self) -> f64 {
        self.weight as f64
    }

    fn label(&self, family: &Family) -> String {
        format!("game {}", family.reduced)
    }

    fn is_final(&self, _: &Vec<Outcome>) -> bool {
        false
    }

    fn run(&self, family: &Family, context: &Context) -> Result<Vec<Outcome>> {
        let (mut reused, mut needed, mut declined) = (Vec::new(), Vec::new(), Vec::new());
        for class in &family.classes {
            let mut saved = context.outcomes::<Outcome>(&self.class_label(class))?;
            let place = saved.iter().position(|one| self.still_holds(class, one));
            reused.push(place.map(|place| saved.swap_remove(place).result));
            needed.extend(place.is_none().then_some(class));
            declined.extend(saved.into_iter().map(|one| (class, one)));
        }
        if needed.is_empty() {
            context.resumed_at(1.0);
            return Ok(reused.into_iter().flatten().collect());
        }

        let notice = spoilt::Notice::default();
        let mut sequence = match self.load(family, context, &notice) {
            Err(crate::Error::OutOfMemory(_)) => {
                let limit = Some(Error::OutOfMemory { heap: 0 });
                let omitted = || Outcome { limit: limit.clone(), ..Outcome::default() };
                return Ok(reused
                    .into_iter()
                    .map(|reused| reused.unwrap_or_else(omitted))
                    .collect());
            }
            sequence => sequence?,
        };
        let limit = self.deepen(&mut sequence, &needed, context)?;
        self.census.given.compare_with_values(&sequence, 0);
        if declined.iter().any(|(class, saved)| is_refuted(class, saved, &sequence)) {
            notice.give(context);
        }
        let mut compute = |class| {
            let outcome = match self.census.max_rare.filter(|_| self.is_too_dense(class, &sequence))
            {
                Some(most) => self.ended_early(class, &mut sequence, most)?,
                None => Outcome::new(class, &sequence, self.max_heap, limit.clone()),
            };
            if outcome.limit.is_none() {
                context.record(&self.class_label(class), &outcome)?;
            }
            Ok(outcome)
        };
        let classes = family.classes.iter().zip(reused);
        classes.map(|(class, reused)| reused.map_or_else(|| compute(class), Ok)).collect()
    }
}

/// Whether this is an outcome that version 0.1.0 got wrong.
fn is_refuted(class: &Class, saved: &Saved<Outcome>, sequence: &Sequence) -> bool {
    let Outcome { max_heap, games, .. } = &saved.result;
    spoilt::is_suspect(&class.standard, saved)
        && !games.is_empty()
        && *max_heap < sequence.known()
        && *games != Outcome::new(class, sequence, *max_heap, None).games
}
