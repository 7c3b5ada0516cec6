//! `mexhunt merge`

use std::path::PathBuf;

use super::input::warned;
use super::octal::in_place;
use super::{Common, destination, fail_after};
use crate::reports::{Hints, Report};
use crate::table::Manifest;
use crate::{Error, Result};

/// Join the shards of a job into one report, or with --best fold censuses and hunts into one
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  mexhunt merge part-*.csv --out census.csv
  mexhunt merge --best master.csv tonight.csv --out master.csv")]
pub(super) struct Args {
    /// The report of every shard, each with its FILE.shard beside it
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,

    /// Take any censuses and hunts instead, and keep the deepest row of each code; --out may name one
    #[arg(long)]
    best: bool,
}

impl Args {
    pub(super) fn run(mut self, common: &Common) -> Result<()> {
        // `part-*` also matches the manifests.
        let all = self.files.clone();
        self.files.retain(|file| {
            file.extension().is_none_or(|ending| ending != "shard")
                || !all.contains(&file.with_extension(""))
        });
        if self.best {
            return self.fold(common);
        }
        let manifests = self.files.iter().map(|file| Manifest::path_beside(file));
        let output = common.output_sparing(self.files.iter().cloned().chain(manifests))?;
        let whole = Report::merge(&self.files)?;
        common.write(&whole, output)?;
        common.say(format_args!("merged {} shards", self.files.len()));
        fail_after(whole.omissions.into_iter().map(Error::Invalid).collect())
    }

    fn fold(&self, common: &Common) -> Result<()> {
        let (output, mut reports) = (common.output()?, Vec::new());
        for file in &self.files {
            let report = warned(Report::read(file, &Hints::default())?);
            if destination::replaces(&output, file) {
                in_place::check(&report, common, None, None)?;
            }
            reports.push(report);
        }
        let best = Report::best_of(&reports)?;
        common.write(&best, output)?;
        common.say(format_args!("kept the deepest rows of {} codes", best.rows().len()));
        Ok(())
    }
}
