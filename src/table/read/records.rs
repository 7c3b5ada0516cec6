//! Cuts the lines below a header into cells, in each of the ways that tables are typed.

use csv::StringRecord;

use super::text::Text;
use super::words::{has_strong_separator, is_rule};
use crate::Result;

/// As many as a spreadsheet has columns.
const MOST_CELLS: usize = 1 << 14;

#[derive(Clone, PartialEq)]
pub(super) enum Dialect {
    /// CSV, with this byte between cells.
    Separated(u8),
    /// Cells between bars, with backslashes before special characters.
    Markdown,
    /// Columns of these widths, two spaces apart. A cell may be blank or stick out.
    Aligned(Vec<usize>),
    /// Words between spaces.
    Spaced,
}

impl Dialect {
    /// The dialects that a header may have, given the line below it.
    pub(super) fn candidates(below: &str) -> Vec<Self> {
        let mut dialects = Vec::new();
        if is_rule(below) {
            let widths = below.split_whitespace().map(str::len).collect();
            dialects.push(if below.contains('|') { Self::Markdown } else { Self::Aligned(widths) });
        }
        dialects.extend(b",;\t|".map(Self::Separated));
        dialects.push(Self::Spaced);
        dialects
    }

    /// The dialect in which a line with no header above it is a row of `width` cells.
    pub(super) fn of_row(line: &str, width: usize) -> Option<Self> {
        let fits = |dialect: &Self| {
            let (record, _) = dialect.first_record(line);
            record.len() >= width && record.iter().skip(width).all(|cell| cell.trim().is_empty())
        };
        let mut dialects = Self::candidates("");
        // In `0,07;34`, the comma is part of a number.
        dialects.sort_by_key(|it| *it == Self::Separated(b',') && has_strong_separator(line));
        dialects.into_iter().find(|dialect| !dialect.has_too_many_cells(line) && fits(dialect))
    }

    /// The first record of the text, and the number of bytes that it takes.
    pub(super) fn first_record(&self, text: &str) -> (StringRecord, usize) {
        let mut record = StringRecord::new();
        if let Self::Separated(separator) = self {
            let mut reader = csv_reader(text, *separator);
            let _ = reader.read_record(&mut record);
            return (record, reader.position().byte() as usize);
        }
        let line = text.split_inclusive('\n').next().unwrap_or("");
        self.cut(line.trim_end(), &mut record);
        (record, line.len())
    }

    /// Shows `visit` each record from the byte `start` on, with the number of its line. A row is
    /// `width` cells wide.
    pub(super) fn for_each_record(
        &self,
        file: &Text,
        start: usize,
        width: usize,
        mut visit: impl FnMut(&StringRecord, usize) -> Result<()>,
    ) -> Result<()> {
        let (above, body) = file.text.split_at(start);
        let (first_line, mut record) = (above.matches('\n').count() + 1, StringRecord::new());
        let lines = (first_line..).zip(body.lines());
        if let Some((number, _)) = lines.clone().find(|(_, line)| self.has_too_many_cells(line)) {
            return Err(file.error(
                number,
                format_args!("the row has more than the limit of {MOST_CELLS} cells"),
            ));
        }
        let &Self::Separated(separator) = self else {
            return lines.filter(|(_, line)| !self.is_decoration(line)).try_for_each(
                |(number, line)| {
                    self.cut(line, &mut record);
                    visit(&record, number)
                },
            );
        };
        let mut reader = csv_reader(body, separator);
        while reader.read_record(&mut record).map_err(|cause| file.error(first_line, cause))? {
            let (line, byte) = record.position().map_or((1, 0), |at| (at.line(), at.byte()));
            // The reader's position is the one before any empty lines that it skipped.
            let raw = &body[byte as usize..reader.position().byte() as usize];
            let trimmed = raw.trim_start_matches('\n');
            let number = first_line + line as usize - 1 + raw.len() - trimmed.len();
            if record.as_slice().contains('\n') && swallows_rows(&record, trimmed, separator, width)
            {
                return Err(
                    file.error(number, "a quote opens here and takes in the next line: close it")
                );
            } else if !self.is_decoration(trimmed) {
                visit(&record, number)?;
            }
        }
        Ok(())
    }

    /// Counted apart, since a record takes eight bytes for each cell.
    fn has_too_many_cells(&self, line: &str) -> bool {
        let separator = match self {
            _ if line.len() < MOST_CELLS => return false,
            Self::Separated(separator) => char::from(*separator),
            Self::Markdown => '|',
            Self::Aligned(_) => return false,
            Self::Spaced => ' ',
        };
        let unquoted = line.split('"').step_by(2);
        unquoted.flat_map(|part| part.matches(separator)).nth(MOST_CELLS).is_some()
    }

    fn is_decoration(&self, line: &str) -> bool {
        line.starts_with("```")
            || line.starts_with(['-', '|', ':', '+', ' ']) && is_rule(line.trim_end())
    }

    /// For the dialects in which a record is a line.
    fn cut(&self, line: &str, record: &mut StringRecord) {
        record.clear();
        match self {
            Self::Markdown => cut_markdown(line.trim(), record),
            Self::Aligned(widths) => cut_aligned(line, widths, record),
            Self::Separated(_) | Self::Spaced => record.extend(line.split_whitespace()),
        }
    }
}

fn csv_reader(text: &str, separator: u8) -> csv::Reader<&[u8]> {
    let mut builder = csv::ReaderBuilder::new();
    builder.has_headers(false).flexible(true).delimiter(separator).from_reader(text.as_bytes())
}

/// A note may have line breaks. But a quote that never closes, or that closes a whole row's cells
/// later, has taken other rows for part of its cell.
fn swallows_rows(record: &StringRecord, raw: &str, separator: u8, width: usize) -> bool {
    let is_open = raw.matches('"').count() % 2 == 1;
    let mut broken = record.iter().filter(|cell| cell.trim_end().contains('\n'));
    broken.any(|cell| is_open || cell.matches(char::from(separator)).count() + 1 >= width)
}

fn cut_markdown(line: &str, record: &mut StringRecord) {
    let (mut cell, mut characters) =
        (String::new(), line.strip_prefix('|').unwrap_or(line).chars());
    while let Some(c) = characters.next() {
        match c {
            '\\' => cell.extend(characters.next()),
            // Emphasis and code spans are not part of a cell.
            '*' | '`' => {}
            '|' => record.push_field(&std::mem::take(&mut cell)),
            _ => cell.push(c),
        }
    }
    record.extend(Some(cell).filter(|last| !last.is_empty()));
}

fn cut_aligned(line: &str, widths: &[usize], record: &mut StringRecord) {
    // With no blank cell, the gaps alone tell the cells apart, however they are padded.
    let cells = line.split("  ").map(str::trim).filter(|cell| !cell.is_empty());
    if cells.clone().count() == widths.len() {
        return record.extend(cells);
    }
    let mut rest = line;
    for &width in widths {
        let least = rest.char_indices().nth(width).map_or(rest.len(), |(at, _)| at);
        let (cell, after) =
            rest.split_at(rest[least..].find("  ").map_or(rest.len(), |gap| least + gap));
        record.push_field(cell);
        rest = after.get(2..).unwrap_or("");
    }
    record.extend(rest.split_whitespace().next());
}
