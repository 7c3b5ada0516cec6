//! An entry of the OEIS in its internal format. The lines `%S`, `%T` and `%U` hold the terms, and `%O`
//! starts with the index of the first.

use csv::StringRecord;

use super::text::Text;
use crate::Result;
use crate::number;

/// How far down the first line of terms is looked for.
const TOP_LINES: usize = 100;

pub(super) struct Entry {
    first: u64,
}

pub(super) fn is_entry(text: &Text) -> bool {
    let starts_terms = |data: &str| data.starts_with(|c: char| c.is_ascii_digit());
    text.lines().take(TOP_LINES).any(|(_, line)| field(line, &['S']).is_some_and(starts_terms))
}

/// What a line with one of these letters holds, after the number of the entry.
fn field<'a>(line: &'a str, letters: &[char]) -> Option<&'a str> {
    let rest = line.trim().trim_matches('"').strip_prefix('%')?.strip_prefix(letters)?;
    let rest = rest.strip_prefix(char::is_whitespace)?.trim_start();
    let after_number =
        rest.strip_prefix('A').map(|it| it.trim_start_matches(|c: char| c.is_ascii_digit()));
    Some(after_number.unwrap_or(rest).trim_start())
}

fn fields<'a>(text: &'a Text, letters: &'a [char]) -> impl Iterator<Item = (usize, &'a str)> {
    text.lines().filter_map(|(number, line)| Some((number, field(line, letters)?)))
}

impl Entry {
    /// A `first` index takes the place of the entry's own.
    pub(super) fn new(text: &Text, first: Option<u64>) -> Result<Self> {
        if let Some((line, _)) = fields(text, &['S']).nth(1) {
            return Err(text.error(line, "a second entry of the OEIS starts here: keep one"));
        }
        let first = match (first, fields(text, &['O']).next()) {
            (Some(first), _) => first,
            (None, Some((line, offsets))) => {
                let offset = offsets.split(',').next().unwrap_or("").trim();
                number::whole(offset).map_err(|cause| text.error(line, cause))?
            }
            (None, None) => {
                return Err(text.error(1, "the entry has no offset `%O`: give --first-heap"));
            }
        };
        Ok(Self { first })
    }

    /// Shows `visit` each index and term, with the number of its line.
    pub(super) fn for_each_record(
        &self,
        text: &Text,
        mut visit: impl FnMut(&StringRecord, usize) -> Result<()>,
    ) -> Result<()> {
        let terms = fields(text, &['S', 'T', 'U']).flat_map(|(line, terms)| {
            terms.trim_end_matches(',').split_terminator(',').map(move |term| (line, term))
        });
        (u128::from(self.first)..).zip(terms).try_for_each(|(index, (line, term))| {
            visit(&StringRecord::from(vec![index.to_string().as_str(), term]), line)
        })
    }
}
