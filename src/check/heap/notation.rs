//! The notation for games that reports use.

use super::game::{Code, Digit, Game, Rules};

/// The most digits that a code may have after its point.
const MOST_DIGITS: usize = 255;
const MOST_MEMBERS: usize = 100_000;
const LARGEST_MEMBER: usize = 10_000_000;

impl Game {
    /// Reads `0.3F`, `4!.0`, `0.300[37]`, `S(1,3,4)`, `all-but(4,9)`, `nim`, `lasker` or
    /// `subtract-a-square`.
    pub(crate) fn parse(text: &str) -> Result<Self, String> {
        let rules = match (text, text.strip_suffix(')').and_then(|text| text.split_once('('))) {
            ("nim", _) => code("0.[3]"),
            ("lasker", _) => code("4.[3]"),
            ("subtract-a-square", _) => Ok(Rules::Squares),
            (_, Some(("S", list))) => set(list).map(Rules::Subtraction),
            (_, Some(("all-but", list))) => set(list).map(Rules::AllBut),
            _ => code(text),
        };
        rules.map(Self)
    }
}

fn set(list: &str) -> Result<Vec<usize>, String> {
    let member = |text: &str| match text.parse() {
        Ok(member @ 1..=LARGEST_MEMBER) if !text.starts_with('+') => Ok(member),
        _ => Err(format!("a member of a set must be a number from 1 to {LARGEST_MEMBER}")),
    };
    let mut set = list.split(',').map(member).collect::<Result<Vec<_>, _>>()?;
    set.sort_unstable();
    set.dedup();
    if set.len() > MOST_MEMBERS {
        return Err(format!("a set may have at most {MOST_MEMBERS} members"));
    }
    Ok(set)
}

fn code(text: &str) -> Result<Rules, String> {
    let (lead, rest) = text.split_once('.').ok_or("it is no code, set or name of a game")?;
    let (middle, tail) = match rest.strip_suffix(']').and_then(|rest| rest.split_once('[')) {
        Some((_, "")) => return Err("a tail must have a digit".into()),
        Some(halves) => halves,
        None => (rest, ""),
    };
    let (mut head, middle, tail) = (digits(lead)?, digits(middle)?, digits(tail)?);
    if !matches!(head[..], [digit] if digit.bits.is_multiple_of(4)) {
        return Err("one digit must stand before the point, and be a multiple of 4".into());
    }
    if !(1..=MOST_DIGITS).contains(&(middle.len() + tail.len())) {
        return Err(format!("a code must have 1 to {MOST_DIGITS} digits after its point"));
    }
    head.extend(middle);
    Ok(Rules::Code(Code { head, tail }))
}

/// A `!` belongs to the one digit before it.
fn digits(text: &str) -> Result<Vec<Digit>, String> {
    let (mut digits, mut letters) = (Vec::new(), text.chars().peekable());
    while let Some(letter) = letters.next() {
        let bits = letter.to_digit(32).ok_or_else(|| format!("{letter:?} is no digit"))?;
        let is_marked = letters.next_if_eq(&'!').is_some();
        digits.push(Digit { bits, unequal: is_marked && bits >= 4 });
    }
    Ok(digits)
}
