//! Writes a report row by row, in constant memory.

use std::fmt::Display;

use itertools::Itertools;

use super::Output;
use super::format::{Format, Layout, inert};
use super::kind::{self, Kind};
use super::shard::{self, Manifest, Shard};
use crate::error::{Error, Result};

/// The cells of a row, from values that can be displayed.
macro_rules! cells {
    ($($cell:expr),+ $(,)?) => { [$($cell.to_string()),+] };
}
pub(crate) use cells;

/// A list as one cell.
pub(crate) fn spaced(items: impl IntoIterator<Item: Display>) -> String {
    items.into_iter().join(" ")
}

pub(crate) fn or_blank(cell: Option<impl Display>) -> String {
    cell.map_or_else(String::new, |cell| cell.to_string())
}

/// A report being written. Nothing has its final name until [`Report::finish`].
pub(crate) struct Report {
    kind: &'static Kind,
    format: Format,
    body: Body,
    started: bool,
    shard: Option<(Manifest, String)>,
}

enum Body {
    Csv(Box<csv::Writer<Output>>),
    Aligned(Layout, Output),
    Bfile(Output),
}

impl Report {
    /// Without a format, a terminal gets a table and anything else gets CSV.
    pub(crate) fn new(kind: &'static Kind, output: Output, format: Option<Format>) -> Result<Self> {
        let default = if output.is_terminal() { Format::Table } else { Format::Csv };
        let format = format.unwrap_or(default);
        let body = match format {
            Format::Csv => Body::Csv(Box::new(csv::Writer::from_writer(output))),
            Format::Bfile if *kind == kind::OCTAL_VALUES => Body::Bfile(output),
            Format::Bfile => return Err(Error::invalid("only `octal values` writes b-files")),
            _ => Body::Aligned(Layout::new(format, kind.columns.iter()), output),
        };
        Ok(Self { kind, format, body, started: false, shard: None })
    }

    /// Marks every row as part of a shard, and has `finish` write the manifest that `merge` needs.
    ///
    /// `question` is the whole command, bounds included, in a canonical spelling. `merge` sorts the
    /// rows by key, unless [`Report::place_next_row`] says otherwise.
    pub(crate) fn into_shard(mut self, shard: Shard, question: &str) -> Result<Self> {
        if let Body::Aligned(layout, output) = &mut self.body {
            if output.file().is_some() {
                return Err(Error::invalid("a shard is written as CSV: give --format to `merge`"));
            }
            *layout = Layout::new(self.format, self.kind.columns.iter().chain([&shard::COLUMN]));
        }
        self.shard = Some((Manifest::new(shard, question), shard.to_string()));
        Ok(self)
    }

    /// Says which row of the unsharded report the next row is.
    pub(crate) fn place_next_row(&mut self, place: usize) {
        if let Some((manifest, _)) = &mut self.shard {
            manifest.places.push(place);
        }
    }

    pub(crate) fn row(&mut self, cells: &[impl AsRef<str>]) -> Result<()> {
        debug_assert_eq!(cells.len(), self.kind.columns.len());
        if !self.started {
            self.start()?;
        }
        let cells = cells.iter().map(AsRef::as_ref);
        match &mut self.shard {
            None => self.body.write(cells),
            Some((manifest, label)) => {
                manifest.contents.add(cells.clone());
                self.body.write(cells.chain([label.as_str()]))
            }
        }
    }

    /// The header waits for the first row, so that a run that fails early prints nothing.
    fn start(&mut self) -> Result<()> {
        self.started = true;
        let columns = self.kind.columns.iter().chain(self.shard.as_ref().map(|_| &shard::COLUMN));
        match self.body {
            Body::Csv(_) => self.body.write(columns.map(|column| column.name)),
            _ => Ok(()),
        }
    }

    pub(crate) fn finish(mut self) -> Result<()> {
        if !self.started {
            self.start()?;
        }
        let output = self.body.finish()?;
        let file = output.file().map(ToOwned::to_owned);
        output.commit()?;
        match (self.shard, file) {
            (Some((manifest, _)), Some(file)) => manifest.save_beside(&file),
            _ => Ok(()),
        }
    }
}

impl Body {
    fn write<'a>(&mut self, cells: impl Iterator<Item = &'a str>) -> Result<()> {
        match self {
            Self::Csv(writer) => {
                writer.write_record(cells.map(inert)).map_err(|cause| match cause.into_kind() {
                    csv::ErrorKind::Io(cause) => writer.get_ref().failure(cause),
                    cause => Error::Invalid(format!("cannot write a row: {cause:?}")),
                })
            }
            Self::Aligned(layout, output) => output.put(layout.push(cells)),
            Self::Bfile(output) => output.put(cells.skip(1).join(" ") + "\n"),
        }
    }

    fn finish(self) -> Result<Output> {
        match self {
            Self::Csv(mut writer) => {
                writer.flush().map_err(|cause| writer.get_ref().failure(cause))?;
                writer.into_inner().map_err(Error::invalid)
            }
            Self::Aligned(mut layout, mut output) => output.put(layout.finish()).map(|()| output),
            Self::Bfile(output) => Ok(output),
        }
    }
}
