//! `mexhunt heap values` and `period`

use crate::cli::Common;
use crate::cli::octal::EngineFlags;
use crate::cli::rows::{Heaps, Listing};
use crate::cli::solution::SolutionFlags;
use crate::heap::{self, Census, Game, Pattern};
use crate::{Error, Result, memory, number};

/// List the value of each heap
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  mexhunt heap values 0.3F --max-heap 25
  mexhunt heap values subtract-a-square --max-heap 10k --format bfile")]
pub(in crate::cli) struct Values {
    /// A code, a set or a name
    game: Game,
    #[command(flatten)]
    heaps: Heaps,
    #[command(flatten)]
    engine: EngineFlags,
}

impl Values {
    pub(super) fn run(self, common: &Common) -> Result<()> {
        let heaps = self.heaps.listed("`heap period`")?;
        let mut listing = Listing::of_values(common, self.game.clone(), *heaps.start())?;
        let control = self.engine.apply(common.control()?);
        heap::stream_values(&self.game, heaps, &control, |first, values| {
            listing.add(first, values)
        })?;
        listing.writer.finish()
    }
}

/// List a whole solution: the heaps before the cycle, then the first cycle
#[derive(clap::Args)]
#[command(after_help = "Example:\n  mexhunt heap period 0.28 --max-heap 1000")]
pub(in crate::cli) struct Period {
    /// A code, a set or a name
    game: Game,

    /// Give up if the heaps up to this one prove no pattern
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
        let mut writer = layout.writer(common, game.clone())?;
        let control = engine.apply(common.control()?);
        let findings = Census::of_games([game.clone()], max_heap).run(&control)?;
        findings.omissions().iter().try_for_each(|cause| Err(cause.clone()))?;
        let proved = findings.entries().filter(|entry| entry.status.is_proved());
        let Some(pattern) = proved.filter_map(|entry| entry.pattern).next() else {
            return Err(Error::Invalid(format!(
                "{}: the heaps up to {max_heap} prove no pattern; try a larger --max-heap",
                game.short_name()
            )));
        };
        let Pattern { period, saltus, preperiod } = pattern;
        memory::require(period.saturating_mul(size_of::<u64>() as u64), "the cycle")?;
        let (mut cycle, last) = (Vec::with_capacity(period as usize), pattern.cycle_end() - 1);
        heap::stream_values(&game, preperiod..=last, &control, |_, values| {
            cycle.extend(values);
            Ok(())
        })?;
        heap::stream_values(&game, 0..=last, &control, |first, values| {
            writer.add((pattern, &cycle), first, values)
        })?;
        writer.finish(common, pattern)?;
        common
            .say(format_args!("period {period} and saltus {saltus} from heap {preperiod}, proved"));
        Ok(())
    }
}
