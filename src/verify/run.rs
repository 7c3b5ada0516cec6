//! Runs the checker on one octal game from heap 0, within a task's allowance, and saves its work on the way.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::{Deserialize, Serialize};

use super::checked_game::claimed_period;
use super::task::TaskContext;
use super::value_counts::ValueCounts;
use super::verification::NO_BUDGET;
use crate::check::claim::{PeriodClaim, Verdict};
use crate::check::claim_check::ClaimCheck;
use crate::check::game::Game;
use crate::rules::Pattern;
use crate::{Error, Result};

/// The clock is looked at after so many steps.
const STEPS_PER_POLL: u64 = 1 << 22;
/// A claimed period is first tried in this many bytes, which keeps snapshots small.
const FIRST_BYTES: u64 = 1 << 26;

pub(super) struct Run {
    pub(super) check: ClaimCheck,
    /// `None` if the steps ran out.
    pub(super) verdict: Option<Verdict>,
    pub(super) counts: Vec<ValueCounts>,
}

#[derive(Serialize, Deserialize)]
struct Snapshot {
    /// The period of the claim, unless that is still the task's own.
    period: Option<Pattern>,
    #[serde(rename = "inquiry")]
    check: String,
    #[serde(rename = "seen")]
    counts: Vec<ValueCounts>,
}

impl Run {
    /// It also counts the values in these ranges of heaps.
    pub(super) fn gather(
        game: &Game,
        claim: PeriodClaim,
        ranges: &[[u64; 2]],
        task: &mut TaskContext,
    ) -> Result<Self> {
        // A save copies the values, and then encodes them as text.
        let copies = if task.context.unsaved().is_some() { 4 } else { 1 };
        let memory = task.context.least_memory() / copies;
        let begin = |claim, bytes: u64| Self {
            check: ClaimCheck::new(game, claim, bytes.try_into().unwrap_or(usize::MAX)),
            verdict: None,
            counts: ranges.iter().copied().map(ValueCounts::new).collect(),
        };
        let bytes = if matches!(claim, PeriodClaim::Open { .. }) {
            memory
        } else {
            memory.min(FIRST_BYTES)
        };
        let mut this = Self::restore(game, claim, task)?.unwrap_or_else(|| begin(claim, bytes));
        let mut allowance = if this.check.claim() == claim { task.allowance } else { NO_BUDGET };
        loop {
            this.advance(task, allowance)?;
            let steps = this.check.steps();
            this = match this.verdict {
                // The budget has already been charged for these heaps.
                Some(Verdict::Proves { period, preperiod }) => {
                    task.outcome.steps += steps;
                    allowance = NO_BUDGET;
                    begin(PeriodClaim::Periodic { period, preperiod }, memory)
                }
                Some(Verdict::Unsettled(_)) if (this.check.bytes() as u64) < memory => {
                    begin(this.check.claim(), memory)
                }
                _ => break,
            };
        }
        task.outcome.steps = task.outcome.steps.max(this.check.steps());
        match &this.verdict {
            None => {
                task.give_up();
                task.outcome.heaps = Some(this.check.heaps_done());
            }
            Some(Verdict::Unsettled(why)) => task.outcome.gap = Some(format!("{game}: {why}")),
            Some(_) => task.context.discard_snapshot_when_done(),
        }
        Ok(this)
    }

    /// Goes on until there is a verdict, the steps run out, or the work must stop.
    fn advance(&mut self, task: &TaskContext, allowance: u64) -> Result<()> {
        let (context, claim) = (task.context, self.check.claim());
        let done = |check: &ClaimCheck| check.heaps_done() as f64 / check.heaps_needed() as f64;
        context.resumed_at(done(&self.check));
        let restored = self.check.steps();
        while self.verdict.is_none() {
            let (is_stopped, is_spent) = (context.poll().is_err(), self.check.steps() >= allowance);
            let is_due = is_stopped
                || context.snapshot_is_due()
                || is_spent && context.is_worth_a_snapshot();
            if is_due && self.check.steps() > restored {
                context.save_snapshot(|| self.snapshot())?;
            }
            if is_stopped || is_spent {
                break;
            }
            let steps = STEPS_PER_POLL.min(allowance - self.check.steps());
            self.verdict = self.check.advance(steps, |first, values| {
                self.counts.iter_mut().for_each(|counts| counts.add_all(claim, first, values));
            });
            context.reached(done(&self.check));
        }
        Ok(())
    }

    fn snapshot(&self) -> Snapshot {
        let check = BASE64_STANDARD.encode(self.check.save());
        Snapshot { period: claimed_period(self.check.claim()), check, counts: self.counts.clone() }
    }

    fn restore(game: &Game, claim: PeriodClaim, task: &TaskContext) -> Result<Option<Self>> {
        let Some(Snapshot { period, check, counts }) = task.context.snapshot()? else {
            return Ok(None);
        };
        let claim = period.map_or(claim, |Pattern { period, preperiod, .. }| {
            PeriodClaim::Periodic { period, preperiod }
        });
        let data = BASE64_STANDARD.decode(check).ok();
        let check =
            data.and_then(|data| ClaimCheck::restore(game, claim, &data)).ok_or_else(|| {
                Error::Invalid(format!(
                    "the checkpoint's snapshot of {game} is not one of that game"
                ))
            })?;
        Ok(Some(Self { check, verdict: None, counts }))
    }
}
