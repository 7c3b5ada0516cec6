//! Opens a file as the kind of report that it is, or that a command needs it to be.

use std::ops::RangeInclusive;
use std::path::Path;

use itertools::Itertools;

use super::Report;
use super::registry::SCHEMAS;
use crate::heap::Game;
use crate::kinds::{
    Census, HeapCensus, Histogram, Hunt, NimSubtraction, OctalValues, VariantGrid, VariantSolve,
};
use crate::table::read::{Sheet, Text};
use crate::table::{Cell, Field, Kind, Schema, Table};
use crate::{Error, Result};

/// What a file may not say for itself.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Hints {
    game: Option<Game>,
    first_heap: Option<u64>,
    header: Vec<String>,
    heaps: Option<RangeInclusive<u64>>,
}

impl Hints {
    /// The game of a file that has no column `code`, such as a b-file.
    pub fn game(self, game: impl Into<Game>) -> Self {
        Self { game: Some(game.into()), ..self }
    }

    /// The heap of the first value in a bare list, or in an entry of the OEIS. Without it, a list is taken
    /// to start at heap 0, or at heap 1 if its first value is not 0, with a warning.
    pub fn first_heap(self, heap: u64) -> Self {
        Self { first_heap: Some(heap), ..self }
    }

    /// The names of the columns of a file that has no header, such as `["value", "count"]`. Without them,
    /// two columns are taken for a heap and its value, with a warning.
    pub fn header(self, names: impl IntoIterator<Item: Into<String>>) -> Self {
        Self { header: names.into_iter().map(Into::into).collect(), ..self }
    }

    /// The heaps that a histogram or statistics cover, if the file has no `min_heap` and `max_heap`.
    pub fn heaps(self, heaps: RangeInclusive<u64>) -> Self {
        Self { heaps: Some(heaps), ..self }
    }

    /// The cells that they give to every row of a file, by the names of their columns.
    fn cells(&self, file: &str, schema: &Schema) -> Result<Vec<(&'static str, String)>> {
        let mut cells =
            self.game.iter().map(|game| (Census::code.name(), game.spelt())).collect_vec();
        let Some(heaps) = &self.heaps else { return Ok(cells) };
        crate::octal::check_heaps(heaps)?;
        let [min_heap, max_heap] = [Histogram::min_heap, Histogram::max_heap].map(Field::name);
        if !schema.columns.iter().any(|column| column.name == min_heap) {
            return Err(Error::Invalid(format!(
                "--heaps is for a histogram or statistics, and {file} is read as `{}`",
                schema.name
            )));
        }
        cells.extend([(min_heap, heaps.start().spelt()), (max_heap, heaps.end().spelt())]);
        Ok(cells)
    }
}

/// A file whose kind is not yet decided.
struct Opened {
    sheet: Sheet,
    note: Option<String>,
    /// Whether the file names its own columns.
    has_header: bool,
}

impl Opened {
    fn new(path: &Path, hints: &Hints) -> Result<Self> {
        let names = hints.header.iter().map(|name| name.trim()).collect_vec();
        Self::with(path, |text| match names.as_slice() {
            [] => {
                let names = [OctalValues::heap.name(), OctalValues::value.name()];
                Sheet::of_sequence(text, names, hints.first_heap)
            }
            names => Sheet::of_columns(text, names, hints.first_heap),
        })
    }

    /// If the file has no header, `headless` makes its sheet, and perhaps a note.
    fn with(
        path: &Path,
        headless: impl FnOnce(Text) -> Result<(Sheet, Option<String>)>,
    ) -> Result<Self> {
        let found = Sheet::with_header(Text::read(path)?, SCHEMAS);
        let has_header = found.is_ok();
        let (sheet, note) = found.map_or_else(headless, |sheet| Ok((sheet, None)))?;
        sheet.refuse_misspelling(
            SCHEMAS,
            &[Hunt::SCHEMA, VariantGrid::SCHEMA, VariantSolve::SCHEMA],
        )?;
        Ok(Self { sheet, note, has_header })
    }

    /// The kinds that it may be, the likeliest first.
    fn kinds(&self) -> Result<Vec<&'static Schema>> {
        // The columns that name the rules of Nim would make a grid pass for a table of positions.
        let has = |header| self.sheet.has(header);
        match has("players")
            && has("values")
            && ["game", "alliance", "first_player"].into_iter().any(has)
        {
            true => self.sheet.kinds(&[
                VariantGrid::SCHEMA,
                VariantSolve::SCHEMA,
                NimSubtraction::SCHEMA,
            ]),
            false => self.sheet.kinds(SCHEMAS),
        }
    }

    /// Refuses one shard of a job, which would pass for the whole.
    fn read_as(self, schema: &'static Schema, hints: &Hints) -> Result<Report> {
        let report = self.read_even_a_shard(schema, hints)?;
        report.table.require_whole().map(|()| report)
    }

    fn read_even_a_shard(self, schema: &'static Schema, hints: &Hints) -> Result<Report> {
        // With any column missing, a hunt's `game` could be a typed table's word for its codes.
        let is_hunt = schema == Census::SCHEMA && self.sheet.has_all(Hunt::SCHEMA);
        let schema = if is_hunt { Hunt::SCHEMA } else { schema };
        let name = self.sheet.name();
        let table = Table::read(&self.sheet, schema, &hints.cells(name, schema)?)?;
        let partial = table
            .is_partial
            .then(|| format!("{name} holds only the rows that an unfinished run had found"));
        let sample = table.is_sample.then(|| format!("{name} is a sample, and not a whole list"));
        let notes = [self.note, partial, sample, table.doubt()].into_iter().flatten().collect();
        Ok(Report { notes, ..Report::new(table) })
    }
}

impl Report {
    /// Reads a report in any text format but LaTeX, a table with some of a report's columns, or a
    /// nim-sequence as people paste one. The path `-` is stdin. One shard of a job is refused:
    /// [`Report::merge`] reads those.
    pub fn read(path: impl AsRef<Path>, hints: &Hints) -> Result<Self> {
        let file = Opened::new(path.as_ref(), hints)?;
        refuse_unused_header(hints, &[&file])?;
        let schema = file.kinds()?[0];
        let lacks_heaps = hints.heaps.is_none() && !file.sheet.has(Histogram::min_heap.name());
        let mut report = file.read_as(schema, hints)?;
        if lacks_heaps && schema == Histogram::SCHEMA {
            let name = report.table.name();
            report.notes.push(format!("{name} does not say which heaps it counts; --heaps does"));
        }
        Ok(report)
    }

    /// Reads the report of one shard.
    pub(crate) fn read_shard(path: &Path) -> Result<Self> {
        let hints = Hints::default();
        let file = Opened::new(path, &hints)?;
        let schema = file.kinds()?[0];
        file.read_even_a_shard(schema, &hints)
    }

    /// Reads two files as one kind, so that a full report tells what a partial table is. It uses two
    /// threads of the current rayon pool.
    pub fn read_pair(
        old: impl AsRef<Path>,
        new: impl AsRef<Path>,
        hints: &Hints,
    ) -> Result<(Self, Self)> {
        let (old, new) = (Opened::new(old.as_ref(), hints)?, Opened::new(new.as_ref(), hints)?);
        refuse_unused_header(hints, &[&old, &new])?;
        let (old_kinds, new_kinds) = (old.kinds()?, new.kinds()?);
        let is_census = |schema| [Census::SCHEMA, HeapCensus::SCHEMA].contains(&schema);
        let schemas = match old_kinds.iter().find(|schema| new_kinds.contains(schema)) {
            Some(&schema) => [schema; 2],
            None if is_census(old_kinds[0]) && is_census(new_kinds[0]) => {
                [old_kinds[0], new_kinds[0]]
            }
            None => {
                return Err(other_kinds([
                    (old.sheet.name(), old_kinds[0].name),
                    (new.sheet.name(), new_kinds[0].name),
                ]));
            }
        };
        let (old, new) =
            rayon::join(|| old.read_as(schemas[0], hints), || new.read_as(schemas[1], hints));
        Ok((old?, new?))
    }

    /// Reads a file as a census or a hunt, whatever else its columns could be. With no header, each of its
    /// lines is a game.
    pub fn read_census(path: impl AsRef<Path>) -> Result<Self> {
        let code = Census::code.name();
        let file = Opened::with(path.as_ref(), |text| Ok((Sheet::of_lines(text, code), None)))?;
        file.sheet.sources(Census::SCHEMA)?[Census::code.index]
            .ok_or_else(|| file.sheet.lacks(code))?;
        file.read_as(Census::SCHEMA, &Hints::default())
    }

    /// Reads a file as the kind of another report, with all its columns.
    pub(crate) fn read_like(path: &Path, model: &Self) -> Result<Self> {
        let (hints, schema) = (Hints::default(), model.table.schema());
        let report = Opened::new(path, &hints)?.read_as(schema, &hints)?;
        report.table.require(0..schema.columns.len()).map(|()| report)
    }
}

/// The user meant the names for one of these files, and it would be read under others.
fn refuse_unused_header(hints: &Hints, files: &[&Opened]) -> Result<()> {
    if hints.header.is_empty() || files.iter().any(|file| !file.has_header) {
        return Ok(());
    }
    let name = files[0].sheet.name();
    Err(Error::Invalid(format!("{name} has a header of its own: remove it, or leave out --header")))
}

/// From the name and the kind of each of two files.
pub(super) fn other_kinds([(old, old_kind), (new, new_kind)]: [(&str, &str); 2]) -> Error {
    Error::Invalid(format!("{old} is a report of `{old_kind}`, but {new} is one of `{new_kind}`"))
}
