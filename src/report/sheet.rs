//! Finds the table in a file: its separator, its header below any title, and its kind.

use std::path::Path;

use itertools::Itertools;

use super::kind::{self, Kind};
use super::text;
use crate::error::{Error, Result};

const SEPARATORS: [u8; 4] = *b",;\t|";
/// How far down a header is looked for.
const TITLE_LINES: usize = 100;

pub(super) struct Sheet {
    pub(super) name: String,
    text: String,
    separator: u8,
    pub(super) headers: Vec<String>,
    /// The number of the header's line, and the place in the text where the next line starts.
    pub(super) header_line: usize,
    body_start: usize,
}

impl Sheet {
    pub(super) fn read(path: &Path) -> Result<Self> {
        Self::parse(path.display().to_string(), text::read(path)?)
    }

    pub(super) fn parse(name: String, text: String) -> Result<Self> {
        Self::with_header(name, text).or_else(Headless::into_bfile)
    }

    pub(super) fn with_header(name: String, text: String) -> std::result::Result<Self, Headless> {
        let mut best = None;
        let (mut best_score, mut body_start) = (0, 0);
        for (above, line) in text.split_inclusive('\n').take(TITLE_LINES).enumerate() {
            body_start += line.len();
            for separator in SEPARATORS {
                let headers = headers(line, separator);
                let score = kind::ALL.iter().map(|kind| score(kind, &headers)).max().unwrap_or(0);
                if score > best_score {
                    best_score = score;
                    best = Some((separator, headers, above + 1, body_start));
                }
            }
        }
        match best {
            Some((separator, headers, header_line, body_start)) => {
                Ok(Self { name, text, separator, headers, header_line, body_start })
            }
            None => Err(Headless { name, text }),
        }
    }

    /// The kinds that explain the most headers, those with the fewest other columns first.
    pub(super) fn kinds(&self) -> Vec<&'static Kind> {
        let best = kind::ALL.iter().copied().max_set_by_key(|kind| score(kind, &self.headers));
        best.into_iter().sorted_by_key(|kind| kind.columns.len()).collect()
    }

    /// Shows `visit` each record below the header, with the number of its line.
    pub(super) fn for_each_record(
        &self,
        mut visit: impl FnMut(&csv::StringRecord, usize) -> Result<()>,
    ) -> Result<()> {
        let body = &self.text[self.body_start..];
        let mut reader = reader(body, self.separator);
        let mut record = csv::StringRecord::new();
        let unreadable = |cause| Error::Invalid(format!("{}: {cause}", self.name));
        while reader.read_record(&mut record).map_err(unreadable)? {
            let (line, byte) = record.position().map_or((0, 0), |at| (at.line(), at.byte()));
            // The reader's position is the one before any empty lines that it skipped.
            let empty = body.as_bytes()[byte as usize..].iter().take_while(|&&b| b == b'\n');
            visit(&record, self.header_line + line as usize + empty.count())?;
        }
        Ok(())
    }
}

/// A file in which no line names a report's columns.
pub(super) struct Headless {
    name: String,
    text: String,
}

impl Headless {
    /// An OEIS b-file has no header: each line is an index and a value, or a comment.
    fn into_bfile(self) -> Result<Sheet> {
        let Self { name, text } = self;
        let lines =
            text.lines().map(|line| line.split('#').next().unwrap_or("").split_whitespace());
        let text = lines.map(|mut words| words.join("\t")).join("\n");
        let first = text.lines().find(|line| !line.is_empty()).and_then(|l| l.split_once('\t'));
        if first.is_none_or(|(heap, value)| [heap, value].iter().any(|n| n.parse::<u64>().is_err()))
        {
            return Err(Error::Invalid(format!(
                "{name} is not a report: no line names a report's columns, such as `code,period`"
            )));
        }
        let headers = vec!["heap".to_owned(), "value".to_owned()];
        Ok(Sheet { name, text, separator: b'\t', headers, header_line: 0, body_start: 0 })
    }

    pub(super) fn into_listing(self, kind: &Kind) -> Sheet {
        let (Self { name, text }, headers) = (self, vec![kind.columns[0].name.to_owned()]);
        Sheet { name, text, separator: b';', headers, header_line: 0, body_start: 0 }
    }
}

fn reader(text: &str, separator: u8) -> csv::Reader<&[u8]> {
    let mut builder = csv::ReaderBuilder::new();
    builder.has_headers(false).flexible(true).delimiter(separator).from_reader(text.as_bytes())
}

fn headers(line: &str, separator: u8) -> Vec<String> {
    let record = reader(line, separator).into_records().flatten().next().unwrap_or_default();
    record.iter().map(column_name).collect()
}

/// `Max Heap`, `max-heap` and `maxHeap` all name `max_heap`. Other headers are kept as they are.
pub(super) fn column_name(header: &str) -> String {
    let letters = |name: &str| {
        let letters = name.chars().filter(|c| c.is_alphanumeric());
        letters.flat_map(char::to_lowercase).collect::<String>()
    };
    let wanted = letters(header);
    let columns = kind::ALL.iter().flat_map(|kind| kind.columns).chain([&super::shard::COLUMN]);
    let known = columns.map(|column| column.name).find(|name| letters(name) == wanted);
    known.unwrap_or(header.trim()).to_owned()
}

/// How many of the kind's columns the headers name, if a key is among them.
fn score(kind: &Kind, headers: &[String]) -> usize {
    let named = kind.columns.iter().filter(|column| headers.iter().any(|h| h == column.name));
    if named.clone().any(|column| column.is_key) { named.count() } else { 0 }
}
