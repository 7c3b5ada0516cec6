//! Every sequence, tried against the definition: the oracle for the search at small lengths.

use itertools::{Itertools, repeat_n};

use super::is_pure_period;

/// The pure periods of a length, in ascending order, found with no pruning at all.
///
/// A position has at most `length / 2 + 1` different splits, and so no larger value. That still
/// leaves ten million sequences at length 9, and 282 million at length 10.
pub fn brute_force(length: usize, value_limit: Option<u64>) -> impl Iterator<Item = Vec<u64>> {
    let largest = value_limit.unwrap_or(u64::MAX).min(length as u64 / 2 + 1);
    let sequences = repeat_n(0..=largest, length).multi_cartesian_product();
    sequences.filter(|sequence| is_pure_period(sequence))
}
