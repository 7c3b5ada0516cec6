//! One heap at a time, exactly: for the start of every game, and for games with many rare heaps.
//!
//! The first splits are marked in a table, at a cycle or two each. The values still missing are
//! left to a [`sweep`], which is much faster by the split but looks for only eight at a time.
//! Common values come only from splits with a rare part, so those splits are marked separately.
//! How many are marked adapts until one more mark would cost what it saves.

use rayon::prelude::*;

use super::rare::Rare;
use super::store::Store;
use super::sweep::{Candidate, sweep};
use crate::octal::game::Moves;
use crate::octal::kernel::{Backend, TARGETS};

/// In the time of one mark, a sweep passes this many splits. Finding a value takes this many marks.
const SWEEP_SPEED: usize = 10;
const FIND_COST: usize = 80;
/// The number of marked splits starts here, never falls below the least, and moves by this fraction.
const FIRST_MARKED: usize = 32;
const LEAST_MARKED: usize = 8;
const ADAPTATION: usize = 64;
/// The cycles of a heap that has no options.
const HEAP_CYCLES: usize = 10;

/// What the options of a heap are made from. The store holds every value from heap 0.
#[derive(Clone, Copy)]
pub(super) struct Past<'a> {
    pub(super) backend: Backend,
    pub(super) moves: &'a Moves,
    pub(super) store: &'a Store,
    pub(super) rare: &'a Rare,
    pub(super) max_value: u16,
}

#[derive(Clone)]
pub(super) struct Dense {
    /// `seen[v]` is `stamp` when v is an option of the heap at hand. Any `u16` is a valid index.
    seen: Box<[u8; 1 << 16]>,
    stamp: u8,
    /// How many splits, and how many splits with a rare part, are marked. Both adapt.
    marked: usize,
    rare_marked: usize,
}

impl Default for Dense {
    fn default() -> Self {
        Self {
            seen: bytemuck::zeroed_box(),
            stamp: 0,
            marked: FIRST_MARKED,
            rare_marked: FIRST_MARKED,
        }
    }
}

impl Dense {
    /// The value of the next heap.
    pub(super) fn next_value(&mut self, at: Past) -> u16 {
        self.mex(at, at.store.recent.len())
    }

    /// Roughly the cycles that a heap costs.
    pub(super) fn cost(&self, at: Past) -> usize {
        let splits = self.marked + self.rare_marked + at.store.recent.len() / 2 / SWEEP_SPEED;
        splits * at.moves.split.len() + at.moves.take.len() + HEAP_CYCLES
    }

    /// The mex of those options of `heap` whose parts are all in the store.
    fn mex(&mut self, at: Past, heap: usize) -> u16 {
        let Past { moves, store, rare, .. } = at;
        let values = &store.recent[..];
        self.clear(at.max_value);
        let (seen, stamp) = (&mut *self.seen, self.stamp);
        if moves.clear.contains(&heap) {
            seen[0] = stamp;
        }
        for &taken in moves.take.iter().take_while(|&&taken| taken < heap) {
            if let Some(&value) = values.get(heap - taken) {
                seen[usize::from(value)] = stamp;
            }
        }

        let totals = moves.split.iter().take_while(|&&taken| taken + 2 <= heap).map(|t| heap - t);
        // Smaller parts below `skipped` have a larger part that is not known yet.
        let skipped = (heap + 1 - values.len()).max(1);
        let unmarked = skipped + self.marked;
        let candidates = rare.from(unmarked as u64);
        // Marking every rare part spares the sweep that would otherwise have to show that a common
        // value is absent. That pays when few rare parts are left over.
        let all_rare = candidates.len() <= self.rare_marked + heap / 4 / SWEEP_SPEED;
        let rare_parts = if all_rare { candidates } else { &candidates[..self.rare_marked] };
        for total in totals.clone() {
            let first = (total + 1).saturating_sub(values.len()).max(1);
            let last = (moves.smaller_part(total as u64) as usize).min(unmarked - 1);
            if first <= last {
                let (larger, smaller) = store.splits(total as u64, first, last);
                mark_splits(seen, stamp, larger, smaller);
            }
            let fitting = &rare_parts[..rare_parts.partition_point(|&(r, _)| (r as usize) < total)];
            // Where the parts must be unequal, half of the total is no part of a move.
            let half = (moves.unequal && total % 2 == 0).then(|| {
                fitting.binary_search_by_key(&(total / 2), |&(part, _)| part as usize).ok()
            });
            match half.flatten() {
                None => mark_rare_splits(seen, stamp, values, total, fitting),
                Some(half) => {
                    mark_rare_splits(seen, stamp, values, total, &fitting[..half]);
                    mark_rare_splits(seen, stamp, values, total, &fitting[half + 1..]);
                }
            }
        }

        // Values are at most `MAX_VALUE`, so this fits 16 bits.
        let bound = (usize::from(at.max_value) + 1).next_power_of_two();
        let (mut from, mut commons) = (0, 0);
        let candidates = || {
            let value = first_unseen(seen, stamp, from).min(bound);
            let is_common = !rare.space.is_rare(value as u16, heap as u64);
            from = value + usize::from(value < bound);
            commons += u32::from(is_common);
            Candidate {
                value: value as u16,
                is_absent: value == bound || (is_common && all_rare),
                commons_below: commons - u32::from(is_common),
            }
        };
        let unmarked_splits = totals.filter_map(|total| {
            let last = moves.smaller_part(total as u64) as usize;
            (unmarked <= last).then(|| store.splits(total as u64, unmarked, last))
        });
        let (found, mex) = sweep(at.backend, unmarked_splits, candidates);
        let splits = moves.split.len();
        self.marked = adapt(self.marked, found, splits, heap, heap);
        // Only some splits have a rare part, and marking one of those costs twice as much.
        self.rare_marked =
            adapt(self.rare_marked, mex.commons_below, splits, 4 * rare.heaps.len(), heap);
        mex.value
    }

    fn clear(&mut self, max_value: u16) {
        self.stamp = self.stamp.wrapping_add(1);
        if self.stamp == 0 || self.stamp == 1 {
            self.stamp = 1;
            self.seen[..(usize::from(max_value) + 1).next_power_of_two()].fill(0);
        }
    }
}

#[inline(never)]
fn mark_splits(seen: &mut [u8; 1 << 16], stamp: u8, larger: &[u16], smaller: &[u16]) {
    let ((larger_fours, larger_rest), (smaller_fours, smaller_rest)) =
        (larger.as_chunks::<4>(), smaller.as_chunks::<4>());
    // Loads are scarcer than shifts, so four values are read at once.
    for (&a, &b) in larger_fours.iter().zip(smaller_fours) {
        let options = bytemuck::cast::<_, u64>(a) ^ bytemuck::cast::<_, u64>(b);
        for shift in [0, 16, 32, 48] {
            seen[usize::from((options >> shift) as u16)] = stamp;
        }
    }
    for (a, b) in larger_rest.iter().zip(smaller_rest) {
        seen[usize::from(a ^ b)] = stamp;
    }
}

#[inline(never)]
fn mark_rare_splits(
    seen: &mut [u8; 1 << 16],
    stamp: u8,
    values: &[u16],
    total: usize,
    parts: &[(u32, u16)],
) {
    let mut mark = |&(part, value): &(u32, u16)| {
        seen[usize::from(value ^ values[total - part as usize])] = stamp
    };
    let (fours, rest) = parts.as_chunks::<4>();
    fours.iter().for_each(|four| four.iter().for_each(&mut mark));
    rest.iter().for_each(mark);
}

fn first_unseen(seen: &[u8], stamp: u8, from: usize) -> usize {
    let (words, _) = seen[from..].as_chunks::<8>();
    for (i, &word) in words.iter().enumerate() {
        let differences = u64::from_le_bytes(word) ^ u64::from_le_bytes([stamp; 8]);
        if differences != 0 {
            return from + 8 * i + differences.trailing_zeros() as usize / 8;
        }
    }
    let rest = from + 8 * words.len();
    rest + seen[rest..].iter().take_while(|&&mark| mark == stamp).count()
}

/// Raises or lowers the `marked` splits of each of `splits` moves, given how many values the sweep
/// then `found`. A mark spares each of those values `heap / density` splits of sweeping, and now
/// and then spares a find.
fn adapt(marked: usize, found: u32, splits: usize, density: usize, heap: usize) -> usize {
    let swept = heap as f32 / (density.max(1) * SWEEP_SPEED * TARGETS) as f32;
    let saved = found as f32 * (swept + FIND_COST as f32 / (marked * splits.max(1)) as f32);
    let step = marked / ADAPTATION + 1;
    if saved > 1.0 { (marked + step).min(heap) } else { marked - step }.max(LEAST_MARKED)
}

/// Lower bounds for the values of the next `count` heaps, one share for each of `workers`.
///
/// Each is the mex of the options that need no heap of the batch, and so it is the heap's value
/// unless one of the few other options equals it.
pub(super) fn lower_bounds(workers: &mut [Dense], at: Past, count: usize) -> Vec<u16> {
    let mut bounds = vec![0; count];
    let share = count.div_ceil(workers.len());
    let shares = bounds.par_chunks_mut(share).zip(workers).enumerate();
    shares.for_each(|(index, (bounds, worker))| {
        for (heap, bound) in (at.store.recent.len() + index * share..).zip(bounds) {
            *bound = worker.mex(at, heap);
        }
    });
    bounds
}

/// Whether the next heap has an option of this value with a part among the last `late` heaps.
pub(super) fn is_late_option(at: Past, late: usize, value: u16) -> bool {
    let values = &at.store.recent;
    let heap = values.len();
    let gives =
        |&taken: &usize| (1..=late).any(|part| values[part] ^ values[heap - taken - part] == value);
    at.moves.take.iter().any(|taken| values[heap - taken] == value)
        || at.moves.split.iter().any(gives)
}
