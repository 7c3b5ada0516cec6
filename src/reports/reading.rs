//! Opens a file as the kind of report that it is, or that a command needs it to be.

use std::path::Path;

use itertools::Itertools;

use super::Report;
use super::registry::SCHEMAS;
use crate::heap::Game;
use crate::kinds::{Census, Hunt, NimSubtraction, OctalValues, VariantGrid, VariantSolve};
use crate::table::read::{Sheet, Text};
use crate::table::{Cell, Kind, Schema, Table};
use crate::{Error, Result};

/// What a file may not say for itself.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Hints {
    game: Option<Game>,
    first_heap: Option<u64>,
}

impl Hints {
    /// The game of a file that has no column `code`, such as a b-file.
    pub fn game(self, game: impl Into<Game>) -> Self {
        Self { game: Some(game.into()), ..self }
    }

    /// The heap of the first value in a bare list. Without it, that is taken to be 0, with a warning.
    pub fn first_heap(self, heap: u64) -> Self {
        Self { first_heap: Some(heap), ..self }
    }
}

/// A file whose kind is not yet decided.
struct Opened {
    sheet: Sheet,
    note: Option<String>,
}

impl Opened {
    fn new(path: &Path, hints: &Hints) -> Result<Self> {
        let headers = [OctalValues::heap.name(), OctalValues::value.name()];
        let (sheet, note) = match Sheet::with_header(Text::read(path)?, SCHEMAS) {
            Ok(sheet) => (sheet, None),
            Err(text) => Sheet::of_sequence(text, headers, hints.first_heap)?,
        };
        Ok(Self { sheet, note })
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

    fn read_as(self, schema: &'static Schema, hints: &Hints) -> Result<Report> {
        // With any column missing, a hunt's `game` could be a typed table's word for its codes.
        let is_hunt = schema == Census::SCHEMA && self.sheet.has_all(Hunt::SCHEMA);
        let schema = if is_hunt { Hunt::SCHEMA } else { schema };
        let code = hints.game.iter().map(|game| (Census::code.name(), game.spelt())).collect_vec();
        let table = Table::read(&self.sheet, schema, &code)?;
        let partial = table.is_partial.then(|| {
            format!("{} holds only the rows that an unfinished run had found", table.name())
        });
        let notes = self.note.into_iter().chain(partial).chain(table.doubt()).collect();
        Ok(Report { notes, ..Report::new(table) })
    }
}

impl Report {
    /// Reads a report in any text format but LaTeX, a table with some of a report's columns, or a
    /// nim-sequence as people paste one. The path `-` is stdin.
    pub fn read(path: impl AsRef<Path>, hints: &Hints) -> Result<Self> {
        let file = Opened::new(path.as_ref(), hints)?;
        let schema = file.kinds()?[0];
        file.read_as(schema, hints)
    }

    /// Reads two files as one kind, so that a full report tells what a partial table is. It uses two
    /// threads of the current rayon pool.
    pub fn read_pair(
        old: impl AsRef<Path>,
        new: impl AsRef<Path>,
        hints: &Hints,
    ) -> Result<(Self, Self)> {
        let (old, new) = (Opened::new(old.as_ref(), hints)?, Opened::new(new.as_ref(), hints)?);
        let (old_kinds, new_kinds) = (old.kinds()?, new.kinds()?);
        let Some(schema) = old_kinds.iter().find(|schema| new_kinds.contains(schema)) else {
            return Err(other_kinds([
                (old.sheet.name(), old_kinds[0].name),
                (new.sheet.name(), new_kinds[0].name),
            ]));
        };
        let (old, new) = rayon::join(|| old.read_as(schema, hints), || new.read_as(schema, hints));
        Ok((old?, new?))
    }

    /// Reads a file as a census or a hunt, whatever else its columns could be. With no header, each of its
    /// lines is a game.
    pub fn read_census(path: impl AsRef<Path>) -> Result<Self> {
        let sheet = Sheet::with_header(Text::read(path.as_ref())?, SCHEMAS);
        let sheet = sheet.unwrap_or_else(|text| Sheet::of_lines(text, Census::code.name()));
        sheet.sources(Census::SCHEMA)?[Census::code.index]
            .ok_or_else(|| sheet.lacks(Census::code.name()))?;
        Opened { sheet, note: None }.read_as(Census::SCHEMA, &Hints::default())
    }

    /// Reads a file as the kind of another report, with all its columns.
    pub(crate) fn read_like(path: &Path, model: &Self) -> Result<Self> {
        let (hints, schema) = (Hints::default(), model.table.schema());
        let report = Opened::new(path, &hints)?.read_as(schema, &hints)?;
        report.table.require(0..schema.columns.len()).map(|()| report)
    }
}

/// From the name and the kind of each of two files.
pub(super) fn other_kinds([(old, old_kind), (new, new_kind)]: [(&str, &str); 2]) -> Error {
    Error::Invalid(format!("{old} is a report of `{old_kind}`, but {new} is one of `{new_kind}`"))
}
