//! Compares two reports row by row, and ranks the differences by how much they matter.

mod census;

use itertools::Itertools;

use super::index::Index;
use super::kind::{Column, Kind, OCTAL_CENSUS, Type, fact, key};
use super::{Row, Table};
use crate::error::{Error, Result};

pub(crate) static DIFFERENCES: Kind = Kind {
    name: "diff",
    columns: &[
        fact("change", Type::Word),
        key("key", Type::Text),
        key("column", Type::Word),
        fact("old", Type::Text),
        fact("new", Type::Text),
    ],
};

/// What a difference means, the most important first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Change {
    Counterexample,
    /// The two rows cannot both be true.
    Contradiction,
    Progress,
    /// The new row knows less than the old.
    Regress,
    /// The rows differ, and lack the columns that would say whether both can be true.
    Unexplained,
    OnlyOld,
    OnlyNew,
}

impl Change {
    pub(crate) fn name(self) -> &'static str {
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

pub(crate) struct Difference<'a> {
    pub(crate) change: Change,
    pub(crate) row: Row<'a>,
    /// The column with its old and new cells, unless the whole row is on one side only.
    pub(crate) cells: Option<[&'a str; 3]>,
}

impl std::fmt::Display for Difference<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(&self.row.key())?;
        let Some([column, old, new]) = self.cells else { return Ok(()) };
        let [old, new] = [old, new].map(|cell| if cell.is_empty() { "(blank)" } else { cell });
        write!(f, ": {column} {old} -> {new}")
    }
}

pub(crate) struct Comparison<'a> {
    pub(crate) differences: Vec<Difference<'a>>,
    pub(crate) equal_rows: usize,
    /// The columns that only one file has, or that belong to no report.
    pub(crate) ignored: Vec<&'a str>,
}

pub(crate) fn compare<'a>(old: &'a Table, new: &'a Table) -> Result<Comparison<'a>> {
    old.require_whole()?;
    new.require_whole()?;
    let kind = old.kind();
    let is_shared = |column: &Column| old.has(column.name) && new.has(column.name);
    let (keys, facts): (Vec<_>, Vec<_>) =
        kind.columns.iter().positions(is_shared).partition(|&i| kind.columns[i].is_key);
    if keys.is_empty() {
        return Err(Error::Invalid(format!(
            "{} and {} share no key column",
            old.name(),
            new.name()
        )));
    }
    let (old_index, new_index) =
        rayon::join(|| Index::new(old, keys.clone()), || Index::new(new, keys.clone()));
    let (old_index, _) = (old_index?, new_index?);

    let mut differences = Vec::new();
    let mut equal_rows = 0;
    let mut matched = vec![false; old.rows().len()];
    for row in new.rows() {
        let Some(before) = old_index.find(row) else {
            let change =
                if is_counterexample(row) { Change::Counterexample } else { Change::OnlyNew };
            differences.push(Difference { change, row, cells: None });
            continue;
        };
        matched[before.index] = true;
        let known = differences.len();
        let unequal = facts.iter().filter(|&&i| before.cell(i) != row.cell(i));
        let mut unequal = unequal.map(|&i| kind.columns[i].name).peekable();
        let changes = match unequal.peek() {
            _ if *kind == OCTAL_CENSUS => census::changes(before, row, unequal),
            None => Vec::new(),
            Some(_) => unequal.map(|column| (Change::Contradiction, column)).collect(),
        };
        differences.extend(changes.into_iter().map(|(change, column)| {
            let cell = |row| {
                if *kind == OCTAL_CENSUS { census::cell(row, column) } else { row.text(column) }
            };
            Difference { change, row, cells: Some([column, cell(before), cell(row)]) }
        }));
        equal_rows += usize::from(differences.len() == known);
    }
    let only_old = old.rows().filter(|row| !matched[row.index]);
    differences.extend(only_old.map(|row| Difference {
        change: Change::OnlyOld,
        row,
        cells: None,
    }));
    differences.sort_by_key(|difference| difference.change);

    let one_sided = kind.columns.iter().map(|c| c.name).filter(|c| old.has(c) != new.has(c));
    let others = old.other_headers().iter().chain(new.other_headers()).map(String::as_str);
    Ok(Comparison { differences, equal_rows, ignored: one_sided.chain(others).unique().collect() })
}

fn is_counterexample(row: Row) -> bool {
    row.text("conjecture") == "fails" || row.number("counterexamples").is_some_and(|n| n > 0)
}
