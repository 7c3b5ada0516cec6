//! The kernels that dominate games with many rare heaps, for x86-64 CPUs with AVX-512. The others
//! are those of AVX2, which `Avx512` dereferences to.

use std::arch::x86_64::*;

use bytemuck::cast;

use super::avx2::ONE_HOT;
use super::{COVER_WORDS, Lags, STRIPE, portable};
use crate::simd::Avx512;

impl Avx512 {
    #[inline]
    pub(super) fn mark_plane(
        self,
        plane: &[u8],
        at: usize,
        lags: &Lags,
        marks: &mut [[u8; STRIPE]; 2],
    ) {
        // SAFETY: `self` proves AVX-512.
        unsafe { mark_plane(plane, at, lags, marks) }
    }

    pub(super) fn count_xor(
        self,
        a: &[u16],
        b: &[u16],
        target: u16,
        step: i16,
        counts: &mut [i16],
    ) {
        // SAFETY: `self` proves AVX-512.
        unsafe { count_xor(a, b, target, step, counts) }
    }

    pub(super) fn cover(self, bitmap: &[u8], offsets: &[Vec<u32>; 8]) -> [u64; COVER_WORDS] {
        // SAFETY: `self` proves AVX-512.
        unsafe { cover(bitmap, offsets) }
    }
}

#[target_feature(enable = "avx512bw,avx512vbmi")]
fn mark_plane(plane: &[u8], at: usize, lags: &Lags, marks: &mut [[u8; STRIPE]; 2]) {
    let [mut low, mut high] = marks.map(cast::<_, [__m512i; STRIPE / 64]>);
    for lag in &lags.lags {
        let tables = &ONE_HOT[lag.xor as usize % 16];
        let [to_low, to_high] = [0, 1].map(|i| _mm512_broadcast_i32x4(cast(tables[i])));
        let ranks = plane[at - lag.distance as usize..][..STRIPE].as_chunks::<64>().0;
        for i in 0..STRIPE / 64 {
            low[i] = _mm512_or_si512(low[i], _mm512_shuffle_epi8(to_low, cast(ranks[i])));
            high[i] = _mm512_or_si512(high[i], _mm512_shuffle_epi8(to_high, cast(ranks[i])));
        }
    }
    *marks = [cast(low), cast(high)];
}

#[target_feature(enable = "avx512bw,avx512vbmi")]
fn count_xor(a: &[u16], b: &[u16], target: u16, step: i16, counts: &mut [i16]) {
    portable::count_xor(a, b, target, step, counts);
}

#[target_feature(enable = "avx512bw,avx512vbmi")]
fn cover(bitmap: &[u8], offsets: &[Vec<u32>; 8]) -> [u64; COVER_WORDS] {
    let mut unions = [[0; COVER_WORDS + 1]; 8];
    for (union, offsets) in unions.iter_mut().zip(offsets) {
        let mut vectors = [_mm512_setzero_si512(); 4];
        for &offset in offsets {
            for (vector, more) in vectors.iter_mut().zip(stretch(bitmap, offset as usize)) {
                *vector = _mm512_or_si512(*vector, more);
            }
        }
        *union = cast(vectors);
    }
    portable::shift_together(&unions)
}

/// The 256 bytes from `at`. A load that straddles two cache lines is slow, so whole lines are
/// loaded and moved into place. In `mark_plane` that does not pay, as it has shuffles enough.
#[inline]
#[target_feature(enable = "avx512bw,avx512vbmi")]
fn stretch(bytes: &[u8], at: usize) -> [__m512i; 4] {
    let skew = (bytes.as_ptr().addr() + at) % 64;
    let Some(lines) = bytes.get(at.wrapping_sub(skew)..).and_then(<[u8]>::first_chunk::<320>)
    else {
        return bytemuck::pod_read_unaligned(&bytes[at..][..256]);
    };
    let lines: [__m512i; 5] = cast(*lines);
    let lanes: [u8; 64] = std::array::from_fn(|lane| lane as u8);
    let places = _mm512_add_epi8(cast(lanes), _mm512_set1_epi8(skew as i8));
    let join = |i: usize| _mm512_permutex2var_epi8(lines[i], places, lines[i + 1]);
    [join(0), join(1), join(2), join(3)]
}
