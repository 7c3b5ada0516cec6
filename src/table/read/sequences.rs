//! Files of sequences: a report with a column of them, one on each line, or one in a column.

use itertools::Itertools;

use super::words::{is_heading, is_remark};
use super::{Sheet, Text};
use crate::table::{Field, Kind, Table};
use crate::{Error, Result};

impl Text {
    /// The different sequences of a report's `column`, or else of the lines below any title, each of which
    /// `parse` reads. A line that ends in a comma goes on in the next, and so do lines of one value each.
    pub(crate) fn sequences<K: Kind>(
        self,
        column: Field<K, Vec<u64>>,
        parse: fn(&str) -> Result<Vec<u64>>,
    ) -> Result<Vec<Vec<u64>>> {
        let name = self.name.clone();
        let sequences: Vec<_> = match Sheet::with_header(self, &[K::SCHEMA]) {
            Ok(sheet) => {
                let table = Table::read(&sheet, K::SCHEMA, &[])?;
                table
                    .typed()
                    .require(column)?
                    .iter()
                    .map(|row| row.required(column))
                    .try_collect()?
            }
            Err(text) => text.sequences_in_lines(parse)?,
        };
        match sequences.iter().any(Vec::is_empty) || sequences.is_empty() {
            true => Err(Error::Invalid(format!("{name} has no sequence, or an empty one"))),
            false => Ok(sequences.into_iter().unique().collect()),
        }
    }

    fn sequences_in_lines(&self, parse: fn(&str) -> Result<Vec<u64>>) -> Result<Vec<Vec<u64>>> {
        let lines = self.lines().map(|(place, line)| (place, line.trim().to_owned()));
        let lines =
            lines.filter(|(_, line)| !is_remark(line)).skip_while(|(_, line)| is_heading(line));
        // A spreadsheet pads its short rows with commas, but puts no space after one.
        let is_continued = |line: &str| line.ends_with(',') && line.contains(", ");
        let lines = lines
            .coalesce(|a, b| if is_continued(&a.1) { Ok((a.0, a.1 + &b.1)) } else { Err((a, b)) });
        let sequences =
            lines.map(|(place, line)| parse(&line).map_err(|cause| self.error(place, cause)));
        let sequences: Vec<_> = sequences.try_collect()?;
        Ok(if sequences.iter().all(|line| line.len() == 1) {
            vec![sequences.concat()]
        } else {
            sequences
        })
    }
}
