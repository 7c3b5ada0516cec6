//! Runs the errands of a verification on all threads, and keeps its budget and its account.
//!
//! The budget is spent as if the errands ran one after another, so that no verdict depends on the
//! threads. Each starts with all that is left so far, and its outcome counts if it fits what is left
//! when its turn comes.

use std::fmt::Display;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

use itertools::Itertools;

use super::Audit;
use super::errand::{Desk, Errand, Outcome};
use super::trial::{Judgement, Trial};
use crate::batch::{Batch, Context, Job, Saved};
use crate::control::{Control, Shard};
use crate::error::Result;
use crate::table::Table;

pub(crate) const NO_BUDGET: u64 = u64::MAX;
/// A first glance at every game gets this fraction of the budget.
const GLANCE: u64 = 4;
/// About what is kept for each row until its verdict.
const BYTES_PER_ROW: u64 = 200;

/// Whether a column of this name only labels its rows. Any other may claim something, or change what
/// the row means.
fn is_remark(header: &str) -> bool {
    const REMARKS: [&str; 12] = [
        "note",
        "comment",
        "remark",
        "source",
        "reference",
        "author",
        "name",
        "date",
        "id",
        "index",
        "row",
        "unnamed",
    ];
    let word = header.trim_matches(|c: char| !c.is_alphabetic()).trim_end_matches(['s', 'S']);
    word.is_empty() || REMARKS.iter().any(|remark| word.eq_ignore_ascii_case(remark))
}

/// An audit in the making.
pub(crate) struct Auditor<'a> {
    pub(super) audit: Audit,
    /// Whether the caller says that a list is complete, or that it is not.
    pub(super) is_complete: Option<bool>,
    table: &'a Table,
    batch: Batch<'a>,
    shard: Shard,
    /// How many things have been dealt to the shards.
    dealt: usize,
}

impl<'a> Auditor<'a> {
    pub(crate) fn new(
        table: &'a Table,
        budget: u64,
        is_complete: Option<bool>,
        control: &'a Control,
    ) -> Result<Self> {
        let (rows, kind) = (table.untyped().iter().len(), table.schema().name);
        let question =
            format!("verify ({rows} rows of {kind} with checksum {:08x})", table.checksum());
        let columns = table.other_headers().iter().map(|header| format!("the column `{header}`"));
        let unknown_columns = table.other_headers().iter().filter(|header| !is_remark(header));
        let audit = Audit {
            title: format!("{} ({kind})", table.name()),
            unchecked: rows,
            gaps: columns.collect(),
            unknown_columns: unknown_columns.cloned().collect(),
            budget,
            ..Audit::default()
        };
        let shard = control.shard.unwrap_or(Shard::WHOLE);
        let mut batch = Batch::of_own_shard(control, &question)?;
        batch.set_aside(BYTES_PER_ROW * rows as u64, format_args!("checking {rows} rows"))?;
        Ok(Self { audit, is_complete, table, batch, shard, dealt: 0 })
    }

    pub(crate) fn finish(mut self) -> Audit {
        self.audit.false_rows.sort_unstable();
        self.audit
    }

    /// Whether it is this shard's turn to take some work, which judges so many rows.
    pub(super) fn takes(&mut self, rows: usize) -> bool {
        self.dealt += 1;
        let is_mine = (self.dealt - 1) % self.shard.count == self.shard.index;
        let others = if is_mine { 0 } else { rows };
        self.audit.unchecked -= others;
        self.audit.elsewhere += others;
        is_mine
    }

    /// Runs this shard's part of the errands, in their order.
    pub(super) fn run(&mut self, mut errands: Vec<Errand>) -> Result<()> {
        errands.retain(|errand| self.takes(errand.rows));
        self.run_all(&errands).map(drop)
    }

    /// The same, for errands on games. Some may be endless, so each first gets an equal small part of the
    /// budget, and then the lightest go first.
    pub(super) fn run_games(&mut self, mut errands: Vec<Errand>) -> Result<()> {
        errands.sort_unstable_by(|a, b| a.weight.total_cmp(&b.weight).then(a.label.cmp(&b.label)));
        errands.retain(|errand| self.takes(errand.rows));
        let mut outcomes = vec![None; errands.len()];
        let mut open = (0..errands.len()).collect_vec();
        if self.audit.budget != NO_BUDGET && errands.len() > 1 {
            let share = AtomicU64::new(self.left() / GLANCE / errands.len() as u64);
            self.wave(&errands, &open, &share, &mut |number, outcome| {
                outcomes[number] = Some(outcome)
            })?;
            self.charge(outcomes.iter().flatten().map(|outcome| outcome.steps).sum());
            open.retain(|&number| outcomes[number].as_ref().is_none_or(|it| it.cut_at.is_some()));
        }
        self.in_turn(&errands, &open, true, &mut outcomes)?;
        self.account_for(&outcomes);
        Ok(())
    }

    /// Runs all these errands, whatever the shard, and gives the outcomes of those that were finished.
    pub(super) fn run_all(&mut self, errands: &[Errand]) -> Result<Vec<Option<Outcome>>> {
        let mut outcomes = vec![None; errands.len()];
        self.in_turn(errands, &(0..errands.len()).collect_vec(), false, &mut outcomes)?;
        self.account_for(&outcomes);
        Ok(outcomes.into_iter().map(|outcome| outcome.filter(|it| it.cut_at.is_none())).collect())
    }

    /// Spends the budget on the errands with these numbers. One that had more than was left at its turn, and
    /// used it, runs again. If all have had a glance, it rather ends the work, unless it is the first.
    fn in_turn(
        &mut self,
        errands: &[Errand],
        mut numbers: &[usize],
        had_glance: bool,
        outcomes: &mut [Option<Outcome>],
    ) -> Result<()> {
        while !numbers.is_empty() && self.audit.stop.is_none() {
            let (before, has_budget) = (self.left(), self.audit.budget != NO_BUDGET);
            let (allowance, mut left, mut counted, mut is_over) = (before.into(), before, 0, false);
            self.wave(errands, numbers, &allowance, &mut |number, outcome| {
                let fits = outcome.cut_at.is_none() && outcome.steps <= left;
                let is_exact = counted == 0 || outcome.cut_at == Some(left) && !had_glance;
                is_over |= has_budget && !fits && !is_exact;
                if !is_over {
                    (left, counted) = (left.saturating_sub(outcome.steps), counted + 1);
                    outcomes[number] = Some(outcome);
                }
                if has_budget {
                    allowance.store(if is_over { 0 } else { left }, Relaxed);
                }
            })?;
            self.charge(if is_over && had_glance { before } else { before - left });
            numbers = if had_glance { &[] } else { &numbers[counted..] };
        }
        Ok(())
    }

    /// Hands on the outcomes in order. If the work is stopped and has no budget, those of the errands
    /// that were running follow.
    fn wave(
        &mut self,
        errands: &[Errand],
        numbers: &[usize],
        allowance: &AtomicU64,
        deliver: &mut dyn FnMut(usize, Outcome),
    ) -> Result<()> {
        let job = Wave { errands, numbers, allowance, waiting: Mutex::default() };
        let result = self.batch.run("verify", &job, |number, outcome| {
            job.waiting().remove(&number);
            deliver(number, outcome);
            Ok(())
        });
        let Err(error) = result else { return Ok(()) };
        if self.audit.budget == NO_BUDGET {
            job.waiting().drain().for_each(|(number, outcome)| deliver(number, outcome));
        }
        self.audit.stop = Some(error.clone());
        if error.is_interruption() { Ok(()) } else { Err(error) }
    }

    fn left(&self) -> u64 {
        let Audit { budget, spent, .. } = self.audit;
        if budget == NO_BUDGET { budget } else { budget - spent }
    }

    fn charge(&mut self, steps: u64) {
        self.audit.spent = self.audit.spent.saturating_add(steps).min(self.audit.budget);
    }

    fn account_for(&mut self, outcomes: &[Option<Outcome>]) {
        let is_cut =
            |outcome: &Option<Outcome>| outcome.as_ref().is_none_or(|it| it.cut_at.is_some());
        self.audit.lacked_steps |= outcomes.iter().any(is_cut);
        for Outcome { rows, gap, .. } in outcomes.iter().flatten() {
            self.audit.lacked_memory |= gap.as_ref().is_some_and(|why| why.contains("memory"));
            rows.iter().for_each(|(row, judgement)| self.count(*row, judgement));
            self.audit.gaps.extend(gap.clone());
        }
        let short = outcomes.iter().flatten().filter_map(|outcome| outcome.heaps).collect_vec();
        if let Some((least, most)) = short.iter().minmax().into_option() {
            let (count, reach) = (short.len(), [least, most].into_iter().dedup().join(" to "));
            let want = if self.audit.stop.is_some() { "time" } else { "budget" };
            self.did_not_check(format_args!(
                "{count} game(s) past their first {reach} heaps, for want of {want}"
            ));
        }
    }

    /// For a row that no errand judges. Each row may be recorded once.
    pub(super) fn record<K>(&mut self, trial: Trial<K>) {
        trial.judgement().inspect(|(row, judgement)| self.count(*row, judgement));
    }

    fn count(&mut self, row: usize, judgement: &Judgement) {
        let (audit, row) = (&mut self.audit, self.table.untyped().row(row));
        match judgement {
            Judgement::False(why) => {
                audit.false_rows.push((row.line(), format!("{}: {why}", row.key())))
            }
            Judgement::Partly => audit.partly_confirmed += 1,
            Judgement::Confirmed => audit.confirmed += 1,
        }
        audit.unchecked -= 1;
    }

    pub(super) fn checked(&mut self, what: impl Display) {
        self.audit.methods.push(what.to_string());
    }

    pub(super) fn did_not_check(&mut self, what: impl Display) {
        self.audit.gaps.push(what.to_string());
    }
}

/// Some errands, each of which gets the allowance at the time when it starts.
struct Wave<'a, 'e> {
    errands: &'a [Errand<'e>],
    numbers: &'a [usize],
    allowance: &'a AtomicU64,
    /// The outcomes that wait for an earlier one.
    waiting: Mutex<hashbrown::HashMap<usize, Outcome>>,
}

impl Wave<'_, '_> {
    fn waiting(&self) -> std::sync::MutexGuard<'_, hashbrown::HashMap<usize, Outcome>> {
        self.waiting.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Job for Wave<'_, '_> {
    type Unit = usize;
    type Outcome = Outcome;

    fn units(&self) -> impl Iterator<Item = usize> {
        self.numbers.iter().copied()
    }

    fn label(&self, &number: &usize) -> String {
        self.errands[number].label.clone()
    }

    fn weight(&self, &number: &usize) -> f64 {
        self.errands[number].weight
    }

    /// One that ran out of steps would do so again with the same allowance.
    fn reuse(&self, &number: &usize, saved: Saved<Outcome>) -> Option<Outcome> {
        if saved.result.cut_at.is_some_and(|steps| steps != self.allowance.load(Relaxed)) {
            return None;
        }
        self.waiting().insert(number, saved.result.clone());
        Some(saved.result)
    }

    fn is_final(&self, outcome: &Outcome) -> bool {
        outcome.gap.is_none() && (outcome.cut_at.is_none() || outcome.steps > 0)
    }

    fn run(&self, &number: &usize, context: &Context) -> Result<Outcome> {
        let allowance = self.allowance.load(Relaxed);
        let mut desk = Desk { context, allowance, outcome: Outcome::default() };
        (self.errands[number].work)(&mut desk)?;
        self.waiting().insert(number, desk.outcome.clone());
        if desk.outcome.cut_at.is_some() {
            context.poll()?;
        }
        Ok(desk.outcome)
    }
}
