//! The prefixes that tell the units of one peak and anchor apart, counted and numbered.
//!
//! Under a small peak, a prefix is a list of halves. Under a pooled peak, it has 1 for each large
//! value and 0 for each small one.

use super::Peak;

/// Deep enough for many even shards, and no deeper, because a fixed order slows the search. A
/// greater anchor leaves the peak fewer places, and so needs fewer units.
pub(super) fn depth(length: usize, peak: Peak, anchor: usize) -> usize {
    // Labels depend on these, so they may never change. From `UNSPLIT_LENGTH` on, each further
    // position doubles the number of prefixes.
    const UNSPLIT_LENGTH: usize = 8;
    const MOST_DOUBLINGS: usize = 18;
    const POSITIONS_PER_SYMBOL: usize = 3;
    const DEEPEST: usize = 10;
    const UNSPLIT_POOLED_LENGTH: usize = 12;
    const DEEPEST_POOLED: usize = 16;
    if peak == Peak::Pooled {
        return length.saturating_sub(UNSPLIT_POOLED_LENGTH).min(DEEPEST_POOLED);
    }
    let most_prefixes = (1 << length.saturating_sub(UNSPLIT_LENGTH).min(MOST_DOUBLINGS)) / anchor;
    let deepest = ((length - 1) / POSITIONS_PER_SYMBOL).min(DEEPEST);
    (1..=deepest).take_while(|&depth| count(peak, depth) <= most_prefixes).count()
}

pub(super) fn count(peak: Peak, depth: usize) -> usize {
    symbols(peak).pow(depth as u32)
}

/// The prefix at an index below [`count`].
pub(super) fn nth(peak: Peak, depth: usize, index: usize) -> Vec<usize> {
    let mut prefix = Vec::with_capacity(depth);
    for remaining in (0..depth).rev() {
        // Each digit of the index is rotated by the symbols before it. Otherwise a shard, which
        // takes every n-th unit, could get the same last symbols in all of its units.
        let digit = index / count(peak, remaining);
        prefix.push((digit + prefix.iter().sum::<usize>()) % symbols(peak));
    }
    prefix
}

/// How many different symbols a position of a prefix can have.
fn symbols(peak: Peak) -> usize {
    match peak {
        Peak::Small { half } => half + 1,
        Peak::Pooled => 2,
    }
}
