//! `mexhunt octal values` and `period`

use super::{EngineFlags, Heaps};
use crate::cli::Common;
use crate::kinds::{OctalPeriod, OctalValues};
use crate::octal::{self, Game};
use crate::table::Line;
use crate::{Error, Result, number};

const MOST_ROWS: u64 = 100_000_000_000;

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
        let (first, last) = self.heaps.range()?.into_inner();
        if last - first >= MOST_ROWS {
            return Err(Error::Invalid(format!(
                "that is {} rows, and the most is {MOST_ROWS}: \
                 try `octal histogram` or `octal period`",
                last - first + 1
            )));
        }
        let mut writer = common.writer()?;
        let mut line = Line::new(&OctalValues { code: self.game.clone(), heap: first, value: 0 });
        let control = self.engine.apply(common.control()?);
        octal::stream_values(&self.game, first..=last, &control, |first, values| {
            values.iter().zip(first..).try_for_each(|(&value, heap)| {
                line.count_up(OctalValues::heap, heap);
                line.set(OctalValues::value, &value.into());
                writer.line(&line)
            })
        })?;
        writer.finish()
    }
}

/// List a whole solution: the exceptions, then one cycle
#[derive(clap::Args)]
#[command(after_help = "Example:\n  mexhunt octal period kayles --max-heap 1000")]
pub(in crate::cli) struct Period {
    /// A code or a name
    game: Game,

    /// Give up if the heaps up to this one prove no period
    #[arg(long, value_name = "N", value_parser = number::count)]
    max_heap: u64,

    #[command(flatten)]
    engine: EngineFlags,
}

impl Period {
    pub(super) fn run(self, common: &Common) -> Result<()> {
        let Self { game, max_heap, engine } = self;
        let (mut writer, control) = (common.writer()?, engine.apply(common.control()?));
        let role = OctalPeriod::role_of;
        let mut line =
            Line::new(&OctalPeriod { code: game.clone(), heap: 0, value: 0, role: role(0, 0) });
        let proved = octal::stream_solution(&game, max_heap, &control, |proved, first, values| {
            values.iter().zip(first..).try_for_each(|(&value, heap)| {
                if heap == 0 || heap == proved.preperiod {
                    line.set(OctalPeriod::role, &role(heap, proved.preperiod));
                }
                line.count_up(OctalPeriod::heap, heap);
                line.set(OctalPeriod::value, &value.into());
                writer.line(&line)
            })
        })?;
        let Some(proved @ octal::Period { period, preperiod }) = proved else {
            return Err(Error::Invalid(format!(
                "{game} is open: the heaps up to {max_heap} prove no period; try a larger --max-heap"
            )));
        };
        writer.finish()?;
        let proof_heap = game.proof_heap(proved);
        common.say(format_args!(
            "period {period} from heap {preperiod}, proved at heap {proof_heap}"
        ));
        Ok(())
    }
}
