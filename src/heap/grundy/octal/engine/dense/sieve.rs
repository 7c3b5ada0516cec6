//! Finds the values that the splits of a few neighbouring totals give.
//!
//! The first splits nearly all give something new, and are *marked* one by one in a table of bytes, or for all
//! the totals of a tile at once.
//! Later ones seldom do. Where the CPU can look up many values at once, those are *sifted*: each is
//! tested against the values found so far, and only the few new ones are marked.
//!
//! In many games the values drift slowly, so that neighbouring splits give much the same ones. Where a heap needs only
//! some of its splits, the later ones are therefore taken in stretches that are *scattered* over all the parts.

use std::ops::Range;

use super::OptionSources;
use crate::heap::grundy::octal::engine::marks::{Marks, TABLES};
use crate::heap::grundy::octal::kernel::{
    BAND, CHUNK, Pairs, Strip, TILE, TILE_BAND, TILE_HORIZON,
};
use crate::heap::grundy::octal::space::Space;

/// Roughly the cycles that marking a split in a table takes, and one with a rare part.
const MARK_CYCLES: f32 = 0.9;
const RARE_CYCLES: f32 = 1.1;
/// A tile is marked at once from this heap on, since that takes a while to start.
const FIRST_TILE: u64 = 512;
/// The cycles that starting to sift takes.
const SIFT_START_CYCLES: f32 = 256.0;
/// New values go through the table of bytes if they are more than one in so many of all values.
const FEW_NEW: usize = 64;

/// The parts of a scattered stretch.
const STRETCH: usize = 1024;
/// Stretches are scattered if the depth is at least this, and at most this fraction of the parts.
const LEAST_SCATTERED: usize = 3 * STRETCH;
const SCATTERED_SHARE: usize = 3;

/// Which splits of a total are looked at, and for which values.
#[derive(Clone, Copy)]
pub(super) struct Plan {
    /// Those with a smaller part up to `marked` are marked, and the others up to `depth` are sifted.
    pub(super) marked: usize,
    pub(super) depth: usize,
    /// So many stretches are scattered over the next `span` parts.
    pub(super) scattered: usize,
    span: usize,
    /// Whether those are sifted, which finds only the values below its horizon.
    sifts: bool,
    sift_horizon: usize,
    /// If a tile is marked at once, that has a horizon too.
    tile_horizon: Option<usize>,
    /// The space whose rare parts are all marked, if any. Only they give its common values.
    pub(super) rare_in: Option<Space>,
}

/// Roughly the cycles that one more split costs, by whichever of marking and sifting is faster.
pub(super) fn split_cycles(at: OptionSources) -> f32 {
    let (pair, band) = at.tuning.backend.sift_cycles();
    (pair + band * sift_horizon(at) as f32 / BAND as f32).min(mark_cycles(at))
}

fn mark_cycles(at: OptionSources) -> f32 {
    tile_cycles(at).unwrap_or(MARK_CYCLES)
}

/// The cycles that a split costs if a tile is marked at once, where that is done.
fn tile_cycles(at: OptionSources) -> Option<f32> {
    let (option, band) = at.tuning.backend.tile_cycles();
    let cycles = option + band * (tile_horizon(at) / TILE_BAND) as f32;
    let pays = cycles < MARK_CYCLES && at.store.end() >= FIRST_TILE;
    (at.tuning.marks_tiles.unwrap_or(pays) && tile_horizon(at) <= TILE_HORIZON).then_some(cycles)
}

fn tile_horizon(at: OptionSources) -> usize {
    (usize::from(at.max_value) + 1).next_multiple_of(TILE_BAND)
}

/// Roughly the cycles that all the splits with a rare part cost.
pub(super) fn rare_cycles(at: OptionSources) -> f32 {
    at.rare.heaps.len() as f32 * tile_cycles(at).unwrap_or(RARE_CYCLES)
}

/// A mex is seldom above all earlier values, and each band of values makes sifting slower.
fn sift_horizon(at: OptionSources) -> usize {
    (usize::from(at.max_value) + 1).next_multiple_of(at.tuning.backend.horizon_step())
}

impl Plan {
    pub(super) fn new(
        at: OptionSources,
        depth: usize,
        rare_in: Option<Space>,
        batch: usize,
        may_scatter: bool,
    ) -> Self {
        // A new value costs a sift about a cycle more, and split k is new about once in 2 k / `max_value`.
        let saving = (mark_cycles(at) - split_cycles(at)).max(0.1);
        let marked = ((f32::from(at.max_value / 2) + SIFT_START_CYCLES) / saving) as usize;
        // Only marking can skip the splits with a part in the batch, whose value is not known yet,
        // or serve a tile whose last total is more than twice its first.
        // Both parts of a split with a rare part are in the store, even for a total past the batch.
        let least = batch + TILE;
        let (marked, depth) = (marked.max(least), depth.max(least));
        let pays = split_cycles(at) < mark_cycles(at) && marked + STRETCH < depth;
        let sifts = at.tuning.sifts.unwrap_or(pays) && marked < depth;
        let plain = Self {
            marked: depth,
            depth,
            scattered: 0,
            span: 0,
            sifts,
            sift_horizon: sift_horizon(at),
            tile_horizon: tile_cycles(at).map(|_| tile_horizon(at)),
            rare_in,
        };
        let (marked, parts) = (
            marked.min(depth).min(if sifts { depth } else { 2 * STRETCH }),
            at.smaller_part(at.store.end()),
        );
        let pays = may_scatter
            && rare_in.is_some()
            && (LEAST_SCATTERED..=parts / SCATTERED_SHARE).contains(&depth);
        let scatters = at.tuning.scatters.unwrap_or(pays);
        if scatters && marked >= least && marked + 4 * STRETCH < parts {
            // The stretches stay where they are for many batches, and so in the cache.
            let span = parts - marked - 2 * STRETCH;
            let span = span >> (span.ilog2() - 3) << (span.ilog2() - 3);
            let scattered = (depth.min(parts) - marked + STRETCH / 2) / STRETCH;
            return Self { marked, depth: marked, scattered, span, ..plain };
        }
        if sifts { Self { marked, ..plain } } else { plain }
    }

    /// Whether the splits that it looks at may give this value unnoticed.
    pub(super) fn may_miss(&self, value: usize) -> bool {
        self.sifts && value >= self.sift_horizon || self.tile_horizon.is_some_and(|it| value >= it)
    }

    /// Roughly the cycles that its last split costs.
    pub(super) fn last_split_cycles(&self, at: OptionSources) -> f32 {
        if self.sifts { split_cycles(at) } else { mark_cycles(at) }
    }

    /// The parts of a scattered stretch. Steps of the golden ratio spread any number of them evenly.
    fn stretch(&self, number: usize) -> Range<usize> {
        let fraction = u64::from((number as u32).wrapping_mul(0x9e37_79b9));
        let first = self.marked + 1 + ((fraction * self.span as u64) >> 32) as usize;
        first..first + STRETCH
    }

    /// The stretch that a scan tries at this turn, before it goes through all the parts in order.
    pub(super) fn further_stretch(&self, turn: usize) -> Option<Range<usize>> {
        (turn < (self.span / STRETCH / SCATTERED_SHARE).min(48))
            .then(|| self.stretch(self.scattered + turn))
    }
}

#[inline]
pub(super) fn insert(found: &mut [u64], value: u16) {
    found[usize::from(value) / 64] |= 1 << (value % 64);
}

/// The rare parts of the totals up to `last`. A split with a part up to the depth is left out, since it is among the
/// first ones.
fn rare_parts<'a>(at: OptionSources<'a>, plan: Plan, last: u64) -> &'a [(u32, u16)] {
    let depth = plan.depth as u64;
    let rare = at.rare.from(depth + 1);
    &rare[..rare.partition_point(|&(part, _)| u64::from(part) + depth < last)]
}

/// One thread's scratch space.
#[derive(Clone, Default)]
pub(super) struct Sieve {
    marks: Marks,
    /// Made when first needed, since most games end before they sift.
    strips: Option<Box<Strips>>,
    /// The first parts from 0 on, and the scattered ones, each with its value.
    first_parts: Vec<(u32, u16)>,
    scattered_parts: Vec<(u32, u16)>,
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
        if let Some(horizon) = plan.tile_horizon {
            self.mark_tile(at, (plan, horizon), first, found, words);
        } else {
            for (first, found) in (first..).step_by(TABLES).zip(found.chunks_mut(TABLES * words)) {
                self.mark(at, plan, first, found, words);
            }
        }

        // The sets are brought up to date after each stretch of parts, which starts short.
        let end = at.smaller_part(first + (found.len() / words - 1) as u64).min(plan.depth) + 1;
        let mut least = plan.marked + 1;
        while least < end {
            let length = least.next_multiple_of(64).min(CHUNK).min(end - least);
            self.sift(at, plan, first, least..least + length, found, words);
            least += length;
        }
        for number in (0..plan.scattered).filter(|_| plan.sifts) {
            self.sift(at, plan, first, plan.stretch(number), found, words);
        }
    }

    /// Does the work of [`Sieve::mark`] for all the totals.
    fn mark_tile(
        &mut self,
        at: OptionSources,
        (plan, horizon): (Plan, usize),
        first: u64,
        found: &mut [u64],
        words: usize,
    ) {
        let (values, place) = (&at.store.recent[..], at.store.index(first));
        let mark = |lists: &[&[_]], found: &mut [u64]| {
            at.tuning.backend.mark_tile((values, place), lists, horizon, (found, words));
        };
        let mut rare =
            plan.rare_in.map_or(&[][..], |_| rare_parts(at, plan, first + TILE as u64 - 1));
        // Two equal rare parts may mark 0, which is rare at an even total and so is looked for anyway.
        if at.moves.unequal {
            mark(&[std::mem::take(&mut rare)], found);
            let even_totals = found.chunks_mut(words).skip(first as usize % 2).step_by(2);
            even_totals.for_each(|found| found[0] &= !1);
        }
        // All the totals have these parts, and the other part of each split is in the store.
        let end = (at.smaller_part(first).min(plan.marked) + 1).min(values.len());
        let shared = (place + TILE).saturating_sub(values.len()).clamp(1, end)..end;
        let with_value = |part: usize| (part as u32, at.store.small(part));
        self.first_parts.extend((self.first_parts.len()..end).map(with_value));
        self.scattered_parts.clear();
        for number in (0..plan.scattered).filter(|_| !plan.sifts) {
            self.scattered_parts.extend(plan.stretch(number).map(with_value));
        }
        mark(&[rare, &self.first_parts[shared.clone()], &self.scattered_parts], found);
        for (total, found) in (first..).zip(found.chunks_mut(words)) {
            let (place, end) = (at.store.index(total), at.smaller_part(total).min(plan.marked) + 1);
            let least = (place + 1).saturating_sub(values.len()).max(1);
            for part in (least..shared.start).chain(shared.end.max(least)..end) {
                insert(found, at.store.small(part) ^ values[place - part]);
            }
        }
    }

    fn strips(&mut self) -> Box<Strips> {
        let empty =
            || Box::new(Strips { larger: Strip::EMPTY, smaller: Strip::EMPTY, new: Strip::EMPTY });
        self.strips.take().unwrap_or_else(empty)
    }

    /// Marks the first splits of up to [`TABLES`] totals, and those with a rare part.
    fn mark(&mut self, at: OptionSources, plan: Plan, first: u64, found: &mut [u64], words: usize) {
        let (values, place) = (&at.store.recent[..], at.store.index(first));
        self.marks.clear(at.bound());
        if plan.rare_in.is_some() {
            self.marks.mark_parts(values, place, rare_parts(at, plan, first + TABLES as u64 - 1));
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
            for parts in (0..plan.scattered).filter(|_| !plan.sifts).map(|it| plan.stretch(it)) {
                let (larger, smaller) = at.store.splits(total, parts.start, parts.end - 1);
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
        parts: Range<usize>,
        found: &mut [u64],
        words: usize,
    ) {
        let (backend, most, place) = (at.tuning.backend, parts.end - 1, at.store.index(first));
        let mut strips = self.strips();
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
                plan.sift_horizon,
                new,
            );
            add_new(&mut self.marks, at, &new.values()[..count], found);
        }
        self.strips = Some(strips);
    }
}

fn add_new(marks: &mut Marks, at: OptionSources, new: &[u16], found: &mut [u64]) {
    if new.len() * FEW_NEW < at.bound() {
        new.iter().for_each(|&value| insert(found, value));
    } else {
        marks.clear(at.bound());
        marks.mark_values(0, new);
        marks.collect(at.tuning.backend, 0, found);
    }
}
