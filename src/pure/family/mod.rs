//! Families: sequences with blocks that are repeated n times, decided for all n at once.
//!
//! From a threshold on, repeating every block a *cycle* more times changes no position's options, so
//! the members up to there speak for all. `docs/pure-periods.md` has the proof.

mod discovery;
mod notation;
#[cfg(test)]
mod tests;

use itertools::Itertools;

use super::{conjecture_holds, is_pure_period};
use crate::base::cycle::{gcd, lcm};
#[cfg(feature = "cli")]
pub(crate) use notation::sequence;

/// The longest member that a decision may have to check.
const LONGEST_CHECKED: usize = 5000;

/// A pattern such as `2^n 3 3 2^n 1` or `1 (3 0)^n 3 1 1`, which has a member for each n.
///
/// An exponent is a number, `n`, or such as `(2n+1)`. The pattern is refused if its decision would
/// need a member of more than 5,000 values.
///
/// ```
/// use mexhunt::pure::Family;
///
/// let family: Family = "3 7 1 5 2 6 3 2 2 6 2^n 6 2 2 3 2 2 3 1 5 3 1".parse()?;
/// assert_eq!(family.decide(7).first_failure, Some(9));
/// let decision = family.decide(10);
/// assert!(decision.first_failure.is_none() && decision.first_palindrome.is_none());
/// # Ok::<(), mexhunt::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Family {
    /// At least one is a block.
    parts: Vec<Part>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Part {
    Value(u64),
    /// Some values that are repeated n times.
    Block(Vec<u64>),
}

/// What holds for the members of a [`Family`] from some n on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Decision {
    /// The least n whose member is no pure period. If there is none, they all are.
    pub first_failure: Option<u64>,
    /// The least n, before any failure, whose member is a palindrome followed by 1.
    pub first_palindrome: Option<u64>,
    /// The least n, before any failure, whose member is a counterexample.
    pub first_counterexample: Option<u64>,
}

impl Family {
    /// The sequence in which each block comes `n` times.
    pub fn member(&self, n: usize) -> Vec<u64> {
        self.values(n).copied().collect()
    }

    fn values(&self, n: usize) -> impl Iterator<Item = &u64> {
        self.parts.iter().flat_map(move |part| match part {
            Part::Value(value) => std::iter::repeat_n(std::slice::from_ref(value), 1).flatten(),
            Part::Block(block) => std::iter::repeat_n(block.as_slice(), n).flatten(),
        })
    }

    /// Decides all the members from n = `from` on.
    pub fn decide(&self, from: u32) -> Decision {
        self.decide_by(from, is_pure_period, conjecture_holds)
    }

    /// The same, with any reading of the two definitions.
    pub(crate) fn decide_by(
        &self,
        from: u32,
        is_pure_period: fn(&[u64]) -> bool,
        conjecture_holds: fn(&[u64]) -> bool,
    ) -> Decision {
        let mut decision =
            Decision { first_failure: None, first_palindrome: None, first_counterexample: None };
        for (n, member) in self.witnesses(from) {
            if !is_pure_period(&member) {
                return Decision { first_failure: Some(n), ..decision };
            } else if conjecture_holds(&member) {
                decision.first_palindrome.get_or_insert(n);
            } else {
                decision.first_counterexample.get_or_insert(n);
            }
        }
        decision
    }

    /// Whether every member is sure to repeat nothing shorter. That is so if the values that are in no
    /// block occur so often that their counts have no common divisor, as when one of them occurs once.
    pub fn is_surely_primitive(&self) -> bool {
        let plain = self.member(0).into_iter();
        let lone = plain.filter(|value| !self.blocks().any(|block| block.contains(value)));
        lone.counts().into_values().fold(0, gcd) == 1
    }

    /// Each n from `from` on that must be checked, with its member or a shorter one that speaks for it.
    fn witnesses(&self, from: u32) -> impl Iterator<Item = (u64, Vec<u64>)> {
        let (threshold, cycle) = (self.threshold() as u64, self.cycle() as u64);
        let alike =
            move |n: u64| n.checked_sub(threshold).map_or(n, |past| threshold + past % cycle);
        let checked = u64::from(from)..threshold.max(from.into()) + cycle;
        checked.map(move |n| (n, self.member(alike(n) as usize)))
    }

    /// The member for n has `n * growth + plain` values, and this gives both numbers.
    pub(crate) fn lengths(&self) -> (usize, usize) {
        (self.blocks().map(Vec::len).sum(), self.parts.len() - self.blocks().count())
    }

    fn blocks(&self) -> impl Iterator<Item = &Vec<u64>> {
        self.parts
            .iter()
            .filter_map(|part| if let Part::Block(it) = part { Some(it) } else { None })
    }

    /// The least common multiple of the blocks' lengths.
    fn cycle(&self) -> usize {
        self.blocks().map(Vec::len).fold(1, lcm)
    }

    /// From this n on, the members for n and for n plus the cycle pass or fail together.
    fn threshold(&self) -> usize {
        self.cycle().saturating_mul(3).saturating_add(8 * self.lengths().1 + 4)
    }

    /// The most members that a decision checks, and a bound on their length.
    pub(crate) fn checked_extent(&self) -> (usize, usize) {
        let ((growth, plain), last) =
            (self.lengths(), self.threshold().saturating_add(self.cycle()));
        (last, last.saturating_mul(growth).saturating_add(plain))
    }

    fn is_decidable(&self) -> bool {
        self.checked_extent().1 <= LONGEST_CHECKED
    }
}
