//! The *kernels*: the engine's inner loops, each with a version for every back end.

#[cfg(target_arch = "x86_64")]
#[allow(unsafe_code)]
mod avx2;
#[cfg(target_arch = "x86_64")]
#[allow(unsafe_code)]
mod avx512;
mod near;
#[cfg(target_arch = "aarch64")]
mod neon;
mod portable;
mod strip;
#[cfg(test)]
mod tests;

pub use crate::base::simd::Backend;
pub use near::{GROUP, Near};
pub use strip::{Pairs, Strip};

/// Heaps that share a vector.
pub const LANES: usize = 8;
/// Ranks are below this. It is itself the rank of a heap that offers no common option.
pub const BLANK: u16 = 256;
/// Heaps that [`Backend::mark_plane`] marks at once.
pub const STRIPE: usize = 256;
/// The totals that are sifted together, and the most splits of each at once.
pub const TILE: usize = 32;
/// See [`TILE`].
pub const CHUNK: usize = 2048;
/// The values that one table look-up of [`Backend::sift`] covers.
pub const BAND: usize = 1024;
/// The words of a bitmap that [`Backend::cover`] makes at once.
pub const COVER_WORDS: usize = 31;

/// Thirty-two ranks, as one bit each, for each of eight heaps.
pub type Word = [u32; LANES];

/// `ONE_HOT[xor][i][rank]` has bit j set when `rank` ^ `xor` is 8 i + j.
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
static ONE_HOT: [[[u8; 16]; 2]; 16] = {
    let (mut tables, mut pair) = ([[[0; 16]; 2]; 16], 0);
    while pair < 256 {
        let (xor, rank) = (pair / 16, pair % 16);
        tables[xor][(rank ^ xor) / 8][rank] = 1 << ((rank ^ xor) % 8);
        pair += 1;
    }
    tables
};

macro_rules! dispatch {
    ($backend:expr, $function:ident $(::<$size:ident>)? ($($argument:expr),*)) => {
        match $backend {
            Backend::Portable => portable::$function$(::<$size>)?($($argument),*),
            #[cfg(target_arch = "x86_64")]
            // SAFETY: the token proves every feature that these kernels are compiled with.
            Backend::Avx2(_) => unsafe { avx2::$function$(::<$size>)?($($argument),*) },
            #[cfg(target_arch = "x86_64")]
            // SAFETY: the token proves every feature of these kernels, and of those of AVX2.
            Backend::Avx512(_) => unsafe { avx512::$function$(::<$size>)?($($argument),*) },
            #[cfg(target_arch = "aarch64")]
            #[allow(unused_unsafe, reason = "some of its kernels are the portable ones")]
            // SAFETY: the token proves NEON.
            Backend::Neon(_) => unsafe { neon::$function$(::<$size>)?($($argument),*) },
        }
    };
}

/// A heap has the option `xor` ^ (the rank of the heap `distance` before it).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Lag {
    /// How far back the other heap is.
    pub distance: u32,
    /// A rank below [`BLANK`].
    pub xor: u32,
}

/// Lags with their least and greatest distance, so that one bounds check serves them all.
#[derive(Clone, Debug)]
#[cfg_attr(not(target_arch = "x86_64"), allow(dead_code))]
pub struct Lags {
    lags: Vec<Lag>,
    nearest: usize,
    reach: usize,
}

impl FromIterator<Lag> for Lags {
    fn from_iter<I: IntoIterator<Item = Lag>>(lags: I) -> Self {
        let lags: Vec<_> = lags.into_iter().collect();
        let distances = lags.iter().map(|lag| lag.distance as usize);
        let nearest = distances.clone().min().unwrap_or(usize::MAX);
        Self { nearest, reach: distances.max().unwrap_or(0), lags }
    }
}

#[allow(unsafe_code)]
impl Backend {
    /// Adds the options that `lags` give to the heaps from `ranks[at]` on, eight heaps a block.
    /// Options of 32 `W` and above are left out.
    #[inline]
    pub fn mark<const W: usize>(
        self,
        ranks: &[u16],
        at: usize,
        lags: &Lags,
        blocks: &mut [[Word; W]],
    ) {
        dispatch!(self, mark::<W>(ranks, at, lags, blocks));
    }

    /// Gives a group of heaps their `ranks`, from the `marks` of that group and the next, to which it
    /// adds the near options. It says how many heaps it settled, and stops before a block with a rank
    /// of `bound` or more. That is at most 32 `W`.
    #[inline]
    pub fn settle<const W: usize>(
        self,
        near: &Near,
        bound: usize,
        marks: &mut [[Word; W]],
        ranks: &mut [u16; GROUP],
    ) -> usize {
        dispatch!(self, settle::<W>(near, bound, marks, ranks))
    }

    /// Whether [`Backend::mark_plane`] is the faster way to mark.
    pub fn has_shuffles(self) -> bool {
        self != Self::Portable
    }

    /// Like [`Backend::mark`], for the heaps from `plane[at]` on and the low four bits of ranks.
    /// A byte of the plane is such a rank, or 0x80 for none. Option 8 i + j is bit j of `marks[i]`.
    #[inline]
    pub fn mark_plane(self, plane: &[u8], at: usize, lags: &Lags, marks: &mut [[u8; STRIPE]; 2]) {
        dispatch!(self, mark_plane(plane, at, lags, marks));
    }

    /// The last index at which `a` ^ `b` is `target`. The slices have one length.
    #[inline]
    pub fn find_xor(self, a: &[u16], b: &[u16], target: u16) -> Option<usize> {
        dispatch!(self, find_xor(a, b, target))
    }

    /// Adds to the set `found`, of 64 values a word, each value at which `stamps` is `stamp`.
    #[inline]
    pub fn collect(self, stamps: &[u8], stamp: u8, found: &mut [u64]) {
        dispatch!(self, collect(stamps, stamp, found));
    }

    /// Roughly the cycles that [`Backend::sift`] takes for a pair, and the more for each band.
    pub fn sift_cycles(self) -> (f32, f32) {
        match self {
            Self::Portable => (3.0, 0.0),
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(_) => (0.35, 0.3),
            #[cfg(target_arch = "x86_64")]
            Self::Avx512(_) => (0.12, 0.03),
            // Counted from its instructions, and not timed.
            #[cfg(target_arch = "aarch64")]
            Self::Neon(_) => (0.25, 0.2),
        }
    }

    /// The horizon of a sift is a multiple of this.
    pub(super) fn horizon_step(self) -> usize {
        match self {
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(_) => avx2::TABLE,
            _ => BAND,
        }
    }

    /// Overwrites the start of a strip.
    pub fn fill(self, strip: &mut Strip, values: &[u16]) {
        dispatch!(self, fill(strip, values));
    }

    /// Lists in `new`, and counts, each xor of a pair that is below `horizon` and not in the set
    /// `found`. The set has room for the values below the horizon, and for every xor.
    #[inline]
    pub fn sift(self, pairs: Pairs, found: &[u64], horizon: usize, new: &mut Strip) -> usize {
        dispatch!(self, sift(pairs, found, horizon, new))
    }

    /// Adds `step` to `counts` wherever `a` ^ `b` is `target`. The slices have one length.
    pub fn count_xor(self, a: &[u16], b: &[u16], target: u16, step: i16, counts: &mut [i16]) {
        dispatch!(self, count_xor(a, b, target, step, counts));
    }

    /// The union of stretches of `bitmap`, each a fixed number of bits long.
    ///
    /// For each `s`, and each `offset` in `offsets[s]`, a stretch starts `s` bits before the
    /// byte `offset + 8`.
    pub fn cover(self, bitmap: &[u8], offsets: &[Vec<u32>; 8]) -> [u64; COVER_WORDS] {
        dispatch!(self, cover(bitmap, offsets))
    }
}
