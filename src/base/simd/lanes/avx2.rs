//! Lanes for AVX2: 32 bytes in a register, and a table look-up in one instruction.
//!
//! [`Registers`] is private, and is handed out only by a proof of AVX2. So its methods run only on
//! a CPU that has it.

#![allow(unsafe_code)]

use std::arch::x86_64::*;

use super::{Lanes, Routine};
use crate::base::simd::Avx2;

impl Avx2 {
    pub(super) fn run<R: Routine>(self, routine: R) -> R::Output {
        self.run_with::<R, Registers<2>>(routine)
    }

    /// With long vectors that the caller has its own proof for.
    pub(super) fn run_with<R: Routine, Long: Lanes>(self, routine: R) -> R::Output {
        routine.run::<Registers<1>, Long>()
    }
}

#[derive(Clone, Copy)]
struct Registers<const REGISTERS: usize>([__m256i; REGISTERS]);

/// The vector whose register `$i` is `$register`, an expression that reads no memory by pointer.
macro_rules! registers {
    ($i:pat => $register:expr) => {{
        // SAFETY: the CPU has AVX2, which is all that these intrinsics ask.
        unsafe {
            let mut registers = [_mm256_setzero_si256(); REGISTERS];
            for index in 0..REGISTERS {
                let $i = index;
                registers[index] = $register;
            }
            Self(registers)
        }
    }};
}

impl<const REGISTERS: usize> Lanes for Registers<REGISTERS> {
    const COUNT: usize = 32 * REGISTERS;

    fn enter<T>(work: impl FnOnce() -> T) -> T {
        #[target_feature(enable = "avx2,bmi1,popcnt")]
        fn with_features<T>(work: impl FnOnce() -> T) -> T {
            work()
        }
        // SAFETY: the token that handed out this type proves each of these features.
        unsafe { with_features(work) }
    }

    #[inline(always)]
    fn splat(byte: u8) -> Self {
        registers!(_ => _mm256_set1_epi8(byte.cast_signed()))
    }

    #[inline(always)]
    fn load(bytes: &[u8]) -> Self {
        let bytes = &bytes[..Self::COUNT];
        // SAFETY: the slice is as long as the vector, for which any bits are valid.
        Self(unsafe { bytes.as_ptr().cast::<[__m256i; REGISTERS]>().read_unaligned() })
    }

    #[inline(always)]
    fn store(self, bytes: &mut [u8]) {
        let start = bytes[..Self::COUNT].as_mut_ptr();
        // SAFETY: the slice is as long as the vector.
        unsafe { start.cast::<[__m256i; REGISTERS]>().write_unaligned(self.0) }
    }

    #[inline(always)]
    fn and(self, other: Self) -> Self {
        registers!(i => _mm256_and_si256(self.0[i], other.0[i]))
    }

    #[inline(always)]
    fn or(self, other: Self) -> Self {
        registers!(i => _mm256_or_si256(self.0[i], other.0[i]))
    }

    #[inline(always)]
    fn without(self, other: Self) -> Self {
        registers!(i => _mm256_andnot_si256(other.0[i], self.0[i]))
    }

    #[inline(always)]
    fn wrapping_add(self, other: Self) -> Self {
        registers!(i => _mm256_add_epi8(self.0[i], other.0[i]))
    }

    #[inline(always)]
    fn equals(self, other: Self) -> Self {
        registers!(i => _mm256_cmpeq_epi8(self.0[i], other.0[i]))
    }

    #[inline(always)]
    fn exceeds(self, other: Self) -> Self {
        registers!(i => _mm256_cmpgt_epi8(self.0[i], other.0[i]))
    }

    #[inline(always)]
    fn nibbles(self) -> [Self; 2] {
        let shifted = registers!(i => _mm256_srli_epi16::<4>(self.0[i]));
        [self.and(Self::splat(15)), shifted.and(Self::splat(15))]
    }

    #[inline(always)]
    fn look_up(self, table: &[u8; 16]) -> Self {
        // SAFETY: the CPU has AVX2, and the table has the 16 bytes that are read.
        let table = unsafe { _mm256_broadcastsi128_si256(_mm_loadu_si128(table.as_ptr().cast())) };
        registers!(i => _mm256_shuffle_epi8(table, self.0[i]))
    }

    #[inline(always)]
    fn reversed(self) -> Self {
        // A shuffle reverses each half of a register, and a permutation swaps the halves.
        const HIGH: i64 = 0x0001_0203_0405_0607;
        const LOW: i64 = 0x0809_0a0b_0c0d_0e0f;
        registers!(i => _mm256_permute4x64_epi64::<0b01_00_11_10>(_mm256_shuffle_epi8(
            self.0[REGISTERS - 1 - i],
            _mm256_set_epi64x(HIGH, LOW, HIGH, LOW),
        )))
    }

    #[inline(always)]
    fn bits(self) -> u64 {
        let mut bits = 0;
        for i in 0..REGISTERS {
            // SAFETY: the CPU has AVX2.
            let tops = unsafe { _mm256_movemask_epi8(self.0[i]) };
            bits |= u64::from(tops.cast_unsigned()) << (32 * i);
        }
        bits
    }
}
