//! `mexhunt heap census` and `solve`

use crate::cli::Common;
use crate::cli::long_run::ShardedRun;
use crate::cli::octal::EngineFlags;
use crate::cli::rows::finish;
use crate::heap::{self, Game};
use crate::kinds::HeapCensus;
use crate::reports::count_statuses;
use crate::{Result, number};

/// The most false patterns that a run names.
const NAMED: usize = 10;

/// Look for the pattern of every hexadecimal code with a given number of digits
#[derive(clap::Args)]
#[command(after_help = "Example:\n  mexhunt heap census --digits 2 --max-heap 2048")]
pub(in crate::cli) struct Census {
    /// The digits after the point; shorter codes are included
    #[arg(long, value_name = "D")]
    digits: u32,

    #[command(flatten)]
    depth: Depth,
}

/// Look for the period and saltus of the given games, and prove them
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  mexhunt heap solve 0.28 lasker 'all-but(4,9,26,30)' --max-heap 20k"
)]
pub(in crate::cli) struct Solve {
    /// Codes, sets or names
    #[arg(value_name = "GAME", required = true)]
    games: Vec<Game>,

    #[command(flatten)]
    depth: Depth,
}

#[derive(clap::Args)]
struct Depth {
    /// The last heap; a game stops sooner if its pattern is proved
    #[arg(long, value_name = "N", value_parser = number::count)]
    max_heap: u64,

    #[command(flatten)]
    long: ShardedRun,

    #[command(flatten)]
    engine: EngineFlags,
}

impl Census {
    pub(super) fn run(self, common: &Common) -> Result<()> {
        self.depth.run(common, &heap::Census::of_codes(self.digits, self.depth.max_heap)?)
    }
}

impl Solve {
    pub(super) fn run(self, common: &Common) -> Result<()> {
        self.depth.run(common, &heap::Census::of_games(self.games, self.depth.max_heap))
    }
}

impl Depth {
    fn run(&self, common: &Common, census: &heap::Census) -> Result<()> {
        let command = format!("{} --max-heap {}", census.question(), self.max_heap);
        let (mut writer, control) = self.long.start(common, self.long.output(common)?, &command)?;
        let findings = census.run(&self.engine.apply(control.clone()))?;
        for (number, entry) in &findings.numbered {
            writer.place_next_row(*number);
            writer.row(&HeapCensus::from(entry))?;
        }
        finish(
            writer,
            (findings.entries().map(|it| &it.game), common),
            findings.omissions(),
            &control,
        )?;
        let refuted = findings.entries().filter_map(|entry| Some((&entry.game, entry.fails_by?)));
        for (number, (game, heap)) in refuted.take(NAMED + 1).enumerate() {
            match number < NAMED {
                true => common
                    .say(format_args!("the pattern of {game} is false: it fails by heap {heap}")),
                false => {
                    common.say("more patterns are false; `heap solve` names those of its games")
                }
            }
        }
        common.say(format_args!(
            "{} at heap {}",
            count_statuses(findings.entries()),
            self.max_heap
        ));
        Ok(())
    }
}
