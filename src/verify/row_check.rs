//! The claims of one row, compared with what the checker finds.

use serde::{Deserialize, Serialize};

use crate::table::{Cell, Field, Kind, Row};

/// The first thing that is wrong.
pub(crate) type TestResult = Result<(), String>;

/// How a row came out, if anything was found about it.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum RowVerdict {
    False(String),
    Partly,
    Confirmed,
}

#[must_use]
pub(crate) struct RowCheck<'a, K> {
    pub(crate) row: Row<'a, K>,
    /// Whether any claim was put to a test that it could have failed.
    is_tested: bool,
    /// Whether some claim was not settled.
    is_partial: bool,
    pub(crate) result: TestResult,
}

impl<K> RowCheck<'_, K> {
    /// With the place of the row in its table.
    pub(crate) fn verdict(self) -> Option<(usize, RowVerdict)> {
        let verdict = match self.result {
            Err(why) => RowVerdict::False(why),
            Ok(()) if !self.is_tested => return None,
            Ok(()) if self.is_partial => RowVerdict::Partly,
            Ok(()) => RowVerdict::Confirmed,
        };
        Some((self.row.index, verdict))
    }
}

impl<'a, K: Kind> RowCheck<'a, K> {
    pub(crate) fn of(row: Row<'a, K>) -> Self {
        Self { row, is_tested: false, is_partial: false, result: Ok(()) }
    }

    /// Compares a cell with its true content. One that is absent or unknown claims nothing.
    pub(crate) fn expect<T: Cell>(self, field: Field<K, T>, truth: T) -> Self {
        let Some(cell) = self.row.text(field) else { return self };
        let truth = truth.to_text();
        let [truth_shown, cell_shown] =
            [&truth, cell].map(|text| if text.is_empty() { "blank" } else { text });
        let fault = || format!("{} is {truth_shown}, not {cell_shown}", field.name());
        self.test(T::agree(cell, &truth).then_some(()).ok_or_else(fault))
    }

    /// Adds the outcome of a test of some claim.
    pub(crate) fn test(self, check: TestResult) -> Self {
        Self { is_tested: true, result: self.result.and(check), ..self }
    }

    /// Adds a fault, if one was found. Finding none confirms nothing.
    pub(crate) fn refute(self, check: TestResult) -> Self {
        Self { result: self.result.and(check), ..self }
    }

    pub(crate) fn partial_if(self, is_partial: bool) -> Self {
        Self { is_partial: self.is_partial || is_partial, ..self }
    }
}
