//! `mexhunt octal values` and `period`

use super::EngineFlags;
use crate::cli::Common;
use crate::cli::rows::{Heaps, Listing};
use crate::cli::solution::SolutionFlags;
use crate::heap::Pattern;
use crate::octal::{self, Game};
use crate::{Error, Result, number};

/// List the value of each heap
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  mexhunt octal values couples --min-heap 1 --max-heap 25
  mexhunt octal values grundy --max-heap 10k --format bfile")]
pub(in crate::cli) struct Values {
    /// A code or a name
    game: Game,
    #[command(flatten)]
    heaps: Heaps,
    #[command(flatten)]
    engine: EngineFlags,
}

impl Values {
    pub(super) fn run(self, common: &Common) -> Result<()> {
        let heaps = self.heaps.listed("`octal histogram` or `octal period`")?;
        let mut listing = Listing::of_values(common, self.game.clone().into(), *heaps.start())?;
        let control = self.engine.apply(common.control()?);
        octal::stream_values(&self.game, heaps, &control, |first, values| {
            listing.add(first, values)
        })?;
        listing.writer.finish()
    }
}

/// List a whole solution: the heaps before the cycle, then one cycle
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  mexhunt octal period kayles --max-heap 1000
  mexhunt octal period kayles --max-heap 1000 --wrap --format latex")]
pub(in crate::cli) struct Period {
    /// A code or a name
    game: Game,

    /// Give up if the heaps up to this one prove no period
    #[arg(long, value_name = "N", value_parser = number::count)]
    max_heap: u64,

    #[command(flatten)]
    layout: SolutionFlags,

    #[command(flatten)]
    engine: EngineFlags,
}

impl Period {
    pub(super) fn run(self, common: &Common) -> Result<()> {
        let Self { game, max_heap, layout, engine } = self;
        let mut writer = layout.writer(common, game.clone().into())?;
        let control = engine.apply(common.control()?);
        let proved = octal::stream_with_cycle(
            &game,
            max_heap,
            &control,
            |(proved, cycle), first, values| {
                writer.add((Pattern::without_saltus(proved), cycle), first, values)
            },
        )?;
        let Some(proved @ octal::Period { period, preperiod }) = proved else {
            return Err(Error::Invalid(format!(
                "{game} is open: the heaps up to {max_heap} prove no period; try a larger --max-heap"
            )));
        };
        writer.finish(common, Pattern::without_saltus(proved))?;
        let proof_heap = game.proof_heap(proved);
        common.say(format_args!(
            "period {period} from heap {preperiod}, proved at heap {proof_heap}"
        ));
        Ok(())
    }
}
