//! A work unit of a verification, its context, and its outcome.

use serde::{Deserialize, Serialize};

use super::row_check::{RowCheck, RowVerdict};
use super::value_counts::ValueCounts;
use crate::Result;
use crate::batch::{CheckpointReader, Context, Saved};

pub(crate) struct Task<'a> {
    /// Its name in a checkpoint.
    pub(crate) label: String,
    /// Its rough cost, as compared with the others of its kind.
    pub(crate) weight: f64,
    /// The places of the rows that it checks.
    pub(crate) rows: Vec<usize>,
    pub(crate) work: Box<Work<'a>>,
}

type Work<'a> = dyn Fn(&mut TaskContext) -> Result<()> + Sync + 'a;

/// What a checkpoint keeps of a task.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct TaskOutcome {
    /// By the place of each row in the table.
    pub(crate) rows: Vec<(usize, RowVerdict)>,
    /// The least member of each orbit of pure periods that was found.
    pub(crate) orbits: Vec<Vec<u64>>,
    /// What the checker found in a stretch of a game, and the counts of its values.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) stretch: Option<(String, Vec<ValueCounts>)>,
    pub(crate) steps: u64,
    /// Whether a step was refused, and the allowance at that time.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) cut_at: Option<u64>,
    /// How many heaps of a game were computed, if the steps ran out.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) heaps: Option<u64>,
    /// Why it did not finish, if the cause was not the budget.
    #[serde(skip)]
    pub(crate) gap: Option<String>,
}

/// What a running task is given, and what it has found so far.
pub(crate) struct TaskContext<'a> {
    pub(crate) context: &'a Context<'a>,
    /// The most steps that it may take.
    pub(crate) allowance: u64,
    pub(crate) outcome: TaskOutcome,
}

impl TaskContext<'_> {
    /// None are left once the work must stop.
    pub(crate) fn steps_left(&self) -> u64 {
        self.context.poll().map_or(0, |()| self.allowance.saturating_sub(self.outcome.steps))
    }

    /// Takes `steps` from the allowance, if it has that many.
    pub(crate) fn spend(&mut self, steps: u64) -> bool {
        let is_affordable = steps <= self.steps_left();
        if is_affordable {
            self.outcome.steps += steps
        } else {
            self.give_up()
        }
        is_affordable
    }

    /// Notes that more steps were needed than are left.
    pub(crate) fn give_up(&mut self) {
        self.outcome.cut_at = Some(self.allowance);
    }

    /// Each row may be recorded once.
    pub(crate) fn record<K>(&mut self, check: RowCheck<K>) {
        self.outcome.rows.extend(check.verdict());
    }
}

/// The finished tasks in the checkpoint of a verification, those of them that judge no row, and the false and confirmed
/// rows of the others.
pub(crate) fn count_saved(checkpoint: &CheckpointReader) -> Result<[usize; 4]> {
    let [mut tasks, mut parts, mut false_rows, mut confirmed] = [0; 4];
    checkpoint.for_each_outcome(&mut |saved: Saved<TaskOutcome>| {
        if saved.result.cut_at.is_some() {
            return Ok(());
        }
        tasks += 1;
        parts += usize::from(saved.result.rows.is_empty());
        for (_, verdict) in saved.result.rows {
            false_rows += usize::from(matches!(verdict, RowVerdict::False(_)));
            confirmed += usize::from(matches!(verdict, RowVerdict::Confirmed));
        }
        Ok(())
    })?;
    Ok([tasks, parts, false_rows, confirmed])
}
