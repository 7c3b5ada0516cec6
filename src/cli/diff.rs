//! `mexhunt diff`

use std::path::PathBuf;

use itertools::Itertools;

use super::input::{HintFlags, warned};
use super::{Common, Ending};
use crate::heap::{Game, Pattern};
use crate::reports::census::{diff::newly_solved, status::describe_solution};
use crate::reports::{Change, Comparison, Difference, Format, Report};
use crate::table::{Kind, Listed, Output, Style, Word, Writer, kind, printable};
use crate::{Error, Result};

kind! {
    /// One difference.
    DiffRow "diff" {
        fact change: Word,
        key key: String,
        key column: Word,
        fact old: String,
        fact new: String,
    }
}

impl Listed for DiffRow {}
impl Kind for DiffRow {}

/// The readable summary shows this many differences of each sort. CSV has them all.
const SHOWN: usize = 20;

/// Compare two reports, matching rows by key
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  mexhunt diff last-month.csv tonight.csv
  mexhunt diff typed-from-paper.csv census.csv --fail-on contradiction")]
pub(super) struct Args {
    /// A report, a table with some of a report's columns, or pasted values such as an OEIS b-file
    old: PathBuf,
    /// The one to compare it with
    new: PathBuf,

    /// Exit with status 1 only for this sort of difference, or a graver one
    #[arg(long, value_name = "SORT", default_value = "difference")]
    fail_on: FailOn,

    #[command(flatten)]
    hints: HintFlags,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum FailOn {
    Counterexample,
    Contradiction,
    Difference,
}

impl Args {
    pub(super) fn run(self, common: &Common) -> Result<Ending> {
        let output = common.output_sparing([&self.old, &self.new])?;
        // This thread is one of the pool's, so that no more run than were asked for.
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(crate::base::memory::most_threads(common.plain_control().threads.min(2)));
        pool.use_current_thread().build_global().map_err(Error::invalid)?;
        let (old, new) = Report::read_pair(&self.old, &self.new, &self.hints.hints())?;
        let (old, new) = (warned(old), warned(new));
        let comparison = old.diff_under(&new, &common.plain_control())?;
        let written = match common.style_for(&output) {
            Style { format: Format::Table, .. } if !common.has_view() => {
                let solved = old
                    .as_census()
                    .zip(new.as_census())
                    .map(|(old, new)| newly_solved(old, new, &comparison));
                write_summary(&comparison, solved.as_deref(), output)
            }
            style => write_rows(&comparison, output, &style).inspect(|()| {
                let reasons = comparison.differences.iter().filter_map(|it| it.reason.as_ref());
                reasons.take(SHOWN).for_each(|reason| common.say(reason));
                common.say(totals(&comparison));
            }),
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
        Ok(if fails { Ending::Differs } else { Ending::Done })
    }
}

fn write_rows(comparison: &Comparison, output: Output, style: &Style) -> Result<()> {
    let mut writer = Writer::new(DiffRow::SCHEMA, output, style)?;
    for difference in &comparison.differences {
        let [column, old, new] = difference.cells.unwrap_or_default().map(str::to_owned);
        let (change, key) = (Word::of(difference.change.name()), difference.key());
        writer.row(&DiffRow { change, key, column: Word(column), old, new })?;
    }
    writer.finish()
}

fn sections<'a, 'b>(comparison: &'a Comparison<'b>) -> impl Iterator<Item = &'a [Difference<'b>]> {
    comparison.differences.chunk_by(|a, b| a.change == b.change)
}

/// Two censuses come with the games that are newly `solved`, beside which all but contradictions are
/// only counted.
fn write_summary(
    comparison: &Comparison,
    solved: Option<&[(Game, Pattern)]>,
    mut output: Output,
) -> Result<()> {
    let is_listed = |change| solved.is_none() || change == Change::Contradiction;
    for section in sections(comparison).filter(|section| is_listed(section[0].change)) {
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
    if let Some(solved) = solved.filter(|_| !comparison.differences.is_empty()) {
        output.put(format!("Newly solved games ({})\n", solved.len()))?;
        for (game, period) in solved {
            output.put(format!("  {}\n", describe_solution(game, *period)))?;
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
