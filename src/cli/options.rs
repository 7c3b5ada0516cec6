//! The flags that commands share.

use std::path::PathBuf;
use std::time::Duration;

use clap::Args;

use super::number;
use crate::batch::{Batch, Settings};
use crate::error::{Result, tell};
use crate::report::kind::Kind;
use crate::report::{Format, Output, Report, Shard};

/// Flags that every command takes.
#[derive(Args)]
#[command(next_help_heading = "Common options")]
pub(crate) struct Common {
    /// Write to this file, replacing it whole or not at all (a folder for reproduce and man)
    #[arg(short, long, global = true, value_name = "FILE")]
    pub(crate) out: Option<PathBuf>,

    /// The format of the rows [default: table on a terminal, otherwise csv]
    #[arg(long, global = true, ignore_case = true)]
    pub(crate) format: Option<Format>,

    /// Use this many threads [default: all cores]
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,

    /// Print no progress and no summary
    #[arg(short, long, global = true)]
    pub(crate) quiet: bool,
}

impl Common {
    pub(crate) fn threads(&self) -> usize {
        let cores = || std::thread::available_parallelism().map_or(1, usize::from);
        self.threads.map_or_else(cores, usize::from)
    }

    pub(crate) fn output(&self) -> Result<Output> {
        Output::open(self.out.as_deref())
    }

    /// Opens the report. Call it before any long work, so that a bad `--out` is found at once.
    pub(crate) fn report(&self, kind: &'static Kind) -> Result<Report> {
        Report::new(kind, self.output()?, self.format)
    }

    /// A batch with threads, progress and signals, for a command that keeps no checkpoint.
    pub(crate) fn batch(&self) -> Result<Batch> {
        Batch::open(Settings::plain(self.threads(), self.quiet), "")
    }

    /// Prints a summary on stderr, unless `--quiet` was given.
    pub(crate) fn say(&self, line: impl std::fmt::Display) {
        if !self.quiet {
            tell(line);
        }
    }
}

/// Flags of the commands that can run all night.
#[derive(Args)]
#[command(next_help_heading = "Long runs")]
pub(crate) struct LongRun {
    /// Save the work in this folder, and continue from what it holds
    #[arg(long, value_name = "DIR")]
    checkpoint: Option<PathBuf>,

    /// Save at least this often
    #[arg(long, value_name = "TIME", default_value = "60s", value_parser = number::duration, requires = "checkpoint")]
    checkpoint_every: Duration,

    /// Save and stop with status 3 after this long, such as 8h
    #[arg(long, value_name = "TIME", value_parser = number::duration)]
    time_limit: Option<Duration>,
}

impl LongRun {
    /// See [`Batch::open`] for what `question` holds.
    pub(crate) fn batch(&self, common: &Common, question: &str) -> Result<Batch> {
        Batch::open(self.settings(common), question)
    }

    fn settings(&self, common: &Common) -> Settings {
        Settings {
            checkpoint: self.checkpoint.clone(),
            checkpoint_every: self.checkpoint_every,
            time_limit: self.time_limit,
            ..Settings::plain(common.threads(), common.quiet)
        }
    }
}

/// Flags of the long commands that are made of many work units.
#[derive(Args)]
#[command(next_help_heading = "Long runs")]
pub(crate) struct ShardedRun {
    #[command(flatten)]
    run: LongRun,

    /// Do only part I of N, counted from 0; `merge` joins the parts
    #[arg(long, value_name = "I/N")]
    pub(crate) shard: Option<Shard>,
}

impl ShardedRun {
    /// Opens the report and the batch of a long command.
    ///
    /// `question` and `bounds` together spell the command canonically. A checkpoint serves any
    /// `bounds` of its `question`, while shards must agree on both. The caller then
    /// runs its job with [`Batch::run`], writes rows as outcomes arrive, and finishes the report.
    pub(crate) fn start(
        &self,
        common: &Common,
        kind: &'static Kind,
        question: &str,
        bounds: &str,
    ) -> Result<(Report, Batch)> {
        let mut report = common.report(kind)?;
        if let Some(shard) = self.shard {
            report = report.into_shard(shard, format!("{question} {bounds}").trim_end())?;
            if common.out.is_none() {
                common.say("note: `merge` takes only shards that were written with --out");
            }
        }
        let settings = Settings { shard: self.shard, ..self.run.settings(common) };
        Ok((report, Batch::open(settings, question)?))
    }
}
