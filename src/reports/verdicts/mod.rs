//! The verdicts of `verify`, as a report of their own.

mod merge;

use itertools::Itertools;

use super::report::Report;
use super::subject::Subject;
use crate::table::{
    Change, Kind, Manifest, Row, Rows, Table, Word, abridged, contradictions, kind, printable,
};
use crate::verify::{Standing, Verification, Verifier};
use crate::{Error, Result};

kind! {
    /// What the checker made of one claim. A row of a report is named by its key, and states its other cells.
    Verdicts "verify" {
        key report: String,
        key claim: String,
        fact statement: String,
        fact verdict: Word,
        detail reason: String,
    }
}

/// The weakest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Verdict {
    False,
    Unchecked,
    Confirmed,
}

impl Verdict {
    pub(crate) const ALL: [Self; 3] = [Self::False, Self::Unchecked, Self::Confirmed];

    fn name(self) -> &'static str {
        ["false", "unchecked", "confirmed"][self as usize]
    }

    /// Any other word confirms nothing.
    pub(crate) fn of(row: Row<Verdicts>) -> Self {
        let named = Self::ALL.into_iter().find(|it| row.text(Verdicts::verdict) == Some(it.name()));
        named.unwrap_or(Self::Unchecked)
    }
}

impl Verdicts {
    /// Those of a table's claims, each with its place among those of all the shards.
    pub(crate) fn all<'a>(
        table: &'a Table,
        verification: &'a Verification,
    ) -> impl Iterator<Item = (usize, Self)> + 'a {
        let of_row = |(row, standing): (Row, _)| {
            let stated = row.given().filter(|&(_, cell)| !cell.is_empty());
            let is_key =
                |name| table.schema().columns.iter().any(|it| it.name == name && it.is_key);
            let cells = stated
                .filter(|&(name, _)| !is_key(name))
                .map(|(name, cell)| format!("{name}={cell}"));
            (row.index, row.key(), { cells }.join(", "), standing)
        };
        let (rows, end) = (table.untyped().iter(), table.untyped().iter().len());
        let others = verification.other_claims.iter().sorted_by_key(|&(claim, ..)| claim);
        let others =
            others.map(move |(claim, what, standing)| (end, claim.clone(), what.clone(), standing));
        rows.zip(&verification.standings).map(of_row).chain(others).filter_map(
            |(place, claim, statement, standing)| {
                let (verdict, reason) = verdict_of(standing, verification)?;
                let [claim, statement, reason] =
                    [&claim, &statement, &*abridged(&reason)].map(printable);
                let (report, verdict) = (table.schema().name.to_owned(), Word::of(verdict.name()));
                Some((place, Self { report, claim, statement, verdict, reason }))
            },
        )
    }
}

/// With its reason. There is none of a claim that another shard checks.
fn verdict_of(standing: &Standing, verification: &Verification) -> Option<(Verdict, String)> {
    let want = match verification {
        Verification { stop: Some(_), .. } => "the run was stopped",
        Verification { lacked_steps: true, .. } => "the budget ran out",
        _ => "it is past the checker's limits, or says too little to be tested",
    };
    Some(match standing {
        Standing::Elsewhere => return None,
        Standing::Confirmed => (Verdict::Confirmed, String::new()),
        Standing::False(why) => (Verdict::False, why.clone()),
        Standing::Shared => (Verdict::Unchecked, "the shards share it, and `merge` decides".into()),
        Standing::Unchecked(why) => (Verdict::Unchecked, why.as_deref().unwrap_or(want).into()),
        Standing::Partly(why) => {
            (Verdict::Unchecked, format!("partly confirmed: {}", why.as_deref().unwrap_or(want)))
        }
    })
}

impl Kind for Verdicts {
    const LONGEST_LINE: usize = crate::table::read::LONGEST_LIST;

    /// Verdicts on different statements are not compared.
    fn compare(old: Row<Self>, new: Row<Self>) -> Vec<(Change, usize)> {
        let change = |(_, column)| match [old, new].map(Verdict::of) {
            _ if old.text(Self::statement) != new.text(Self::statement) => Change::Unexplained,
            _ if column != Self::verdict.index => Change::Unexplained,
            [Verdict::Unchecked, _] => Change::Progress,
            [_, Verdict::Unchecked] => Change::Regress,
            _ => Change::Contradiction,
        };
        contradictions(old, new).map(|it| (change(it), it.1)).collect()
    }

    /// A claim that every shard has a part in stands as the weakest leaves it.
    fn merge(shares: &[Row<Self>]) -> Result<Self> {
        let row = *shares.iter().min_by_key(|&&row| Verdict::of(row)).unwrap_or(&shares[0]);
        // A statement is narrowed by what a shard finds.
        let statements = shares.iter().map(|row| row.cell(Self::statement.index));
        let statement = statements.max_by_key(|it| it.len()).unwrap_or_default().to_owned();
        let [report, claim, reason] =
            [Self::report, Self::claim, Self::reason].map(|it| row.cell(it.index).to_owned());
        Ok(Self { report, claim, statement, verdict: Word::of(Verdict::of(row).name()), reason })
    }
}

impl Subject for Verdicts {
    fn verify(_: Rows<Self>, _: &mut Verifier) -> Result<()> {
        Err(Error::invalid("these are verdicts: verify the report that they are about"))
    }

    fn merge_shards(tables: &[Table], manifests: &[Manifest]) -> Result<(Table, Vec<String>)> {
        merge::merge(tables, manifests).map(|table| (table, Vec::new()))
    }
}

impl Report {
    /// The verdicts of a verification of this report: a row for each claim, which is `confirmed`, `false` or `unchecked`.
    pub fn verdicts(&self, verification: &Verification) -> Self {
        let rows = Verdicts::all(&self.table, verification).map(|(_, row)| row);
        Self::of("the verdicts", Verdicts::SCHEMA, rows)
    }
}
