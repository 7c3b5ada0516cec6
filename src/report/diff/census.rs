//! Census rows may differ and both be true, when one of them looked at more heaps.

use std::cmp::Ordering;

use super::Change::{self, Contradiction, Progress, Regress, Unexplained};
use crate::octal::{Game, Period};
use crate::report::Row;

/// A cell of the row. A table with no status shows it by giving a period or not.
pub(super) fn cell<'a>(row: Row<'a>, column: &str) -> &'a str {
    match (column, row.text(column), row.get("period")) {
        ("status", "", Some("")) => "open",
        ("status", "", Some(_)) => "periodic",
        (_, text, _) => text,
    }
}

/// What the `unequal` columns mean. Those that follow from another one are left out.
pub(super) fn changes<'a>(
    old: Row,
    new: Row,
    unequal: impl Iterator<Item = &'a str>,
) -> Vec<(Change, &'a str)> {
    let statuses = (cell(old, "status"), cell(new, "status"));
    let bounds = old.number("max_heap").zip(new.number("max_heap")).map(|(a, b)| b.cmp(&a));
    // Whether the new row has seen more of the sequence than the old. A period shows all of it.
    let (reach, status_change) = match statuses {
        ("periodic", "periodic") => (Some(Ordering::Equal), None),
        ("open", "periodic") => (Some(Ordering::Greater), Some(missed_proof(old, new, Progress))),
        ("periodic", "open") => (Some(Ordering::Less), Some(missed_proof(new, old, Regress))),
        (a, b) => (bounds, (a != b && !a.is_empty() && !b.is_empty()).then_some(Contradiction)),
    };
    let forwards = |order| if order == Some(Ordering::Greater) { Progress } else { Regress };
    let explain = |column| match column {
        "status" => None,
        "period" | "preperiod" if status_change.is_some() => None,
        "max_heap" => status_change.is_none().then(|| match bounds {
            None => Unexplained,
            _ => forwards(bounds),
        }),
        _ if old.text(column).is_empty() || new.text(column).is_empty() => Some(Unexplained),
        "digest" | "max_value" if reach.is_none() => Some(Unexplained),
        "digest" if reach != Some(Ordering::Equal) => None,
        "max_value" if reach == Some(new.number(column).cmp(&old.number(column))) => {
            Some(forwards(reach))
        }
        _ => Some(Contradiction),
    };
    let others = unequal.filter_map(|column| Some((explain(column)?, column)));
    status_change.map(|change| (change, "status")).into_iter().chain(others).collect()
}

/// A contradiction if the open row went far enough to have proved the other row's period.
fn missed_proof(open: Row, periodic: Row, otherwise: Change) -> Change {
    let proof_heap = || {
        let game: Game = periodic.text("code").parse().ok()?;
        let (period, preperiod) = (periodic.number("period")?, periodic.number("preperiod")?);
        Some(game.proof_heap(Period { period, preperiod }))
    };
    match (proof_heap().or(periodic.number("max_heap")), open.number("max_heap")) {
        (Some(needed), Some(reached)) if reached >= needed => Contradiction,
        _ => otherwise,
    }
}
