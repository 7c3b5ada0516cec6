//! What a verification did and did not check.

use std::fmt::{self, Display};

use super::evidence::Evidence;
use crate::Error;
use crate::table::{abridged, printable};

pub(crate) const NO_BUDGET: u64 = u64::MAX;
const FAULTS_SHOWN: usize = 100;
const GAPS_SHOWN: usize = 20;

/// How a claim stands. One that is unsettled may have a reason of its own.
#[derive(Clone, Debug)]
pub(crate) enum Standing {
    Unchecked(Option<String>),
    Partly(Option<String>),
    Confirmed,
    False(String),
    /// Another shard checks it.
    Elsewhere,
    /// Every shard does some of its work.
    Shared,
}

/// What rechecking a report found. It displays as `mexhunt verify` prints it.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Verification {
    /// The line of each false row, and what is wrong with it.
    pub false_rows: Vec<(usize, String)>,
    /// The rows that a list lacks, if it claims to be complete.
    pub missing_rows: Vec<String>,
    /// The rows whose claims are all true.
    pub confirmed: usize,
    /// The rows whose main claim was tested and showed no fault, but was not settled.
    pub partly_confirmed: usize,
    /// The rows whose main claim was not tested.
    pub unchecked: usize,
    /// The rows that were left to other shards, and those of which this one has done a part.
    pub(crate) elsewhere: usize,
    pub(crate) shared: usize,
    /// What it has done of those, if `merge` is to get that.
    pub(crate) evidence: Option<Evidence>,
    /// Of each row.
    pub(crate) standings: Vec<Standing>,
    /// What else the report claims: a name, a statement, and its standing.
    pub(crate) other_claims: Vec<(String, String, Standing)>,
    /// The rows that an older report has too, and that are not checked again.
    pub(crate) old: usize,
    /// Whether the search for missing rows was cut short, or this shard's part of a shared claim.
    pub(crate) lacks_parts: bool,
    /// The columns of no report, apart from remarks. What they claim is not known.
    pub(crate) unknown_columns: Vec<String>,
    /// Whether more steps, or more memory, would settle more.
    pub(crate) lacked_steps: bool,
    pub(crate) lacked_memory: bool,
    /// What ended the work early.
    pub(crate) stop: Option<Error>,
    pub(crate) title: String,
    /// What was checked, and what a reader might take as checked but was not.
    pub(crate) methods: Vec<String>,
    pub(crate) gaps: Vec<String>,
    pub(crate) budget: u64,
    pub(crate) spent: u64,
}

impl Verification {
    /// Whether a row is false or missing.
    pub fn found_fault(&self) -> bool {
        !self.false_rows.is_empty() || !self.missing_rows.is_empty()
    }

    /// Whether the report has rows, and every claim in them, or in this shard of them, is confirmed.
    pub fn confirms_all(&self) -> bool {
        let is_settled = self.partly_confirmed + self.unchecked == 0
            && !self.lacks_parts
            && self.unknown_columns.is_empty();
        is_settled
            && !self.found_fault()
            && self.confirmed + self.elsewhere + self.shared + self.old > 0
    }
}

impl Display for Verification {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { confirmed, partly_confirmed, unchecked, title, spent, budget, .. } = self;
        let mut line = |text: String| writeln!(f, "{}", printable(&text));
        for (number, why) in self.false_rows.iter().take(FAULTS_SHOWN) {
            line(format!("false: line {number}, {}", abridged(why)))?;
        }
        let mut missing = self.missing_rows.iter().take(FAULTS_SHOWN);
        missing.try_for_each(|row| line(format!("missing: {row}")))?;
        let more = [
            (self.missing_rows.len(), "missing"),
            (self.elsewhere, "in other shards"),
            (self.shared, "left to `merge`"),
            (self.old, "not new"),
        ];
        let more = more.map(|(count, what)| (count > 0).then(|| format!(", {count} {what}")));
        line(format!(
            "{title}: {} false, {confirmed} confirmed, {partly_confirmed} partly confirmed, {unchecked} unchecked{}",
            self.false_rows.len(),
            String::from_iter(more.into_iter().flatten())
        ))?;
        self.methods.iter().try_for_each(|what| line(format!("checked: {what}")))?;
        let mut gaps = self.gaps.iter().take(GAPS_SHOWN);
        gaps.try_for_each(|what| line(format!("not checked: {}", abridged(what))))?;
        if self.gaps.len() > GAPS_SHOWN {
            line(format!("not checked: {} more such things", self.gaps.len() - GAPS_SHOWN))?;
        }
        line(match *budget {
            NO_BUDGET => format!("spent {spent} steps"),
            _ => format!("spent {spent} of {budget} steps (--budget)"),
        })
    }
}
