//! `mexhunt plot`

use std::path::PathBuf;

use super::octal::Engine;
use super::{Common, number};
use crate::error::{Error, Result};
use crate::jobs::pace::stream;
use crate::jobs::tally::Tallies;
use crate::octal::Game;
use crate::plot::{self, Scatter};
use crate::report::Table;

/// Every heap of a picture is visited.
const MOST_HEAPS: u64 = 10_000_000_000_000;

/// Draw a report, or a game's values, as SVG
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  mexhunt plot census.csv --out census.svg
  mexhunt plot couples --max-heap 1M --out couples.svg
  mexhunt plot grundy --max-heap 1M --histogram --out grundy.svg")]
pub(super) struct Args {
    /// A report of octal values, period, histogram or census, pure count or nim grid; or, with
    /// --max-heap, a game
    #[arg(value_name = "FILE|GAME")]
    source: PathBuf,

    /// The first heap of the game
    #[arg(long, value_name = "M", default_value = "0", value_parser = number::count, requires = "max_heap")]
    min_heap: u64,

    /// The last heap of the game
    #[arg(long, value_name = "N", value_parser = number::count)]
    max_heap: Option<u64>,

    /// Draw how often each of the game's values occurs
    #[arg(long, requires = "max_heap")]
    histogram: bool,

    /// The number of passes to draw from a Nim grid [default: its least]
    #[arg(long, value_name = "S", value_parser = number::count, conflicts_with = "max_heap")]
    passes: Option<u64>,

    #[command(flatten)]
    engine: Engine,
}

impl Args {
    pub(super) fn run(self, common: &Common) -> Result<()> {
        let mut output = common.output()?;
        if output.is_terminal() || common.format.is_some() {
            return Err(Error::invalid(
                "plot writes SVG only: give --out FILE.svg, and no --format",
            ));
        }
        let game = self.source.to_string_lossy().parse::<Game>();
        let svg = match self.max_heap {
            Some(max_heap) => self.draw_game(common, game.map_err(Error::invalid)?, max_heap)?,
            None if game.is_ok() && !self.source.exists() => {
                return Err(Error::invalid("to draw a game, give --max-heap"));
            }
            None => plot::report(&Table::read(&self.source)?, self.passes)?.svg()?,
        };
        output.put(svg)?;
        output.commit()
    }

    fn draw_game(&self, common: &Common, game: Game, max_heap: u64) -> Result<String> {
        let heaps = super::octal::heap_range(self.min_heap, max_heap)?;
        let (batch, resources, title) =
            (common.batch()?, self.engine.resources(), game.short_name());
        if self.histogram {
            let job = Tallies { games: vec![game], heaps, resources };
            let mut counts = Vec::new();
            batch.run(&title, &job, |_, outcome| {
                counts
                    .extend(outcome.tally.histogram().map(|(value, at)| (value.into(), at.count)));
                Ok(())
            })?;
            return plot::histogram(&job.games[0], &job.heaps, &counts).svg();
        }
        if max_heap > MOST_HEAPS {
            return Err(Error::Invalid(format!(
                "a picture of values ends at heap {MOST_HEAPS} at most"
            )));
        }
        let mut scatter = Scatter::new(heaps.clone());
        batch.run_single(&title, |context| {
            stream(context, &resources, &game, heaps, |first, values| {
                scatter.add(first, values);
                Ok(())
            })
        })?;
        scatter.figure(&game).svg()
    }
}
