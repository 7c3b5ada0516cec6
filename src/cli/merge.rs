//! `mexhunt merge`

use std::path::PathBuf;

use super::Common;
use crate::error::Result;
use crate::report::merge;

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
        merge(&self.files, common.output()?, common.format)?;
        common.say(format_args!("merged {} shards", self.files.len()));
        Ok(())
    }
}
