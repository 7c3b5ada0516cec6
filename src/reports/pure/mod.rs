//! The reports on pure periods.

pub(crate) mod plot;
pub(super) mod status;
mod verify;

use itertools::Itertools;

use crate::Result;
use crate::pure::{self, Counts, Decision, Family, Problem};
use crate::table::{Cell, Field, Kind, Row, Word, kind};

const FAILS: &str = "fails";

kind! {
    /// One pure period.
    PureList "pure list" {
        key length: u64,
        key sequence: Vec<u64>,
        fact max_value: u64,
        fact primitive: bool,
        fact conjecture: Word,
    }
}

impl PureList {
    pub(crate) fn new(period: &[u64]) -> Self {
        Self {
            length: period.len() as u64,
            sequence: period.to_vec(),
            max_value: period.iter().copied().max().unwrap_or(0),
            primitive: pure::is_primitive(period),
            conjecture: Self::verdict_of(pure::conjecture_holds(period)),
        }
    }

    pub(crate) fn verdict_of(conjecture_holds: bool) -> Word {
        Word::of(if conjecture_holds { "holds" } else { FAILS })
    }
}

impl Kind for PureList {
    fn is_counterexample(row: Row<Self>) -> bool {
        row.text(Self::conjecture) == Some(FAILS)
    }
}

kind! {
    /// How many pure periods have one length.
    PureCount "pure count" {
        key length: u64,
        key value_limit: Option<u64>,
        fact periods: u64,
        fact primitive: u64,
        fact orbits: u64,
        fact counterexamples: u64,
        fact max_value: Option<u64>,
    }
}

impl PureCount {
    pub(crate) fn new(problem: Problem, counts: Counts) -> Self {
        let Counts { periods, primitive, orbits, counterexamples, max_value } = counts;
        let (length, value_limit) = (problem.length() as u64, problem.value_limit());
        Self { length, value_limit, periods, primitive, orbits, counterexamples, max_value }
    }
}

impl Kind for PureCount {
    fn is_counterexample(row: Row<Self>) -> bool {
        row.get(Self::counterexamples).is_some_and(|count| count > 0)
    }

    /// Every shard has a row for each length, with its share of the counts.
    fn merge(shares: &[Row<Self>]) -> Result<Self> {
        let sum = |field: Field<Self, u64>| {
            let total =
                shares.iter().filter_map(|row| row.get(field)).try_fold(0, u64::checked_add);
            total.ok_or_else(|| shares[0].error("the counts add up to more than 2^64"))
        };
        Ok(Self {
            length: shares[0].required(Self::length)?,
            value_limit: shares[0].required(Self::value_limit)?,
            periods: sum(Self::periods)?,
            primitive: sum(Self::primitive)?,
            orbits: sum(Self::orbits)?,
            counterexamples: sum(Self::counterexamples)?,
            max_value: shares.iter().filter_map(|row| row.get(Self::max_value)?).max(),
        })
    }
}

kind! {
    /// The options of one position of a sequence.
    PureCheck "pure check" {
        key sequence: Vec<u64>,
        key position: u64,
        fact value: u64,
        fact options: Vec<u64>,
        fact mex: u64,
    }
}

impl PureCheck {
    /// The position is counted from 1, and is in the sequence.
    pub(crate) fn new(sequence: &[u64], position: usize) -> Self {
        let options = pure::options(sequence, position);
        Self {
            sequence: sequence.to_vec(),
            position: position as u64,
            value: sequence[position - 1],
            options: options.clone().sorted_unstable().dedup().collect(),
            mex: pure::mex(options),
        }
    }
}

impl Kind for PureCheck {}

kind! {
    /// What holds for all the members of a family from some n on. If one fails, the last two cells are blank.
    PureFamily "pure family" {
        key pattern: Family,
        key from: u64,
        fact lengths: Word,
        fact first_failure: Option<u64>,
        fact conjecture: Option<Word>,
        fact surely_primitive: Option<bool>,
    }
}

impl Cell for Family {
    fn parse(text: &str) -> std::result::Result<Self, String> {
        text.parse().map_err(|cause: crate::Error| cause.to_string())
    }

    fn write_to(&self, text: &mut String) {
        text.push_str(&self.to_string());
    }
}

impl PureFamily {
    pub(crate) fn new(family: &Family, from: u32, decision: Decision) -> Self {
        let Decision { first_failure, first_palindrome, first_counterexample } = decision;
        let conjecture = match (first_palindrome, first_counterexample) {
            (Some(_), Some(_)) => Word::of("varies"),
            _ => PureList::verdict_of(first_palindrome.is_some()),
        };
        let (growth, plain) = family.lengths();
        let [growth, plain] = [(growth > 1, growth.to_string()), (plain > 0, format!("+{plain}"))]
            .map(|(is_shown, text)| if is_shown { text } else { String::new() });
        Self {
            pattern: family.clone(),
            from: from.into(),
            lengths: Word(format!("{growth}n{plain}")),
            first_failure,
            conjecture: first_failure.is_none().then_some(conjecture),
            surely_primitive: first_failure.is_none().then(|| family.is_surely_primitive()),
        }
    }
}

impl Kind for PureFamily {
    fn is_counterexample(row: Row<Self>) -> bool {
        matches!(row.text(Self::conjecture), Some(FAILS | "varies"))
    }
}
