//! The budget of a verification, and the account of what it did and did not check.

use std::fmt::{self, Display};

use super::trial::Trial;
use crate::batch::Context;
use crate::error::Result;
use crate::table::{Table, abridged, printable};

const FALSE_ROWS_SHOWN: usize = 100;
/// Progress is reported, and cancellation looked for, after so many steps.
const STEPS_PER_POLL: u64 = 1 << 22;

/// What rechecking a report found. It displays as `mexhunt verify` prints it.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Audit {
    /// The line of each false row, and what is wrong with it.
    pub false_rows: Vec<(usize, String)>,
    /// The rows whose claims are all true.
    pub confirmed: usize,
    /// The rows in which some claim was tested and no fault was found, but not all was settled.
    pub partly_confirmed: usize,
    /// The rows in which nothing was tested.
    pub unchecked: usize,
    title: String,
    /// What was checked, and what a reader might take as checked but was not.
    methods: Vec<String>,
    gaps: Vec<String>,
    budget: u64,
    spent: u64,
}

/// An audit in the making.
pub(crate) struct Auditor<'a> {
    audit: Audit,
    context: &'a Context<'a>,
    next_poll: u64,
    /// Once this is an error, no step is granted.
    stop: Result<()>,
}

impl<'a> Auditor<'a> {
    pub(crate) fn new(table: &Table, budget: u64, context: &'a Context<'a>) -> Self {
        let audit = Audit {
            title: format!("{} ({})", table.name(), table.schema().name),
            unchecked: table.untyped().iter().len(),
            gaps: table
                .other_headers()
                .iter()
                .map(|header| format!("the column `{header}`"))
                .collect(),
            budget,
            ..Audit::default()
        };
        Self { audit, context, next_poll: 0, stop: Ok(()) }
    }

    pub(crate) fn finish(mut self) -> Result<Audit> {
        self.audit.false_rows.sort();
        self.stop.map(|()| self.audit)
    }

    pub(super) fn steps_left(&self) -> u64 {
        if self.stop.is_ok() { self.audit.budget - self.audit.spent } else { 0 }
    }

    /// Takes `steps` from the budget, if it has that many.
    pub(super) fn spend(&mut self, steps: u64) -> bool {
        let Audit { spent, budget, .. } = self.audit;
        if spent >= self.next_poll {
            self.next_poll = spent.saturating_add(STEPS_PER_POLL);
            self.context.reached(spent as f64 / budget.max(1) as f64);
            self.stop = self.context.poll();
        }
        let is_affordable = steps <= self.steps_left();
        self.audit.spent += if is_affordable { steps } else { 0 };
        is_affordable
    }

    /// Each row may be recorded once.
    pub(super) fn record<K>(&mut self, trial: Trial<K>) {
        let (audit, row) = (&mut self.audit, trial.row);
        match trial.check {
            Err(cause) => audit.false_rows.push((row.line(), format!("{}: {cause}", row.key()))),
            Ok(()) if !trial.is_tested => return,
            Ok(()) if trial.is_partial => audit.partly_confirmed += 1,
            Ok(()) => audit.confirmed += 1,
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

impl Display for Audit {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { confirmed, partly_confirmed, unchecked, title, .. } = self;
        let mut line = |text: String| writeln!(f, "{}", printable(&text));
        for (number, why) in self.false_rows.iter().take(FALSE_ROWS_SHOWN) {
            line(format!("false: line {number}, {}", abridged(why)))?;
        }
        line(format!(
            "{title}: {} false, {confirmed} confirmed, {partly_confirmed} partly confirmed, {unchecked} unchecked",
            self.false_rows.len()
        ))?;
        self.methods.iter().try_for_each(|what| line(format!("checked: {what}")))?;
        self.gaps.iter().try_for_each(|what| line(format!("not checked: {what}")))?;
        line(format!("spent {} of {} steps (--budget)", self.spent, self.budget))
    }
}
