//! Reports: the files that the command writes, and the tables that people type.
//!
//! ```
//! use mexhunt::Control;
//! use mexhunt::octal::Census;
//! use mexhunt::reports::{Change, Report};
//!
//! let control = Control::default();
//! let report = |max_heap| -> mexhunt::Result<Report> {
//!     Ok(Report::from(&Census::of_codes(2, &[0], max_heap)?.run(&control)?))
//! };
//! let (shallow, deep) = (report(100)?, report(1000)?);
//! assert!(shallow.diff(&deep)?.differences.iter().all(|found| found.change == Change::Progress));
//! assert_eq!(deep.verify(1_000_000_000, &control)?.confirmed, 64);
//! # Ok::<(), mexhunt::Error>(())
//! ```

mod best;
mod censuses;
mod claims;
mod figures;
mod reading;
mod registry;
mod status;

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use itertools::Itertools;

use crate::octal::Findings;
use crate::table::{self, Kind, Manifest, Output, Table};
pub use crate::table::{Change, Comparison, Difference, Format, Sort};
pub use crate::verify::Audit;
use crate::verify::{Auditor, NO_BUDGET};
use crate::{Control, Error, Result, heap, kinds};
#[cfg(feature = "cli")]
pub(crate) use best::{as_sightings, deepest};
pub use figures::{plot_histogram, plot_values};
pub use reading::Hints;
use registry::Operations;
pub use status::Status;
#[cfg(feature = "cli")]
pub(crate) use status::{count_statuses, describe_solution};

/// Rows of one kind, in memory.
pub struct Report {
    pub(crate) table: Table,
    notes: Vec<String>,
    /// Why a merged report lacks some rows.
    pub(crate) omissions: Vec<String>,
    /// A census of `octal` in the columns of `heap`, once that is needed.
    as_heap_census: OnceLock<Table>,
}

impl Report {
    fn new(table: Table) -> Self {
        Self { table, notes: Vec::new(), omissions: Vec::new(), as_heap_census: OnceLock::new() }
    }

    /// `name` stands for it in messages.
    pub(crate) fn of<K: Kind>(name: &str, rows: impl IntoIterator<Item = K>) -> Self {
        Self::new(Table::of(name, rows))
    }

    /// Joins the reports of all the shards of a job. Each has its manifest `FILE.shard` beside it.
    pub fn merge(files: &[PathBuf]) -> Result<Self> {
        let manifests = Manifest::load_all(files)?;
        let read = |file: &PathBuf| Self::read_shard(file).map(|report| report.table);
        let tables: Vec<_> = files.iter().map(read).try_collect()?;
        if let Some(other) = tables.iter().find(|table| table.schema() != tables[0].schema()) {
            return Err(Error::Invalid(format!("{} is another kind of report", other.name())));
        }
        let (table, omissions) = (Operations::with(tables[0].schema()).merge)(&tables, &manifests)?;
        Ok(Self { omissions, ..Self::new(table) })
    }

    /// The command that writes such reports, such as `octal census`.
    pub fn kind(&self) -> &'static str {
        self.table.schema().name
    }

    /// The names of all the columns of its kind.
    pub fn columns(&self) -> impl Iterator<Item = &'static str> {
        self.table.schema().columns.iter().map(|column| column.name)
    }

    /// What each of those columns holds.
    pub fn sorts(&self) -> impl Iterator<Item = Sort> {
        self.table.schema().columns.iter().map(|column| column.sort)
    }

    /// The headers in its file that name none of those columns.
    pub fn other_headers(&self) -> impl Iterator<Item = &str> {
        self.table.other_headers().iter().map(String::as_str)
    }

    /// Each row's cells as mexhunt spells them, with `None` where the file does not say.
    pub fn rows(&self) -> impl ExactSizeIterator<Item = impl Iterator<Item = Option<&str>>> {
        let columns = self.table.schema().columns.len();
        self.table
            .untyped()
            .iter()
            .map(move |row| (0..columns).map(move |column| row.known(column)))
    }

    /// What was assumed or doubted in reading it, and why any rows of a merged report are missing.
    pub fn warnings(&self) -> impl Iterator<Item = &str> {
        self.notes.iter().chain(&self.omissions).map(String::as_str)
    }

    /// Replaces a file, whole or not at all.
    pub fn write(&self, path: impl AsRef<Path>, format: Format) -> Result<()> {
        table::write(&self.table, Output::open(Some(path.as_ref()))?, &format.into())
    }

    /// How a newer report of the same kind differs from this one. Rows are matched by key.
    ///
    /// Hunts, and the censuses of `octal` and of `heap`, count as one kind. In those, the rows of one
    /// distinct game must agree, and a new period is proved again if that is cheap.
    pub fn diff<'a>(&'a self, new: &'a Self) -> Result<Comparison<'a>> {
        self.diff_under(new, &Control::default())
    }

    pub(crate) fn diff_under<'a>(
        &'a self,
        new: &'a Self,
        control: &Control,
    ) -> Result<Comparison<'a>> {
        if self.is_census() && new.is_census() {
            return self.diff_censuses(new, control);
        }
        match self.table.schema() == new.table.schema() {
            true => (self.operations().compare)(&self.table, &new.table),
            false => Err(reading::other_kinds(
                [self, new].map(|report| (report.table.name(), report.kind())),
            )),
        }
    }

    /// Rechecks the rows with the independent checker, in at most `budget` steps. A step is about one
    /// option of one position. It keeps a checkpoint, and takes shards.
    ///
    /// The report is true only if the audit [confirms all](Audit::confirms_all) of it.
    pub fn verify(&self, budget: u64, control: &Control) -> Result<Audit> {
        let audit = self.audit(budget, None, control)?;
        audit.stop.clone().map_or(Ok(audit), Err)
    }

    /// The same with no budget.
    pub fn verify_strictly(&self, control: &Control) -> Result<Audit> {
        self.verify(NO_BUDGET, control)
    }

    /// If the work is stopped, this is the audit so far. `is_complete` overrides what a list of pure
    /// periods claims by its form.
    pub(crate) fn audit(
        &self,
        budget: u64,
        is_complete: Option<bool>,
        control: &Control,
    ) -> Result<Audit> {
        self.require_complete()?;
        let mut auditor = Auditor::new(&self.table, budget, is_complete, control)?;
        (self.operations().verify)(&self.table, &mut auditor)?;
        Ok(auditor.finish())
    }

    /// The picture that suits the report, as SVG. `passes` picks a slice of a Nim grid.
    pub fn plot(&self, passes: Option<u64>) -> Result<String> {
        self.require_complete()?;
        if self.rows().len() == 0 {
            return Err(Error::Invalid(format!("{} has no rows to draw", self.table.name())));
        }
        (self.operations().draw)(&self.table, passes)?.svg()
    }

    /// Refuses one shard, values of an unnamed game, and two rows with one key.
    fn require_complete(&self) -> Result<()> {
        self.table.require_whole()?;
        if self.table.schema() == kinds::OctalValues::SCHEMA {
            let named = self.table.typed().require(kinds::OctalValues::code);
            named.map_err(|cause| Error::Invalid(format!("{cause}: give --game")))?;
        }
        self.table.require_unique_keys()
    }

    fn operations(&self) -> &'static Operations {
        Operations::with(self.table.schema())
    }
}

impl From<&Findings> for Report {
    fn from(findings: &Findings) -> Self {
        Self::of("the census", findings.entries().map(kinds::Census::from))
    }
}

impl From<&heap::Findings> for Report {
    fn from(findings: &heap::Findings) -> Self {
        Self::of("the census", findings.entries().map(kinds::HeapCensus::from))
    }
}

impl fmt::Debug for Report {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} ({}, {} rows)", self.table.name(), self.kind(), self.rows().len())
    }
}
