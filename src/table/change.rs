//! What it means that two reports differ in a row.

/// What a difference means, the most important first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Change {
    /// Only the new report has this row, and it shows a conjecture failing.
    Counterexample,
    /// The two rows cannot both be true.
    Contradiction,
    /// The new row knows more than the old.
    Progress,
    /// The new row knows less than the old.
    Regress,
    /// The rows differ, and lack the columns that would say whether both can be true.
    Unexplained,
    /// Only the old report has this row.
    OnlyOld,
    /// Only the new report has this row.
    OnlyNew,
}

impl Change {
    /// What `diff` calls it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Counterexample => "counterexample",
            Self::Contradiction => "contradiction",
            Self::Progress => "progress",
            Self::Regress => "regress",
            Self::Unexplained => "unexplained",
            Self::OnlyOld => "only-old",
            Self::OnlyNew => "only-new",
        }
    }
}
