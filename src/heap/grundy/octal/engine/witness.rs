//! Verifies guesses: a guess is exact when every rare value below it is an option.
//!
//! A small heap i is a *witness* for the value x at every heap n with G(n - t - i) = G(i) ^ x. With
//! a bitmap of the heaps that have each value, one OR applies a witness to 256 heaps. Heaps that
//! no witness covers get a scan of their splits, and become the sample from which more witnesses
//! are chosen, by greedy set cover. The choice affects only the speed.

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use itertools::Itertools;
use rayon::prelude::*;

use super::store::{SCAN_START_CYCLES, Store};
use crate::heap::grundy::octal::kernel::{Backend, COVER_WORDS};
use crate::heap::grundy::octal::moves::Moves;
use crate::heap::grundy::octal::space::Space;
use crate::rules::MAX_DIGITS;

/// Heaps that are covered at once, and the most that are verified at once.
pub(super) const BLOCK: usize = 64 * COVER_WORDS;
pub(super) const CHUNK: usize = 32 * BLOCK;
/// Witnesses are chosen among the first heaps: at first few, and more if those often fail.
const CANDIDATES: (usize, usize) = (512, 8192);
/// How many heaps before a chunk the bitmaps start. That is further back than any witness reads,
/// with a spare word for the bits that a shift brings in.
pub(super) const LOOKBACK: usize = (CANDIDATES.1 + MAX_DIGITS).next_multiple_of(64) + 64;
/// From this heap on, a witness is the strictly smaller part of its split.
pub(super) const FIRST_HEAP: u64 = 2 * LOOKBACK as u64;
/// Words in a value's bitmap. An odd number of cache lines spreads the rows over the cache.
const ROW: usize = (((LOOKBACK + CHUNK) / 64).div_ceil(8) | 1) * 8;
/// Up to this many values, vectors draw the bitmaps a value at a time, for a piece of so many heaps.
const FEW_VALUES: usize = 64;
const PIECE: usize = 8192;
/// The uncovered heaps that choose each new witness.
const SAMPLE: usize = 256;
/// A value gets more witnesses while its scans cost more cycles a block than this range allows. The
/// allowance grows with each witness, since the next one covers less.
const TOLERATED_CYCLES: (usize, usize) = (100, 2500);
const CYCLES_PER_WITNESS: usize = 2;
const MOST_WITNESSES: usize = 4000;
/// The running mean of the cycles spent on scans is over about this many blocks.
const MEAN_BLOCKS: usize = 16;
/// A scan passes this many splits a cycle.
const SCAN_SPEED: usize = 16;
/// Scanning the heaps of one word costs as much as applying this many witnesses. A block in which
/// more than `MOST_SCANNED_WORDS` words need the value always gets its witnesses.
const WITNESSES_PER_SCAN: usize = 8;
const MOST_SCANNED_WORDS: usize = 24;
/// The candidates are doubled when more than one scan in so many must go past them, or when the
/// best of them are used up, with more than one in so many elected.
const MISS_WEIGHT: usize = 4;
const CANDIDATES_PER_WITNESS: usize = 16;

#[derive(Clone, Default)]
pub(super) struct GuessChecker {
    /// For each value, the heaps that have it, and the heaps that have a larger one.
    equal: Vec<u64>,
    above: Vec<u64>,
    covers: Vec<Cover>,
}

/// The witnesses for one value.
#[derive(Clone, Default)]
struct Cover {
    /// Where each witness reads in the bitmaps, in bytes, grouped by the bits left over.
    offsets: [Vec<u32>; 8],
    /// Each as the distance back, and the value wanted there.
    witnesses: Vec<(usize, u16)>,
    /// Uncovered heaps, and how many of them each candidate would cover, move by move.
    sample: Vec<u64>,
    votes: Vec<i16>,
    /// `MEAN_BLOCKS` times a running mean of the cycles that a block spends on scans.
    scan_cycles: usize,
    /// How often the candidates have been doubled, and how badly they have been failing since.
    doublings: u32,
    misses: usize,
}

#[derive(Clone, Copy)]
pub(super) struct Guesses<'a> {
    pub(super) backend: Backend,
    pub(super) moves: &'a Moves,
    pub(super) space: Space,
    /// Exact values, followed by the guesses.
    pub(super) store: &'a Store,
    /// The largest of them all.
    pub(super) max_value: u16,
}

impl GuessChecker {
    /// The first of `heaps` whose guess is wrong or cannot be confirmed from memory, or their end.
    pub(super) fn exact_until(
        &mut self,
        guessed: Guesses,
        heaps: Range<u64>,
        threads: usize,
    ) -> u64 {
        self.draw(guessed, heaps.clone());
        let bitmap: &[u8] = bytemuck::cast_slice(&self.equal);
        let failure = AtomicU64::new(heaps.end);
        let verify = |(value, (cover, above)): (usize, (&mut Cover, &[u64]))| {
            cover.verify(guessed, value as u16, bitmap, above, heaps.start, &failure);
        };
        if threads > 1 {
            self.covers.par_iter_mut().zip(self.above.par_chunks(ROW)).enumerate().for_each(verify);
        } else {
            self.covers.iter_mut().zip(self.above.chunks(ROW)).enumerate().for_each(verify);
        }
        failure.into_inner()
    }

    /// Frees all but the witnesses, which are small and take long to learn.
    pub(super) fn drop_caches(&mut self) {
        (self.equal, self.above) = Default::default();
        self.covers.iter_mut().for_each(|cover| (cover.sample, cover.votes) = Default::default());
    }

    pub(super) fn witness_bytes(&self) -> usize {
        let witnesses: usize = self.covers.iter().map(|cover| cover.witnesses.capacity()).sum();
        self.covers.len() * size_of::<Cover>() + witnesses * size_of::<(usize, u16, u32)>()
    }

    fn draw(&mut self, guessed: Guesses, heaps: Range<u64>) {
        for value in self.covers.len()..=guessed.max_value.into() {
            let mut cover = Cover::default();
            guessed.moves.take.iter().for_each(|&taken| cover.add(taken, value as u16));
            self.covers.push(cover);
        }
        self.equal.resize(self.covers.len() * ROW, 0);
        self.above.resize(self.covers.len() * ROW, 0);

        let first = guessed.store.index(heaps.start) - LOOKBACK;
        let values = &guessed.store.recent[first..guessed.store.index(heaps.end)];
        let words = (LOOKBACK + (values.len() - LOOKBACK).next_multiple_of(BLOCK)) / 64;
        self.equal.chunks_mut(ROW).for_each(|row| row[..words].fill(0));
        if guessed.backend.has_shuffles() && self.covers.len() <= FEW_VALUES {
            let mut bytes = [u8::MAX; PIECE];
            for (piece, values) in values.chunks(PIECE).enumerate() {
                bytes.iter_mut().zip(values).for_each(|(byte, &value)| *byte = value as u8);
                bytes[values.len()..].fill(u8::MAX);
                for (value, row) in (0..).zip(self.equal.chunks_mut(ROW)) {
                    guessed.backend.collect(&bytes, value, &mut row[piece * PIECE / 64..words]);
                }
            }
        } else {
            let bitmap: &mut [u8] = bytemuck::cast_slice_mut(&mut self.equal);
            for (byte, values) in values.chunks(8).enumerate() {
                for (bit, &value) in values.iter().enumerate() {
                    bitmap[8 * ROW * usize::from(value) + byte] |= 1 << bit;
                }
            }
        }
        let mut larger = vec![0; words];
        for (above, equal) in self.above.chunks_mut(ROW).zip(self.equal.chunks(ROW)).rev() {
            above[..words].copy_from_slice(&larger);
            larger.iter_mut().zip(equal).for_each(|(word, more)| *word |= u64::from_le(*more));
        }
    }
}

impl Cover {
    fn add(&mut self, distance: usize, wanted: u16) {
        let offset = 8 * ROW * usize::from(wanted) + LOOKBACK / 8 - 8 - distance / 8;
        self.offsets[distance % 8].push(offset as u32);
        self.witnesses.push((distance, wanted));
    }

    /// Lowers `failure` to the first heap from `start` that lacks `value` as an option and needs it.
    fn verify(
        &mut self,
        guessed: Guesses,
        value: u16,
        bitmap: &[u8],
        above: &[u64],
        start: u64,
        failure: &AtomicU64,
    ) {
        // The value may be rare at even heaps, at odd ones, or at both. Every word starts an even
        // number of heaps after `start`, so one pattern of bits serves them all.
        let lanes = |offset: u64| {
            if guessed.space.is_rare(value, start + offset) {
                0x5555_5555_5555_5555_u64 << offset
            } else {
                0
            }
        };
        let rare = lanes(0) | lanes(1);
        if rare == 0 {
            return;
        }
        self.drop_stale_sample(guessed.store, start);
        for (block, above) in above[LOOKBACK / 64..].as_chunks::<COVER_WORDS>().0.iter().enumerate()
        {
            let first = start + (block * BLOCK) as u64;
            if first >= failure.load(Relaxed) {
                return;
            }
            self.scan_cycles -= self.scan_cycles / MEAN_BLOCKS;
            // The words that hold a heap whose guess is above this value, where it is rare.
            let needed = above.iter().filter(|&word| word & rare != 0).count();
            if needed == 0 {
                continue;
            }
            let witnesses_pay =
                WITNESSES_PER_SCAN * needed > self.witnesses.len() || needed > MOST_SCANNED_WORDS;
            let (covered, applied) = match witnesses_pay {
                true => (
                    guessed.backend.cover(&bitmap[block * BLOCK / 8..], &self.offsets),
                    Some(self.witnesses.len()),
                ),
                false => ([0; COVER_WORDS], None),
            };
            let left: [u64; COVER_WORDS] =
                std::array::from_fn(|word| above[word] & rare & !covered[word]);
            if left.iter().fold(0, |all, word| all | word) == 0 {
                continue;
            }
            for (word, mut left) in left.into_iter().enumerate() {
                while left != 0 {
                    let heap = first + 64 * word as u64 + u64::from(left.trailing_zeros());
                    if !self.confirm(guessed, value, heap, applied) {
                        failure.fetch_min(heap, Relaxed);
                        return;
                    }
                    left &= left - 1;
                }
            }
        }
    }

    /// Whether `value` is an option of a heap that the first `applied` witnesses do not cover.
    fn confirm(&mut self, guessed: Guesses, value: u16, heap: u64, applied: Option<usize>) -> bool {
        let Guesses { backend, moves, store, .. } = guessed;
        let back = |distance: usize| store.recent[store.index(heap) - distance];
        let untried = match applied {
            Some(applied) => &self.witnesses[applied..],
            None => &self.witnesses[..moves.take.len()],
        };
        if untried.iter().any(|&(distance, wanted)| back(distance) == wanted) {
            return true;
        }
        // The first few splits of every move are tried before all the splits of any, since some move
        // may never give this value.
        let totals = moves.split.iter().map(|&taken| heap - taken as u64);
        let candidates = self.candidates();
        let near = totals.clone().enumerate().find_map(|(tried, total)| {
            let (larger, smaller) = store.splits(total, 1, candidates);
            Some((tried + 1) * candidates - backend.find_xor(larger, smaller, value)?)
        });
        let far = || {
            totals
                .clone()
                .find_map(|total| store.scan(backend, moves, total, candidates + 1, value))
        };
        let Some(passed) = near.or_else(far) else { return false };
        self.scan_cycles += SCAN_START_CYCLES + passed / SCAN_SPEED;
        let tolerated = (TOLERATED_CYCLES.0 + CYCLES_PER_WITNESS * self.witnesses.len())
            .min(TOLERATED_CYCLES.1);
        if self.scan_cycles <= MEAN_BLOCKS * tolerated || self.witnesses.len() >= MOST_WITNESSES {
            return true;
        }
        self.misses =
            if near.is_some() { self.misses.saturating_sub(1) } else { self.misses + MISS_WEIGHT };
        let are_used_up = CANDIDATES_PER_WITNESS * self.witnesses.len() > candidates;
        if (self.misses > SAMPLE || are_used_up) && candidates < CANDIDATES.1 {
            (self.doublings, self.misses) = (self.doublings + 1, 0);
            self.clear_sample();
        } else if near.is_some() && applied.is_some() {
            self.learn(guessed, value, heap);
        }
        true
    }

    fn candidates(&self) -> usize {
        CANDIDATES.0 << self.doublings
    }

    /// Adds an uncovered heap to the sample. A full sample elects the candidate that covers most.
    fn learn(&mut self, guessed: Guesses, value: u16, heap: u64) {
        let Guesses { moves, store, .. } = guessed;
        let candidates = self.candidates();
        self.votes.resize(moves.split.len() * candidates, 0);
        self.sample.push(heap);
        vote(&mut self.votes, guessed, value, heap, 1);
        if self.sample.len() < SAMPLE {
            return;
        }
        let winner = last_greatest(&self.votes);
        let part = candidates - winner % candidates;
        let distance = moves.split[winner / candidates] + part;
        let wanted = store.small(part) ^ value;
        let votes = &mut self.votes;
        self.sample.retain(|&heap| {
            let is_covered = store.recent[store.index(heap) - distance] == wanted;
            if is_covered {
                vote(votes, guessed, value, heap, -1);
            }
            !is_covered
        });
        // The winner becomes a witness only if it covered some heap. Otherwise the value that it wants
        // may never have occurred, and there would be no bitmap to read.
        if self.sample.len() < SAMPLE { self.add(distance, wanted) } else { self.clear_sample() }
    }

    /// The sample must hold only heaps that are exact and still in memory.
    fn drop_stale_sample(&mut self, store: &Store, start: u64) {
        if let (Some(&oldest), Some(&newest)) = (self.sample.first(), self.sample.last())
            && (oldest < store.base + LOOKBACK as u64 || newest >= start)
        {
            self.clear_sample();
        }
    }

    fn clear_sample(&mut self) {
        self.sample.clear();
        self.votes.fill(0);
    }
}

/// The last place of the greatest number. It first finds the piece, which the compiler vectorises.
fn last_greatest(votes: &[i16]) -> usize {
    let pieces = votes.as_chunks::<{ CANDIDATES.0 / 2 }>().0;
    let piece = pieces
        .iter()
        .map(|piece| piece.iter().copied().fold(i16::MIN, i16::max))
        .position_max()
        .unwrap_or(0);
    piece * pieces[piece].len() + pieces[piece].iter().position_max().unwrap_or(0)
}

fn vote(votes: &mut [i16], guessed: Guesses, value: u16, heap: u64, step: i16) {
    let candidates = votes.len() / guessed.moves.split.len();
    for (votes, &taken) in votes.chunks_mut(candidates).zip(&guessed.moves.split) {
        let (larger, smaller) = guessed.store.splits(heap - taken as u64, 1, candidates);
        guessed.backend.count_xor(larger, smaller, value, step, votes);
    }
}
