//! Ranges of heaps, and the end of a report that may lack some games.

use std::fmt::Display;
use std::ops::RangeInclusive;

use hashbrown::HashSet;
use itertools::Itertools;

use crate::cli::{Common, fail_after, old_table, tell};
use crate::heap::grundy::check_heaps;
use crate::table::{Kind, Writer};
use crate::{Control, Error, Result, number};

#[derive(clap::Args)]
pub(super) struct Heaps {
    /// The first heap
    #[arg(long, value_name = "M", default_value = "0", value_parser = number::count)]
    min_heap: u64,

    /// The last heap
    #[arg(long, value_name = "N", value_parser = number::count)]
    max_heap: u64,
}

impl Heaps {
    pub(super) fn range(&self) -> Result<RangeInclusive<u64>> {
        let heaps = self.min_heap..=self.max_heap;
        check_heaps(&heaps).map(|()| heaps)
    }
}

/// Finishes a report that has rows for the `written` games, and names those that hit a limit. Such a
/// game keeps any row that it has in the file that is replaced. If no game has a new row, there is no
/// report.
pub(super) fn finish<K: Kind>(
    mut writer: Writer<K>,
    (written, common): (impl Iterator<Item: Display>, &Common),
    omissions: &[Error],
    control: &Control,
) -> Result<()> {
    let is_stop = |error: &Error| matches!(error, Error::OutOfMemory(_));
    // The last cause gives the status, and more memory is what a user can do something about.
    let causes = omissions.iter().cloned().sorted_by_key(is_stop).collect_vec();
    let written: HashSet<_> =
        written.take_while(|_| !causes.is_empty()).map(|it| it.to_string()).collect();
    let file = common
        .out
        .as_deref()
        .filter(|file| !written.is_empty() && control.shard.is_none() && file.is_file());
    if let Some(old) = file.map(old_table::read_report).transpose()?.flatten()
        && old.table.schema() == writer.form()
    {
        let mut kept = old.table.typed::<K>().iter().filter(|row| !written.contains(row.cell(0)));
        kept.try_for_each(|row| writer.copy(row))?;
    }
    if !written.is_empty() || causes.is_empty() || control.shard.is_some() {
        causes.iter().for_each(|cause| writer.note_omission(&cause.to_string()));
        writer.finish()?;
    }
    if control.shard.is_none() || causes.iter().any(is_stop) {
        return fail_after(causes);
    }
    // This shard has done all it can. Failing would stop the others, so that is left to `merge`.
    causes.iter().for_each(|cause| tell(format_args!("warning: {cause}")));
    Ok(())
}
