//! Relaxation: demand fewer options, so that relabellings become symmetries.
//!
//! A relabelling keeps nim-sums, but not which values are smaller than which. Ask of each value
//! only the options that a group of relabellings agrees on, and the group permutes the solutions,
//! the *near periods*. The search finds one near period of each class, and then tries its
//! relabellings. The weaker demands about double the tree, and the group divides it by
//! up to 168. `docs/pure-search.md` has the proofs.

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::sets::members;
use super::{Searcher, Technique};
use crate::pure::relabelling::{Relabelling, SMALL};
use crate::pure::unit::{Peak, Unit};

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Relaxation {
    /// Every value demands all smaller values.
    None,
    /// An odd value above 1 need not have the value just below it as an option. The group keeps halves.
    LowBit,
    /// A small value above 0 demands only the option 0. The group has every relabelling.
    Linear,
}

/// The subspace of small values that the decisions so far pin down, as a bit set.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Span(u8);

impl Span {
    /// No relabelling but the identity is left.
    pub const ALL: Self = Self(u8::MAX);

    /// The span of the values of those domains that have only one.
    pub fn of_fixed(domains: &[u64]) -> Self {
        let fixed = domains.iter().filter(|domain| domain.is_power_of_two());
        fixed.map(|domain| domain.ilog2() as usize).fold(Self(1), Self::with)
    }

    /// The span after a decision for `value`.
    #[inline(always)]
    pub fn with(self, value: usize) -> Self {
        if value >= SMALL || self.0 >> value & 1 == 1 {
            return self;
        }
        Self(members(self.0.into()).fold(self.0, |span, old| span | 1 << (old ^ value)))
    }
}

impl Relaxation {
    pub fn choose(search: Searcher, unit: &Unit) -> Self {
        match unit.peak() {
            _ if !search.uses(Technique::Relabelling) => Self::None,
            Peak::Pooled => Self::Linear,
            // These relabellings swap 2h and 2h + 1, and an even limit allows only one of the top pair.
            Peak::Small { .. } if unit.largest_value().is_multiple_of(2) => Self::None,
            // Every sequence of 2s and 3s would be a near period, which is too many to try. With
            // a_k = 1, though, each value v has v xor 1 as an option, and near periods are pure.
            Peak::Small { half: 0 | 1 } if !unit.prefix().contains(&(0, 0)) => Self::None,
            Peak::Small { .. } => Self::LowBit,
        }
    }

    /// The value demands the options below this.
    pub fn demand(self, value: usize) -> usize {
        match self {
            Self::LowBit if value > 1 => value & !1,
            Self::Linear if value < SMALL => value.min(1),
            _ => value,
        }
    }

    pub fn group(self) -> Vec<Relabelling> {
        match self {
            Self::None => vec![Relabelling::IDENTITY],
            Self::LowBit => Relabelling::keeping_halves(),
            Self::Linear => Relabelling::all(),
        }
    }

    /// The values that every relabelling in the group fixes.
    pub fn fixed(self) -> Span {
        match self {
            Self::None => Span::ALL,
            Self::LowBit => Span(0b11),
            Self::Linear => Span(1),
        }
    }

    /// The values to branch on: the least of each class that the relabellings which fix `span`
    /// cannot tell apart.
    #[inline(always)]
    pub fn representatives(self, span: Span) -> u64 {
        let outside = match self {
            Self::None => u8::MAX,
            Self::LowBit => 0b0101_0101,
            Self::Linear => span.0.wrapping_add(1) & !span.0,
        };
        u64::from(span.0 | outside)
    }
}

/// The different relabellings of a near period in which each small value has all smaller ones
/// among its options, which are given as bit sets.
pub(super) fn candidates(
    group: &[Relabelling],
    values: &[usize],
    options: &[u64],
) -> Vec<Vec<u64>> {
    let mut always_has = [u64::MAX; SMALL];
    for (&value, options) in values.iter().zip(options).filter(|&(&value, _)| value < SMALL) {
        always_has[value] &= options;
    }
    // Most near periods fail this count, which is far cheaper than trying the group.
    let mut sizes = always_has.map(|options| (options as u8).count_ones());
    sizes.sort_unstable();
    if (0..).zip(sizes).any(|(name, size)| size < name) {
        return Vec::new();
    }
    // The inverse of `map` gives the name 0 to map(0), the name 1 to map(1), and so on.
    let is_valid_order = |map: &&Relabelling| {
        let mut earlier = 0;
        (0..SMALL).map(|name| map.apply(name)).all(|value| {
            let has_earlier = earlier & !always_has[value] == 0;
            earlier |= 1 << value;
            has_earlier
        })
    };
    let relabel = |map: Relabelling| values.iter().map(|&value| map.apply(value) as u64).collect();
    let relabelled = group.iter().filter(is_valid_order).map(|map| relabel(map.inverse()));
    relabelled.sorted_unstable().dedup().collect()
}
