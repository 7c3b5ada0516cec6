//! The formats for reading rather than parsing, and the escaping that keeps text as text in each.

use std::borrow::Cow;

use itertools::Itertools;

use super::kind::{Column, Type};

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Format {
    Csv,
    Table,
    Markdown,
    Latex,
    /// An OEIS b-file (`octal values` only)
    Bfile,
}

/// Columns are as wide as the first rows need. Later rows stream, and may stick out.
const ROWS_MEASURED: usize = 2000;
/// One long cell does not widen its whole column beyond this.
const WIDEST_COLUMN: usize = 72;

/// Lays rows out in aligned columns.
pub(super) struct Layout {
    format: Format,
    numeric: Vec<bool>,
    /// The header and the rows that wait to be measured.
    waiting: Vec<Vec<String>>,
    widths: Option<Vec<usize>>,
}

impl Layout {
    pub(super) fn new<'a>(format: Format, columns: impl Iterator<Item = &'a Column>) -> Self {
        let (header, numeric) = columns
            .map(|column| (escape(format, column.name), column.cell == Type::Number))
            .unzip();
        Self { format, numeric, waiting: vec![header], widths: None }
    }

    /// Takes a row, and returns the text that is now ready.
    pub(super) fn push<'a>(&mut self, cells: impl Iterator<Item = &'a str>) -> String {
        self.waiting.push(cells.map(|cell| escape(self.format, cell)).collect());
        match self.widths.is_none() && self.waiting.len() < ROWS_MEASURED {
            true => String::new(),
            false => self.drain(),
        }
    }

    pub(super) fn finish(&mut self) -> String {
        match self.format {
            Format::Latex => self.drain() + "\\bottomrule\n\\end{tabular}\n",
            _ => self.drain(),
        }
    }

    fn drain(&mut self) -> String {
        let mut text = String::new();
        let rows = std::mem::take(&mut self.waiting);
        let mut rows = rows.as_slice();
        if self.widths.is_none() {
            let width = |column: usize| {
                let widths = rows.iter().map(|row| row[column].chars().count());
                widths.max().unwrap_or(0).clamp(3, WIDEST_COLUMN)
            };
            let widths = (0..self.numeric.len()).map(width).collect_vec();
            text = self.head(&rows[0], &widths);
            self.widths = Some(widths);
            rows = &rows[1..];
        }
        let widths = self.widths.as_deref().unwrap_or_default();
        text.extend(rows.iter().map(|row| self.line(row, widths)));
        text
    }

    fn head(&self, header: &[String], widths: &[usize]) -> String {
        let names = self.line(header, widths);
        if self.format == Format::Latex {
            let alignment: String =
                self.numeric.iter().map(|&n| if n { 'r' } else { 'l' }).collect();
            return format!("\\begin{{tabular}}{{{alignment}}}\n\\toprule\n{names}\\midrule\n");
        }
        let rule = widths.iter().zip(&self.numeric).map(|(&width, &numeric)| {
            let end = if numeric && self.format == Format::Markdown { ":" } else { "-" };
            "-".repeat(width - 1) + end
        });
        names + &self.line(&rule.collect_vec(), widths)
    }

    fn line(&self, row: &[String], widths: &[usize]) -> String {
        let mut padded =
            itertools::izip!(row, widths, &self.numeric).map(|(cell, width, numeric)| {
                if *numeric { format!("{cell:>width$}") } else { format!("{cell:<width$}") }
            });
        match self.format {
            Format::Markdown => format!("| {} |\n", padded.join(" | ")),
            Format::Latex => format!("{} \\\\\n", padded.join(" & ")),
            _ => format!("{}\n", padded.join("  ").trim_end()),
        }
    }
}

/// Control characters would break a line or drive a terminal.
pub(crate) fn printable(text: &str) -> String {
    text.replace(char::is_control, " ")
}

fn escape(format: Format, text: &str) -> String {
    let mut escaped = String::new();
    for c in printable(text).chars() {
        match (format, c) {
            (Format::Latex, '\\') => escaped.push_str("\\textbackslash{}"),
            (Format::Latex, '~') => escaped.push_str("\\textasciitilde{}"),
            (Format::Latex, '^') => escaped.push_str("\\textasciicircum{}"),
            (Format::Latex, '<') => escaped.push_str("\\textless{}"),
            (Format::Latex, '>') => escaped.push_str("\\textgreater{}"),
            (Format::Latex, '|') => escaped.push_str("\\textbar{}"),
            // At the start of a row, these would be read as arguments of the `\\` before.
            (Format::Latex, '[' | '*') => escaped.extend(['{', c, '}']),
            (Format::Latex, '&' | '%' | '$' | '#' | '_' | '{' | '}')
            | (
                Format::Markdown,
                '\\' | '|' | '*' | '_' | '`' | '[' | ']' | '<' | '>' | '&' | '~' | '$',
            ) => escaped.extend(['\\', c]),
            _ => escaped.push(c),
        }
    }
    escaped
}

/// Keeps a spreadsheet from running a cell as a formula.
pub(super) fn inert(cell: &str) -> Cow<'_, [u8]> {
    match cell.as_bytes() {
        [b'=' | b'+' | b'-' | b'@' | b'\t' | b'\r', ..] => [b"'", cell.as_bytes()].concat().into(),
        bytes => bytes.into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_stays_text() {
        assert_eq!(escape(Format::Latex, "\\x{5%}"), "\\textbackslash{}x\\{5\\%\\}");
        assert_eq!(escape(Format::Markdown, "<b>|[a]\n"), "\\<b\\>\\|\\[a\\] ");
        assert_eq!(escape(Format::Table, "\u{1b}[2J"), " [2J");
        assert_eq!(*inert("=1+1"), *b"'=1+1");
        assert_eq!(*inert("0.07"), *b"0.07");
    }
}
