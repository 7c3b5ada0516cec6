//! `mexhunt diff`

use std::path::PathBuf;

use itertools::Itertools;

use super::{Common, Verdict};
use crate::error::{Error, Result};
use crate::report::diff::{Change, Comparison, DIFFERENCES, Difference, compare};
use crate::report::{Format, Output, Report, Table, printable};

/// The readable summary shows this many differences of each sort. CSV has them all.
const SHOWN: usize = 20;

/// Compare two reports, matching rows by key
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  mexhunt diff last-month.csv tonight.csv
  mexhunt diff typed-from-paper.csv census.csv --fail-on contradiction")]
pub(super) struct Args {
    /// A report, a table with some of a report's columns, or an OEIS b-file
    old: PathBuf,
    /// The one to compare it with
    new: PathBuf,

    /// Exit with status 1 only for this sort of difference, or a graver one
    #[arg(long, value_name = "SORT", default_value = "difference")]
    fail_on: FailOn,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum FailOn {
    Counterexample,
    Contradiction,
    Difference,
}

impl Args {
    pub(super) fn run(self, common: &Common) -> Result<Verdict> {
        let output = common.output()?;
        let (old, new) = Table::read_pair(&self.old, &self.new)?;
        let comparison = compare(&old, &new)?;
        let default = if output.is_terminal() { Format::Table } else { Format::Csv };
        let written = match common.format.unwrap_or(default) {
            Format::Table => write_summary(&comparison, output),
            format => write_rows(&comparison, output, format)
                .inspect(|()| common.say(totals(&comparison))),
        };
        // The verdict stands even if nobody reads to the end.
        if !matches!(written, Err(Error::ClosedPipe)) {
            written?;
        }
        let threshold = match self.fail_on {
            FailOn::Counterexample => Change::Counterexample,
            FailOn::Contradiction => Change::Contradiction,
            FailOn::Difference => Change::OnlyNew,
        };
        let fails = comparison.differences.iter().any(|found| found.change <= threshold);
        Ok(if fails { Verdict::Differs } else { Verdict::Done })
    }
}

fn write_rows(comparison: &Comparison, output: Output, format: Format) -> Result<()> {
    let mut report = Report::new(&DIFFERENCES, output, Some(format))?;
    for difference in &comparison.differences {
        let [column, old, new] = difference.cells.unwrap_or_default();
        report.row(&[difference.change.name(), &difference.row.key(), column, old, new])?;
    }
    report.finish()
}

fn sections<'a, 'b>(comparison: &'a Comparison<'b>) -> impl Iterator<Item = &'a [Difference<'b>]> {
    comparison.differences.chunk_by(|a, b| a.change == b.change)
}

fn write_summary(comparison: &Comparison, mut output: Output) -> Result<()> {
    for section in sections(comparison) {
        output.put(format!("{} ({})\n", heading(section[0].change), section.len()))?;
        for difference in section.iter().take(SHOWN) {
            output.put(format!("  {}\n", printable(&difference.to_string())))?;
        }
        if section.len() > SHOWN {
            output
                .put(format!("  and {} more; --format csv lists all\n", section.len() - SHOWN))?;
        }
        output.put("\n")?;
    }
    output.put(totals(comparison) + "\n")?;
    output.commit()
}

fn heading(change: Change) -> &'static str {
    match change {
        Change::Counterexample => "New counterexamples",
        Change::Contradiction => "Contradictions",
        Change::Progress => "Progress",
        Change::Regress => "Known in OLD, and no longer in NEW",
        Change::Unexplained => "Different, with too few columns to say why",
        Change::OnlyOld => "Only in OLD",
        Change::OnlyNew => "Only in NEW",
    }
}

fn totals(comparison: &Comparison) -> String {
    let counts = sections(comparison).map(|all| format!("{} {}", all.len(), all[0].change.name()));
    let differences = match counts.collect_vec().as_slice() {
        [] => "no differences".to_owned(),
        counts => format!("differences: {}", counts.join(", ")),
    };
    let ignored = match comparison.ignored.as_slice() {
        [] => String::new(),
        columns => format!("; columns not compared: {}", printable(&columns.join(", "))),
    };
    format!("equal rows: {}; {differences}{ignored}", comparison.equal_rows)
}
