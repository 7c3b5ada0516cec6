//! Relaxation: demand fewer options, so that relabellings become symmetries.
//!
//! A relabelling keeps nim-sums, but not which values are smaller than which. Ask of each value
//! only the options that a group of relabellings agrees on, and the group permutes the solutions,
//! the *near periods*. The search finds one near period of each class, and then tries its
//! relabellings. If the length is even, the group also has *shifts*, which xor one value into every odd position.
//! The weaker demands about double the tree, and the group divides it by up to 1,344. `docs/pure-search.md` has the proofs.

use std::array::from_fn;
use std::ops::Range;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::span::{Span, xor_each};
use super::{Searcher, Technique};
use crate::pure::relabelling::{Group, SMALL, lower_halves};
use crate::pure::unit::{Peak, Unit};

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Relaxation {
    /// Every value demands all smaller values.
    None,
    /// An odd value need not have the value just below it as an option. The group keeps halves.
    LowBit,
    /// A small value demands nothing. The group has every relabelling.
    Linear,
}

impl Relaxation {
    pub fn choose(search: Searcher, unit: &Unit) -> Self {
        match unit.peak() {
            _ if !search.uses(Technique::Relabelling) => Self::None,
            Peak::Pooled => Self::Linear,
            // These relabellings swap 2h and 2h + 1, and an even limit allows only one of the top pair.
            Peak::Small { .. } if unit.largest_value().is_multiple_of(2) => Self::None,
            // Nearly every sequence of 2s and 3s would be a near period, which is too many to try. With
            // a_k = 1, though, each value v has v xor 1 as an option, and near periods are pure.
            Peak::Small { half: 0 | 1 } if !unit.prefix().contains(&(0, 0)) => Self::None,
            Peak::Small { .. } => Self::LowBit,
        }
    }

    /// The value demands the options below this.
    pub fn demand(self, value: usize) -> usize {
        match self {
            Self::LowBit => value & !1,
            Self::Linear if value < SMALL => 0,
            _ => value,
        }
    }

    pub fn group(self) -> Group {
        match self {
            Self::None => Group::IDENTITY,
            Self::LowBit => Group::KEEPING_HALVES,
            Self::Linear => Group::ALL,
        }
    }

    /// The values that a shift may xor into every odd position. An odd length has only 0.
    pub fn shifts(self, length: usize) -> Range<usize> {
        match self {
            Self::LowBit if length.is_multiple_of(2) => 0..2,
            Self::Linear if length.is_multiple_of(2) => 0..SMALL,
            _ => 0..1,
        }
    }

    /// The span at the root of a search, where a domain with one value counts as a decision.
    pub fn first_span(self, domains: &[u64]) -> Span {
        let span = match self {
            Self::None => Span::ALL,
            Self::LowBit => Span::new(0b11, domains.len()),
            Self::Linear => Span::new(1, domains.len()),
        };
        let fixed = domains.iter().enumerate().filter(|(_, domain)| domain.is_power_of_two());
        fixed.fold(span, |span, (p, domain)| span.with(p, domain.ilog2() as usize))
    }

    /// The values to branch on at position p.
    #[inline(always)]
    pub fn representatives(self, span: Span, p: usize) -> u64 {
        match self {
            Self::None => u64::MAX,
            Self::LowBit => span.representatives(p, |_| 0b0101_0101).into(),
            Self::Linear => span.representatives(p, |set| set.wrapping_add(1) & !set).into(),
        }
    }
}

/// The different images of a near period in which each small value has all smaller ones among its options. The small
/// options of each position are given as a bit set.
pub(super) fn candidates(
    relaxation: Relaxation,
    values: impl ExactSizeIterator<Item = usize> + Clone,
    options: impl Iterator<Item = u8>,
) -> Vec<Vec<u64>> {
    // By parity and value, the options that all such positions have.
    let mut always_has = [[u8::MAX; SMALL]; 2];
    for (p, (value, options)) in values.clone().zip(options).enumerate() {
        always_has[p % 2].get_mut(value).into_iter().for_each(|has| *has &= options);
    }
    let ([even, odd], mut images) = (always_has, Vec::new());
    // No shift changes the even positions, and they alone rule out most near periods.
    if lower_halves(&even).next().is_none() {
        return images;
    }
    for shift in relaxation.shifts(values.len()) {
        let always_has = from_fn(|value| even[value] & xor_each(odd[value ^ shift], shift));
        relaxation.group().for_each_valid(&always_has, &mut |map| {
            let image = |(p, value): (usize, usize)| {
                map.apply(if p % 2 == 1 && value < SMALL { value ^ shift } else { value }) as u64
            };
            images.push(values.clone().enumerate().map(image).collect());
        });
    }
    images.into_iter().sorted_unstable().dedup().collect()
}
