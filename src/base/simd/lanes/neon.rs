//! Lanes for NEON: 16 bytes in a register, and a table look-up in one instruction.
//!
//! [`Registers`] is private, and is handed out only by a proof of NEON. So its methods run only on
//! a CPU that has it.

#![allow(unsafe_code)]

use std::arch::aarch64::*;

use super::{Lanes, Routine};
use crate::base::simd::Neon;

impl Neon {
    pub(super) fn run<R: Routine>(self, routine: R) -> R::Output {
        routine.run::<Registers<2>, Registers<4>>()
    }
}

#[derive(Clone, Copy)]
struct Registers<const REGISTERS: usize>([uint8x16_t; REGISTERS]);

/// The vector whose register `$i` is `$register`, an expression that reads no memory by pointer.
macro_rules! registers {
    ($i:pat => $register:expr) => {
        // SAFETY: the CPU has NEON, which is all that these intrinsics ask.
        Self(std::array::from_fn(|$i| unsafe { $register }))
    };
}

impl<const REGISTERS: usize> Lanes for Registers<REGISTERS> {
    const COUNT: usize = 16 * REGISTERS;

    /// Every function may use NEON on these targets.
    #[inline(never)]
    fn enter<T>(work: impl FnOnce() -> T) -> T {
        work()
    }

    #[inline(always)]
    fn splat(byte: u8) -> Self {
        registers!(_ => vdupq_n_u8(byte))
    }

    #[inline(always)]
    fn load(bytes: &[u8]) -> Self {
        let pieces = bytes[..Self::COUNT].as_chunks::<16>().0;
        Self(std::array::from_fn(|i| bytemuck::cast(pieces[i])))
    }

    #[inline(always)]
    fn store(self, bytes: &mut [u8]) {
        bytes[..Self::COUNT].copy_from_slice(bytemuck::cast_slice(&self.0));
    }

    #[inline(always)]
    fn and(self, other: Self) -> Self {
        registers!(i => vandq_u8(self.0[i], other.0[i]))
    }

    #[inline(always)]
    fn or(self, other: Self) -> Self {
        registers!(i => vorrq_u8(self.0[i], other.0[i]))
    }

    #[inline(always)]
    fn without(self, other: Self) -> Self {
        registers!(i => vbicq_u8(self.0[i], other.0[i]))
    }

    #[inline(always)]
    fn wrapping_add(self, other: Self) -> Self {
        registers!(i => vaddq_u8(self.0[i], other.0[i]))
    }

    #[inline(always)]
    fn equals(self, other: Self) -> Self {
        registers!(i => vceqq_u8(self.0[i], other.0[i]))
    }

    #[inline(always)]
    fn exceeds(self, other: Self) -> Self {
        registers!(i => vcgtq_u8(self.0[i], other.0[i]))
    }

    #[inline(always)]
    fn nibbles(self) -> [Self; 2] {
        [self.and(Self::splat(15)), registers!(i => vshrq_n_u8::<4>(self.0[i]))]
    }

    #[inline(always)]
    fn look_up(self, table: &[u8; 16]) -> Self {
        registers!(i => vqtbl1q_u8(bytemuck::cast(*table), self.0[i]))
    }

    #[inline(always)]
    fn reversed(self) -> Self {
        const BACKWARDS: [u8; 16] = [15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0];
        registers!(i => vqtbl1q_u8(self.0[REGISTERS - 1 - i], bytemuck::cast(BACKWARDS)))
    }

    #[inline(always)]
    fn bits(self) -> u64 {
        // Each top bit is spread over its lane and cut to the lane's place. Sums of pairs then gather
        // eight lanes in a byte.
        const PLACES: [u8; 16] = [1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128];
        let Self(tops) = registers!(i => vandq_u8(vcltzq_s8(vreinterpretq_s8_u8(self.0[i])), bytemuck::cast(PLACES)));
        // SAFETY: the CPU has NEON.
        unsafe {
            let high = if let [_, _, a, b] = tops[..] { vpaddq_u8(a, b) } else { vdupq_n_u8(0) };
            let quarters = vpaddq_u8(vpaddq_u8(tops[0], tops[1]), high);
            vgetq_lane_u64::<0>(vreinterpretq_u64_u8(vpaddq_u8(quarters, quarters)))
        }
    }
}
