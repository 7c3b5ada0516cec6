//! A whole solution, as `octal period` and `heap period` write it.

use super::Common;
use super::rows::Listing;
use crate::heap::{Game, Pattern};
use crate::kinds::OctalPeriod;
use crate::table::{self, Format, Output, Style};
use crate::{Error, Result};

/// The limits of `--wrap`.
const LONGEST_ROW: u64 = 10_000;
const MOST_HEAPS: u64 = 1_000_000;

#[derive(clap::Args)]
pub(super) struct SolutionFlags {
    /// Give rows of the period's length, as Winning Ways does, and mark the values that break the cycle
    #[arg(long, conflicts_with_all = ["columns", "across"])]
    wrap: bool,
}

#[expect(clippy::large_enum_variant, reason = "a run has only one")]
pub(super) enum SolutionWriter {
    Listed(Listing<OctalPeriod>),
    /// With the values so far.
    Wrapped(Vec<u64>, Output, Style),
}

impl SolutionFlags {
    pub(super) fn writer(&self, common: &Common, game: Game) -> Result<SolutionWriter> {
        if !self.wrap {
            return Listing::of_solution(common, game).map(SolutionWriter::Listed);
        }
        let output = common.output()?;
        match common.style_for(&output) {
            Style { format: Format::Bfile | Format::Jsonl, .. } => {
                Err(Error::invalid("--wrap is for reading: it takes no --format bfile or jsonl"))
            }
            style => Ok(SolutionWriter::Wrapped(Vec::new(), output, style)),
        }
    }
}

impl SolutionWriter {
    /// Takes the values of the heaps from `first` on, with those of the pattern's first cycle.
    pub(super) fn add<T: Copy + Into<u64>>(
        &mut self,
        (pattern, cycle): (Pattern, &[T]),
        first: u64,
        values: &[T],
    ) -> Result<()> {
        match self {
            Self::Listed(listing) => listing.add((pattern, cycle), first, values),
            Self::Wrapped(..)
                if pattern.period > LONGEST_ROW || pattern.cycle_end() > MOST_HEAPS =>
            {
                Err(Error::Invalid(format!(
                    "--wrap takes a period up to {LONGEST_ROW} and {MOST_HEAPS} heaps, and this is \
                     period {} from heap {}",
                    pattern.period, pattern.preperiod
                )))
            }
            Self::Wrapped(all, ..) => {
                all.extend(values.iter().map(|&value| value.into()));
                Ok(())
            }
        }
    }

    /// It has had the values to the end of the first cycle.
    pub(super) fn finish(self, common: &Common, pattern: Pattern) -> Result<()> {
        let (values, output, style) = match self {
            Self::Listed(listing) => return listing.writer.finish(),
            Self::Wrapped(values, output, style) => (values, output, style),
        };
        let Pattern { period, preperiod, .. } = pattern;
        let regular = |heap| pattern.carry(&values[preperiod as usize..], heap);
        let exception = |heap: u64| {
            values.get(heap as usize).filter(|&&value| i128::from(value) != regular(heap))
        };
        let cell = |heap| exception(heap).map_or(regular(heap).to_string(), |it| format!("*{it}"));
        let row =
            |start| [format!("{start}+")].into_iter().chain((start..start + period).map(cell));
        let rows =
            (0..preperiod + period).step_by(period as usize).map(|start| row(start).collect());
        let corner = if style.view.is_in_words { "Heap" } else { "heap" }.to_owned();
        let headings = [corner].into_iter().chain((0..period).map(|place| place.to_string()));
        table::write_marked(headings, rows, output, &style)?;
        let marked = (0..preperiod).filter_map(exception).count();
        common.say(format_args!("exceptions to the cycle, which are marked: {marked}"));
        Ok(())
    }
}
