//! What a checkpoint holds, in a few lines and as rows.

use std::fmt;
use std::path::Path;

use super::report::Report;
use super::subject::StatusSummary;
use super::{census, nim, pure, tallies};
use crate::batch::{CheckpointReader, Question};
use crate::heap::{Gains, HuntResults};
use crate::table::printable;
use crate::{Error, Result, verify};

/// What a checkpoint holds. It displays as `mexhunt status` prints it.
///
/// ```
/// use std::time::Duration;
/// use mexhunt::{Control, octal::Census, reports::Status};
///
/// let folder = tempfile::tempdir().unwrap();
/// let control = Control::default().checkpoint(folder.path(), Duration::from_secs(60));
/// Census::of_codes(2, &[0], 1000)?.run(&control)?;
/// let status = Status::read(folder.path())?;
/// assert!(status.to_string().contains("done: 64 of 64 codes have a row"));
/// assert_eq!(status.into_report()?.rows().len(), 64);
/// # Ok::<(), mexhunt::Error>(())
/// ```
pub struct Status {
    question: String,
    /// Those of the latest run of a hunt.
    gains: Option<Gains>,
    summary: StatusSummary,
    warnings: Vec<String>,
}

impl Status {
    /// Reads a checkpoint's folder. It changes nothing there, and the run may be going on.
    pub fn read(folder: impl AsRef<Path>) -> Result<Self> {
        let checkpoint = CheckpointReader::open(folder.as_ref())?;
        let mut gains = None;
        let summary = match *checkpoint.question() {
            Question::Pure { max_value } => pure::status::summarise(&checkpoint, max_value),
            Question::Census { notation, ref games, .. } => {
                census::status::of_census(&checkpoint, notation, games.count())
            }
            Question::Hunt { notation, .. } => {
                let results = HuntResults::saved(&checkpoint, notation)?;
                gains = Some(results.gains());
                Ok(census::status::of_hunt(results))
            }
            Question::Values { .. } => census::status::of_values(&checkpoint),
            Question::Stats { ref games, min_heap, .. } => {
                tallies::status::summarise(&checkpoint, games.count(), min_heap)
            }
            Question::Histogram { min_heap, .. } => {
                tallies::status::summarise(&checkpoint, 1, min_heap)
            }
            Question::NimTable { .. } => nim::status::summarise(&checkpoint),
            Question::Verify { .. } => verification(&checkpoint),
        }?;
        let question = checkpoint.command();
        Ok(Self {
            question,
            gains,
            summary,
            warnings: checkpoint.warnings.into_inner().into_iter().collect(),
        })
    }

    /// What the checkpoint has lost to damage. None of that is counted, and a run does it again.
    pub fn warnings(&self) -> impl Iterator<Item = &str> {
        self.warnings.iter().map(String::as_str)
    }

    /// The same for a hunt that has just ended, with or without a checkpoint.
    #[cfg(feature = "cli")]
    pub(crate) fn of_hunt(question: &Question, results: HuntResults) -> Self {
        Self {
            question: question.to_string(),
            gains: Some(results.gains()),
            summary: census::status::of_hunt(results),
            warnings: Vec::new(),
        }
    }

    /// The rows that were found so far. Each is exact, and a file of them has the extra column `partial`.
    pub fn into_report(self) -> Result<Report> {
        let mut report = Report::new((self.summary.rows)()?);
        report.table.is_partial = true;
        Ok(report)
    }
}

fn verification(checkpoint: &CheckpointReader) -> Result<StatusSummary> {
    let [tasks, parts, false_rows, confirmed] = verify::count_saved(checkpoint)?;
    let mut found = Vec::new();
    if parts < tasks || tasks == 0 {
        found.push(format!("{false_rows} false rows, {confirmed} confirmed"));
    }
    if parts > 0 {
        found.push(format!(
            "{parts} parts of claims, whose verdicts only `verify` or `merge` gives"
        ));
    }
    Ok(StatusSummary {
        done: vec![format!("{tasks} units")],
        found,
        rows: Box::new(|| Err(Error::invalid("the checkpoint of `verify` holds no rows to write"))),
    })
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let StatusSummary { done, found, .. } = &self.summary;
        writeln!(f, "question: {}", printable(&self.question))?;
        self.gains
            .iter()
            .flat_map(census::gains::lines)
            .try_for_each(|line| writeln!(f, "{}", printable(&line)))?;
        done.iter().try_for_each(|line| writeln!(f, "done: {}", printable(line)))?;
        found.iter().try_for_each(|line| writeln!(f, "found: {}", printable(line)))
    }
}

impl fmt::Debug for Status {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Status").field("question", &self.question).finish_non_exhaustive()
    }
}
