//! `mexhunt octal histogram` and `stats`

use itertools::Itertools;

use super::census::describe;
use super::{Engine, Heaps};
use crate::cli::Common;
use crate::cli::options::{LongRun, ShardedRun};
use crate::error::{Error, Result};
use crate::jobs::rows;
use crate::jobs::tally::Tallies;
use crate::octal::{Game, Space};
use crate::report::kind::{OCTAL_HISTOGRAM, OCTAL_STATS};
use crate::report::{cells, or_blank};

/// Count how often each value occurs
#[derive(clap::Args)]
#[command(after_help = "Example:\n  mexhunt octal histogram couples --min-heap 1 --max-heap 50M")]
pub(in crate::cli) struct Histogram {
    /// A code or a name
    game: Game,
    #[command(flatten)]
    heaps: Heaps,
    #[command(flatten)]
    long: LongRun,
    #[command(flatten)]
    engine: Engine,
}

impl Histogram {
    pub(super) fn run(self, common: &Common) -> Result<()> {
        let heaps = self.heaps.range()?;
        let mut report = common.report(&OCTAL_HISTOGRAM)?;
        let question = format!("octal histogram {} --min-heap {}", self.game, heaps.start());
        let job = Tallies { games: vec![self.game], heaps, resources: self.engine.resources() };
        self.long.batch(common, &question)?.run(
            &job.games[0].short_name(),
            &job,
            |game, outcome| {
                rows::histogram(&job.games[game], &job.heaps, &outcome.tally)
                    .try_for_each(|row| report.row(&row))
            },
        )?;
        report.finish()
    }
}

/// Find the largest value, the zeros, and the rare heaps
#[derive(clap::Args)]
#[command(after_help = "Example:\n  mexhunt octal stats officers 0.104 --max-heap 1M")]
pub(in crate::cli) struct Stats {
    /// Codes or names
    #[arg(value_name = "GAME", required = true)]
    games: Vec<Game>,

    #[command(flatten)]
    heaps: Heaps,

    /// Call a value rare when it has an even number of these bits [default: the best mask]
    #[arg(long, value_name = "X", value_parser = Space::parse_mask)]
    mask: Option<u16>,

    /// With --mask, count the heap's parity as one more bit
    #[arg(long, requires = "mask")]
    parity: bool,

    #[command(flatten)]
    long: ShardedRun,
    #[command(flatten)]
    engine: Engine,
}

impl Stats {
    pub(super) fn run(self, common: &Common) -> Result<()> {
        let heaps = self.heaps.range()?;
        let (min_heap, max_heap) = heaps.clone().into_inner();
        let games = self.games.into_iter().unique().collect_vec();
        if let Some(game) = games.iter().find(|game| self.parity && game.phase().is_none()) {
            return Err(Error::Invalid(format!(
                "--parity needs splitting digits at places of one parity, which {game} lacks"
            )));
        }
        let question = format!("octal stats {} --min-heap {min_heap}", describe(&games));
        let mask = self.mask.map_or_else(String::new, |mask| format!(" --mask {mask:#x}"));
        let bounds =
            format!("--max-heap {max_heap}{mask}{}", if self.parity { " --parity" } else { "" });
        let (mut report, batch) = self.long.start(common, &OCTAL_STATS, &question, &bounds)?;
        let job = Tallies { games, heaps, resources: self.engine.resources() };
        batch.run("stats", &job, |number, outcome| {
            let (game, tally) = (&job.games[number], outcome.tally);
            let space = match self.mask {
                Some(mask) => Space { mask, phase: game.phase().filter(|_| self.parity) },
                None => tally.sparsest_space(game),
            };
            let (max_value, largest) = tally.histogram().next_back().unwrap_or_default();
            let (zeros, rare) = (tally.of(0), tally.rare(space));
            report.place_next_row(number);
            report.row(&cells![
                game,
                min_heap,
                max_heap,
                max_value,
                largest.first_heap,
                zeros.count,
                or_blank(zeros.last()),
                format_args!("{:#x}", space.mask),
                space.phase.is_some(),
                rare.count,
                or_blank(rare.last()),
            ])
        })?;
        report.finish()
    }
}
