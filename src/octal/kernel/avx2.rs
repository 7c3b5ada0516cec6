//! The kernels for x86-64 CPUs with AVX2.

use std::arch::x86_64::*;

use bytemuck::cast;

use super::{COVER_WORDS, LANES, Lags, STRIPE, Targets, Word, portable};
use crate::simd::Avx2;

impl Avx2 {
    #[inline]
    pub(super) fn mark<const W: usize>(
        self,
        ranks: &[u16],
        at: usize,
        lags: &Lags,
        blocks: &mut [[Word; W]],
    ) {
        // SAFETY: `self` proves AVX2.
        unsafe { mark(ranks, at, lags, blocks) }
    }

    #[inline]
    pub(super) fn mark_plane(
        self,
        plane: &[u8],
        at: usize,
        lags: &Lags,
        marks: &mut [[u8; STRIPE]; 2],
    ) {
        // SAFETY: `self` proves AVX2.
        unsafe { mark_plane(plane, at, lags, marks) }
    }

    #[inline]
    pub(super) fn find_xor(self, a: &[u16], b: &[u16], target: u16) -> Option<usize> {
        // SAFETY: `self` proves AVX2.
        unsafe { find_xor(a, b, target) }
    }

    #[inline]
    pub(super) fn find_any_xor(self, a: &[u16], b: &[u16], targets: &Targets) -> Option<usize> {
        // SAFETY: `self` proves AVX2.
        unsafe { find_any_xor(a, b, targets) }
    }

    pub(super) fn count_xor(
        self,
        a: &[u16],
        b: &[u16],
        target: u16,
        step: i16,
        counts: &mut [i16],
    ) {
        // SAFETY: `self` proves AVX2.
        unsafe { count_xor(a, b, target, step, counts) }
    }

    pub(super) fn cover(self, bitmap: &[u8], offsets: &[Vec<u32>; 8]) -> [u64; COVER_WORDS] {
        // SAFETY: `self` proves AVX2.
        unsafe { cover(bitmap, offsets) }
    }
}

#[target_feature(enable = "avx2")]
fn mark<const W: usize>(ranks: &[u16], at: usize, lags: &Lags, blocks: &mut [[Word; W]]) {
    // As many blocks at once as the registers hold, to share the work of reading a lag.
    let grouped = match W {
        1 | 2 => mark_groups::<W, 4>(ranks, at, lags, blocks),
        3 | 4 => mark_groups::<W, 2>(ranks, at, lags, blocks),
        _ => 0,
    };
    mark_groups::<W, 1>(ranks, at + LANES * grouped, lags, &mut blocks[grouped..]);
}

/// Marks whole groups of `B` blocks, and returns how many blocks that was.
#[inline]
#[target_feature(enable = "avx2")]
fn mark_groups<const W: usize, const B: usize>(
    ranks: &[u16],
    at: usize,
    lags: &Lags,
    blocks: &mut [[Word; W]],
) -> usize {
    let groups = blocks.as_chunks_mut::<B>().0;
    let (least, most) = (lags.nearest, lags.reach);
    assert!(most <= at && at + groups.len() * B * LANES <= ranks.len().saturating_add(least));
    let one = _mm256_set1_epi32(1);
    for (index, group) in groups.iter_mut().enumerate() {
        let mut words = group.map(|block| block.map(cast::<Word, __m256i>));
        for lag in &lags.lags {
            let xor = _mm256_set1_epi32(lag.xor as i32);
            for (block, words) in words.iter_mut().enumerate() {
                let start = at + (index * B + block) * LANES - lag.distance as usize;
                // SAFETY: every distance is between `least` and `most`, so by the assertion the
                // eight ranks from `start` are inside `ranks`.
                let source = unsafe { _mm_loadu_si128(ranks.as_ptr().add(start).cast()) };
                let options = _mm256_xor_si256(_mm256_cvtepu16_epi32(source), xor);
                for (w, word) in words.iter_mut().enumerate() {
                    // A shift by 32 or more gives zero, which sorts the options into their words.
                    let shift = _mm256_xor_si256(options, _mm256_set1_epi32(32 * w as i32));
                    *word = _mm256_or_si256(*word, _mm256_sllv_epi32(one, shift));
                }
            }
        }
        *group = words.map(|block| block.map(cast::<__m256i, Word>));
    }
    groups.len() * B
}

/// `ONE_HOT[xor][i][rank]` has bit j set when `rank` ^ `xor` is 8 i + j.
pub(super) static ONE_HOT: [[[u8; 16]; 2]; 16] = {
    let (mut tables, mut pair) = ([[[0; 16]; 2]; 16], 0);
    while pair < 256 {
        let (xor, rank) = (pair / 16, pair % 16);
        tables[xor][(rank ^ xor) / 8][rank] = 1 << ((rank ^ xor) % 8);
        pair += 1;
    }
    tables
};

#[target_feature(enable = "avx2")]
fn mark_plane(plane: &[u8], at: usize, lags: &Lags, marks: &mut [[u8; STRIPE]; 2]) {
    assert!(lags.reach <= at && at + STRIPE <= plane.len().saturating_add(lags.nearest));
    // The registers hold the marks of this many heaps.
    const PART: usize = 128;
    let [lows, highs] = marks.each_mut().map(|bytes| bytes.as_chunks_mut::<PART>().0);
    for (at, low_bytes, high_bytes) in itertools::izip!((at..).step_by(PART), lows, highs) {
        let [mut low, mut high] = [*low_bytes, *high_bytes].map(cast::<_, [__m256i; PART / 32]>);
        for lag in &lags.lags {
            let tables = &ONE_HOT[lag.xor as usize % 16];
            let [to_low, to_high] = [0, 1].map(|i| _mm256_broadcastsi128_si256(cast(tables[i])));
            for i in 0..PART / 32 {
                let start = at - lag.distance as usize + 32 * i;
                // SAFETY: every distance is between `nearest` and `reach`, so by the assertion the
                // 32 bytes from `start` are inside `plane`.
                let ranks = unsafe { _mm256_loadu_si256(plane.as_ptr().add(start).cast()) };
                low[i] = _mm256_or_si256(low[i], _mm256_shuffle_epi8(to_low, ranks));
                high[i] = _mm256_or_si256(high[i], _mm256_shuffle_epi8(to_high, ranks));
            }
        }
        (*low_bytes, *high_bytes) = (cast(low), cast(high));
    }
}

#[target_feature(enable = "avx2")]
fn find_xor(a: &[u16], b: &[u16], target: u16) -> Option<usize> {
    let wanted = _mm256_set1_epi16(target as i16);
    let equal = |xor| _mm256_cmpeq_epi16(xor, wanted);
    find(a, b, |x, y| _mm256_packs_epi16(equal(x), equal(y)), |xor| xor == target)
}

#[target_feature(enable = "avx2")]
fn find_any_xor(a: &[u16], b: &[u16], targets: &Targets) -> Option<usize> {
    let tables = targets.digits.map(|table| _mm256_broadcastsi128_si256(cast(table)));
    let (low_byte, digit) = (_mm256_set1_epi16(0xff), _mm256_set1_epi8(15));
    // Each digit looks up the targets that have it. One that survives all three is a suspect.
    let suspects = |x, y| {
        let low = _mm256_packus_epi16(_mm256_and_si256(x, low_byte), _mm256_and_si256(y, low_byte));
        let high = _mm256_packus_epi16(_mm256_srli_epi16::<8>(x), _mm256_srli_epi16::<8>(y));
        let having = |table, digits| _mm256_shuffle_epi8(table, _mm256_and_si256(digits, digit));
        let lowest = _mm256_and_si256(
            having(tables[0], low),
            having(tables[1], _mm256_srli_epi16::<4>(low)),
        );
        _mm256_and_si256(lowest, having(tables[2], high))
    };
    find(a, b, suspects, |xor| targets.contains(xor))
}

/// The last index whose xor `is_target`. `suspects` packs two vectors of xors into one of bytes,
/// which are not zero at any target.
#[inline]
#[target_feature(enable = "avx2")]
fn find(
    a: &[u16],
    b: &[u16],
    suspects: impl Fn(__m256i, __m256i) -> __m256i,
    is_target: impl Fn(u16) -> bool,
) -> Option<usize> {
    assert_eq!(a.len(), b.len());
    let ((head, a_blocks), (_, b_blocks)) = (a.as_rchunks::<64>(), b.as_rchunks::<64>());
    let (Some(a_first), Some(b_first)) = (a.first_chunk(), b.first_chunk()) else {
        return a.iter().zip(b).rposition(|(a, b)| is_target(a ^ b));
    };
    let halves = |a: &[u16; 64], b: &[u16; 64]| {
        let (a, b): ([__m256i; 4], [__m256i; 4]) = (cast(*a), cast(*b));
        let xor = |i: usize| _mm256_xor_si256(a[i], b[i]);
        [suspects(xor(0), xor(1)), suspects(xor(2), xor(3))]
    };
    // The last block to be looked at overlaps the one before it.
    let blocks =
        a_blocks.iter().zip(b_blocks).enumerate().map(|(i, pair)| (head.len() + 64 * i, pair));
    let mut blocks = blocks.rev();
    let mut first_block = Some((0, (a_first, b_first)));
    while let Some((start, (a, b))) = blocks.next().or_else(|| first_block.take()) {
        let [first, second] = halves(a, b);
        let either = _mm256_or_si256(first, second);
        if _mm256_testz_si256(either, either) != 0 {
            continue;
        }
        // Packing interleaves the 128-bit lanes of its two inputs.
        let bits = |half| {
            let ordered = _mm256_permute4x64_epi64::<0b11_01_10_00>(half);
            !_mm256_movemask_epi8(_mm256_cmpeq_epi8(ordered, _mm256_setzero_si256())) as u32
        };
        let mut left = u64::from(bits(second)) << 32 | u64::from(bits(first));
        while let Some(bit) = left.checked_ilog2() {
            if is_target(a[bit as usize] ^ b[bit as usize]) {
                return Some(start + bit as usize);
            }
            left ^= 1 << bit;
        }
    }
    None
}

#[target_feature(enable = "avx2")]
fn count_xor(a: &[u16], b: &[u16], target: u16, step: i16, counts: &mut [i16]) {
    portable::count_xor(a, b, target, step, counts);
}

#[target_feature(enable = "avx2")]
fn cover(bitmap: &[u8], offsets: &[Vec<u32>; 8]) -> [u64; COVER_WORDS] {
    let mut unions = [[0; COVER_WORDS + 1]; 8];
    for (union, offsets) in unions.iter_mut().zip(offsets) {
        let mut vectors = [_mm256_setzero_si256(); 8];
        for &offset in offsets {
            let stretch = bitmap[offset as usize..][..256].as_chunks::<32>().0;
            for (vector, bytes) in vectors.iter_mut().zip(stretch) {
                *vector = _mm256_or_si256(*vector, cast(*bytes));
            }
        }
        *union = cast(vectors);
    }
    portable::shift_together(&unions)
}
