//! Has the checker examine one game, within a task's allowance, and saves its work on the way.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::{Deserialize, Serialize};

use super::task::TaskContext;
use super::value_counts::ValueCounts;
use super::verification::NO_BUDGET;
use super::verifier::Verifier;
use crate::check::claim::{Claim, Verdict};
use crate::check::claim_check::Inquiry;
use crate::check::game::Game;
use crate::rules::Pattern;
use crate::table::{Field, Kind, Row};
use crate::{Error, Result};

/// The clock is looked at after so many steps.
const STEPS_PER_POLL: u64 = 1 << 22;
/// A claimed period is first tried in this many bytes, which keeps snapshots small.
const FIRST_BYTES: u64 = 1 << 26;

/// The game of a row, as the checker reads it.
pub(crate) fn game_of<K: Kind>(row: Row<K>, code: Field<K, crate::rules::Game>) -> Result<Game> {
    let text = row.text(code).ok_or_else(|| row.error("`code` is missing"))?;
    Game::parse(text).ok_or_else(|| row.error(format_args!("{text} is not an octal game")))
}

pub(crate) fn account_for_values(verifier: &mut Verifier) {
    verifier.checked("values by the independent checker, and periods by the test of Guy and Smith");
    verifier.did_not_check("that no row is missing");
}

/// All that is known of a game so far. If its values prove a period that was not claimed, that period
/// takes the place of the claim.
pub(crate) struct CheckedGame {
    pub(crate) inquiry: Inquiry,
    /// `None` if the steps ran out.
    pub(crate) verdict: Option<Verdict>,
    seen: Vec<ValueCounts>,
}

#[derive(Serialize, Deserialize)]
struct Snapshot {
    /// The period of the claim, unless that is still the task's own.
    period: Option<Pattern>,
    inquiry: String,
    seen: Vec<ValueCounts>,
}

impl CheckedGame {
    /// It also counts the values in these ranges of heaps.
    pub(crate) fn gather(
        game: &Game,
        claim: Claim,
        ranges: &[[u64; 2]],
        task: &mut TaskContext,
    ) -> Result<Self> {
        // A save copies the values, and then spells them.
        let copies = if task.context.unsaved().is_some() { 4 } else { 1 };
        let memory = task.context.least_memory() / copies;
        let begin = |claim, bytes: u64| Self {
            inquiry: Inquiry::new(game, claim, bytes.try_into().unwrap_or(usize::MAX)),
            verdict: None,
            seen: ranges.iter().copied().map(ValueCounts::new).collect(),
        };
        let bytes =
            if matches!(claim, Claim::Open { .. }) { memory } else { memory.min(FIRST_BYTES) };
        let mut checked = Self::restore(game, claim, task)?.unwrap_or_else(|| begin(claim, bytes));
        let mut allowance =
            if checked.inquiry.claim() == claim { task.allowance } else { NO_BUDGET };
        loop {
            checked.advance(task, allowance)?;
            let steps = checked.inquiry.steps();
            checked = match checked.verdict {
                // Its heaps have been paid for once.
                Some(Verdict::Proves { period, preperiod }) => {
                    task.outcome.steps += steps;
                    allowance = NO_BUDGET;
                    begin(Claim::Periodic { period, preperiod }, memory)
                }
                Some(Verdict::Unsettled(_)) if (checked.inquiry.bytes() as u64) < memory => {
                    begin(checked.inquiry.claim(), memory)
                }
                _ => break,
            };
        }
        task.outcome.steps = task.outcome.steps.max(checked.inquiry.steps());
        match &checked.verdict {
            None => {
                task.give_up();
                task.outcome.heaps = Some(checked.inquiry.heaps_done());
            }
            Some(Verdict::Unsettled(why)) => task.outcome.gap = Some(format!("{game}: {why}")),
            Some(_) => task.context.discard_snapshot_when_done(),
        }
        Ok(checked)
    }

    /// Goes on until there is a verdict, the steps run out, or the work must stop.
    fn advance(&mut self, task: &TaskContext, allowance: u64) -> Result<()> {
        let (context, claim) = (task.context, self.inquiry.claim());
        let done = |inquiry: &Inquiry| inquiry.heaps_done() as f64 / inquiry.heaps_needed() as f64;
        context.resumed_at(done(&self.inquiry));
        let restored = self.inquiry.steps();
        while self.verdict.is_none() {
            let (is_stopped, is_spent) =
                (context.poll().is_err(), self.inquiry.steps() >= allowance);
            let is_due = is_stopped
                || context.snapshot_is_due()
                || is_spent && context.is_worth_a_snapshot();
            if is_due && self.inquiry.steps() > restored {
                context.save_snapshot(|| self.snapshot())?;
            }
            if is_stopped || is_spent {
                break;
            }
            let steps = STEPS_PER_POLL.min(allowance - self.inquiry.steps());
            self.verdict = self.inquiry.advance(steps, |first, values| {
                for seen in &mut self.seen {
                    (first..).zip(values).for_each(|(heap, &value)| seen.add(claim, heap, value));
                }
            });
            context.reached(done(&self.inquiry));
        }
        Ok(())
    }

    fn snapshot(&self) -> Snapshot {
        let inquiry = BASE64_STANDARD.encode(self.inquiry.save());
        Snapshot { period: self.claimed_period(), inquiry, seen: self.seen.clone() }
    }

    fn restore(game: &Game, claim: Claim, task: &TaskContext) -> Result<Option<Self>> {
        let Some(Snapshot { period, inquiry, seen }) = task.context.snapshot()? else {
            return Ok(None);
        };
        let claim = period.map_or(claim, |Pattern { period, preperiod, .. }| Claim::Periodic {
            period,
            preperiod,
        });
        let data = BASE64_STANDARD.decode(inquiry).ok();
        let inquiry =
            data.and_then(|data| Inquiry::restore(game, claim, &data)).ok_or_else(|| {
                Error::Invalid(format!(
                    "the checkpoint's snapshot of {game} is not one of that game"
                ))
            })?;
        Ok(Some(Self { inquiry, verdict: None, seen }))
    }

    fn claimed_period(&self) -> Option<Pattern> {
        match self.inquiry.claim() {
            Claim::Periodic { period, preperiod } => Some(Pattern::ordinary(period, preperiod)),
            Claim::Open { .. } => None,
        }
    }

    /// The period, if it is proved.
    pub(crate) fn period(&self) -> Option<Pattern> {
        self.claimed_period().filter(|_| matches!(self.verdict, Some(Verdict::True { .. })))
    }

    pub(crate) fn value(&self, heap: u64) -> Option<u64> {
        let heap = match self.period() {
            Some(Pattern { period, preperiod, .. }) if heap > preperiod => {
                preperiod + (heap - preperiod) % period
            }
            _ => heap,
        };
        self.inquiry.value(heap).map(u64::from)
    }

    /// The counts of one of the ranges, if all its heaps are known.
    pub(crate) fn seen(&self, range: [u64; 2]) -> Option<&ValueCounts> {
        let is_known = match self.claimed_period() {
            Some(_) => self.period().is_some(),
            None => self.inquiry.heaps_done() > range[1],
        };
        self.seen.iter().find(|seen| is_known && seen.range == range)
    }
}
