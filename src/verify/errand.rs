//! A work unit of a verification, the desk at which it is done, and what it leaves.

use serde::{Deserialize, Serialize};

use super::trial::{Judgement, Trial};
use crate::batch::{Archive, Context, Saved};
use crate::error::Result;

pub(super) struct Errand<'a> {
    /// Its name in a checkpoint.
    pub(super) label: String,
    /// Its rough cost, as compared with the others of its kind.
    pub(super) weight: f64,
    /// How many rows it judges.
    pub(super) rows: usize,
    pub(super) work: Box<Work<'a>>,
}

type Work<'a> = dyn Fn(&mut Desk) -> Result<()> + Sync + 'a;

/// What a checkpoint keeps of an errand.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Outcome {
    /// By the place of each row in the table.
    pub(super) rows: Vec<(usize, Judgement)>,
    /// The least member of each orbit of pure periods that was found.
    pub(super) orbits: Vec<Vec<u64>>,
    pub(super) steps: u64,
    /// Whether a step was refused, and the allowance at that time.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) cut_at: Option<u64>,
    /// How many heaps of a game were computed, if the steps ran out.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) heaps: Option<u64>,
    /// What else kept it from its end.
    #[serde(skip)]
    pub(super) gap: Option<String>,
}

/// An errand in progress.
pub(super) struct Desk<'a> {
    pub(super) context: &'a Context<'a>,
    /// The most steps that it may take.
    pub(super) allowance: u64,
    pub(super) outcome: Outcome,
}

impl Desk<'_> {
    /// None are left once the work must stop.
    pub(super) fn steps_left(&self) -> u64 {
        self.context.poll().map_or(0, |()| self.allowance.saturating_sub(self.outcome.steps))
    }

    /// Takes `steps` from the allowance, if it has that many.
    pub(super) fn spend(&mut self, steps: u64) -> bool {
        let is_affordable = steps <= self.steps_left();
        if is_affordable {
            self.outcome.steps += steps
        } else {
            self.give_up()
        }
        is_affordable
    }

    /// Notes that more steps were needed than are left.
    pub(super) fn give_up(&mut self) {
        self.outcome.cut_at = Some(self.allowance);
    }

    /// Each row may be recorded once.
    pub(super) fn record<K>(&mut self, trial: Trial<K>) {
        self.outcome.rows.extend(trial.judgement());
    }
}

/// The finished errands in the checkpoint of a verification, and their false and confirmed rows.
pub(crate) fn count_held(archive: &Archive) -> Result<[usize; 3]> {
    let [mut errands, mut false_rows, mut confirmed] = [0; 3];
    archive.for_each_outcome(&mut |saved: Saved<Outcome>| {
        if saved.result.cut_at.is_some() {
            return Ok(());
        }
        errands += 1;
        for (_, judgement) in saved.result.rows {
            false_rows += usize::from(matches!(judgement, Judgement::False(_)));
            confirmed += usize::from(matches!(judgement, Judgement::Confirmed));
        }
        Ok(())
    })?;
    Ok([errands, false_rows, confirmed])
}
