//! Marks the options that far lags give, a whole stripe of heaps at once.
//!
//! Where the CPU has byte shuffles, the recent ranks are also kept as *planes*: one for each high
//! hexadecimal digit, holding the low digit. A shuffle then marks eight ranks for 32 heaps, which
//! is about three times the rate of [`Backend::mark`].

use std::ops::Range;

use crate::heap::grundy::octal::kernel::{Backend, LANES, Lag, Lags, STRIPE, Word};

/// Lags are taken this many at a time, so that the ranks that they read stay in the cache.
const TILE: usize = 64;
/// Planes pay for their upkeep with this many lags, and reach back no further than this.
const LEAST_LAGS: usize = 32;
const PLANE_REACH: u32 = 1 << 16;

#[derive(Clone)]
pub(super) struct Far {
    tiles: Vec<Lags>,
    /// The lags that use planes, by the high digit of their xor. Empty if none do.
    by_digit: Vec<Lags>,
    reach: usize,
}

/// The planes of the ranks from index `start` on.
#[derive(Default)]
pub(super) struct Planes {
    start: usize,
    planes: Vec<Vec<u8>>,
}

impl Planes {
    /// Takes in the ranks that have been added.
    pub(super) fn follow(&mut self, ranks: &[u16]) {
        for (digit, plane) in (0..).zip(&mut self.planes) {
            let fresh = ranks[self.start + plane.len()..].iter();
            // A shuffle turns an index with its top bit set into zero.
            plane.extend(fresh.map(|rank| if rank >> 4 == digit { rank & 15 } else { 0x80 } as u8));
        }
    }
}

impl Far {
    /// From lags in order of distance.
    pub(super) fn new(lags: &[Lag], use_planes: bool) -> Self {
        let close = lags.partition_point(|lag| lag.distance < PLANE_REACH);
        let (close, rest) =
            lags.split_at(if use_planes && close >= LEAST_LAGS { close } else { 0 });
        let with_digit =
            |digit| close.iter().copied().filter(|lag| lag.xor >> 4 == digit).collect();
        Self {
            tiles: rest.chunks(TILE).map(|tile| tile.iter().copied().collect()).collect(),
            by_digit: close.iter().take(1).flat_map(|_| (0..16).map(with_digit)).collect(),
            reach: close.last().map_or(0, |lag| lag.distance as usize),
        }
    }

    /// The planes that the heaps after `ranks` need, for marks of `words` words.
    pub(super) fn planes(&self, ranks: &[u16], words: usize) -> Planes {
        let count = if self.by_digit.is_empty() { 0 } else { 2 * words };
        let mut planes =
            Planes { start: ranks.len() - self.reach, planes: vec![Vec::new(); count] };
        planes.follow(ranks);
        planes
    }

    /// Adds to the marks of the stripe of heaps from `ranks[at]` on. Of the options that come from
    /// planes, it adds those whose high digit is below `digits`. It gives the digit below which all the
    /// options are marked.
    pub(super) fn mark<const W: usize>(
        &self,
        backend: Backend,
        (ranks, planes): (&[u16], &Planes),
        at: usize,
        digits: usize,
        marks: &mut [[Word; W]],
    ) -> usize {
        self.tiles.iter().for_each(|tile| backend.mark(ranks, at, tile, marks));
        if planes.planes.is_empty() {
            return 2 * W;
        }
        self.mark_digits(backend, planes, at, 0..digits, marks);
        digits
    }

    /// Adds the options from planes that have one of these high `digits`.
    pub(super) fn mark_digits<const W: usize>(
        &self,
        backend: Backend,
        planes: &Planes,
        at: usize,
        digits: Range<usize>,
        marks: &mut [[Word; W]],
    ) {
        let mut stripe = [[[[0; STRIPE]; 2]; 2]; W];
        // One plane at a time, as that fits the first-level cache.
        for (source, plane) in planes.planes.iter().enumerate() {
            for digit in digits.clone() {
                let bytes = &mut stripe.as_flattened_mut()[digit];
                backend.mark_plane(plane, at - planes.start, &self.by_digit[source ^ digit], bytes);
            }
        }
        for w in digits.start / 2..digits.end.div_ceil(2) {
            let [[a, b], [c, d]] = &stripe[w];
            let words: [u32; STRIPE] =
                std::array::from_fn(|i| u32::from_le_bytes([a[i], b[i], c[i], d[i]]));
            for (block, more) in marks.iter_mut().zip(words.as_chunks::<LANES>().0) {
                block[w] = std::array::from_fn(|lane| block[w][lane] | more[lane]);
            }
        }
    }
}
