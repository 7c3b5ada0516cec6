//! Runs the checker on one octal game in stretches, which threads and shards share.

use std::sync::Arc;

use itertools::Itertools;
use parking_lot::Mutex;

use super::checked_game::CheckedGame;
use super::task::{Task, TaskContext};
use super::value_counts::ValueCounts;
use super::verifier::Verifier;
use crate::Result;
use crate::check::claim::{PeriodClaim, Verdict};
use crate::check::game::Game;
use crate::check::stretch::{Evidence, Hints, Plan, Start, State};
use crate::heap::StateFile;

/// A claim that states can cut up. Nothing in those is trusted.
pub(crate) struct Stretches {
    code: String,
    claim: PeriodClaim,
    plan: Plan,
    /// What its tasks' labels start with.
    label: String,
    /// `merge` needs none.
    file: Option<Arc<StateFile>>,
}

/// The first values, once a task has computed them.
type SharedStart = Mutex<Option<Arc<std::result::Result<Start, String>>>>;

impl Verifier<'_> {
    /// The stretches of a claim about the game with this code, if it has states that serve.
    pub(crate) fn stretches(
        &mut self,
        code: &str,
        game: &Game,
        claim: PeriodClaim,
    ) -> Option<Stretches> {
        let file = self.states.iter().find(|file| file.is_of(code)).cloned();
        let list = match &self.given {
            Some(given) => given.states.get(code)?,
            None => &file.as_ref()?.list,
        };
        let (mask, has_parity, last_rare) = (list.mask, list.parity, list.last_rare_heap);
        let hints = Hints { mask, has_parity, last_rare, heaps: list.heaps().collect() };
        let unused = |why: &String| {
            self.control.warn(format_args!("the states of {code} are not used: {why}"))
        };
        let plan = Plan::new(game, claim, &hints).inspect_err(unused).ok()?;
        let what = match claim {
            PeriodClaim::Periodic { period, preperiod } => {
                format!("period {period} from heap {preperiod}")
            }
            PeriodClaim::Open { max_heap } => format!("to heap {max_heap}"),
        };
        let label = format!("{code}, {what}, states {:08x}", list.checksum());
        if let Some(evidence) = &mut self.verification.evidence {
            evidence.states.insert(code.to_owned(), list.clone());
        }
        Some(Stretches { code: code.to_owned(), claim, plan, label, file })
    }
}

impl Stretches {
    /// What they show, unless that is left to `merge` or to another shard. `rows` are the places of the rows that rest
    /// on it, and the values in these `ranges` of heaps are counted.
    pub(crate) fn run(
        &self,
        rows: &[usize],
        ranges: &[[u64; 2]],
        verifier: &mut Verifier,
    ) -> Result<Option<CheckedGame>> {
        if self.file.is_some() {
            let (start, each) = self.plan.bytes();
            let bytes = start.saturating_add(each.saturating_mul(verifier.batch.threads() as u64));
            crate::base::memory::require(bytes, format_args!("the stretches of {}", self.code))?;
        }
        let start = SharedStart::default();
        let task = |number: usize| Task {
            label: format!("{}, stretch {number}", self.label),
            weight: self.plan.heaps(number).end as f64 - self.plan.heaps(number).start as f64,
            rows: Vec::new(),
            work: {
                let start = &start;
                Box::new(move |task| {
                    self.check(number, start, ranges, task);
                    Ok(())
                })
            },
        };
        let tasks = (0..self.plan.stretches()).map(task).collect();
        let Some(outcomes) = verifier.run_parts(&self.code, rows, tasks)? else { return Ok(None) };
        let (code, count) = (&self.code, outcomes.len());
        let done =
            outcomes.into_iter().flatten().filter_map(|outcome| outcome.stretch).collect_vec();
        if done.len() < count {
            verifier.did_not_check(format_args!(
                "{code}: {} of its {count} stretches",
                count - done.len()
            ));
            return Ok(Some(CheckedGame::unsettled(self.claim)));
        }
        let evidence = done.iter().filter_map(|(text, _)| Evidence::from_text(text)).collect_vec();
        let conclusion = self.plan.conclude(&evidence);
        let mut counts = ranges.iter().copied().map(ValueCounts::new).collect_vec();
        if conclusion.is_chained {
            verifier.checked(format_args!("{code} in {count} stretches, which chain from heap 0"));
            for (_, parts) in &done {
                counts.iter_mut().zip(parts).for_each(|(all, part)| all.join(part));
            }
        }
        if let Verdict::Unsettled(why) = &conclusion.verdict {
            verifier.explain(rows, why);
            verifier
                .did_not_check(format_args!("{code}: {why}; a run without states may settle it"));
        }
        Ok(Some(CheckedGame::of_stretches(self.claim, conclusion, counts)))
    }

    fn check(
        &self,
        number: usize,
        start: &SharedStart,
        ranges: &[[u64; 2]],
        task: &mut TaskContext,
    ) {
        let Some(start) = self.start(start, task) else { return task.give_up() };
        let start = match &*start {
            Ok(start) => start,
            Err(why) => return task.outcome.gap = Some(format!("{}: {why}", self.code)),
        };
        let state_at = |heap| Some(State { heap, latest: self.file.as_ref()?.below(heap)? });
        let (heaps, context) = (self.plan.heaps(number), task.context);
        let mut counts = ranges.iter().copied().map(ValueCounts::new).collect_vec();
        let mut visit = |first: u64, values: &[u16]| {
            counts.iter_mut().for_each(|counts| counts.add_all(self.claim, first, values));
            context.reached((first - heaps.start) as f64 / (heaps.end - heaps.start) as f64);
        };
        let evidence =
            self.plan.check(start, number, &state_at, &mut |steps| task.spend(steps), &mut visit);
        // A stretch that failed is tried again by a later run, which may have a better file.
        task.outcome.gap = evidence
            .as_ref()
            .and_then(Evidence::failure)
            .map(|why| format!("{}: {why}", self.code));
        task.outcome.stretch = evidence.map(|evidence| (evidence.to_text(), counts));
    }

    /// It must fit the task's allowance, but is charged to none, since any task may be the first.
    fn start(
        &self,
        shared: &SharedStart,
        task: &TaskContext,
    ) -> Option<Arc<std::result::Result<Start, String>>> {
        let (mut shared, mut spent) = (shared.lock(), 0);
        if shared.is_none() {
            let mut spend = |steps| {
                spent += steps;
                spent <= task.steps_left()
            };
            *shared = self.plan.start(&mut spend).map(Arc::new);
        }
        shared.clone()
    }
}
