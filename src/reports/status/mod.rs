//! What a checkpoint holds, in a few lines and as rows.

mod heap;
mod octal;
mod pure;

use std::fmt;
use std::path::Path;

use itertools::Itertools;

use super::Report;
use crate::batch::Archive;
use crate::kinds::NimTable;
use crate::table::{Layout, printable};
use crate::{Error, Result, nim, verify};
#[cfg(feature = "cli")]
pub(crate) use {heap::count_statuses, octal::describe_solution};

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
    account: Account,
    warnings: Vec<String>,
}

/// What one subject makes of its checkpoint.
struct Account {
    done: Vec<String>,
    /// The most important first.
    found: Vec<String>,
    /// The rows may be many, and are seldom wanted.
    rows: Box<dyn FnOnce() -> Result<Report>>,
}

/// What a report from a checkpoint is called in messages.
const NAME: &str = "the checkpoint's rows";

impl Status {
    /// Reads a checkpoint's folder. It changes nothing there, and the run may be going on.
    pub fn read(folder: impl AsRef<Path>) -> Result<Self> {
        let archive = Archive::open(folder.as_ref())?;
        let account = match archive.question.split(' ').take(2).collect_vec()[..] {
            ["pure", ..] => pure::account(&archive),
            ["octal", "census" | "solve"] => octal::census(&archive),
            ["octal", "hunt"] => octal::hunt(&archive),
            ["octal", verb @ ("stats" | "histogram")] => octal::tallies(&archive, verb),
            ["heap", "census" | "solve"] => heap::census(&archive),
            ["nim", "table"] => nim_table(&archive),
            ["verify", _] => verification(&archive),
            _ => Err(archive.unknown(&archive.question)),
        }?;
        let shard = archive.shard.map_or_else(String::new, |shard| format!(" --shard {shard}"));
        let warnings = archive.warnings.into_inner().into_iter().collect();
        Ok(Self { question: archive.question + &shard, account, warnings })
    }

    /// What the checkpoint has lost to damage. None of that is counted, and a run does it again.
    pub fn warnings(&self) -> impl Iterator<Item = &str> {
        self.warnings.iter().map(String::as_str)
    }

    /// The same for a hunt that has just ended, with or without a checkpoint.
    #[cfg(feature = "cli")]
    pub(crate) fn of_hunt(question: String, haul: crate::octal::Haul) -> Self {
        Self { question, account: octal::haul(Some(haul)), warnings: Vec::new() }
    }

    /// The rows that were found so far. Each is exact, and a file of them has the extra column `partial`.
    pub fn into_report(self) -> Result<Report> {
        let mut report = (self.account.rows)()?;
        report.table.is_partial = true;
        Ok(report)
    }
}

fn nim_table(archive: &Archive) -> Result<Account> {
    let (archive, count) = (archive.clone(), nim::count_held(archive)?);
    let rows = move || {
        let mut report = Report::of::<NimTable>(NAME, []);
        nim::for_each_held(&archive, &mut |row, first_player| {
            let nim::Entry { rules, passes, position, value, .. } = row;
            report.table.push(NimTable::new(rules, first_player, passes, position, value).cells());
        })?;
        Ok(report)
    };
    Ok(Account { done: vec![format!("{count} rows")], found: Vec::new(), rows: Box::new(rows) })
}

fn verification(archive: &Archive) -> Result<Account> {
    let [errands, false_rows, confirmed] = verify::count_held(archive)?;
    Ok(Account {
        done: vec![format!("{errands} units")],
        found: vec![format!("{false_rows} false rows, {confirmed} confirmed")],
        rows: Box::new(|| Err(Error::invalid("the checkpoint of `verify` holds no rows to write"))),
    })
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Account { done, found, .. } = &self.account;
        writeln!(f, "question: {}", printable(&self.question))?;
        done.iter().try_for_each(|line| writeln!(f, "done: {}", printable(line)))?;
        found.iter().try_for_each(|line| writeln!(f, "found: {}", printable(line)))
    }
}

impl fmt::Debug for Status {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Status").field("question", &self.question).finish_non_exhaustive()
    }
}
