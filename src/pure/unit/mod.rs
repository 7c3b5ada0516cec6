//! Work units, and the rule that gives each orbit to exactly one of them.
//!
//! An orbit's [`Peak`] is its largest value, and its *anchor* is the least gcd(j, k) over the
//! positions j that reach the peak. Its *leader* is the member whose grades, and then values, are
//! lexicographically greatest in the anchor's *reading order*. A unit is a peak, an anchor, and a
//! [`prefix`] that describes the leader at the next few positions. The costliest have a [`piece`] too.
//!
//! Checkpoints and shards name units by their labels. So nothing here may depend on how the search
//! works, and the meaning of a label may never change.

mod peak;
mod piece;
#[cfg(test)]
mod planted;
mod prefix;

use std::fmt;
use std::ops::{Range, RangeInclusive};
use std::sync::{Arc, OnceLock};

use itertools::Itertools;

use super::Problem;

use super::symmetry::multipliers;
use crate::base::cycle::gcd;
pub(super) use peak::Peak;
use piece::Piece;

/// The units of a [`Problem`], in order: by largest value, then by where it stands.
#[derive(Clone, Debug)]
pub struct Units {
    blocks: Vec<Arc<Block>>,
}

/// The units that have the same peak and anchor.
#[derive(Debug)]
struct Block {
    problem: Problem,
    peak: Peak,
    anchor: usize,
    /// Every position modulo the length, the anchor first.
    reading_order: Vec<usize>,
    /// For each multiplier u but 1, the reading order times u.
    image_orders: Vec<Vec<usize>>,
    depth: usize,
    size: usize,
}

/// An independent part of a search. It displays as its label.
#[derive(Clone, Debug)]
pub struct Unit {
    block: Arc<Block>,
    /// Its place in the block. A shard steps over most units, so the prefix waits until it is needed.
    index: usize,
    prefix: OnceLock<Vec<usize>>,
    piece: Piece,
    /// Positions whose values a test has planted.
    #[cfg(test)]
    planted: Vec<(usize, usize)>,
}

impl Problem {
    /// The problem cut into independent parts, which share out its orbits.
    pub fn units(self) -> Units {
        let k = self.length();
        // No position has more than this many different options.
        let largest = self.value_limit().unwrap_or(u64::MAX).min(k.div_ceil(2) as u64);
        let anchors = (1..=k).filter(|&d| k.is_multiple_of(d));
        let blocks = Peak::up_to(largest as usize).cartesian_product(anchors);
        let blocks = blocks.map(|(peak, anchor)| Arc::new(Block::new(self, peak, anchor)));
        Units { blocks: blocks.collect() }
    }
}

impl Units {
    /// How many units there are: always at least one.
    pub fn count(&self) -> usize {
        self.blocks.iter().map(|block| block.size).sum()
    }

    /// Those that have large values, or those that have none.
    pub(super) fn with_large(&self, large: bool) -> impl Iterator<Item = Unit> {
        let blocks = self.blocks.iter().filter(move |block| block.peak.is_large() == large);
        blocks.flat_map(|block| (0..block.size).map(|index| Unit::new(block, index)))
    }

    /// The unit at an index below [`count`](Self::count).
    pub fn get(&self, mut index: usize) -> Option<Unit> {
        for block in &self.blocks {
            if index < block.size {
                return Some(Unit::new(block, index));
            }
            index -= block.size;
        }
        None
    }

    /// The indices of the units of each peak and anchor.
    pub(super) fn blocks(&self) -> impl Iterator<Item = Range<usize>> {
        let next = |end: &mut usize, block: &Arc<Block>| {
            *end += block.size;
            Some(*end - block.size..*end)
        };
        self.blocks.iter().scan(0, next)
    }

    /// The units, in order.
    pub fn iter(&self) -> impl Iterator<Item = Unit> {
        self.with_large(false).chain(self.with_large(true))
    }
}

impl Block {
    fn new(problem: Problem, peak: Peak, anchor: usize) -> Self {
        let k = problem.length();
        // The anchor, then the two ends of its splits p + (anchor - p), for p = 0, 1, -1, 2, -2, ….
        // Neighbouring positions take part in many sums, so conflicts come early.
        let splits = (0..k).flat_map(|p| [p, anchor + k - p, k - p, anchor + p]);
        let reading_order =
            [anchor].into_iter().chain(splits).map(|p| p % k).unique().collect_vec();
        let times = |u: usize| reading_order.iter().map(|p| u * p % k).collect();
        let image_orders = multipliers(k).skip(1).map(times).collect();
        let depth = prefix::depth(k, peak, anchor);
        let size = prefix::count(peak, depth);
        Self { problem, peak, anchor, reading_order, image_orders, depth, size }
    }
}

impl Unit {
    fn new(block: &Arc<Block>, index: usize) -> Self {
        Self {
            block: Arc::clone(block),
            index,
            prefix: OnceLock::new(),
            piece: Piece::WHOLE,
            #[cfg(test)]
            planted: Vec::new(),
        }
    }

    pub(super) fn length(&self) -> usize {
        self.block.problem.length()
    }

    pub(super) fn peak(&self) -> Peak {
        self.block.peak
    }

    pub(super) fn reading_order(&self) -> &[usize] {
        &self.block.reading_order
    }

    pub(super) fn image_orders(&self) -> &[Vec<usize>] {
        &self.block.image_orders
    }

    /// The largest value that the peak and the problem's limit allow.
    pub(super) fn largest_value(&self) -> usize {
        let limit = self.block.problem.value_limit().unwrap_or(u64::MAX);
        let most = if self.peak() == Peak::Pooled {
            self.length().div_ceil(2)
        } else {
            *self.peak().values().end()
        };
        limit.min(most as u64) as usize
    }

    /// The positions of the prefix, modulo the length, with their symbols.
    pub(super) fn prefix(&self) -> impl Iterator<Item = (usize, usize)> {
        let symbols =
            self.prefix.get_or_init(|| prefix::nth(self.peak(), self.block.depth, self.index));
        self.reading_order()[1..].iter().copied().zip(symbols.iter().copied())
    }

    /// The values that a leader may have at each position modulo the length, as bit sets.
    pub(super) fn domains(&self) -> Vec<u64> {
        let set = |values: RangeInclusive<usize>| (2 << values.end()) - (1 << values.start());
        let (k, anchor, top) = (self.length(), self.block.anchor, set(self.peak().values()));
        let allowed = set(0..=self.largest_value());
        let domain = |p| if gcd(p, k) < anchor { allowed & !top } else { allowed };
        let mut domains: Vec<u64> = (0..k).map(domain).collect();
        domains[anchor % k] &= top;
        for (p, symbol) in self.prefix() {
            domains[p] &= match self.peak() {
                Peak::Small { .. } => 0b11 << (2 * symbol),
                Peak::Pooled => [!top, top][symbol],
            };
        }
        #[cfg(test)]
        self.planted.iter().for_each(|&(p, value)| domains[p] &= 1 << value);
        domains
    }

    /// False if no period of this unit ends in this value. The multipliers keep the last value.
    pub(super) fn may_end_in(&self, value: u64) -> bool {
        value <= self.largest_value() as u64 && {
            let last = self.domains()[0];
            self.peak().grade(value as usize).any(|alike| last >> alike & 1 == 1)
        }
    }

    /// Whether no multiplier maps a_1 … a_k to a greater sequence.
    pub(super) fn is_leader(&self, sequence: &[u64]) -> bool {
        let value = |&p: &usize| sequence[p.checked_sub(1).unwrap_or(sequence.len() - 1)];
        let grade = |p: &usize| *self.peak().grade(value(p) as usize).start();
        let own = self.reading_order();
        self.image_orders().iter().all(|image| {
            let by_grades = own.iter().map(grade).cmp(image.iter().map(grade));
            by_grades.then_with(|| own.iter().map(value).cmp(image.iter().map(value))).is_ge()
        })
    }
}

impl fmt::Display for Unit {
    /// For example `length 18, peak 6-7 at 1, halves 18:0 17:2 2:3 16:1`.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let k = self.length();
        write!(f, "length {k}")?;
        if let Some(limit) = self.block.problem.value_limit() {
            write!(f, ", values to {limit}")?;
        }
        write!(f, ", peak {} at {}", self.peak(), self.block.anchor)?;
        match self.peak() {
            _ if self.block.depth == 0 => {}
            Peak::Small { .. } => write!(f, ", halves")?,
            Peak::Pooled => write!(f, ", large")?,
        }
        self.prefix().try_for_each(|(p, symbol)| write!(f, " {}:{symbol}", (p + k - 1) % k + 1))?;
        if self.piece == Piece::WHOLE { Ok(()) } else { write!(f, ", {}", self.piece) }
    }
}
