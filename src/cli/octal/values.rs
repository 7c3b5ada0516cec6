//! `mexhunt octal values` and `period`

use super::{Engine, Heaps};
use crate::batch::Context;
use crate::cli::{Common, number};
use crate::error::{Error, Result};
use crate::jobs::pace::{compute, stream};
use crate::octal::{self, Game};
use crate::report::Report;
use crate::report::kind::{OCTAL_PERIOD, OCTAL_VALUES};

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
    engine: Engine,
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
        let mut rows = Rows::new(common.report(&OCTAL_VALUES)?, &self.game);
        let resources = self.engine.resources();
        common.batch()?.run_single(&self.game.short_name(), |context| {
            stream(context, &resources, &self.game, first..=last, |heap, values| {
                values
                    .iter()
                    .zip(heap..)
                    .try_for_each(|(&value, heap)| rows.write(heap, value, None))
            })
        })?;
        rows.report.finish()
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
    engine: Engine,
}

impl Period {
    pub(super) fn run(self, common: &Common) -> Result<()> {
        let Self { game, max_heap, engine } = self;
        let mut rows = Rows::new(common.report(&OCTAL_PERIOD)?, &game);
        let mut summary = String::new();
        common.batch()?.run_single(&game.short_name(), |context| {
            let sequence = compute(context, &engine.resources(), &game, max_heap)?;
            let Some(proved @ octal::Period { period, preperiod }) = sequence.period() else {
                return Err(Error::Invalid(format!(
                    "{game} is open: the heaps up to {max_heap} prove no period; \
                     try a larger --max-heap"
                )));
            };
            let proof_heap = game.proof_heap(proved);
            summary = format!("period {period} from heap {preperiod}, proved at heap {proof_heap}");
            let cycle = preperiod..preperiod + period;
            rows.write_all(context, (0..preperiod).zip(sequence.values(0)), "exception")?;
            rows.write_all(context, cycle.zip(sequence.values(preperiod)), "cycle")
        })?;
        rows.report.finish().inspect(|()| common.say(summary))
    }
}

struct Rows {
    report: Report,
    code: String,
}

impl Rows {
    fn new(report: Report, game: &Game) -> Self {
        Self { report, code: game.to_string() }
    }

    fn write(&mut self, heap: u64, value: u16, role: Option<&str>) -> Result<()> {
        let (mut heap_digits, mut value_digits) = (itoa::Buffer::new(), itoa::Buffer::new());
        let cells =
            [&self.code, heap_digits.format(heap), value_digits.format(value), role.unwrap_or("")];
        self.report.row(&cells[..3 + usize::from(role.is_some())])
    }

    fn write_all(
        &mut self,
        context: &Context,
        mut values: impl Iterator<Item = (u64, u16)>,
        role: &str,
    ) -> Result<()> {
        values.try_for_each(|(heap, value)| match context.must_stop() {
            true => Err(context.interruption()),
            false => self.write(heap, value, Some(role)),
        })
    }
}
