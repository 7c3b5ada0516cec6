//! Guesses that each heap is common: its value is then the least common value that is no option.
//!
//! Every common option pairs a rare heap with a heap a fixed distance back, so the options of many
//! heaps are marked together. With many rare heaps the marking dominates. With few, it is the
//! chain from each value to the next.

use rayon::prelude::*;

use super::far::{Far, Planes};
use super::rare::Rare;
use crate::octal::game::Moves;
use crate::octal::kernel::{BLANK, Backend, LANES, Lag, Lags, STRIPE, Word};
use crate::octal::space::Space;
use crate::octal::tuning::Tuning;

/// Lags from these distances up are marked for a group, and for a batch, of heaps at once.
const GROUP: usize = 4 * LANES;
const BATCH: usize = 256;
/// When threads share the marking, they work a batch ahead, and batches are this long.
const SHARED_BATCH: usize = 512;

#[derive(Clone, Default)]
pub(super) struct Guesser {
    /// The rank of each heap from `base` on. Rare heaps are blank.
    ranks: Vec<u16>,
    base: u64,
    plan: Option<Plan>,
    /// The marks have room for 32 ranks a word.
    words: usize,
}

/// The lags of one set of rare heaps, sorted by how they are marked.
#[derive(Clone)]
struct Plan {
    space: Space,
    rare_heaps: usize,
    /// `chain[rank][d - 1]`: the options that a heap with this rank gives to the heap d after it.
    chain: Vec<[[u64; 4]; LANES - 1]>,
    near: Lags,
    middle: Lags,
    far: Far,
    /// The lags of `far` again, cut in two for many threads. The distant ones read no heap of the
    /// batch before, and so can be marked while that batch is still being finished.
    close: Far,
    distant: Far,
    distant_lags: usize,
    /// The common value of each rank, at even and at odd heaps.
    values: [[u16; BLANK as usize]; 2],
}

impl Plan {
    fn new(backend: Backend, rare: &Rare, moves: &Moves) -> Self {
        let space = rare.space;
        let splits =
            itertools::iproduct!(&rare.heaps, &moves.split).map(|(&(heap, value), &taken)| Lag {
                distance: heap + taken as u32,
                xor: space.rank(value).into(),
            });
        // With a phase, a common value an odd number of heaps back is a rare value here.
        let takes = moves.take.iter().filter(|&taken| space.phase.is_none() || taken % 2 == 0);
        let takes = takes.map(|&taken| Lag { distance: taken as u32, xor: 0 });
        let mut lags: Vec<_> = splits.chain(takes).collect();
        lags.sort_unstable_by_key(|lag| (lag.distance, lag.xor));
        lags.dedup();
        let between = |least: usize, end: usize| {
            let start = |distance| lags.partition_point(|lag| (lag.distance as usize) < distance);
            &lags[start(least)..start(end)]
        };

        let mut chain = vec![[[0; 4]; LANES - 1]; BLANK.into()];
        for (rank, lag) in itertools::iproduct!(0..usize::from(BLANK), between(1, LANES)) {
            let option = rank ^ lag.xor as usize;
            chain[rank][lag.distance as usize - 1][option / 64] |= 1 << (option % 64);
        }
        let distant = between(2 * SHARED_BATCH, usize::MAX);
        Self {
            space,
            rare_heaps: rare.heaps.len(),
            chain,
            near: between(1, GROUP).iter().copied().collect(),
            middle: between(GROUP, BATCH).iter().copied().collect(),
            far: Far::new(between(BATCH, usize::MAX), backend.has_shuffles()),
            close: Far::new(between(BATCH, 2 * SHARED_BATCH), false),
            distant: Far::new(distant, backend.has_shuffles()),
            distant_lags: distant.len(),
            values: [0, 1]
                .map(|heap| std::array::from_fn(|rank| space.common_value(rank as u16, heap))),
        }
    }
}

impl Guesser {
    /// Whether the ranks of all values up to `max_value` are small enough.
    pub(super) fn can_serve(space: Space, max_value: u16) -> bool {
        space.mask != 0 && space.mask < 2 * BLANK && max_value < 2 * BLANK
    }

    /// Forgets the guesses from `heap` on.
    pub(super) fn retract(&mut self, heap: u64) {
        self.ranks.truncate(heap.saturating_sub(self.base) as usize);
    }

    /// Forgets the heaps before `heap`.
    pub(super) fn slide(&mut self, heap: u64) {
        self.ranks.drain(..self.ranks.len().min((heap - self.base) as usize));
        self.base = heap;
    }

    /// The part that grows with the number of heaps.
    pub(super) fn storage(&mut self) -> &mut Vec<u16> {
        &mut self.ranks
    }

    pub(super) fn bytes(&self) -> usize {
        2 * self.ranks.len()
    }

    /// Takes in the exact `values` of heaps `base` on, which reach back past the longest lag.
    pub(super) fn catch_up(
        &mut self,
        backend: Backend,
        rare: &Rare,
        moves: &Moves,
        base: u64,
        values: &[u16],
    ) {
        let space = rare.space;
        if self.base != base || self.plan.as_ref().is_none_or(|plan| plan.space != space) {
            *self = Self { base, words: 1, ..Self::default() };
        }
        if self.plan.as_ref().is_none_or(|plan| plan.rare_heaps != rare.heaps.len()) {
            self.plan = Some(Plan::new(backend, rare, moves));
        }
        let known = self.ranks.len().min(values.len());
        self.ranks.extend((base + known as u64..).zip(&values[known..]).map(|(heap, &value)| {
            if space.is_rare(value, heap) { BLANK } else { space.rank(value) }
        }));
        // Planes cover only the ranks that the marks have room for, so there must be room for all.
        let largest = self.ranks[known..].iter().map(|rank| rank % BLANK).max().unwrap_or(0);
        self.words = self.words.max(usize::from(largest) / 32 + 1);
    }

    /// Guesses `count` more heaps, or fewer if the next one's rank would be too large.
    pub(super) fn guess(&mut self, tuning: &Tuning, count: usize, threads: usize) -> Vec<u16> {
        let Some(plan) = &self.plan else { return Vec::new() };
        let start = self.ranks.len();
        while self.ranks.len() < start + count {
            // With two threads, the other one is verifying.
            let is_shared = threads > 2 && plan.distant_lags * self.words >= tuning.shared_marks;
            let run = Run { backend: tuning.backend, plan, is_shared, end: start + count };
            let ranks = &mut self.ranks;
            let is_done = match self.words {
                1 => run.extend::<1, 1>(ranks),
                2 => run.extend::<2, 1>(ranks),
                3 => run.extend::<3, 2>(ranks),
                4 => run.extend::<4, 2>(ranks),
                5 => run.extend::<5, 3>(ranks),
                6 => run.extend::<6, 3>(ranks),
                _ => run.extend::<8, 4>(ranks),
            };
            if is_done || self.words > 6 {
                break;
            }
            self.words += 1;
        }
        self.ranks.truncate(start + count);
        let parity = (self.base as usize + start) % 2;
        let tables = [&plan.values[parity], &plan.values[1 - parity]];
        let ranks = self.ranks[start..].iter().enumerate();
        ranks.map(|(i, &rank)| tables[i % 2][usize::from(rank as u8)]).collect()
    }
}

/// Extends the ranks with marks of `W` 32-bit words a heap, which are `Q` 64-bit words.
#[derive(Clone, Copy)]
struct Run<'a> {
    backend: Backend,
    plan: &'a Plan,
    /// Whether other threads mark the distant lags.
    is_shared: bool,
    end: usize,
}

impl Run<'_> {
    /// Adds ranks up to `end` or a little beyond. False if it stopped at a rank that needs more
    /// words.
    fn extend<const W: usize, const Q: usize>(self, ranks: &mut Vec<u16>) -> bool {
        if self.is_shared {
            return self.extend_together::<W, Q>(ranks);
        }
        let mut planes = self.plan.far.planes(ranks, W);
        while ranks.len() < self.end {
            if !self.batch::<W, Q>(
                ranks,
                &self.plan.far,
                &planes,
                &mut [[[0; LANES]; W]; BATCH / LANES],
            ) {
                return false;
            }
            planes.follow(ranks);
        }
        true
    }

    /// One thread finishes a batch, while the others mark the distant lags of the next.
    fn extend_together<const W: usize, const Q: usize>(self, ranks: &mut Vec<u16>) -> bool {
        let Plan { close, distant, .. } = self.plan;
        let mark_distant = |ranks: &[u16], planes: &Planes, at: usize| {
            let mut marks = vec![[[0; LANES]; W]; SHARED_BATCH / LANES];
            marks.par_chunks_mut(STRIPE / LANES).enumerate().for_each(|(i, stripe)| {
                distant.mark(self.backend, ranks, planes, at + i * STRIPE, stripe);
            });
            marks
        };
        let (mut planes, no_planes) = (distant.planes(ranks, W), Planes::default());
        let mut marks = mark_distant(ranks, &planes, ranks.len());
        while ranks.len() < self.end {
            let (at, next) = (ranks.len(), ranks.len() + SHARED_BATCH);
            let mut latest = ranks[at - 2 * SHARED_BATCH..].to_vec();
            let finish = |marks| self.batch::<W, Q>(&mut latest, close, &no_planes, marks);
            let is_whole;
            (is_whole, marks) = rayon::join(
                || marks.chunks_mut(BATCH / LANES).all(finish),
                || if next < self.end { mark_distant(ranks, &planes, next) } else { Vec::new() },
            );
            ranks.extend(&latest[2 * SHARED_BATCH..]);
            planes.follow(ranks);
            if !is_whole {
                return false;
            }
        }
        true
    }

    fn batch<const W: usize, const Q: usize>(
        self,
        ranks: &mut Vec<u16>,
        far: &Far,
        planes: &Planes,
        marks: &mut [[Word; W]],
    ) -> bool {
        let Self { backend, plan, .. } = self;
        let mut at = ranks.len();
        // Near lags also read the heaps of their own block, and must find nothing there.
        ranks.resize(at + BATCH, BLANK);
        far.mark(backend, ranks, planes, at, marks);
        for group in marks.chunks_exact_mut(GROUP / LANES) {
            backend.mark(ranks, at, &plan.middle, group);
            for block in group.chunks_exact_mut(1) {
                backend.mark(ranks, at, &plan.near, block);
                let Some(settled) = settle::<W, Q>(&block[0], &plan.chain) else {
                    ranks.truncate(at);
                    return false;
                };
                ranks[at..at + LANES].copy_from_slice(&settled);
                at += LANES;
            }
        }
        true
    }
}

/// Takes the mex of each heap of a block in turn, and passes its options on to the later ones.
#[inline(always)]
fn settle<const W: usize, const Q: usize>(
    marks: &[Word; W],
    chain: &[[[u64; 4]; LANES - 1]],
) -> Option<[u16; LANES]> {
    let chain = &chain[..BLANK.into()];
    let word = |w: usize, lane: usize| marks.get(w).map_or(0, |word| u64::from(word[lane]));
    let mut options: [[u64; Q]; LANES] = std::array::from_fn(|lane| {
        std::array::from_fn(|q| word(2 * q, lane) | word(2 * q + 1, lane) << 32)
    });
    let mut ranks = [0; LANES];
    for lane in 0..LANES {
        let full_above = |mex, &word: &u64| word.trailing_ones() + if word == !0 { mex } else { 0 };
        let mex = options[lane].iter().rev().fold(0, full_above) as usize;
        if mex >= 32 * W {
            return None;
        }
        ranks[lane] = mex as u16;
        for (later, given) in options[lane + 1..].iter_mut().zip(&chain[mex]) {
            later.iter_mut().zip(given).for_each(|(word, more)| *word |= more);
        }
    }
    Some(ranks)
}
