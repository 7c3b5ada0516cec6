//! `mexhunt merge`

use std::path::PathBuf;

use super::{Common, fail_after};
use crate::reports::Report;
use crate::table::{self, Manifest};
use crate::{Error, Result};

/// Join the shards of a job into the report of an unsharded run
#[derive(clap::Args)]
#[command(after_help = "Example:\n  mexhunt merge part-*.csv --out census.csv")]
pub(super) struct Args {
    /// The report of every shard, each with its FILE.shard beside it
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
}

impl Args {
    pub(super) fn run(mut self, common: &Common) -> Result<()> {
        // `part-*` also matches the manifests.
        let all = self.files.clone();
        self.files.retain(|file| {
            file.extension().is_none_or(|ending| ending != "shard")
                || !all.contains(&file.with_extension(""))
        });
        let manifests = self.files.iter().map(|file| Manifest::path_beside(file));
        let output = common.output_sparing(self.files.iter().cloned().chain(manifests))?;
        let (whole, format) = (Report::merge(&self.files)?, common.format_for(&output));
        table::write(&whole.table, output, format)?;
        common.say(format_args!("merged {} shards", self.files.len()));
        fail_after(whole.omissions.into_iter().map(Error::Invalid).collect())
    }
}
