//! Reads the files that hold bare numbers: lists of piles, and alliance matrices.

use std::path::Path;

use itertools::Itertools;

use crate::cli::{Common, number};
use crate::error::{Error, Result};
use crate::nim::{self, Alliance};
use crate::report::{stands_for_blank, text, whole_number};

/// Rows of whole numbers, below any title or header.
pub(super) struct Numbers {
    name: String,
    /// The last line of the title or header, if there is one.
    heading: Option<usize>,
    /// Each row, with the number of its line.
    rows: Vec<(usize, Vec<u64>)>,
}

impl Numbers {
    pub(super) fn read(path: &Path, common: &Common) -> Result<Self> {
        let name = if path == Path::new("-") { "stdin".into() } else { path.display().to_string() };
        let numbers = Self::parse(name, &text::read(path)?)?;
        if let Some(line) = numbers.heading {
            common.say(format_args!("note: {} is read from below line {line}", numbers.name));
        }
        Ok(numbers)
    }

    pub(super) fn parse(name: String, text: &str) -> Result<Self> {
        let lines = (1..).zip(text.lines().map(str::trim));
        let mut lines = lines.filter(|(_, line)| !is_skipped(line)).peekable();
        let heading = lines.peeking_take_while(|(_, line)| is_heading(line)).last();
        // Beside a stronger separator, a comma is part of a number.
        let commas_separate = !lines.clone().any(|(_, line)| line.contains([';', '\t', '|']));

        let mut numbers = Self { name, heading: heading.map(|(line, _)| line), rows: Vec::new() };
        let mut doubtful = None;
        for (place, line) in lines {
            let row = row(line, commas_separate).map_err(|cause| numbers.error(place, cause))?;
            if row.len() > 1 && whole_number(line).is_ok_and(|whole| whole >= 1000) {
                doubtful.get_or_insert((place, line));
            }
            numbers.rows.push((place, row));
        }
        match doubtful {
            Some((place, line)) if numbers.rows.iter().any(|(_, row)| row.len() == 1) => {
                Err(numbers.error(place, one_or_several(line)))
            }
            _ if numbers.rows.is_empty() => {
                Err(Error::Invalid(format!("{} has no line of numbers", numbers.name)))
            }
            _ => Ok(numbers),
        }
    }

    pub(super) fn into_piles(self) -> Result<Vec<u64>> {
        let is_table = self.rows.len() > 1 && self.rows.iter().any(|(_, row)| row.len() > 1);
        match self.heading {
            Some(line) if is_table => Err(self.error(
                line,
                "not every column of a table need be piles: keep one column, or drop the heading",
            )),
            _ => Ok(self.rows.into_iter().flat_map(|(_, row)| row).collect()),
        }
    }

    pub(super) fn into_alliance(self) -> Result<Alliance> {
        let rows = self.rows.iter().map(|(_, row)| row.clone()).collect();
        Alliance::from_rows(rows).map_err(|cause| match cause {
            nim::Error::NotPermutation { player, .. } => self.error(self.rows[player].0, cause),
            _ => Error::Invalid(format!("{} must have a row for each player: {cause}", self.name)),
        })
    }

    fn error(&self, line: usize, cause: impl std::fmt::Display) -> Error {
        Error::Invalid(format!("{}, line {line}: {cause}", self.name))
    }
}

fn is_separator(c: char) -> bool {
    c.is_ascii_whitespace() || ",;|[]()".contains(c)
}

fn words(line: &str) -> impl Iterator<Item = &str> {
    line.split(|c| is_separator(c) || c == '"').filter(|word| !word.is_empty())
}

/// Empty rows, comments and Markdown fences. A spreadsheet's `#REF!` is not a comment.
fn is_skipped(line: &str) -> bool {
    words(line).next().is_none_or(|word| word == "#" || word.starts_with("```"))
}

/// A heading starts with a word and is mostly words, so that a mistyped row is not taken for one.
fn is_heading(line: &str) -> bool {
    let is_datum = |word: &&str| word.parse::<f64>().is_ok() || stands_for_blank(word);
    words(line).next().is_some_and(|word| word.starts_with(char::is_alphabetic))
        && 2 * words(line).filter(is_datum).count() < words(line).count()
}

fn row(line: &str, commas_separate: bool) -> std::result::Result<Vec<u64>, String> {
    // Every second part is in quotes, where a comma is part of a number too.
    let parts = line.split('"').zip([commas_separate, false].into_iter().cycle());
    let words = parts.flat_map(|(part, commas_separate)| {
        part.split(move |c| if c == ',' { commas_separate } else { is_separator(c) })
    });
    let number = |word: &str| match word.as_bytes() {
        [b'0', b'0'..=b'9', b'0'..=b'9'] => Err(one_or_several(word)),
        [.., last] if last.is_ascii_alphabetic() || word.contains('^') => number::count(word),
        _ => whole_number(word),
    };
    words.map(str::trim).filter(|word| !word.is_empty()).map(number).collect()
}

fn one_or_several(text: &str) -> String {
    format!("`{text}` may be split at its thousands: write each number with digits alone")
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn piles(text: &str) -> std::result::Result<Vec<u64>, String> {
        Numbers::parse("f".into(), text).and_then(Numbers::into_piles).map_err(|e| e.to_string())
    }

    #[test]
    fn piles_as_people_save_them() {
        for text in [
            "3 0 1500",
            "[3, 0, 1500]",
            "3\n\n0\n1.5e3\n",
            "Piles of game 7,,\n\n3,0,\"1,500\",\n,,\n",
            "# saved\npile\n3.0\n0\n1.5k",
            "3,0;0,0;1500,0",
        ] {
            assert_eq!(piles(text), Ok(vec![3, 0, 1500]), "{text}");
        }
    }

    #[test]
    fn what_is_doubtful_is_refused_by_line() {
        for text in [
            "\n3 x 5",
            "\nPiles: 3 5 7\n8",
            "3\n-5",
            "3\n2.5",
            "3\n1,500",
            "\n1,000,000",
            "3\n1.23457E+17",
            "\nindex,pile\n0,3\n1,5",
            "3\ntotal 3",
            "pile\nNaN\n3",
            "pile\nn/a\n3",
            "pile\n#REF!\n3",
            "pile\nabout 5\n3",
        ] {
            assert!(piles(text).unwrap_err().starts_with("f, line 2: "), "{text}");
        }
    }

    proptest! {
        #![proptest_config(crate::seeded(2000))]

        #[test]
        fn any_text_gives_numbers_or_a_message(text in "[0-3,;. \n\"e^é#-]{0,20}") {
            let alliance = Numbers::parse("f".into(), &text).and_then(Numbers::into_alliance);
            for error in [piles(&text).err(), alliance.err().map(|e| e.to_string())] {
                prop_assert!(error.is_none_or(|message| message.starts_with('f')));
            }
        }
    }
}
