//! A sequence with no header, in the ways that people paste one.
//!
//! | Shape | Example, with `/` for a line break |
//! | --- | --- |
//! | Pairs | `0 0 / 1 1 / 2 0`, as in an OEIS b-file, or `[(0, 0), (1, 1), (2, 0)]` |
//! | Rows with offsets | `0+ 0 1 0 2 / 4+ 2 1 0 3`, or with `4:`, or under the column heads of `--wrap` |
//! | Terms | `G(4) = 2`, one or several on a line |
//! | Two rows | `n 0 1 2 / G(n) 0 1 0` |
//! | A bare list | `0, 1, 0, 2, ...`, over any number of lines, perhaps after `G =` |

use csv::StringRecord;
use itertools::{Either, Itertools};

use super::text::Text;
use super::words::{has_strong_separator, is_heading, is_remark, words};
use crate::number::{self, is_digits};
use crate::table::cell::stands_for_blank;
use crate::{Error, Result};

pub(super) struct Pasted {
    shape: Shape,
    commas_separate: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Shape {
    Pairs,
    Offsets,
    TwoRows,
    /// With the index of its first term.
    List(u64),
}

/// Part of a line, which is all of it unless the line has several groups in brackets.
#[derive(Clone, Copy)]
struct Row<'a> {
    line: usize,
    label: Label<'a>,
    numbers: &'a str,
}

/// What stands before the numbers of a row.
#[derive(Clone, Copy)]
enum Label<'a> {
    None,
    Name,
    /// The index of the first number.
    Offset(&'a str),
}

impl Pasted {
    /// A `first` index says that a text which could be something else is a bare list.
    pub(super) fn recognise(text: &Text, first: Option<u64>) -> Result<Self> {
        let rows = rows(text);
        let is_number = |word| number::whole(unmarked(word)).is_ok() || stands_for_blank(word);
        let Some(top) =
            rows.clone().next().filter(|row| words(row.numbers, true).take(2).all(is_number))
        else {
            return Err(Error::Invalid(format!(
                "{} is not a report: no line names a report's columns, such as `code,period`",
                text.name
            )));
        };
        let is_spaced = !top.numbers.contains(',') && words(top.numbers, true).nth(1).is_some();
        let commas_separate = !is_spaced && !has_strong_separator(top.numbers);
        let length = |row: &Row| words(row.numbers, commas_separate).count();
        let (count, pairs) = rows
            .clone()
            .fold((0, 0), |(all, pairs), row| (all + 1, pairs + usize::from(length(&row) == 2)));
        // The empty heap has no moves, so a list that starts with another value than 0 has left it out.
        let top_term = words(top.numbers, true).next().and_then(|term| number::whole(term).ok());
        let list = Shape::List(first.unwrap_or(top_term.is_some_and(|term| term > 0).into()));
        let shape = match top.label {
            Label::Offset(_) => Shape::Offsets,
            Label::Name
                if count == 2 && rows.clone().all(|row| matches!(row.label, Label::Name)) =>
            {
                Shape::TwoRows
            }
            // One line `3, 5` is more likely two terms, and a b-file has no commas.
            _ if count == 1 && top.numbers.contains(',') => list,
            Label::None if length(&top) == 2 || 2 * pairs > count => Shape::Pairs,
            _ if 2 * pairs > count && count > 1 => Shape::Pairs,
            _ => list,
        };
        let pasted =
            Self { shape, commas_separate: commas_separate || matches!(shape, Shape::List(_)) };
        if matches!(shape, Shape::List(_)) && first.is_none() {
            pasted.check_list(text, top)?;
        }
        Ok(pasted)
    }

    pub(super) fn is_list(&self) -> bool {
        matches!(self.shape, Shape::List(_))
    }

    /// What had to be assumed, if anything, in taking it for an index and a term with these names.
    pub(super) fn assumption(
        &self,
        text: &Text,
        [index, term]: [&str; 2],
        first: Option<u64>,
    ) -> Option<String> {
        let (name, line) = (&text.name, rows(text).next()?.line);
        // `4: 2` could be a pair of anything, but `G(4) = 2` and `4+ 2` say what they are.
        let is_pair = |row: Row| words(row.numbers, self.commas_separate).count() == 1;
        let is_two_columns = self.shape != Shape::Offsets
            || !text.text.contains(['=', '+']) && rows(text).all(is_pair);
        match (self.shape, first) {
            (Shape::List(start), None) => Some(format!(
                "{name} is a bare list from line {line}, taken to start at {index} {start}; --first-{index} sets that"
            )),
            (Shape::List(_), Some(_)) => None,
            (_, None) => is_two_columns.then(|| {
                format!("{name} is read as {index} and {term}; --header names its columns")
            }),
            (_, Some(_)) => Some(format!(
                "{name} is read as {index} and {term}, so --first-{index} is not used"
            )),
        }
    }

    /// Refuses a bare list in which some numbers may be indices, or several terms run together.
    fn check_list(&self, text: &Text, top: Row) -> Result<()> {
        let numbers = |row: Row<'_>| {
            words(row.numbers, true).map_while(|word| number::whole(word).ok()).collect_vec()
        };
        let top_row = numbers(top);
        let starts =
            rows(text).filter_map(|row| number::whole(words(row.numbers, true).next()?).ok());
        let mut steps = starts.clone().tuple_windows().map(|(a, b)| b.checked_sub(a));
        let step = steps.all_equal_value().ok().flatten();
        let counts_up =
            |row: &[u64]| row.iter().tuple_windows().all(|(a, b)| b.checked_sub(*a) == Some(1));
        let cause = match (top_row.len(), starts.count(), step) {
            (1, 1, _) => "one number may be several values run together: put spaces between them",
            (3.., rows, Some(step @ 1..)) if rows > 2 || step + 1 == top_row.len() as u64 => {
                "each line may start with an index: write it as `12+`, or give --first-heap for a bare list"
            }
            (3.., 2, _)
                if counts_up(&top_row) && rows(text).map(|row| numbers(row).len()).all_equal() =>
            {
                "this line may hold the indices of the next: start them with `n` and `G`, or give --first-heap for a bare list"
            }
            _ => return Ok(()),
        };
        Err(text.error(top.line, cause))
    }

    /// Shows `visit` each index and term, with the number of its line.
    pub(super) fn for_each_record(
        &self,
        text: &Text,
        mut visit: impl FnMut(&StringRecord, usize) -> Result<()>,
    ) -> Result<()> {
        let mut record = StringRecord::new();
        let mut give = |line, index: &str, term: &str| {
            if self.shape != Shape::Pairs
                && term.len() > 1
                && term.starts_with('0')
                && is_digits(term)
            {
                return Err(text
                    .error(line, format_args!("`{term}` may be several values, or part of one")));
            }
            record.clear();
            record.extend([index, term]);
            visit(&record, line)
        };
        let (mut rows, mut digits) = (rows(text), itoa::Buffer::new());
        if self.shape == Shape::TwoRows
            && let Some((top, bottom)) = rows.next_tuple()
        {
            let [indices, terms] =
                [top, bottom].map(|row| words(row.numbers, self.commas_separate));
            if indices.clone().count() != terms.clone().count() {
                return Err(text
                    .error(bottom.line, "the line has another length than the indices above it"));
            }
            return indices.zip(terms).try_for_each(|(index, term)| give(bottom.line, index, term));
        }
        let mut next = if let Shape::List(first) = self.shape { u128::from(first) } else { 0 };
        for (place, Row { line, label, numbers }) in rows.enumerate() {
            let mut terms = words(numbers, self.commas_separate);
            match (self.shape, label) {
                (Shape::Offsets, Label::Offset(offset)) => {
                    next = number::whole(offset).map_err(|cause| text.error(line, cause))?.into();
                }
                (Shape::Offsets, _) => {
                    return Err(text.error(line, "the line has no offset, as the first has"));
                }
                (_, Label::Offset(_)) => {
                    return Err(text.error(line, "the line has an offset, and the first has none"));
                }
                (_, Label::Name) if place > 0 => {
                    return Err(text.error(line, "a word stands among the numbers"));
                }
                (Shape::Pairs, _) => {
                    let pair = terms.by_ref().collect_tuple();
                    let (index, term) = pair.ok_or_else(|| {
                        text.error(line, "the line is not a pair of numbers, as others are")
                    })?;
                    give(line, index, term)?;
                    continue;
                }
                _ => {}
            }
            // An offset stands before the first cell as a value does before the next.
            let has_offset = self.shape == Shape::Offsets;
            if has_gap(numbers) || has_offset && has_gap(&format!("0{numbers}")) {
                return Err(text.error(
                    line,
                    "an empty cell stands between two values: write ? for one that is unknown",
                ));
            }
            for term in terms {
                give(line, digits.format(next), if has_offset { unmarked(term) } else { term })?;
                next += 1;
            }
        }
        Ok(())
    }
}

/// A number without the stars that mark it, or make it bold, in a wrapped solution.
fn unmarked(word: &str) -> &str {
    Some(word.trim_matches('*')).filter(|number| is_digits(number)).unwrap_or(word)
}

/// The rows that hold numbers, without remarks, headings above them, or dots at the very end.
fn rows(text: &Text) -> impl Iterator<Item = Row<'_>> + Clone {
    let end = text.text.trim_end_matches(|c: char| c.is_whitespace() || ",;.…)]}".contains(c));
    let lines = (1..).zip(end.lines()).filter(|(_, line)| !is_remark(line));
    // `#N/A` is a cell, and `5 1 # a remark` is a line of a b-file.
    let lines = lines.map(|(line, text)| {
        (line, text.split_once(" #").or(text.split_once("\t#")).map_or(text, |parts| parts.0))
    });
    let is_title = |(_, text): &(usize, &str)| {
        is_heading(text) && !matches!(unlabel(text).0, Label::Offset(_))
    };
    let lines = lines.flat_map(|(line, text)| equations(text).map(move |part| (line, part)));
    let rows = lines.skip_while(is_title).flat_map(|(line, text)| {
        let (label, numbers) = unlabel(text.trim());
        let groups = match numbers.bytes().filter(|byte| b"([{".contains(byte)).nth(1) {
            None => Either::Left(std::iter::once(numbers)),
            Some(_) => {
                Either::Right(numbers.split([')', ']', '}']).filter(|group| !is_remark(group)))
            }
        };
        groups.enumerate().map(move |(place, numbers)| Row {
            line,
            label: if place == 0 { label } else { Label::None },
            numbers,
        })
    });
    // Above rows with offsets, 0, 1, 2 and so on only head the columns.
    let has_heads = rows.clone().next_tuple().is_some_and(|(top, below)| {
        let is_place = |(place, word): (u64, &str)| number::whole(word) == Ok(place);
        matches!((top.label, below.label), (Label::Name | Label::None, Label::Offset(_)))
            && (0..).zip(words(top.numbers, true)).all(is_place)
    });
    rows.skip(has_heads.into())
}

/// Cuts `G(3) = 1, G(7) = 2` where a name follows a value. Any other line stays whole.
fn equations(line: &str) -> impl Iterator<Item = &str> + Clone {
    let cut = |rest: &str| {
        let value = rest.find('=')? + 1;
        let name = value + rest[value..].find(char::is_alphabetic)?;
        let is_between = words(&rest[value..name], true).count() == 1
            && rest[..name].ends_with([' ', '\t', ',', ';', '|', '"']);
        (is_between && rest[name..].contains('=')).then_some(name)
    };
    let mut rest = Some(line);
    std::iter::from_fn(move || {
        let part = rest.take()?;
        let Some(name) = cut(part) else { return Some(part) };
        rest = Some(&part[name..]);
        Some(&part[..name])
    })
}

fn unlabel(line: &str) -> (Label<'_>, &str) {
    // R starts each line with the place of its first item, counted from 1.
    if let Some((place, rest)) = line.strip_prefix('[').and_then(|rest| rest.split_once("] "))
        && is_digits(place)
    {
        return (Label::None, rest);
    }
    let Some(first) = words(line, true).next() else { return (Label::None, line) };
    if let Some((label, rest)) = line.split_once(['+', ':', '=']).filter(|(label, _)| {
        !label.ends_with(['e', 'E']) || !label.starts_with(|c: char| c.is_ascii_digit())
    }) {
        // The quote that closes a cell such as "4+" opens no other.
        let rest = rest.strip_prefix('"').filter(|_| label.contains('"')).unwrap_or(rest);
        let is_one_term = words(rest, true).nth(1).is_none();
        return match words(label, true).collect_vec()[..] {
            [] => (Label::None, line),
            [offset] if is_digits(offset) => (Label::Offset(offset), rest),
            [name, index] if !is_digits(name) && is_digits(index) && is_one_term => {
                (Label::Offset(index), rest)
            }
            [.., last] if is_digits(last) && is_digits(first) => (Label::None, line),
            _ => (Label::Name, rest),
        };
    }
    match line.find(|c: char| c.is_ascii_digit()) {
        Some(start)
            if first.starts_with(char::is_alphabetic)
                && !line[..start].ends_with(char::is_alphabetic) =>
        {
            (Label::Name, &line[line[..start].strip_suffix('"').map_or(start, str::len)..])
        }
        _ => (Label::None, line),
    }
}

/// Whether an empty cell has numbers on both sides, so that skipping it would move the later ones.
fn has_gap(numbers: &str) -> bool {
    let inner = numbers.trim_matches(|c: char| !c.is_alphanumeric());
    inner.contains([',', ';', '\t', '|'])
        && inner.split([',', ';', '\t', '|']).any(|cell| cell.trim().is_empty())
}
