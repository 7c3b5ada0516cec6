//! Runs that take hours. Their reports are stored, and are compared without being repeated.

use crate::table::read::{Sheet, Text};
use crate::table::{Kind, Row, Table};
use crate::{Error, Result};

pub(crate) const NOT_REPEATED: &str = "compared a stored run and did not repeat it";

/// A report of one row in `results/long`, and the arguments of the command that wrote it.
pub(super) struct Run {
    file: &'static str,
    report: &'static [u8],
    pub(super) arguments: &'static str,
}

macro_rules! run {
    ($file:literal, $arguments:literal) => {
        Run {
            file: $file,
            report: include_bytes!(concat!("../../results/long/", $file)),
            arguments: $arguments,
        }
    };
}

pub(super) const GRUNDY: Run =
    run!("grundy.csv", "octal stats grundy --min-heap 1 --mask 0xfffe --max-heap 11G");
pub(super) const OCTAL_106: Run = run!("0.106.csv", "octal solve 0.106 --max-heap 1.6T");

impl Run {
    /// What `read` makes of the row.
    pub(super) fn read<K: Kind, T>(&self, read: impl FnOnce(Row<K>) -> Result<T>) -> Result<T> {
        let damaged = || Error::Invalid(format!("the stored run {} has no row", self.file));
        let text = Text::decode(self.file.to_owned(), self.report)?;
        let sheet = Sheet::with_header(text, &[K::FORMS[0]]).map_err(|_| damaged())?;
        let table = Table::read(&sheet, K::FORMS[0], &[])?;
        read(table.typed().iter().next().ok_or_else(damaged)?)
    }
}
