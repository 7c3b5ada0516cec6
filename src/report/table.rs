//! A report read back into memory, with every cell in its canonical spelling.

use std::fmt::Display;
use std::path::Path;

use itertools::Itertools;

use super::index::Index;
use super::kind::Kind;
use super::sheet::{Sheet, column_name};
use super::{cell, shard};
use crate::error::{Error, Result};

pub(crate) struct Table {
    name: String,
    kind: &'static Kind,
    /// For each of the kind's columns, where the file has it.
    sources: Vec<Option<usize>>,
    other_headers: Vec<String>,
    /// All the cells end to end, row by row, and where each starts. An absent column is blank.
    text: String,
    starts: Vec<usize>,
    lines: Vec<usize>,
}

#[derive(Clone, Copy)]
pub(crate) struct Row<'a> {
    table: &'a Table,
    pub(super) index: usize,
}

impl Table {
    pub(crate) fn read(path: &Path) -> Result<Self> {
        let sheet = Sheet::read(path)?;
        Self::new(&sheet, sheet.kinds()[0])
    }

    /// Reads two files as one kind, so that a full report tells what a partial table is.
    pub(crate) fn read_pair(old: &Path, new: &Path) -> Result<(Self, Self)> {
        let (old, new) = (Sheet::read(old)?, Sheet::read(new)?);
        let (old_kinds, new_kinds) = (old.kinds(), new.kinds());
        let Some(kind) = old_kinds.iter().find(|kind| new_kinds.contains(kind)) else {
            return Err(Error::Invalid(format!(
                "{} is a report of `{}`, but {} is one of `{}`",
                old.name, old_kinds[0].name, new.name, new_kinds[0].name
            )));
        };
        let (old, new) = rayon::join(|| Self::new(&old, kind), || Self::new(&new, kind));
        Ok((old?, new?))
    }

    pub(crate) fn read_as(path: &Path, kind: &'static Kind) -> Result<Self> {
        Self::new(&Sheet::read(path)?, kind)
    }

    /// A table of rows that have every column. `name` stands for it in messages.
    pub(crate) fn from_rows(name: &str, kind: &'static Kind, rows: &[Vec<String>]) -> Result<Self> {
        let headers = kind.columns.iter().map(|column| column.name.to_owned()).collect_vec();
        let mut table = Self::empty(name, kind, &headers);
        for (line, row) in (2..).zip(rows) {
            table
                .push(&row.iter().collect(), &headers, line)
                .map_err(|cause| table.error(line, cause))?;
        }
        Ok(table)
    }

    /// Reads text as this kind. Text with no header is the kind's first column, a cell a line.
    pub(crate) fn parse_listing(name: String, text: String, kind: &'static Kind) -> Result<Self> {
        Self::new(
            &Sheet::with_header(name, text).unwrap_or_else(|sheet| sheet.into_listing(kind)),
            kind,
        )
    }

    fn empty(name: &str, kind: &'static Kind, headers: &[String]) -> Self {
        let source = |name| headers.iter().position(|header| header == name);
        let others =
            headers.iter().filter(|header| !header.is_empty() && kind.column(header).is_none());
        Self {
            name: name.to_owned(),
            kind,
            sources: kind.columns.iter().map(|column| source(column.name)).collect(),
            other_headers: others.cloned().collect(),
            text: String::new(),
            starts: vec![0],
            lines: Vec::new(),
        }
    }

    fn new(sheet: &Sheet, kind: &'static Kind) -> Result<Self> {
        let headers = &sheet.headers;
        let mut table = Self::empty(&sheet.name, kind, headers);
        let is_known = |header: &&String| kind.column(header).is_some();
        if let Some(twice) = headers.iter().filter(is_known).duplicates().next() {
            return Err(table.error(sheet.header_line, format_args!("two columns are `{twice}`")));
        }
        sheet.for_each_record(|record, line| {
            table.push(record, headers, line).map_err(|cause| table.error(line, cause))
        })?;
        Ok(table)
    }

    fn push(
        &mut self,
        record: &csv::StringRecord,
        headers: &[String],
        line: usize,
    ) -> std::result::Result<(), String> {
        let is_blank = |cell: &str| cell.trim().is_empty();
        if record.iter().all(is_blank) || is_comment(&record[0]) {
            return Ok(());
        }
        let width = headers.iter().rposition(|header| !header.is_empty()).map_or(0, |i| i + 1);
        if record.len() < width || !record.iter().skip(width).all(is_blank) {
            return Err(format!("the row has {} cells, and the header {width}", record.len()));
        }
        for (column, source) in self.kind.columns.iter().zip(&self.sources) {
            match cell::normalise(column.cell, source.map_or("", |source| &record[source])) {
                Ok(cell) => self.text.push_str(&cell),
                // Files that were joined end to end repeat their header.
                Err(_) if record.iter().map(column_name).eq(headers.iter().cloned()) => {
                    self.starts.truncate(self.lines.len() * self.sources.len() + 1);
                    self.text.truncate(self.starts[self.starts.len() - 1]);
                    return Ok(());
                }
                Err(cause) => return Err(format!("column `{}`: {cause}", column.name)),
            }
            self.starts.push(self.text.len());
        }
        self.lines.push(line);
        let row = self.row(self.lines.len() - 1);
        let mut keys = self.kind.keys().filter(|&key| self.sources[key].is_some());
        match keys.all(|key| row.cell(key).is_empty()) {
            true => Err("the row has no key".to_owned()),
            false => Ok(()),
        }
    }

    fn error(&self, line: usize, cause: impl Display) -> Error {
        Error::Invalid(format!("{}, line {line}: {cause}", self.name))
    }

    pub(crate) fn name(&self) -> &str {
        &self.name
    }

    pub(crate) fn kind(&self) -> &'static Kind {
        self.kind
    }

    pub(crate) fn has(&self, column: &str) -> bool {
        self.kind.column(column).is_some_and(|column| self.sources[column].is_some())
    }

    /// Refuses a table that lacks one of these columns.
    pub(crate) fn require(&self, columns: &[&str]) -> Result<()> {
        match columns.iter().find(|column| !self.has(column)) {
            Some(column) => Err(Error::Invalid(format!("{} has no column `{column}`", self.name))),
            None => Ok(()),
        }
    }

    /// The headers that are none of the kind's columns.
    pub(crate) fn other_headers(&self) -> &[String] {
        &self.other_headers
    }

    /// Refuses one shard of a job, which says nothing about the whole.
    pub(crate) fn require_whole(&self) -> Result<()> {
        match self.other_headers.iter().any(|header| header == shard::COLUMN.name) {
            true => Err(Error::Invalid(format!(
                "{} is one shard of a job, not a whole result: join the shards with `merge`",
                self.name
            ))),
            false => Ok(()),
        }
    }

    /// Refuses a table in which two rows have the same key.
    pub(crate) fn require_unique_keys(&self) -> Result<()> {
        Index::new(self, self.kind.keys().filter(|&key| self.sources[key].is_some()).collect())
            .map(drop)
    }

    pub(crate) fn row(&self, index: usize) -> Row<'_> {
        Row { table: self, index }
    }

    pub(crate) fn rows(&self) -> impl ExactSizeIterator<Item = Row<'_>> + Clone {
        (0..self.lines.len()).map(|index| self.row(index))
    }
}

/// A spreadsheet's errors, such as `#DIV/0!` and `#N/A`, also start with `#`.
fn is_comment(first_cell: &str) -> bool {
    let Some(rest) = first_cell.strip_prefix('#') else { return false };
    let is_shouted = rest.starts_with(char::is_uppercase) && !rest.contains(' ');
    !(rest == "N/A" || is_shouted && rest.ends_with(['!', '?']))
}

impl<'a> Row<'a> {
    pub(super) fn cell(&self, column: usize) -> &'a str {
        let at = self.index * self.table.sources.len() + column;
        &self.table.text[self.table.starts[at]..self.table.starts[at + 1]]
    }

    pub(super) fn cells(self) -> impl Iterator<Item = &'a str> {
        (0..self.table.sources.len()).map(move |column| self.cell(column))
    }

    /// The cell, or `None` if the file lacks the column.
    pub(crate) fn get(&self, column: &str) -> Option<&'a str> {
        let column = self.table.kind.column(column)?;
        self.table.sources[column].map(|_| self.cell(column))
    }

    /// The cell, or a blank if the file lacks the column.
    pub(crate) fn text(&self, column: &str) -> &'a str {
        self.get(column).unwrap_or("")
    }

    /// The number in a cell, or `None` if it is blank or absent.
    pub(crate) fn number(&self, column: &str) -> Option<u64> {
        self.text(column).parse().ok()
    }

    /// The number in a cell that must have one.
    pub(crate) fn required(&self, column: &str) -> Result<u64> {
        self.number(column).ok_or_else(|| self.error(format_args!("`{column}` is missing")))
    }

    pub(crate) fn list(&self, column: &str) -> Vec<u64> {
        self.text(column).split(' ').filter_map(|number| number.parse().ok()).collect()
    }

    /// The key, as `code=0.07 heap=5`.
    pub(crate) fn key(&self) -> String {
        let columns = self.table.kind.columns;
        let keys = self.table.kind.keys().filter(|&key| !self.cell(key).is_empty());
        keys.map(|key| format!("{}={}", columns[key].name, self.cell(key))).join(", ")
    }

    pub(crate) fn line(&self) -> usize {
        self.table.lines[self.index]
    }

    pub(crate) fn place(&self) -> String {
        format!("{}, line {}", self.table.name, self.line())
    }

    /// An error that names this row's file and line.
    pub(crate) fn error(&self, cause: impl Display) -> Error {
        self.table.error(self.line(), cause)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::report::kind::OCTAL_CENSUS;

    fn read(text: &str) -> Result<Vec<(String, Option<u64>)>> {
        let table = Table::parse_listing("f.csv".into(), text.into(), &OCTAL_CENSUS)?;
        table.require_unique_keys()?;
        Ok(table.rows().map(|row| (row.text("code").into(), row.number("max_heap"))).collect())
    }

    #[test]
    fn saved_forms_read_alike() {
        for text in [
            "code,max_heap\n0.07,100\n4.0,\n",
            "My census, by code\n\nMax Heap ; CODE\n100;0,07\n;\n;4\n",
            "sep=\t\n\tcode\tmaxHeap\t\n\t7e-02\t1E+02\t\n\t4.\t\t\n",
            "code,max_heap\n\"0,07\",100.0\ncode,max_heap\n# a remark\n4,",
        ] {
            assert_eq!(read(text).unwrap(), [("0.07".into(), Some(100)), ("4.0".into(), None)]);
        }
    }

    #[test]
    fn doubts_name_the_file_line_and_cause() {
        for (text, message) in [
            ("T\ncode\n0.07\n\n\n.070\n", "line 6: the key code=0.07 is repeated from line 3"),
            ("code,period\n0,07,34\n", "line 2: the row has 3 cells, and the header 2"),
            ("code,period\n0.07\n", "line 2: the row has 1 cells, and the header 2"),
            ("code,period\n0.07,x\n", "line 2: column `period`: `x` is not a whole number"),
            ("code,period,Period\n", "line 1: two columns are `period`"),
            ("code,period\n,4\n", "line 2: the row has no key"),
            ("code,period\n#N/A,4\n", "line 2: the row has no key"),
            ("period,code\n#REF!,4\n", "line 2: column `period`: `#REF!` is not a whole number"),
        ] {
            assert_eq!(read(text).unwrap_err().to_string(), format!("f.csv, {message}"));
        }
    }

    proptest! {
        #![proptest_config(crate::seeded(200))]

        #[test]
        fn any_text_gives_rows_or_an_error_with_the_name(body in "[0-9.,;\"\n #é]{0,40}") {
            match read(&format!("code,max_heap\n{body}")) {
                Ok(rows) => prop_assert!(rows.iter().all(|(code, _)| code.contains('.'))),
                Err(error) => prop_assert!(error.to_string().starts_with("f.csv, line ")),
            }
        }
    }
}
