//! Finds the values that the splits of a few neighbouring totals give.
//!
//! The first splits nearly all give something new, and are *marked* one by one in a table of bytes.
//! Later ones seldom do. Where the CPU can look up many values at once, those are *sifted*: each is
//! tested against the values found so far, and only the few new ones are marked.

use super::OptionSources;
use super::marks::{Marks, TABLES};
use crate::heap::grundy::octal::kernel::{BAND, CHUNK, Pairs, Strip, TILE};
use crate::heap::grundy::octal::space::Space;

/// Roughly the cycles that marking a split takes.
const MARK_CYCLES: f32 = 0.9;
/// And those that starting to sift takes.
const SIFT_START_CYCLES: f32 = 256.0;
/// New values go through the table of bytes if they are more than one in so many of all values.
const FEW_NEW: usize = 64;

/// Which splits of a total are looked at, and for which values.
#[derive(Clone, Copy)]
pub(super) struct Plan {
    /// Those with a smaller part up to `marked` are marked, and the others up to `depth` are sifted.
    pub(super) marked: usize,
    pub(super) depth: usize,
    /// Sifting finds only the values below this.
    pub(super) horizon: usize,
    /// The space whose rare parts are all marked, if any. Only they give its common values.
    pub(super) rare_in: Option<Space>,
}

/// Roughly the cycles that one more split costs, by whichever of marking and sifting is faster.
pub(super) fn split_cycles(at: OptionSources) -> f32 {
    let (pair, band) = at.tuning.backend.sift_cycles();
    (pair + band * horizon(at) as f32 / BAND as f32).min(MARK_CYCLES)
}

/// A mex is seldom above all earlier values, and each band of values makes sifting slower.
fn horizon(at: OptionSources) -> usize {
    (usize::from(at.max_value) + 1).next_multiple_of(at.tuning.backend.horizon_step())
}

impl Plan {
    pub(super) fn new(
        at: OptionSources,
        depth: usize,
        rare_in: Option<Space>,
        batch: usize,
    ) -> Self {
        // A new value costs a sift about a cycle more, and split k is new about once in k / `max_value`.
        let saving = (MARK_CYCLES - split_cycles(at)).max(0.1);
        let marked = ((f32::from(at.max_value) + SIFT_START_CYCLES) / saving) as usize;
        // Only marking can skip the splits with a part in the batch, whose value is not known yet,
        // or serve a tile whose last total is more than twice its first.
        let marked = marked.max(batch).max(TILE);
        // Both parts of a split with a rare part are in the store, even for a table past the batch.
        let depth = depth.max(batch + TABLES);
        match at.tuning.sifts.unwrap_or(split_cycles(at) < MARK_CYCLES) && marked < depth {
            true => Self { marked, depth, horizon: horizon(at), rare_in },
            false => Self { marked: depth, depth, horizon: usize::MAX, rare_in },
        }
    }
}

#[inline]
pub(super) fn insert(found: &mut [u64], value: u16) {
    found[usize::from(value) / 64] |= 1 << (value % 64);
}

/// One thread's scratch space.
#[derive(Clone, Default)]
pub(super) struct Sieve {
    marks: Marks,
    /// Made when first needed, since most games end before they sift.
    strips: Option<Box<Strips>>,
}

#[derive(Clone)]
struct Strips {
    larger: Strip,
    smaller: Strip,
    new: Strip,
}

impl Sieve {
    /// Fills in the sets of up to [`TILE`] totals from `first` on, each `words` words of `found`.
    /// It leaves out the splits with a part that is not in the store.
    pub(super) fn run(
        &mut self,
        at: OptionSources,
        plan: Plan,
        first: u64,
        found: &mut [u64],
        words: usize,
    ) {
        for (first, found) in (first..).step_by(TABLES).zip(found.chunks_mut(TABLES * words)) {
            self.mark(at, plan, first, found, words);
        }

        // The sets are brought up to date after each stretch of parts, which starts short.
        let end = at.smaller_part(first + (found.len() / words - 1) as u64).min(plan.depth) + 1;
        let mut least = plan.marked + 1;
        while least < end {
            let length = least.next_multiple_of(64).min(CHUNK).min(end - least);
            self.sift(at, plan, first, least..least + length, found, words);
            least += length;
        }
    }

    /// Marks the first splits of up to [`TABLES`] totals, and those with a rare part.
    fn mark(&mut self, at: OptionSources, plan: Plan, first: u64, found: &mut [u64], words: usize) {
        let (values, place) = (&at.store.recent[..], at.store.index(first));
        self.marks.clear(at.bound());
        if plan.rare_in.is_some() {
            // A split with a part up to the depth is among the first ones.
            let (depth, last) = (plan.depth as u64, first + TABLES as u64 - 1);
            let rare = at.rare.from(depth + 1);
            let count = rare.partition_point(|&(part, _)| u64::from(part) + depth < last);
            self.marks.mark_parts(values, place, &rare[..count]);
        }
        for (table, found) in found.chunks_mut(words).enumerate() {
            let total = first + table as u64;
            // Two equal rare parts may have marked 0, which is rare here and so is looked for anyway.
            if at.moves.unequal && total.is_multiple_of(2) {
                self.marks.unmark(table, 0);
            }
            let least = (place + table + 1).saturating_sub(values.len()).max(1);
            let most = at.smaller_part(total).min(plan.marked);
            if least <= most {
                let (larger, smaller) = at.store.splits(total, least, most);
                self.marks.mark_splits(table, larger, smaller);
            }
            self.marks.collect(at.tuning.backend, table, found);
        }
    }

    /// Sifts the splits that have one of these smaller `parts`. All the totals read nearly the same
    /// values, which so stay in the first-level cache.
    fn sift(
        &mut self,
        at: OptionSources,
        plan: Plan,
        first: u64,
        parts: std::ops::Range<usize>,
        found: &mut [u64],
        words: usize,
    ) {
        let (backend, most, place) = (at.tuning.backend, parts.end - 1, at.store.index(first));
        let mut strips = self.strips.take().unwrap_or_else(|| {
            Box::new(Strips { larger: Strip::EMPTY, smaller: Strip::EMPTY, new: Strip::EMPTY })
        });
        let Strips { larger, smaller, new } = &mut *strips;
        backend.fill(smaller, at.store.mirrored(parts.start, most));
        backend.fill(
            larger,
            &at.store.recent[place - most..place + found.len() / words - parts.start],
        );
        for (shift, found) in found.chunks_mut(words).enumerate() {
            let too_large = most.saturating_sub(at.smaller_part(first + shift as u64));
            let count = backend.sift(
                Pairs::new(larger, shift, smaller, too_large..parts.len()),
                found,
                plan.horizon,
                new,
            );
            let new = &new.values()[..count];
            if count * FEW_NEW < at.bound() {
                new.iter().for_each(|&value| insert(found, value));
            } else {
                self.marks.clear(at.bound());
                self.marks.mark_values(0, new);
                self.marks.collect(backend, 0, found);
            }
        }
        self.strips = Some(strips);
    }
}
