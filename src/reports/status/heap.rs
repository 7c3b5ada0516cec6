//! The status of a census of take-and-break games.

use itertools::Itertools;

use super::{Account, NAME};
use crate::Result;
use crate::batch::Archive;
use crate::heap::{Entry, Held};
use crate::kinds::HeapCensus;
use crate::reports::Report;

pub(super) fn census(archive: &Archive) -> Result<Account> {
    let Held { games, entries } = Held::read(archive)?;
    let rows = entries.len();
    let share = archive.shard.map_or("", |_| ", in this shard");
    Ok(Account {
        done: vec![format!("{rows} of {} games have a row{share}", games.max(rows))],
        found: vec![count_statuses(entries.iter())],
        rows: Box::new(move || Ok(Report::of(NAME, entries.iter().map(HeapCensus::from)))),
    })
}

/// Such as `2 periodic, 0 arithmetic, 1 apparent, 5 open`.
pub(crate) fn count_statuses<'a>(entries: impl Iterator<Item = &'a Entry>) -> String {
    let counts = entries.map(|entry| entry.status).counts();
    let count = |status| format!("{} {status}", counts.get(status).unwrap_or(&0));
    HeapCensus::STATUSES.iter().map(count).join(", ")
}
