//! Rechecks the rows of a census of take-and-break games.

use super::errand::{Desk, Errand};
use super::evidence::Evidence;
use super::facts::{Facts, account_for_patterns, within_means};
use super::trial::{Check, Trial};
use super::{Auditor, Verify};
use crate::check::heap::{self, Claim, Pattern, Verdict};
use crate::check::{game, inquiry};
use crate::error::{Error, Result};
use crate::heap::Status;
use crate::kinds::{Census, HeapCensus};
use crate::table::{Row, Rows, Word};

impl Verify for HeapCensus {
    fn verify(rows: Rows<Self>, auditor: &mut Auditor) -> Result<()> {
        let mut errands = Vec::new();
        for row in rows.require(Self::code)?.iter() {
            let code = row.text(Self::code).ok_or_else(|| row.error("`code` is missing"))?;
            let (claim, max_heap) = (claim_of(row), row.get(Self::max_heap));
            errands.push(Errand {
                label: code.to_owned(),
                weight: match claim {
                    Some(Claim::Proved(pattern)) => {
                        pattern.preperiod as f64 + pattern.period as f64
                    }
                    _ => max_heap.unwrap_or(0) as f64,
                },
                rows: 1,
                work: Box::new(move |desk| {
                    let trial = Trial::of(row).refute(try_status(row));
                    let trial = match claim {
                        _ if trial.check.is_err() => trial,
                        Some(claim) => conclude(trial, examine(code, claim, max_heap, desk)?, desk),
                        None if HeapCensus::reach(row).0 => complete(trial, code, desk)?,
                        None => trial,
                    };
                    desk.record(trial);
                    Ok(())
                }),
            });
        }
        auditor.run_games(errands)?;
        account_for_patterns(auditor);
        Ok(())
    }
}

/// `None` if the row leaves out a part of its pattern.
fn claim_of(row: Row<HeapCensus>) -> Option<Claim> {
    let pattern = HeapCensus::claimed_pattern(row).map(|it| Pattern {
        period: it.period,
        saltus: it.saltus,
        preperiod: it.preperiod,
    });
    match HeapCensus::claimed_status(row)? {
        Status::Open => row.get(HeapCensus::max_heap).map(|_| Claim::Open),
        Status::Apparent => pattern.map(Claim::Apparent),
        Status::Periodic | Status::Arithmetic => pattern.map(Claim::Proved),
    }
}

/// For a row that says that there is a pattern, and leaves out some of it. The pattern is looked for.
fn complete<'a>(
    trial: Trial<'a, HeapCensus>,
    code: &str,
    desk: &mut Desk,
) -> Result<Trial<'a, HeapCensus>> {
    let (row, max_heap) = (trial.row, trial.row.get(HeapCensus::max_heap));
    let Some(pattern) = Facts::gather(code, max_heap.unwrap_or(u64::MAX), desk)?.proved() else {
        let is_open = max_heap.is_some()
            && matches!(examine(code, Claim::Open, max_heap, desk)?, Verdict::True { .. });
        let fault = "the heaps up to max_heap show no pattern".to_owned();
        return Ok(if is_open { trial.test(Err(fault)) } else { trial });
    };
    let Pattern { period, saltus, preperiod } = pattern;
    let status = if saltus == 0 { Status::Periodic } else { Status::Arithmetic };
    let figures = [
        (HeapCensus::period, period),
        (HeapCensus::saltus, saltus),
        (HeapCensus::preperiod, preperiod),
    ];
    // A blank only leaves a figure out, but for a saltus beside a period.
    let is_zero =
        row.get(HeapCensus::saltus) == Some(None) && row.get(HeapCensus::period) > Some(None);
    let trial = figures
        .into_iter()
        .filter(|&(field, _)| row.get(field).flatten().is_some())
        .fold(trial, |trial, (field, truth)| trial.expect(field, Some(truth)))
        .refute(if is_zero && saltus > 0 { Err(format!("saltus is {saltus}")) } else { Ok(()) })
        .expect(HeapCensus::status, Word::of(status));
    Ok(conclude(trial, examine(code, Claim::Proved(pattern), max_heap, desk)?, desk))
}

/// Whether the status is one of the four, and suits the cells of the pattern.
fn try_status(row: Row<HeapCensus>) -> Check {
    let trial = Trial::of(row);
    match (HeapCensus::claimed_status(row), HeapCensus::claimed_pattern(row)) {
        (None, _) => {
            row.text(HeapCensus::status).map_or(Ok(()), |it| Err(format!("`{it}` is no status")))
        }
        (Some(Status::Open), _) => {
            let fields = [HeapCensus::period, HeapCensus::saltus, HeapCensus::preperiod];
            fields.into_iter().fold(trial, |trial, field| trial.expect(field, None)).check
        }
        (Some(status), Some(pattern)) if status.is_proved() => {
            trial.expect(HeapCensus::status, Word::of(Status::of_proved(pattern))).check
        }
        _ => Ok(()),
    }
}

fn examine(code: &str, claim: Claim, max_heap: Option<u64>, desk: &mut Desk) -> Result<Verdict> {
    let is_too_soon = |least_bound: &dyn Fn(Pattern) -> u128| match (claim, max_heap) {
        (Claim::Proved(pattern), Some(max_heap)) => least_bound(pattern) > max_heap.into(),
        _ => false,
    };
    let too_soon = Ok(Verdict::False("max_heap is too small to prove this pattern".to_owned()));
    if let Some(game) = game::Game::parse(code) {
        return match is_too_soon(&|it| game.proof_heap(it.period, it.preperiod).into()) {
            true => too_soon,
            false => examine_octal(&game, claim, max_heap, desk),
        };
    }
    let game = heap::Game::parse(code).map_err(Error::Invalid)?;
    if is_too_soon(&|pattern| pattern.least_bound(&game)) {
        return too_soon;
    }
    Ok(within_means(desk, |bytes, spend| heap::examine(&game, claim, max_heap, bytes, spend)))
}

/// A game of `octal` goes to the checker of those, which knows only ordinary periods.
fn examine_octal(
    game: &game::Game,
    claim: Claim,
    max_heap: Option<u64>,
    desk: &mut Desk,
) -> Result<Verdict> {
    let claim = match (claim, max_heap) {
        (Claim::Open, Some(max_heap)) => inquiry::Claim::Open { max_heap },
        (Claim::Proved(Pattern { period, saltus: 0, preperiod }), _) => {
            inquiry::Claim::Periodic { period, preperiod }
        }
        _ => return Ok(Verdict::Unsettled("only ordinary periods of it are checked".to_owned())),
    };
    let Evidence { inquiry, verdict, .. } = Evidence::gather(game, claim, &[], desk)?;
    Ok(match (verdict, inquiry.claim()) {
        (_, found @ inquiry::Claim::Periodic { period, preperiod }) if found != claim => {
            Verdict::False(format!("its values prove period {period} from heap {preperiod}"))
        }
        (Some(inquiry::Verdict::True { max_value, digest }), _) => {
            Verdict::True { max_value: max_value.into(), digest }
        }
        (Some(inquiry::Verdict::False(why)), _) => Verdict::False(why),
        (Some(inquiry::Verdict::Unsettled(why)), _) => Verdict::Unsettled(why),
        _ => Verdict::OutOfSteps { heaps: inquiry.heaps_done(), is_tested: inquiry.is_tested() },
    })
}

fn conclude<'a>(
    trial: Trial<'a, HeapCensus>,
    verdict: Verdict,
    desk: &mut Desk,
) -> Trial<'a, HeapCensus> {
    let row = trial.row;
    match verdict {
        Verdict::True { max_value, digest } => {
            let trial = trial.test(Ok(())).expect(HeapCensus::digest, Census::digest_of(digest));
            // With a saltus, the largest value means something only beside its bound.
            match row.get(HeapCensus::max_heap).is_some()
                || row.get(HeapCensus::saltus) <= Some(Some(0))
            {
                true => trial.expect(HeapCensus::max_value, max_value),
                false => trial.partial_if(row.text(HeapCensus::max_value).is_some()),
            }
        }
        Verdict::False(why) => trial.test(Err(why)),
        Verdict::Unsettled(why) => {
            desk.outcome.gap = Some(format!("{}: {why}", row.cell(HeapCensus::code.index)));
            trial
        }
        Verdict::OutOfSteps { heaps, is_tested } => {
            desk.outcome.heaps = Some(heaps);
            if is_tested { trial.test(Ok(())).partial_if(true) } else { trial }
        }
    }
}
