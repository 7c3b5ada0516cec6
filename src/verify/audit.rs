//! The budget of a verification, and the account of what it did and did not check.

use std::fmt::Display;

use crate::report::{Row, Table};

const FALSE_ROWS_SHOWN: usize = 100;

pub(crate) struct Audit {
    title: String,
    rows: usize,
    budget: u64,
    spent: u64,
    confirmed: usize,
    partly_confirmed: usize,
    /// The line of each false row, and what is wrong with it.
    false_rows: Vec<(usize, String)>,
    checked: Vec<String>,
    unchecked: Vec<String>,
}

/// The first thing that is wrong with a row.
pub(super) type Check = Result<(), String>;

/// Compares a cell with its true content. A column that the file lacks claims nothing.
pub(super) fn expect(row: Row, column: &str, truth: impl Display) -> Check {
    let shown = |cell: &str| if cell.is_empty() { "blank" } else { cell }.to_owned();
    match (row.get(column), truth.to_string()) {
        (Some(cell), truth) if cell != truth => {
            Err(format!("{column} is {}, not {}", shown(&truth), shown(cell)))
        }
        _ => Ok(()),
    }
}

impl Audit {
    pub(super) fn new(table: &Table, budget: u64) -> Self {
        let others = table.other_headers().iter().map(|header| format!("the column `{header}`"));
        Self {
            title: format!("{} ({})", table.name(), table.kind().name),
            rows: table.rows().len(),
            budget,
            spent: 0,
            confirmed: 0,
            partly_confirmed: 0,
            false_rows: Vec::new(),
            checked: Vec::new(),
            unchecked: others.collect(),
        }
    }

    pub(super) fn steps_left(&self) -> u64 {
        self.budget - self.spent
    }

    /// Takes `steps` from the budget, if it has that many.
    pub(super) fn spend(&mut self, steps: u64) -> bool {
        let affordable = steps <= self.steps_left();
        self.spent += if affordable { steps } else { 0 };
        affordable
    }

    /// Records a check of everything in a row. Rows with no record count as unchecked.
    pub(super) fn record(&mut self, row: Row, check: Check) {
        match check {
            Ok(()) => self.confirmed += 1,
            Err(cause) => self.false_rows.push((row.line(), format!("{}: {cause}", row.key()))),
        }
    }

    /// Records a check that could refute a row, but not confirm all of it.
    pub(super) fn record_partly(&mut self, row: Row, check: Check) {
        match check {
            Ok(()) => self.partly_confirmed += 1,
            refuted => self.record(row, refuted),
        }
    }

    /// Says what was checked.
    pub(super) fn checked(&mut self, what: impl Display) {
        self.checked.push(what.to_string());
    }

    /// Says what a reader might take as checked, and was not.
    pub(super) fn did_not_check(&mut self, what: impl Display) {
        self.unchecked.push(what.to_string());
    }

    pub(crate) fn found_false_rows(&self) -> bool {
        !self.false_rows.is_empty()
    }

    pub(crate) fn lines(&self) -> Vec<String> {
        let mut false_rows: Vec<_> = self.false_rows.iter().collect();
        false_rows.sort();
        let (wrong, whole, partly) = (false_rows.len(), self.confirmed, self.partly_confirmed);
        let unchecked = self.rows.saturating_sub(wrong + whole + partly);
        let shown = false_rows.iter().take(FALSE_ROWS_SHOWN);
        let mut lines: Vec<_> =
            shown.map(|(line, why)| format!("false: line {line}, {why}")).collect();
        lines.push(format!(
            "{}: {wrong} false, {whole} confirmed, {partly} partly confirmed, {unchecked} unchecked",
            self.title
        ));
        lines.extend(self.checked.iter().map(|what| format!("checked: {what}")));
        lines.extend(self.unchecked.iter().map(|what| format!("not checked: {what}")));
        lines.push(format!("spent {} of {} steps (--budget)", self.spent, self.budget));
        lines
    }
}
