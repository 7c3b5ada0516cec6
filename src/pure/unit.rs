//! Work units, and the rule that gives each orbit to exactly one of them.
//!
//! The *half* of a value v is floor(v / 2). An orbit's *peak* is its largest half, and its *anchor*
//! is the least gcd(j, k) over the positions j that reach the peak. Its *leader* is the member whose
//! halves, and then values, are lexicographically greatest in the anchor's *reading order*. A unit
//! is a peak, an anchor, and the leader's next few halves.
//!
//! Checkpoints and shards name units by their labels. So nothing here may depend on how the search
//! works, and the meaning of a label may never change.

use std::fmt;
use std::sync::Arc;

use itertools::Itertools;

use super::Question;
use super::symmetry::{gcd, multipliers};

/// The units of a [`Question`], in order: by peak, then by anchor.
#[derive(Clone, Debug)]
pub struct Units {
    blocks: Vec<Arc<Block>>,
}

/// The units that have the same peak and anchor.
#[derive(Debug)]
struct Block {
    question: Question,
    peak: usize,
    anchor: usize,
    /// Every position modulo the length, the anchor first.
    reading_order: Vec<usize>,
    /// How many halves after the anchor's a unit prescribes.
    depth: u32,
}

/// An independent piece of a search. It displays as its label.
#[derive(Clone, Debug)]
pub struct Unit {
    block: Arc<Block>,
    /// The halves at the first positions of the reading order, starting with the peak.
    halves: Vec<usize>,
}

impl Units {
    pub(super) fn new(question: Question) -> Self {
        let k = question.length();
        // No position has more than this many different options.
        let largest = question.value_limit().unwrap_or(u64::MAX).min(k.div_ceil(2) as u64);
        let anchors = (1..=k).filter(|&d| k.is_multiple_of(d));
        let blocks = (0..=largest as usize / 2).cartesian_product(anchors).map(|(peak, anchor)| {
            let (reading_order, depth) = (reading_order(k, anchor), depth(k, peak));
            Arc::new(Block { question, peak, anchor, reading_order, depth })
        });
        Self { blocks: blocks.collect() }
    }

    /// How many units there are: always at least one.
    pub fn count(&self) -> usize {
        self.blocks.iter().map(|block| block.size()).sum()
    }

    /// The unit at an index below [`count`](Self::count).
    pub fn get(&self, mut index: usize) -> Option<Unit> {
        for block in &self.blocks {
            if index < block.size() {
                return Some(Unit::new(block, index));
            }
            index -= block.size();
        }
        None
    }

    /// The units, in order.
    pub fn iter(&self) -> impl Iterator<Item = Unit> {
        self.blocks.iter().flat_map(|block| (0..block.size()).map(|index| Unit::new(block, index)))
    }
}

/// The anchor, then the two ends of its splits p + (anchor - p), for p = 0, 1, -1, 2, -2, ….
/// Neighbouring positions take part in many sums, so conflicts come early.
fn reading_order(k: usize, anchor: usize) -> Vec<usize> {
    let splits = (0..k).flat_map(|p| [p, anchor + k - p, k - p, anchor + p]);
    [anchor].into_iter().chain(splits).map(|p| p % k).unique().collect()
}

/// Deep enough for many even shards, and well short of where the search itself decides.
fn depth(k: usize, peak: usize) -> u32 {
    let most_units: usize = 1 << k.saturating_sub(7).min(18);
    let deepest = (k.saturating_sub(4) / 3).min(10) as u32;
    most_units.checked_ilog(peak + 1).map_or(0, |depth| depth.min(deepest))
}

impl Block {
    fn size(&self) -> usize {
        (self.peak + 1).pow(self.depth)
    }
}

impl Unit {
    /// The halves are the running sums of the digits of the index. The digits themselves would
    /// give a shard, which takes every n-th unit, the same last halves in all of its units.
    fn new(block: &Arc<Block>, index: usize) -> Self {
        let base = block.peak + 1;
        let mut halves = vec![block.peak];
        let mut sum = 0;
        for place in (0..block.depth).rev() {
            sum += index / base.pow(place) % base;
            halves.push(sum % base);
        }
        Self { block: Arc::clone(block), halves }
    }

    pub(super) fn length(&self) -> usize {
        self.block.question.length()
    }

    pub(super) fn peak(&self) -> usize {
        self.block.peak
    }

    pub(super) fn reading_order(&self) -> &[usize] {
        &self.block.reading_order
    }

    /// The largest value that the peak and the question's limit allow.
    pub(super) fn largest_value(&self) -> usize {
        let limit = self.block.question.value_limit().unwrap_or(u64::MAX);
        limit.min(2 * self.peak() as u64 + 1) as usize
    }

    /// The half that the unit prescribes at a position modulo the length, if it does.
    pub(super) fn half_at(&self, position: usize) -> Option<usize> {
        let mut prescribed = self.reading_order().iter().zip(&self.halves);
        prescribed.find_map(|(&p, &half)| (p == position).then_some(half))
    }

    /// The values that a leader in this unit may have at a position, as a bit set.
    pub(super) fn values_at(&self, position: usize) -> u64 {
        let mut values = (2 << self.largest_value()) - 1;
        if gcd(position, self.length()) < self.block.anchor {
            values &= (1 << (2 * self.peak())) - 1;
        }
        values & self.half_at(position).map_or(u64::MAX, |half| 0b11 << (2 * half))
    }

    /// Whether no multiplier maps a_1 … a_k to a sequence that is greater in reading order.
    pub(super) fn is_leader(&self, sequence: &[u64]) -> bool {
        let k = self.length();
        let key = |u: usize| {
            let values = self.reading_order().iter().map(move |p| sequence[(u * p + k - 1) % k]);
            values.clone().map(|value| value / 2).chain(values)
        };
        multipliers(k).skip(1).all(|u| key(1).ge(key(u)))
    }
}

impl fmt::Display for Unit {
    /// For example `length 18, peak 3 at 1, halves 18:0 17:2 2:3 16:1`.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let k = self.length();
        write!(f, "length {k}")?;
        if let Some(limit) = self.block.question.value_limit() {
            write!(f, ", values to {limit}")?;
        }
        write!(f, ", peak {} at {}", self.peak(), self.block.anchor)?;
        if self.halves.len() > 1 {
            write!(f, ", halves")?;
        }
        let mut prescribed = self.reading_order().iter().zip(&self.halves).skip(1);
        prescribed.try_for_each(|(&p, half)| write!(f, " {}:{half}", if p == 0 { k } else { p }))
    }
}
