//! Runs the tasks of a verification on all threads, and keeps its budget and its totals.
//!
//! The budget is spent as if the tasks ran one after another, so that no verdict depends on the
//! threads. Each starts with all that is left so far, and its outcome counts if it fits what is left
//! when its turn comes.

use std::fmt::Display;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use itertools::Itertools;
use parking_lot::Mutex;

use super::evidence::Evidence;
use super::row_check::{RowCheck, RowVerdict};
use super::task::{Task, TaskContext, TaskOutcome};
use super::verification::{NO_BUDGET, Standing, Verification};
use crate::Result;
use crate::base::control::{Control, Shard};
use crate::batch::{Batch, Context, Job, Question};
use crate::heap::StateFile;
use crate::table::Table;

/// What progress is shown under.
const TITLE: &str = "verify";
/// A short preview pass over all the games gets the budget divided by this.
const PREVIEW: u64 = 4;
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

/// How a report is to be checked.
#[derive(Clone, Copy)]
pub(crate) struct Request {
    pub(crate) budget: u64,
    /// Whether the caller says that a list is complete, or that it is not.
    pub(crate) is_complete: Option<bool>,
    /// Whether the verdicts go to `merge`, so that shards can share the work of one claim.
    pub(crate) is_merged: bool,
}

impl Request {
    pub(crate) fn within(budget: u64) -> Self {
        Self { budget, is_complete: None, is_merged: false }
    }
}

/// Runs tasks, and adds their outcomes to a [`Verification`].
pub(crate) struct Verifier<'a> {
    pub(crate) verification: Verification,
    pub(crate) is_complete: Option<bool>,
    table: &'a Table,
    pub(super) batch: Batch<'a>,
    pub(super) control: &'a Control,
    /// What all the shards have found, if it only draws the conclusions.
    pub(super) given: Option<Evidence>,
    pub(super) states: Vec<Arc<StateFile>>,
    /// How many things have been assigned to the shards.
    assigned: usize,
}

impl<'a> Verifier<'a> {
    pub(crate) fn new(table: &'a Table, request: Request, control: &'a Control) -> Result<Self> {
        let (rows, kind) = (table.untyped().iter().len(), table.schema().name);
        let column = |header: &String| format!("the column `{header}`");
        let unknown_columns = table.other_headers().iter().filter(|header| !is_remark(header));
        let unknown =
            |claim, why: &str| (claim, String::new(), Standing::Unchecked(Some(why.into())));
        let others =
            unknown_columns.clone().map(|it| unknown(column(it), "what it says is not known"));
        let empty =
            (rows + table.old_rows == 0).then(|| unknown("the report".into(), "it has no rows"));
        // The rows of a diff have old cells too, which evidence does not hold.
        let shares = request.is_merged && control.shard.is_some() && table.before.is_none();
        let verification = Verification {
            title: format!("{} ({kind})", table.name()),
            unchecked: rows,
            old: table.old_rows,
            gaps: table.other_headers().iter().map(column).collect(),
            unknown_columns: unknown_columns.cloned().collect(),
            budget: request.budget,
            evidence: shares.then(|| Evidence::of(table)),
            standings: vec![Standing::Unchecked(None); rows],
            other_claims: others.chain(empty).collect(),
            ..Verification::default()
        };
        let states = control.states.as_deref().map_or(Ok(Vec::new()), StateFile::all_in)?;
        let states = states.into_iter().map(Arc::new).collect();
        let mut batch = Batch::saving(control, Self::question(table), control.shard)?;
        batch.set_aside(BYTES_PER_ROW * rows as u64, format_args!("checking {rows} rows"))?;
        let is_complete = request.is_complete;
        Ok(Self {
            verification,
            is_complete,
            table,
            batch,
            control,
            given: None,
            states,
            assigned: 0,
        })
    }

    /// For the rows whose work the shards shared. It has no steps to spend.
    pub(crate) fn concluding(
        table: &'a Table,
        given: Evidence,
        control: &'a Control,
    ) -> Result<Self> {
        Ok(Self { given: Some(given), ..Self::new(table, Request::within(0), control)? })
    }

    pub(crate) fn question(table: &Table) -> Question {
        let (rows, report) = (table.untyped().iter().len(), table.schema().name.to_owned());
        Question::Verify { report, rows, checksum: table.checksum() }
    }

    pub(crate) fn finish(mut self) -> Verification {
        self.verification.false_rows.sort_unstable();
        self.verification.gaps.dedup();
        self.verification
    }

    /// Whether it is this shard's turn to take some work, which checks the rows at these places.
    pub(crate) fn takes(&mut self, rows: &[usize]) -> bool {
        let Shard { index, count } = self.control.shard.unwrap_or(Shard::WHOLE);
        self.assigned += 1;
        let is_mine = (self.assigned - 1) % count == index;
        rows.iter().filter(|_| !is_mine).for_each(|&row| self.settle(row, Standing::Elsewhere));
        is_mine
    }

    /// Runs the tasks that are the parts of one claim, and gives the outcomes of those that were finished. It gives
    /// none if the verdict on these rows is left to `merge`, or to another shard. The progress names the `claim`.
    pub(crate) fn run_parts(
        &mut self,
        claim: &str,
        rows: &[usize],
        mut tasks: Vec<Task>,
    ) -> Result<Option<Vec<Option<TaskOutcome>>>> {
        let title = &format!("{TITLE} {claim}");
        if let Some(given) = &self.given {
            let outcomes =
                tasks.iter().map(|task| given.parts.get(&task.label).cloned()).collect_vec();
            if let Some(missing) = outcomes.iter().position(Option::is_none) {
                self.explain(rows, &format!("no shard has finished {}", tasks[missing].label));
            }
            return Ok(Some(outcomes));
        } else if self.verification.evidence.is_none() {
            return self.takes(rows).then(|| self.run_as(title, &tasks)).transpose();
        }
        tasks.retain(|_| self.takes(&[]));
        let outcomes = self.run_as(title, &tasks)?;
        self.verification.lacks_parts |=
            outcomes.iter().any(|it| it.as_ref().is_none_or(|it| it.gap.is_some()));
        rows.iter().for_each(|&row| self.settle(row, Standing::Shared));
        if let Some(evidence) = &mut self.verification.evidence {
            rows.iter().for_each(|&row| evidence.add_row(self.table.untyped().row(row)));
            let parts = tasks.into_iter().zip(outcomes);
            evidence.parts.extend(parts.filter_map(|(task, outcome)| Some((task.label, outcome?))));
        }
        Ok(None)
    }

    /// Runs this shard's part of the tasks, in their order.
    pub(crate) fn run(&mut self, mut tasks: Vec<Task>) -> Result<()> {
        tasks.retain(|task| self.takes(&task.rows));
        self.run_all(&tasks).map(drop)
    }

    /// The same, for tasks on games. Some may be endless, so each first gets an equal small part of the
    /// budget, and then the lightest go first.
    pub(crate) fn run_games(&mut self, mut tasks: Vec<Task>) -> Result<()> {
        tasks.sort_unstable_by(|a, b| a.weight.total_cmp(&b.weight).then(a.label.cmp(&b.label)));
        tasks.retain(|task| self.takes(&task.rows));
        let mut outcomes = vec![None; tasks.len()];
        let mut open = (0..tasks.len()).collect_vec();
        if self.verification.budget != NO_BUDGET && tasks.len() > 1 {
            let share = AtomicU64::new(self.left() / PREVIEW / tasks.len() as u64);
            self.run_batch(TITLE, &tasks, &open, &share, &mut |number, outcome| {
                outcomes[number] = Some(outcome)
            })?;
            self.charge(outcomes.iter().flatten().map(|outcome| outcome.steps).sum());
            open.retain(|&number| outcomes[number].as_ref().is_none_or(|it| it.cut_at.is_some()));
        }
        self.in_turn(TITLE, &tasks, &open, true, &mut outcomes)?;
        self.add_outcomes(&tasks, &outcomes);
        Ok(())
    }

    /// Runs all these tasks, whatever the shard, and gives the outcomes of those that were finished.
    pub(crate) fn run_all(&mut self, tasks: &[Task]) -> Result<Vec<Option<TaskOutcome>>> {
        self.run_as(TITLE, tasks)
    }

    fn run_as(&mut self, title: &str, tasks: &[Task]) -> Result<Vec<Option<TaskOutcome>>> {
        let mut outcomes = vec![None; tasks.len()];
        self.in_turn(title, tasks, &(0..tasks.len()).collect_vec(), false, &mut outcomes)?;
        self.add_outcomes(tasks, &outcomes);
        Ok(outcomes.into_iter().map(|outcome| outcome.filter(|it| it.cut_at.is_none())).collect())
    }

    /// Spends the budget on the tasks with these numbers. A task that started early may have used more steps
    /// than were left at its turn, and then runs again. After a preview pass such a task ends the work
    /// instead, unless it is the first.
    fn in_turn(
        &mut self,
        title: &str,
        tasks: &[Task],
        mut numbers: &[usize],
        had_preview: bool,
        outcomes: &mut [Option<TaskOutcome>],
    ) -> Result<()> {
        while !numbers.is_empty() && self.verification.stop.is_none() {
            let (before, has_budget) = (self.left(), self.verification.budget != NO_BUDGET);
            let (allowance, mut left, mut counted, mut is_over) = (before.into(), before, 0, false);
            self.run_batch(title, tasks, numbers, &allowance, &mut |number, outcome| {
                let fits = outcome.cut_at.is_none() && outcome.steps <= left;
                let is_exact = counted == 0 || outcome.cut_at == Some(left) && !had_preview;
                is_over |= has_budget && !fits && !is_exact;
                if !is_over {
                    (left, counted) = (left.saturating_sub(outcome.steps), counted + 1);
                    outcomes[number] = Some(outcome);
                }
                if has_budget {
                    allowance.store(if is_over { 0 } else { left }, Relaxed);
                }
            })?;
            self.charge(if is_over && had_preview { before } else { before - left });
            numbers = if had_preview { &[] } else { &numbers[counted..] };
        }
        Ok(())
    }

    /// Hands on the outcomes in order. If the work is stopped and has no budget, those of the tasks
    /// that were running follow.
    fn run_batch(
        &mut self,
        title: &str,
        tasks: &[Task],
        numbers: &[usize],
        allowance: &AtomicU64,
        deliver: &mut dyn FnMut(usize, TaskOutcome),
    ) -> Result<()> {
        let job = TaskBatch { tasks, numbers, allowance, waiting: Mutex::default() };
        let result = self.batch.run(title, &job, |number, outcome| {
            job.waiting.lock().remove(&number);
            deliver(number, outcome);
            Ok(())
        });
        let Err(error) = result else { return Ok(()) };
        if self.verification.budget == NO_BUDGET {
            job.waiting.lock().drain().for_each(|(number, outcome)| deliver(number, outcome));
        }
        self.verification.stop = Some(error.clone());
        if error.is_interruption() { Ok(()) } else { Err(error) }
    }

    fn left(&self) -> u64 {
        let Verification { budget, spent, .. } = self.verification;
        if budget == NO_BUDGET { budget } else { budget - spent }
    }

    fn charge(&mut self, steps: u64) {
        self.verification.spent =
            self.verification.spent.saturating_add(steps).min(self.verification.budget);
    }

    fn add_outcomes(&mut self, tasks: &[Task], outcomes: &[Option<TaskOutcome>]) {
        let is_cut =
            |outcome: &Option<TaskOutcome>| outcome.as_ref().is_none_or(|it| it.cut_at.is_some());
        self.verification.lacked_steps |= outcomes.iter().any(is_cut);
        for (task, outcome) in tasks.iter().zip(outcomes) {
            let Some(TaskOutcome { rows, gap, .. }) = outcome else { continue };
            gap.iter().for_each(|why| self.explain(&task.rows, why));
            self.verification.lacked_memory |=
                gap.as_ref().is_some_and(|why| why.contains("memory"));
            rows.iter().for_each(|(row, verdict)| self.count(*row, verdict));
            self.verification.gaps.extend(gap.clone());
        }
        let short = outcomes.iter().flatten().filter_map(|outcome| outcome.heaps).collect_vec();
        if let Some((least, most)) = short.iter().minmax().into_option() {
            let (count, reach) = (short.len(), [least, most].into_iter().dedup().join(" to "));
            let want = if self.verification.stop.is_some() { "time" } else { "budget" };
            self.did_not_check(format_args!(
                "{count} game(s) past their first {reach} heaps, for want of {want}"
            ));
        }
    }

    /// For a row that no task checks. Each row may be recorded once.
    pub(crate) fn record<K>(&mut self, check: RowCheck<K>) {
        check.verdict().inspect(|(row, verdict)| self.count(*row, verdict));
    }

    fn count(&mut self, row: usize, verdict: &RowVerdict) {
        let standing = match (verdict, &self.verification.standings[row]) {
            (RowVerdict::False(why), _) => Standing::False(why.clone()),
            (RowVerdict::Partly, Standing::Unchecked(why)) => Standing::Partly(why.clone()),
            (RowVerdict::Partly, _) => Standing::Partly(None),
            (RowVerdict::Confirmed, _) => Standing::Confirmed,
        };
        self.settle(row, standing);
    }

    /// For a row that has been unchecked so far.
    fn settle(&mut self, place: usize, standing: Standing) {
        let (verification, row) = (&mut self.verification, self.table.untyped().row(place));
        match &standing {
            Standing::False(why) => {
                verification.false_rows.push((row.line(), format!("{}: {why}", row.key())))
            }
            Standing::Partly(_) => verification.partly_confirmed += 1,
            Standing::Confirmed => verification.confirmed += 1,
            Standing::Elsewhere => verification.elsewhere += 1,
            Standing::Shared => verification.shared += 1,
            Standing::Unchecked(_) => verification.unchecked += 1,
        }
        verification.unchecked -= 1;
        verification.standings[place] = standing;
    }

    /// Says why some rows, which have no verdict yet, may get none.
    pub(super) fn explain(&mut self, rows: &[usize], why: &str) {
        for &row in rows {
            self.verification.standings[row] = Standing::Unchecked(Some(why.to_owned()));
        }
    }

    /// Names a row that a complete list must have, by its key.
    pub(crate) fn lacks(&mut self, key: String) {
        let standing = Standing::False("the list lacks this row".to_owned());
        self.verification.other_claims.push((
            key.clone(),
            "no such row exists".to_owned(),
            standing,
        ));
        self.verification.missing_rows.push(key);
    }

    /// Ends the search for such rows, or this shard's part of it.
    pub(crate) fn searched_for_missing(&mut self, statement: String, is_finished: bool) {
        let standing = match self.verification.missing_rows.is_empty() {
            false => Standing::False("the list lacks a row".to_owned()),
            true if is_finished => Standing::Confirmed,
            true => Standing::Unchecked(None),
        };
        self.verification.lacks_parts |= !is_finished;
        self.verification.other_claims.push(("no row is missing".to_owned(), statement, standing));
    }

    pub(crate) fn checked(&mut self, what: impl Display) {
        self.verification.methods.push(what.to_string());
    }

    pub(crate) fn did_not_check(&mut self, what: impl Display) {
        self.verification.gaps.push(what.to_string());
    }
}

/// Some tasks, each of which gets the allowance at the time when it starts.
struct TaskBatch<'a, 'e> {
    tasks: &'a [Task<'e>],
    numbers: &'a [usize],
    allowance: &'a AtomicU64,
    /// The outcomes that wait for an earlier one.
    waiting: Mutex<hashbrown::HashMap<usize, TaskOutcome>>,
}

impl Job for TaskBatch<'_, '_> {
    type Unit = usize;
    type Outcome = TaskOutcome;

    fn units(&self) -> impl Iterator<Item = usize> {
        self.numbers.iter().copied()
    }

    fn label(&self, &number: &usize) -> String {
        self.tasks[number].label.clone()
    }

    fn weight(&self, &number: &usize) -> f64 {
        self.tasks[number].weight
    }

    /// One that ran out of steps would do so again with the same allowance.
    fn reuse(&self, &number: &usize, saved: TaskOutcome) -> Option<TaskOutcome> {
        if saved.cut_at.is_some_and(|steps| steps != self.allowance.load(Relaxed)) {
            return None;
        }
        self.waiting.lock().insert(number, saved.clone());
        Some(saved)
    }

    fn is_final(&self, outcome: &TaskOutcome) -> bool {
        outcome.gap.is_none() && (outcome.cut_at.is_none() || outcome.steps > 0)
    }

    fn run(&self, &number: &usize, context: &Context) -> Result<TaskOutcome> {
        let allowance = self.allowance.load(Relaxed);
        let mut task = TaskContext { context, allowance, outcome: TaskOutcome::default() };
        (self.tasks[number].work)(&mut task)?;
        self.waiting.lock().insert(number, task.outcome.clone());
        if task.outcome.cut_at.is_some() {
            context.poll()?;
        }
        Ok(task.outcome)
    }
}
