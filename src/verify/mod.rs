//! Rechecks reports against the definitions. Nothing here calls a search or an engine.

mod audit;
mod nim;
mod octal;
mod plain_sequence;
mod pure;

use crate::error::{Error, Result};
use crate::report::Table;
use audit::Audit;

pub(crate) fn verify(table: &Table, budget: u64) -> Result<Audit> {
    table.require_whole()?;
    table.require_unique_keys()?;
    let mut audit = Audit::new(table, budget);
    match table.kind().name {
        name if name.starts_with("octal") => octal::verify(table, &mut audit)?,
        name if name.starts_with("nim") => nim::verify(table, &mut audit)?,
        name if name.starts_with("pure") => pure::verify(table, &mut audit)?,
        _ => return Err(Error::invalid("claims are rechecked by `mexhunt reproduce --check DIR`")),
    }
    Ok(audit)
}
