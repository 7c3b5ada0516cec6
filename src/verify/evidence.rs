//! Has the checker examine one game, within an errand's allowance, and saves its work on the way.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::{Deserialize, Serialize};

use super::errand::Desk;
use super::seen::Seen;
use super::{Auditor, NO_BUDGET};
use crate::check::game::Game;
use crate::check::inquiry::{Claim, Inquiry, Verdict};
use crate::error::{Error, Result};
use crate::octal::Period;
use crate::table::{Field, Kind, Row};

/// The clock is looked at after so many steps.
const STEPS_PER_POLL: u64 = 1 << 22;
/// A claimed period is first tried in this many bytes, which keeps snapshots small.
const FIRST_BYTES: u64 = 1 << 26;

/// The game of a row, as the checker reads it.
pub(super) fn game_of<K: Kind>(row: Row<K>, code: Field<K, crate::octal::Game>) -> Result<Game> {
    row.text(code).and_then(Game::parse).ok_or_else(|| row.error("`code` is missing"))
}

pub(super) fn account_for_values(auditor: &mut Auditor) {
    auditor.checked("values by the independent checker, and periods by the test of Guy and Smith");
    auditor.did_not_check("that no row is missing");
}

/// All that is known of a game so far. If its values prove a period that was not claimed, that period
/// takes the place of the claim.
pub(super) struct Evidence {
    pub(super) inquiry: Inquiry,
    /// `None` if the steps ran out.
    pub(super) verdict: Option<Verdict>,
    seen: Vec<Seen>,
}

#[derive(Serialize, Deserialize)]
struct Snapshot {
    /// The period of the claim, unless that is still the errand's own.
    period: Option<Period>,
    inquiry: String,
    seen: Vec<Seen>,
}

impl Evidence {
    /// It also counts the values in these ranges of heaps.
    pub(super) fn gather(
        game: &Game,
        claim: Claim,
        ranges: &[[u64; 2]],
        desk: &mut Desk,
    ) -> Result<Self> {
        // A save copies the values, and then spells them.
        let copies = if desk.context.unsaved().is_some() { 4 } else { 1 };
        let memory = desk.context.least_memory() / copies;
        let begin = |claim, bytes: u64| Self {
            inquiry: Inquiry::new(game, claim, bytes.try_into().unwrap_or(usize::MAX)),
            verdict: None,
            seen: ranges.iter().copied().map(Seen::new).collect(),
        };
        let bytes =
            if matches!(claim, Claim::Open { .. }) { memory } else { memory.min(FIRST_BYTES) };
        let mut evidence = Self::restore(game, claim, desk)?.unwrap_or_else(|| begin(claim, bytes));
        let mut allowance =
            if evidence.inquiry.claim() == claim { desk.allowance } else { NO_BUDGET };
        loop {
            evidence.advance(desk, allowance)?;
            let steps = evidence.inquiry.steps();
            evidence = match evidence.verdict {
                // Its heaps have been paid for once.
                Some(Verdict::Proves { period, preperiod }) => {
                    desk.outcome.steps += steps;
                    allowance = NO_BUDGET;
                    begin(Claim::Periodic { period, preperiod }, memory)
                }
                Some(Verdict::Unsettled(_)) if (evidence.inquiry.bytes() as u64) < memory => {
                    begin(evidence.inquiry.claim(), memory)
                }
                _ => break,
            };
        }
        desk.outcome.steps = desk.outcome.steps.max(evidence.inquiry.steps());
        match &evidence.verdict {
            None => {
                desk.give_up();
                desk.outcome.heaps = Some(evidence.inquiry.heaps_done());
            }
            Some(Verdict::Unsettled(why)) => desk.outcome.gap = Some(format!("{game}: {why}")),
            Some(_) => desk.context.discard_snapshot_when_done(),
        }
        Ok(evidence)
    }

    /// Goes on until there is a verdict, the steps run out, or the work must stop.
    fn advance(&mut self, desk: &Desk, allowance: u64) -> Result<()> {
        let (context, claim) = (desk.context, self.inquiry.claim());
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

    fn restore(game: &Game, claim: Claim, desk: &Desk) -> Result<Option<Self>> {
        let saved = desk.context.snapshot()?;
        let Some(Snapshot { period, inquiry, seen }) = saved.map(|saved| saved.result) else {
            return Ok(None);
        };
        let claim = period
            .map_or(claim, |Period { period, preperiod }| Claim::Periodic { period, preperiod });
        let data = BASE64_STANDARD.decode(inquiry).ok();
        let inquiry =
            data.and_then(|data| Inquiry::restore(game, claim, &data)).ok_or_else(|| {
                Error::Invalid(format!(
                    "the checkpoint's snapshot of {game} is not one of that game"
                ))
            })?;
        Ok(Some(Self { inquiry, verdict: None, seen }))
    }

    fn claimed_period(&self) -> Option<Period> {
        match self.inquiry.claim() {
            Claim::Periodic { period, preperiod } => Some(Period { period, preperiod }),
            Claim::Open { .. } => None,
        }
    }

    /// The period, if it is proved.
    pub(super) fn period(&self) -> Option<Period> {
        self.claimed_period().filter(|_| matches!(self.verdict, Some(Verdict::True { .. })))
    }

    pub(super) fn value(&self, heap: u64) -> Option<u64> {
        let heap = match self.period() {
            Some(Period { period, preperiod }) if heap > preperiod => {
                preperiod + (heap - preperiod) % period
            }
            _ => heap,
        };
        self.inquiry.value(heap).map(u64::from)
    }

    /// The counts of one of the ranges, if all its heaps are known.
    pub(super) fn seen(&self, range: [u64; 2]) -> Option<&Seen> {
        let is_known = match self.claimed_period() {
            Some(_) => self.period().is_some(),
            None => self.inquiry.heaps_done() > range[1],
        };
        self.seen.iter().find(|seen| is_known && seen.range == range)
    }
}
