//! Finds the values that the splits of a few neighbouring totals give.
//!
//! The first splits nearly all give something new, and are *marked* one by one in a table of bytes.
//! Later ones seldom do. Where the CPU can look up many values at once, those are *sifted*: each is
//! tested against the values found so far, and only the few new ones are marked.

use super::Past;
use crate::octal::kernel::{BAND, CHUNK, Pairs, Strip, TILE};
use crate::octal::space::Space;

/// Roughly the cycles that marking a split takes.
const MARK_CYCLES: f32 = 0.9;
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
pub(super) fn split_cycles(at: Past) -> f32 {
    let (pair, band) = at.tuning.backend.sift_cycles();
    (pair + band * (horizon(at) / BAND) as f32).min(MARK_CYCLES)
}

/// A mex is seldom above all earlier values, and each band of values makes sifting slower.
fn horizon(at: Past) -> usize {
    (usize::from(at.max_value) + 1).next_multiple_of(BAND)
}

impl Plan {
    pub(super) fn new(at: Past, depth: usize, rare_in: Option<Space>, batch: usize) -> Self {
        // A new value costs a sift about a cycle more, and split k is new about once in k / `max_value`.
        let saving = (MARK_CYCLES - split_cycles(at)).max(0.1);
        let marked = (f32::from(at.max_value) / saving) as usize;
        // Only marking can skip the splits with a part in the batch, whose value is not known yet,
        // or serve a tile whose last total is more than twice its first.
        let (depth, marked) = (depth.max(batch), marked.max(batch).max(TILE));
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
#[derive(Clone)]
pub(super) struct Sieve {
    /// `seen[v]` is `stamp` when v has been marked since the last collection. Any `u16` is an index.
    seen: Box<[u8; 1 << 16]>,
    stamp: u8,
    /// Made when first needed, since most games end before they sift.
    strips: Option<Box<Strips>>,
}

#[derive(Clone)]
struct Strips {
    larger: Strip,
    smaller: Strip,
    new: Strip,
}

impl Default for Sieve {
    fn default() -> Self {
        Self { seen: bytemuck::zeroed_box(), stamp: 1, strips: None }
    }
}

impl Sieve {
    /// Fills in the sets of up to [`TILE`] totals from `first` on, each `words` words of `found`.
    /// It leaves out the splits with a part that is not in the store.
    pub(super) fn run(
        &mut self,
        at: Past,
        plan: Plan,
        first: u64,
        found: &mut [u64],
        words: usize,
    ) {
        let values = &at.store.recent[..];
        let rare = plan.rare_in.map_or(&[][..], |_| at.rare.from(plan.depth as u64 + 1));
        for (total, found) in (first..).zip(found.chunks_mut(words)) {
            let place = at.store.index(total);
            let least = (place + 1).saturating_sub(values.len()).max(1);
            let most = at.smaller_part(total).min(plan.marked);
            if least <= most {
                let (larger, smaller) = at.store.splits(total, least, most);
                mark_splits(&mut self.seen, self.stamp, larger, smaller);
            }
            // The other part is above the depth too, or the split is among the first ones.
            let rare = &rare[..rare
                .partition_point(|&(part, _)| u64::from(part) + (plan.depth as u64) < total)];
            // Where the parts must be unequal, half of the total is no part of a move.
            let half = (at.moves.unequal && total % 2 == 0)
                .then(|| rare.binary_search_by_key(&(total / 2), |&(part, _)| part.into()).ok());
            for parts in
                half.flatten().map_or([rare, &[]], |half| [&rare[..half], &rare[half + 1..]])
            {
                mark_rare_splits(&mut self.seen, self.stamp, values, place, parts);
            }
            self.collect(at, found);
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

    /// Sifts the splits that have one of these smaller `parts`. All the totals read nearly the same
    /// values, which so stay in the first-level cache.
    fn sift(
        &mut self,
        at: Past,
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
                mark_values(&mut self.seen, self.stamp, new);
                self.collect(at, found);
            }
        }
        self.strips = Some(strips);
    }

    /// Moves the marks into a set.
    fn collect(&mut self, at: Past, found: &mut [u64]) {
        at.tuning.backend.collect(&self.seen[..at.bound().max(64)], self.stamp, found);
        self.stamp = self.stamp.wrapping_add(1);
        if self.stamp == 0 {
            self.seen[..64 * found.len()].fill(0);
            self.stamp = 1;
        }
    }
}

#[inline(always)]
fn mark_four(seen: &mut [u8; 1 << 16], stamp: u8, values: u64) {
    for shift in [0, 16, 32, 48] {
        seen[usize::from((values >> shift) as u16)] = stamp;
    }
}

#[inline(never)]
fn mark_splits(seen: &mut [u8; 1 << 16], stamp: u8, larger: &[u16], smaller: &[u16]) {
    let ((larger_blocks, larger_rest), (smaller_blocks, smaller_rest)) =
        (larger.as_chunks::<16>(), smaller.as_chunks::<16>());
    // Loads are scarcer than shifts, so four values are read at once.
    for (a, b) in larger_blocks.iter().zip(smaller_blocks) {
        for (&a, &b) in a.as_chunks::<4>().0.iter().zip(b.as_chunks::<4>().0) {
            mark_four(seen, stamp, bytemuck::cast::<_, u64>(a) ^ bytemuck::cast::<_, u64>(b));
        }
    }
    for (a, b) in larger_rest.iter().zip(smaller_rest) {
        seen[usize::from(a ^ b)] = stamp;
    }
}

#[inline(never)]
fn mark_values(seen: &mut [u8; 1 << 16], stamp: u8, values: &[u16]) {
    let (blocks, rest) = values.as_chunks::<8>();
    blocks.as_flattened().iter().for_each(|&value| seen[usize::from(value)] = stamp);
    rest.iter().for_each(|&value| seen[usize::from(value)] = stamp);
}

#[inline(never)]
fn mark_rare_splits(
    seen: &mut [u8; 1 << 16],
    stamp: u8,
    values: &[u16],
    place: usize,
    parts: &[(u32, u16)],
) {
    let mut mark = |&(part, value): &(u32, u16)| {
        seen[usize::from(value ^ values[place - part as usize])] = stamp
    };
    let (fours, rest) = parts.as_chunks::<4>();
    fours.iter().for_each(|four| four.iter().for_each(&mut mark));
    rest.iter().for_each(mark);
}
