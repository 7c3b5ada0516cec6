//! One heap at a time: for the start of every game, and for many rare heaps or large values.
//!
//! A splitting move of heap n leaves a *total* of n - t counters. Each total is [sieved](sieve)
//! once, into a set of values that its splits give, and that set serves every splitting move. The
//! mex of a heap is then the first value that none of its totals has.
//!
//! A sieve need not go through all the splits. A value that it missed is *scanned* for in the rest,
//! which is faster by the split but finds only that value. How deep the sieve goes adapts, until one
//! more split would cost what it saves in scans.

mod scattering;
mod sieve;

use std::ops::Range;

use itertools::Itertools;
use rayon::prelude::*;

use super::rare::Rare;
use super::store::{SCAN_START_CYCLES, Store};
use crate::heap::grundy::octal::kernel::{BAND, TILE};
use crate::heap::grundy::octal::moves::Moves;
use crate::heap::grundy::octal::tuning::Tuning;
use scattering::Scattering;
use sieve::{Plan, Sieve};

/// Rough costs, in cycles: of scanning one split, and of a heap that has no options.
const SCAN_CYCLES: f32 = 0.04;
const HEAP_CYCLES: f32 = 20.0;
/// If the splits with a rare part are marked, about this many others are needed for each value.
const SPLITS_PER_VALUE: f32 = 8.0;
/// The depth starts here, and moves by this fraction after each batch.
const FIRST_DEPTH: usize = 256;
const ADAPTATION: usize = 8;
/// The totals of a heap take turns in a scan, at first with this many splits each.
const FIRST_TURN: usize = 4096;

/// What the options of a heap are made from.
#[derive(Clone, Copy)]
pub(super) struct OptionSources<'a> {
    pub(super) tuning: &'a Tuning,
    pub(super) moves: &'a Moves,
    pub(super) store: &'a Store,
    pub(super) rare: &'a Rare,
    pub(super) max_value: u16,
    /// Splits with a larger smaller part are left out, since values have been forgotten. No rare
    /// heap is above it, so a mex that is common is still exact.
    pub(super) deepest: usize,
}

#[derive(Clone, Default)]
pub(super) struct Dense {
    /// The values found for the totals from `first` on, as `words` words of bits each.
    found: Vec<u64>,
    words: usize,
    first: u64,
    /// What was looked at for each of those totals.
    plans: Vec<Plan>,
    /// The first heap of the batch. Splits with a part from there on had to wait for its value.
    start: u64,
    /// The largest smaller part that the next totals are sieved to.
    depth: usize,
    /// The scans since the batch began, their turns, and the splits that they passed.
    scans: usize,
    turns: usize,
    scanned: usize,
    scattering: Scattering,
    /// The totals that the latest scan had to look at, each with its first part in doubt.
    doubts: Vec<(u64, usize)>,
    /// One for each thread.
    sieves: Vec<Sieve>,
}

impl OptionSources<'_> {
    /// The power of two that no option reaches.
    pub(super) fn bound(&self) -> usize {
        (usize::from(self.max_value) + 1).next_power_of_two()
    }

    fn smaller_part(&self, total: u64) -> usize {
        self.moves.smaller_part(total).min(self.deepest as u64) as usize
    }
}

impl Dense {
    /// Roughly the cycles that the next heap costs.
    pub(super) fn cost(&self, at: OptionSources) -> usize {
        let moves = HEAP_CYCLES * (1 + at.moves.take.len() + at.moves.split.len()) as f32;
        if at.moves.split.is_empty() {
            return moves as usize;
        }
        let (plan, splits) = (self.plan(at, TILE), at.smaller_part(at.store.end()));
        let rare = plan.rare_in.map_or(0.0, |_| sieve::rare_cycles(at));
        // A heap that is not shown to be common by its rare parts needs a whole scan.
        let scans = if plan.rare_in.is_some() {
            0
        } else {
            splits.saturating_sub(plan.depth) * at.moves.split.len()
        };
        let sieved = sieve::split_cycles(at) * self.depth.max(FIRST_DEPTH).min(splits) as f32
            + plan.marked.min(splits) as f32;
        (moves + rare + sieved + SCAN_CYCLES * scans as f32) as usize
    }

    /// Sieves the totals of the next heaps, of which there are at most `wanted`, and says how many
    /// heaps that serves. The store's mirror must reach their splits.
    pub(super) fn begin_batch(
        &mut self,
        at: OptionSources,
        wanted: usize,
        threads: usize,
    ) -> usize {
        let (heap, count) = (at.store.end(), wanted.min(TILE * threads));
        if at.moves.split.is_empty() {
            return wanted;
        }
        self.adapt(at);
        self.keep_totals(heap.saturating_sub(at.moves.longest as u64), heap);
        self.widen(at);
        let (plan, kept) = (self.plan(at, count), self.plans.len());
        let (next, words) = (self.first + kept as u64, self.words);
        self.plans.resize(self.row(heap) + count, plan);
        self.found.resize(self.plans.len() * words, 0);
        self.start = heap;

        self.sieves.resize_with(threads.max(self.sieves.len()), Sieve::default);
        let fresh = &mut self.found[kept * words..];
        let share = (fresh.len() / words).div_ceil(threads);
        let run = |(place, (found, sieve)): (usize, (&mut [u64], &mut Sieve))| {
            for (tile, found) in found.chunks_mut(TILE * words).enumerate() {
                sieve.run(at, plan, next + (place * share + tile * TILE) as u64, found, words);
            }
        };
        match threads {
            1 => run((0, (fresh, &mut self.sieves[0]))),
            _ => {
                fresh.par_chunks_mut(share * words).zip(&mut self.sieves).enumerate().for_each(run)
            }
        }
        count
    }

    /// The value of the next heap, which is in the batch.
    pub(super) fn next_value(&mut self, at: OptionSources) -> u16 {
        let (moves, heap, values) = (at.moves, at.store.end(), &at.store.recent[..]);
        // The heap's place in memory is the heap itself, or both are more than any move takes.
        let (place, row) = (values.len(), self.row(heap));
        let splits = &moves.split[..moves.split.partition_point(|&taken| taken + 2 <= place)];
        if !moves.split.is_empty() {
            self.widen(at);
            let found = &mut self.found[row * self.words..][..self.words];
            for part in 1..=((heap - self.start) as usize).min(at.smaller_part(heap)) {
                sieve::insert(found, at.store.small(part) ^ values[place - part]);
            }
        }
        let is_left_whole = |value: u16| {
            let takes = moves.take.iter().take_while(|&&taken| taken < place);
            { takes }.any(|taken| values[place - taken] == value)
                || value == 0 && moves.clear.contains(&place)
        };
        for word in 0..at.bound().div_ceil(64) {
            let bits = |taken| self.found[(row - taken) * self.words + word];
            let mut missing = !splits.iter().map(bits).fold(0, |all, bits| all | bits);
            while missing != 0 {
                let value = (64 * word) as u16 + missing.trailing_zeros() as u16;
                if !is_left_whole(value) && !self.scan(at, splits, value) {
                    return value;
                }
                missing &= missing - 1;
            }
        }
        // Values are at most `MAX_VALUE`, so this fits 16 bits.
        at.bound() as u16
    }

    /// Whether a split that the sieves left out gives the next heap this value.
    fn scan(&mut self, at: OptionSources, splits: &[usize], value: u16) -> bool {
        let heap = at.store.end();
        // The first smaller part that is in doubt, if any is.
        let doubtful = |plan: &Plan| match plan.rare_in {
            _ if usize::from(value) >= at.bound() => None,
            _ if plan.may_miss(value.into()) => Some(1),
            Some(space) if !space.is_rare(value, heap) => None,
            _ => Some(plan.depth + 1),
        };
        self.doubts.clear();
        for total in splits.iter().map(|&taken| heap - taken as u64) {
            self.doubts.extend(doubtful(&self.plans[self.row(total)]).map(|first| (total, first)));
        }
        self.scans += self.doubts.len();
        let scattered = |plan: &Plan, _, turn| plan.further_stretch(turn);
        let in_order = |_: &Plan, first, turn: usize| {
            let start = |turn| first + (FIRST_TURN << turn) - FIRST_TURN;
            Some(start(turn)..start(turn + 1))
        };
        self.take_turns(at, value, scattered) || self.take_turns(at, value, in_order)
    }

    /// Scans the totals in doubt by turns, since one move may never give the value. The `parts` of a turn follow
    /// from a total's plan, its first part in doubt and the number of the turn.
    fn take_turns(
        &mut self,
        at: OptionSources,
        value: u16,
        parts: impl Fn(&Plan, usize, usize) -> Option<Range<usize>>,
    ) -> bool {
        let (mut turn, mut is_over) = (0, false);
        while !std::mem::replace(&mut is_over, true) {
            for &(total, first) in &self.doubts {
                let (row, end) = (self.row(total), at.smaller_part(total) + 1);
                let parts = parts(&self.plans[row], first, turn);
                let Some(parts) = parts.filter(|parts| parts.start < end) else { continue };
                let (larger, smaller) = at.store.splits(total, parts.start, parts.end.min(end) - 1);
                let place = at.tuning.backend.find_xor(larger, smaller, value);
                self.turns += 1;
                self.scanned += larger.len() - place.unwrap_or(0);
                if place.is_some() {
                    sieve::insert(&mut self.found[row * self.words..][..self.words], value);
                    return true;
                }
                is_over = false;
            }
            turn += 1;
        }
        false
    }

    fn row(&self, total: u64) -> usize {
        (total - self.first) as usize
    }

    fn plan(&self, at: OptionSources, batch: usize) -> Plan {
        let splits = at.smaller_part(at.store.end());
        let spared = splits as f32 - SPLITS_PER_VALUE * f32::from(at.max_value);
        let rare_pays = sieve::rare_cycles(at) < sieve::split_cycles(at) * spared;
        let rare_in = at.tuning.marks_rare.unwrap_or(rare_pays).then_some(at.rare.space);
        let depth = at.tuning.depth.unwrap_or(self.depth.max(FIRST_DEPTH));
        Plan::new(at, depth, rare_in, batch, self.scattering.is_allowed)
    }

    /// Moves the depth towards where one more split would cost what it saves. It would shorten every
    /// scan of the last batch by a split, and now and then it would spare one.
    fn adapt(&mut self, at: OptionSources) {
        let (heap, depth) = (at.store.end(), self.depth.max(FIRST_DEPTH));
        let (scans, scanned) =
            (std::mem::take(&mut self.scans) as f32, std::mem::take(&mut self.scanned) as f32);
        let spared = if scanned > 0.0 { scans / scanned } else { 1.0 };
        let saved = scans * (SCAN_CYCLES + SCAN_START_CYCLES as f32 * spared);
        let heaps = heap.saturating_sub(self.start).min(self.plans.len() as u64);
        let cycles = self.plans.last().map_or(0.0, |plan| plan.last_split_cycles(at));
        let starts = (SCAN_START_CYCLES * std::mem::take(&mut self.turns)) as f32;
        self.scattering.end_batch((starts + SCAN_CYCLES * scanned) / heaps.max(1) as f32);
        self.depth = match saved > cycles * heaps as f32 {
            true => (depth + depth / ADAPTATION).min(at.store.recent.len()),
            false => depth - depth / ADAPTATION,
        };
    }

    /// Drops all the totals but those from `first` to before `end`, and all if some were skipped.
    fn keep_totals(&mut self, first: u64, end: u64) {
        let is_unbroken = self.first <= first && self.first + self.plans.len() as u64 == end;
        let dropped = if is_unbroken { self.row(first) } else { self.plans.len() };
        self.plans.drain(..dropped);
        self.found.drain(..dropped * self.words);
        self.first = first;
    }

    /// Makes each set wide enough for every option.
    fn widen(&mut self, at: OptionSources) {
        let words = at.bound().max(BAND) / 64;
        if words > self.words {
            let sets = self.found.chunks(self.words.max(1));
            self.found = sets.flat_map(|set| set.iter().copied().pad_using(words, |_| 0)).collect();
            self.words = words;
        }
    }
}
