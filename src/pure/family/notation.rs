//! Sequences and families as the 1999 paper writes them, with exponents for repetition.

use std::fmt;
use std::str::FromStr;

use itertools::Itertools;

use super::{Family, LONGEST_CHECKED, Part};
use crate::{Error, Result};

/// The most values to which exponents may bring a sequence.
const LONGEST_REPETITION: usize = 10_000;
const OPENING: [char; 3] = ['(', '[', '{'];
const CLOSING: [char; 3] = [')', ']', '}'];

fn is_separator(c: char) -> bool {
    c.is_whitespace() || matches!(c, ',' | ';' | '"')
}

/// Splits off a number, or whatever stands in its place.
fn word(text: &str) -> (&str, &str) {
    let ends_word = |c| is_separator(c) || c == '^' || OPENING.contains(&c) || CLOSING.contains(&c);
    text.split_at(text.find(ends_word).unwrap_or(text.len()))
}

fn parts(text: &str) -> Result<Vec<Part>> {
    let text = text.replace('ⁿ', "^n");
    // Where each open bracket's parts start, and where those of the last value or bracket do.
    let (mut parts, mut brackets, mut last) = (Vec::new(), Vec::new(), None);
    let mut rest = text.trim_start_matches(is_separator);
    while !rest.is_empty() {
        if let Some(after) = rest.strip_prefix(OPENING) {
            brackets.push(parts.len());
            (last, rest) = (None, after);
        } else if let Some(after) = rest.strip_prefix(CLOSING) {
            last = Some(
                brackets
                    .pop()
                    .ok_or_else(|| Error::invalid("a bracket closes, and none is open"))?,
            );
            rest = after;
        } else if let Some(after) = rest.strip_prefix('^') {
            let start = last.take().filter(|&start| start < parts.len());
            let start = start.ok_or_else(|| {
                Error::invalid("an exponent must follow a value or a bracket of values")
            })?;
            let bracketed =
                after.strip_prefix(OPENING).and_then(|inside| inside.split_once(CLOSING));
            let exponent;
            (exponent, rest) = bracketed.unwrap_or_else(|| word(after));
            repeat(&mut parts, start, exponent)?;
        } else {
            let value;
            ((value, rest), last) = (word(rest), Some(parts.len()));
            parts.push(Part::Value(value.parse().map_err(|_| {
                Error::Invalid(format!(
                    "`{value}` is not a value: give a whole number from 0 to 2^64 - 1"
                ))
            })?));
        }
        rest = rest.trim_start_matches(is_separator);
    }
    if brackets.is_empty() { Ok(parts) } else { Err(Error::invalid("a bracket is not closed")) }
}

/// Raises the parts from `start` on to an exponent.
fn repeat(parts: &mut Vec<Part>, start: usize, exponent: &str) -> Result<()> {
    let (multiple, constant) =
        linear(&exponent.replace(char::is_whitespace, "")).ok_or_else(|| {
            Error::Invalid(format!("`{exponent}` is not an exponent such as 3, n or (2n+1)"))
        })?;
    let base = parts.split_off(start);
    let size = |part: &Part| if let Part::Block(block) = part { block.len() } else { 1 };
    let repeated =
        base.iter().map(size).sum::<usize>().saturating_mul(multiple.saturating_add(constant));
    if repeated.saturating_add(parts.iter().map(size).sum()) > LONGEST_REPETITION {
        return Err(Error::Invalid(format!(
            "exponents may give at most {LONGEST_REPETITION} values"
        )));
    }
    if multiple > 0 {
        let block = values(&base)
            .ok_or_else(|| Error::invalid("one exponent n cannot be inside another"))?;
        parts.push(Part::Block(block.repeat(multiple)));
    }
    (0..constant).for_each(|_| parts.extend_from_slice(&base));
    Ok(())
}

/// The numbers a and b of `an+b`.
fn linear(exponent: &str) -> Option<(usize, usize)> {
    let Some((multiple, constant)) = exponent.split_once('n') else {
        return Some((0, exponent.parse().ok()?));
    };
    let multiple = if multiple.is_empty() { 1 } else { multiple.parse().ok()? };
    Some((
        multiple,
        if constant.is_empty() { 0 } else { constant.strip_prefix('+')?.parse().ok()? },
    ))
}

fn values(parts: &[Part]) -> Option<Vec<u64>> {
    parts
        .iter()
        .map(|part| if let Part::Value(value) = part { Some(*value) } else { None })
        .collect()
}

/// A sequence whose exponents, if it has any, are numbers.
#[cfg(feature = "cli")]
pub(crate) fn sequence(text: &str) -> Result<Vec<u64>> {
    match values(&parts(text)?) {
        None => Err(Error::invalid("an exponent n makes a family, which `pure family` decides")),
        Some(values) if values.is_empty() => Err(Error::invalid("the sequence has no values")),
        Some(values) => Ok(values),
    }
}

impl FromStr for Family {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match (Self { parts: parts(text)? }) {
            family if family.blocks().next().is_none() => {
                Err(Error::invalid("a family needs an exponent n, as in `1 (3 0)^n 3 1 1`"))
            }
            family if !family.is_decidable() => Err(Error::Invalid(format!(
                "deciding this family would need members of more than {LONGEST_CHECKED} values"
            ))),
            family => Ok(family),
        }
    }
}

impl fmt::Display for Family {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let to_text = |part: &Part| match part {
            Part::Value(value) => value.to_string(),
            Part::Block(block) if block.len() == 1 => format!("{}^n", block[0]),
            Part::Block(block) => format!("({})^n", block.iter().format(" ")),
        };
        f.write_str(&self.parts.iter().map(to_text).join(" "))
    }
}
