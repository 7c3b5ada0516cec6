//! Joins the verdicts of shards, and decides the claims whose work they shared.

use hashbrown::HashMap;
use itertools::Itertools;

use super::Verdicts;
use crate::reports::registry::{FORMS, Operations};
use crate::table::{self, Kind, Layout, Manifest, Table};
use crate::verify::{Evidence, Verifier};
use crate::{Control, Error, Result};

pub(super) fn merge(tables: &[Table], manifests: &[Manifest]) -> Result<Table> {
    let (joined, _) = table::merge::<Verdicts>(tables, manifests)?;
    let read = |(table, manifest): (&Table, &Manifest)| {
        serde_json::from_value::<Evidence>(manifest.evidence.clone()).map_err(|cause| {
            Error::Invalid(format!("{}.shard: its evidence cannot be read ({cause})", table.name()))
        })
    };
    let all = tables.iter().zip(manifests).map(read);
    let evidence = all.process_results(|all| all.reduce(Evidence::join))?.unwrap_or_default();
    let form = FORMS.iter().find(|form| form.name == evidence.report);
    let Some(shared) = form.and_then(|form| evidence.table(form)) else { return Ok(joined) };

    // The rows are checked as a whole run checks them, but each task's outcome is that of its shard.
    let control = Control::default();
    let mut verifier = Verifier::concluding(&shared, evidence, &control)?;
    (Operations::on(&shared).verify)(&shared, &mut verifier)?;
    let verification = verifier.finish();
    let decided: HashMap<_, _> =
        Verdicts::all(&shared, &verification).map(|(_, row)| (row.claim.clone(), row)).collect();
    let mut whole = Table::new(joined.name(), Verdicts::SCHEMA);
    for row in joined.untyped().iter() {
        match decided.get(row.cell(Verdicts::claim.index)) {
            Some(verdict) => whole.push(verdict.cells()),
            None => whole.push(row.cells()),
        }
    }
    Ok(whole)
}
