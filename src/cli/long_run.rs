//! The flags of the commands that keep a checkpoint, and what is said when one of them stops.

use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::Args;

use super::{Common, destination, progress, quantity, tell};
use crate::control::Shard;
use crate::reports::Status;
use crate::table::{Kind, Output, Writer};
use crate::{Control, Result};

/// Reading more finished units than this would keep a stopped run from ending soon.
const SUMMARISED_BYTES: u64 = 100_000_000;

/// Flags of the commands that can run all night.
#[derive(Args)]
#[command(next_help_heading = "Long runs")]
pub(super) struct LongRun {
    /// Save the work in this folder, and continue from what it holds
    #[arg(long, value_name = "DIR")]
    checkpoint: Option<PathBuf>,

    /// Save at least this often
    #[arg(long, value_name = "TIME", default_value = "60s", value_parser = quantity::duration, requires = "checkpoint")]
    checkpoint_every: Duration,

    /// Save and stop with status 3 after this long, such as 8h
    #[arg(long, value_name = "TIME", value_parser = quantity::duration)]
    time_limit: Option<Duration>,
}

impl LongRun {
    /// As [`Common::output`], and the output may be in the checkpoint's folder.
    pub(super) fn output(&self, common: &Common) -> Result<Output> {
        destination::open(common, self.checkpoint.as_deref())
    }

    pub(super) fn control(&self, common: &Common) -> Result<Control> {
        common.saved_in.get_or_init(|| self.checkpoint.clone());
        let control = self.time_limit.into_iter().fold(common.control()?, Control::time_limit);
        Ok(self
            .checkpoint
            .iter()
            .fold(control, |control, folder| control.checkpoint(folder, self.checkpoint_every)))
    }
}

/// Flags of the long commands that are made of many work units.
#[derive(Args)]
#[command(next_help_heading = "Long runs")]
pub(super) struct ShardedRun {
    #[command(flatten)]
    run: LongRun,

    /// Do only part I of N, counted from 0; `merge` joins the parts
    #[arg(long, value_name = "I/N")]
    pub(super) shard: Option<Shard>,
}

impl ShardedRun {
    pub(super) fn output(&self, common: &Common) -> Result<Output> {
        self.run.output(common)
    }

    pub(super) fn control(&self, common: &Common) -> Result<Control> {
        let control = self.run.control(common)?;
        self.shard.into_iter().try_fold(control, |control, it| control.shard(it.index, it.count))
    }

    /// The writer and the control of a long command.
    ///
    /// `command` spells it canonically, bounds included, so that `merge` can tell whether shards
    /// belong together.
    pub(super) fn start<K: Kind>(
        &self,
        common: &Common,
        output: Output,
        command: &str,
    ) -> Result<(Writer<K>, Control)> {
        let control = self.control(common)?;
        let Some(shard) = self.shard else { return Ok((common.writer_to(output)?, control)) };
        if common.out.is_none() {
            common.say("note: `merge` takes only shards that were written with --out");
        }
        let style = common.style_for(&output);
        Ok((Writer::for_shard(output, &style, shard, command)?, control))
    }
}

impl Common {
    /// What to tell a user whose run stops early.
    pub(super) fn advice(&self) -> Option<String> {
        Some(match self.saved_in.get()? {
            Some(folder) => format!(
                "the work is saved in {}: run the same command again to continue",
                folder.display()
            ),
            None => "nothing was saved: --checkpoint DIR lets a run continue".to_owned(),
        })
    }

    /// Says what a stopped run has found, or with no checkpoint how far it got.
    pub(super) fn summarise_stop(&self) {
        let size = |folder: &Path| folder.join("units").metadata().map_or(0, |file| file.len());
        let summary = match self.saved_in.get().filter(|_| !self.quiet) {
            None => return,
            Some(None) => progress::reached().map(|part| format!("done: {part}")),
            Some(Some(folder)) if size(folder) > SUMMARISED_BYTES => {
                Some(format!("`mexhunt status {}` says what it holds", folder.display()))
            }
            Some(Some(folder)) => Status::read(folder).ok().map(|status| status.to_string()),
        };
        summary.iter().flat_map(|text| text.lines()).for_each(tell);
    }
}
