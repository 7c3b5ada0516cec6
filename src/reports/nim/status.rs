//! The status of a table of Nim.

use super::NimPosition;
use crate::batch::CheckpointReader;
use crate::reports::subject::StatusSummary;
use crate::table::Layout;
use crate::{Result, nim};

pub(crate) fn summarise(checkpoint: &CheckpointReader) -> Result<StatusSummary> {
    let (checkpoint, count) = (checkpoint.clone(), nim::count_saved(checkpoint)?);
    let rows = move || {
        let mut table = StatusSummary::table::<NimPosition>(None, []);
        nim::for_each_saved(
            &checkpoint,
            &mut |nim::Entry { rules, passes, position, value, .. }, first_player| {
                table.push(NimPosition::new(rules, first_player, passes, position, value).cells());
            },
        )?;
        Ok(table)
    };
    Ok(StatusSummary {
        done: vec![format!("{count} rows")],
        found: Vec::new(),
        rows: Box::new(rows),
    })
}
