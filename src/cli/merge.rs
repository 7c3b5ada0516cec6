//! `mexhunt merge`

use std::path::PathBuf;

use itertools::Itertools;

use super::input::warned;
use super::{Common, Ending, destination, fail_after, old_table};
use crate::reports::verdicts::{Verdict, Verdicts};
use crate::reports::{Hints, Report};
use crate::table::{Manifest, Rows};
use crate::{Error, Result};

/// Join the shards of a job into one report, or with --best fold censuses and hunts into one
///
/// For the shards of verify, the exit status is that of a whole run.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  mexhunt merge part-*.csv --out census.csv
  mexhunt merge --best master.csv tonight.csv --out master.csv")]
pub(super) struct Args {
    /// The report of every shard, each with its FILE.shard beside it
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,

    /// Take any censuses and hunts instead, and keep the deepest row of each code, also of a table that --out names
    #[arg(long)]
    best: bool,
}

impl Args {
    pub(super) fn run(mut self, common: &Common) -> Result<Ending> {
        // `part-*` also matches the manifests.
        let all = self.files.clone();
        self.files.retain(|file| {
            file.extension().is_none_or(|ending| ending != "shard")
                || !all.contains(&file.with_extension(""))
        });
        if self.best {
            return self.fold(common).map(|()| Ending::Done);
        }
        let manifests = self.files.iter().map(|file| Manifest::path_beside(file));
        let output = common.output_sparing(self.files.iter().cloned().chain(manifests))?;
        let whole = Report::merge(&self.files)?;
        common.write(&whole, output)?;
        common.say(format_args!("merged {} shards", self.files.len()));
        if whole.table.is_of::<Verdicts>() {
            return Ok(conclude(whole.table.typed(), common));
        }
        fail_after(whole.omissions.into_iter().map(Error::Invalid).collect()).map(|()| Ending::Done)
    }

    fn fold(&self, common: &Common) -> Result<()> {
        let output = common.output()?;
        let read = |file: &PathBuf| Report::read(file, &Hints::default()).map(warned);
        let (replaced, others): (Vec<_>, Vec<_>) =
            self.files.iter().partition(|file| destination::replaces(&output, file));
        let mut reports: Vec<_> = others.into_iter().map(read).try_collect()?;
        // The table that is replaced is read last, when no other run can be adding to it.
        let _lock = old_table::lock(output.replaced());
        let old = match replaced.first() {
            Some(file) => Some(read(file)?),
            None => old_table::read(output.replaced())?,
        };
        old.iter()
            .filter(|_| !replaced.is_empty())
            .try_for_each(|old| old_table::check(old, common, None, None))?;
        reports.splice(0..0, old);
        let best = warned(Report::best_under(&reports, &common.plain_control())?);
        common.write(&best, output)?;
        common.say(format_args!("kept the deepest rows of {} codes", best.rows().len()));
        Ok(())
    }
}

/// Sums up the verdicts of all the shards.
fn conclude(rows: Rows<Verdicts>, common: &Common) -> Ending {
    let count = |verdict| rows.iter().filter(|&row| Verdict::of(row) == verdict).count();
    let [faults, unchecked, confirmed] = Verdict::ALL.map(count);
    common.say(format_args!("{faults} false, {confirmed} confirmed, {unchecked} unchecked"));
    match (faults, unchecked) {
        (0, 0) => Ending::Done,
        (0, _) => Ending::Stopped,
        _ => Ending::Differs,
    }
}
