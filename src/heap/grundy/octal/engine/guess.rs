//! Guesses that each heap is common: its value is then the least common value that is no option.
//!
//! Every common option pairs a rare heap with a heap a fixed distance back, so the options of many
//! heaps are marked together. With many rare heaps the marking dominates. With few, it is the
//! chain from each value to the next.

use rayon::prelude::*;

use super::far::{Far, Planes};
use super::rare::Rare;
use crate::heap::grundy::octal::kernel::{
    BLANK, Backend, GROUP, LANES, Lag, Lags, Near, STRIPE, Word,
};
use crate::heap::grundy::octal::moves::Moves;
use crate::heap::grundy::octal::space::Space;
use crate::heap::grundy::octal::tuning::Tuning;

/// Lags from this distance up are marked for a batch of heaps at once, and nearer ones for a group.
const BATCH: usize = STRIPE;
/// When threads share the marking, they work a batch ahead, and batches are this long.
const SHARED_BATCH: usize = 512;
const MOST_WORDS: usize = BLANK as usize / 32;
/// Ranks that no lag reads any more are dropped when there are this many, and as many as the others.
const SPARE_RANKS: u64 = 1 << 15;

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
    words: usize,
    /// The lags that are nearer than a group: as they are, and as tables for marks of `words` words.
    nearest: Lags,
    near: Near,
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

        let distant = between(2 * SHARED_BATCH, usize::MAX);
        Self {
            space,
            rare_heaps: rare.heaps.len(),
            words: 0,
            nearest: between(1, GROUP).iter().copied().collect(),
            near: Near::default(),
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

/// The words of marks that have room for a rank. Seven would gain too little for their code.
fn words_for(rank: u16) -> usize {
    match usize::from(rank) / 32 + 1 {
        words @ ..=6 => words,
        _ => MOST_WORDS,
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

    /// May forget the heaps that are more than `reach` before `heap`.
    pub(super) fn trim(&mut self, heap: u64, reach: usize) {
        let kept = reach.max(2 * SHARED_BATCH) as u64;
        let spare = heap.saturating_sub(self.base + kept).min(self.ranks.len() as u64);
        if spare >= kept.max(SPARE_RANKS) {
            self.ranks.drain(..spare as usize);
            self.base += spare;
        }
    }

    /// The part that grows with the reach.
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
        let reach = (rare.last() as usize + moves.longest).max(2 * SHARED_BATCH);
        let first = base + values.len().saturating_sub(reach) as u64;
        let is_usable = (self.base..=self.base + self.ranks.len() as u64).contains(&first);
        if !is_usable || self.plan.as_ref().is_none_or(|plan| plan.space != space) {
            *self = Self { base: first, words: 1, ..Self::default() };
        }
        if self.plan.as_ref().is_none_or(|plan| plan.rare_heaps != rare.heaps.len()) {
            self.plan = Some(Plan::new(backend, rare, moves));
        }
        let known = self.ranks.len();
        let next = self.base + known as u64;
        self.ranks.extend((next..).zip(&values[(next - base) as usize..]).map(|(heap, &value)| {
            if space.is_rare(value, heap) { BLANK } else { space.rank(value) }
        }));
        // Planes cover only the ranks that the marks have room for, so there must be room for all.
        let largest = self.ranks[known..].iter().map(|rank| rank % BLANK).max().unwrap_or(0);
        self.words = self.words.max(words_for(largest));
    }

    /// Guesses `count` more heaps, or fewer if the next one's rank would be too large.
    pub(super) fn guess(&mut self, tuning: &Tuning, count: usize, threads: usize) -> Vec<u16> {
        let Some(plan) = &mut self.plan else { return Vec::new() };
        let start = self.ranks.len();
        while self.ranks.len() < start + count {
            if std::mem::replace(&mut plan.words, self.words) != self.words {
                plan.near = Near::new(&plan.nearest, self.words);
            }
            // With two threads, the other one is verifying.
            let is_shared = threads > 2 && plan.distant_lags * self.words >= tuning.shared_marks;
            let run = Run { backend: tuning.backend, plan, is_shared, end: start + count };
            let ranks = &mut self.ranks;
            let is_done = match self.words {
                1 => run.extend::<1>(ranks),
                2 => run.extend::<2>(ranks),
                3 => run.extend::<3>(ranks),
                4 => run.extend::<4>(ranks),
                5 => run.extend::<5>(ranks),
                6 => run.extend::<6>(ranks),
                _ => run.extend::<MOST_WORDS>(ranks),
            };
            if is_done || self.words == MOST_WORDS {
                break;
            }
            self.words = words_for(32 * self.words as u16);
        }
        self.ranks.truncate(start + count);
        let parity = (self.base as usize + start) % 2;
        let tables = [&plan.values[parity], &plan.values[1 - parity]];
        let ranks = self.ranks[start..].iter().enumerate();
        ranks.map(|(i, &rank)| tables[i % 2][usize::from(rank as u8)]).collect()
    }
}

/// Extends the ranks with marks of `W` 32-bit words a heap.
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
    fn extend<const W: usize>(self, ranks: &mut Vec<u16>) -> bool {
        if self.is_shared {
            return self.extend_together::<W>(ranks);
        }
        let mut planes = self.plan.far.planes(ranks, W);
        while ranks.len() < self.end {
            if !self.batch::<W>(ranks, &self.plan.far, &planes, &[]) {
                return false;
            }
            planes.follow(ranks);
        }
        true
    }

    /// One thread finishes a batch, while the others mark the distant lags of the next.
    fn extend_together<const W: usize>(self, ranks: &mut Vec<u16>) -> bool {
        let Plan { close, distant, .. } = self.plan;
        let mark_distant = |ranks: &[u16], planes: &Planes, at: usize| {
            let mut marks = vec![[[0; LANES]; W]; SHARED_BATCH / LANES];
            marks.par_chunks_mut(STRIPE / LANES).enumerate().for_each(|(i, stripe)| {
                distant.mark(self.backend, (ranks, planes), at + i * STRIPE, 2 * W, stripe);
            });
            marks
        };
        let (mut planes, no_planes) = (distant.planes(ranks, W), Planes::default());
        let mut marks = mark_distant(ranks, &planes, ranks.len());
        while ranks.len() < self.end {
            let (at, next) = (ranks.len(), ranks.len() + SHARED_BATCH);
            let mut latest = ranks[at - 2 * SHARED_BATCH..].to_vec();
            let finish = |marks| self.batch::<W>(&mut latest, close, &no_planes, marks);
            let is_whole;
            (is_whole, marks) = rayon::join(
                || marks.chunks(BATCH / LANES).all(finish),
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

    /// Adds a batch of ranks, whose heaps have the options in `known` besides those of the lags here.
    fn batch<const W: usize>(
        self,
        ranks: &mut Vec<u16>,
        far: &Far,
        planes: &Planes,
        known: &[[Word; W]],
    ) -> bool {
        let (Self { backend, plan, .. }, start) = (self, ranks.len());
        // The last group passes options on past the batch.
        let mut marks = [[[0; LANES]; W]; (BATCH + GROUP) / LANES];
        marks[..known.len()].copy_from_slice(known);
        ranks.resize(start + BATCH, BLANK);
        // Large ranks are scarce, so options above those of the last batch are marked only if needed.
        let largest =
            ranks[start - BATCH..start].iter().map(|rank| rank % BLANK).max().unwrap_or(0);
        let digits = usize::from(largest) / 16 + 1;
        let mut digits =
            far.mark(backend, (ranks, planes), start, digits, &mut marks[..BATCH / LANES]);
        // These find the heaps before the batch, since those in it are still blank.
        backend.mark(ranks, start, &plan.nearest, &mut marks[..GROUP / LANES]);
        for at in (start..start + BATCH).step_by(GROUP) {
            let block = (at - start) / LANES;
            backend.mark(ranks, at, &plan.middle, &mut marks[block..][..GROUP / LANES]);
            loop {
                let group = &mut ranks[at..].as_chunks_mut().0[0];
                match backend.settle(&plan.near, 16 * digits, &mut marks[block..], group) {
                    GROUP => break,
                    settled if digits == 2 * W => {
                        ranks.truncate(at + settled);
                        return false;
                    }
                    _ => far.mark_digits(backend, planes, start, digits..digits + 1, &mut marks),
                }
                digits += 1;
            }
        }
        true
    }
}
