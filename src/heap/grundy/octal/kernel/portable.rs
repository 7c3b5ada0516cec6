//! The kernels in plain Rust, shaped so that the compiler can use whatever vectors the CPU has.

use super::{BLANK, COVER_WORDS, GROUP, LANES, Lags, Near, Pairs, STRIPE, Strip, Word};

pub(super) fn mark<const W: usize>(
    ranks: &[u16],
    at: usize,
    lags: &Lags,
    blocks: &mut [[Word; W]],
) {
    const OPTIONS: usize = 2 * BLANK as usize;
    for (block, at) in blocks.iter_mut().zip((at..).step_by(LANES)) {
        let sources =
            lags.lags.iter().map(|lag| (&ranks[at - lag.distance as usize..][..LANES], lag.xor));
        if W == 1 {
            static BITS: [u32; OPTIONS] = {
                let (mut bits, mut option) = ([0; OPTIONS], 0);
                while option < 32 {
                    bits[option] = 1 << option;
                    option += 1;
                }
                bits
            };
            let mut word = block[0];
            for (ranks, xor) in sources {
                for lane in 0..LANES {
                    word[lane] |= BITS[(usize::from(ranks[lane]) ^ xor as usize) % OPTIONS];
                }
            }
            block[0] = word;
            continue;
        }
        // Blanks and large options land in words that are then ignored.
        let mut words = [[0u32; LANES]; OPTIONS / 32];
        words[..W].copy_from_slice(block);
        for (ranks, xor) in sources {
            for lane in 0..LANES {
                let option = (usize::from(ranks[lane]) ^ xor as usize) % OPTIONS;
                words[option / 32][lane] |= 1 << (option % 32);
            }
        }
        block.copy_from_slice(&words[..W]);
    }
}

pub(super) fn settle<const W: usize>(
    near: &Near,
    bound: usize,
    marks: &mut [[Word; W]],
    ranks: &mut [u16; GROUP],
) -> usize {
    near.settle(bound, marks, ranks)
}

pub(super) fn mark_plane(plane: &[u8], at: usize, lags: &Lags, marks: &mut [[u8; STRIPE]; 2]) {
    for lag in &lags.lags {
        let ranks = plane[at - lag.distance as usize..][..STRIPE].iter().enumerate();
        for (heap, rank) in ranks.filter(|&(_, &rank)| rank < 16) {
            let option = usize::from(rank ^ lag.xor as u8 & 15);
            marks[option / 8][heap] |= 1 << (option % 8);
        }
    }
}

pub(super) fn collect(stamps: &[u8], stamp: u8, found: &mut [u64]) {
    for (word, marks) in found.iter_mut().zip(stamps.as_chunks::<64>().0) {
        let flags = marks.map(|mark| u8::from(mark == stamp));
        // The product has the lowest bit of each of eight bytes in its top byte.
        let gather =
            |&eight| (u64::from_le_bytes(eight).wrapping_mul(0x0102_0408_1020_4080) >> 56) as u8;
        *word |= u64::from_le_bytes(std::array::from_fn(|i| gather(&flags.as_chunks().0[i])));
    }
}

#[inline(always)]
pub(super) fn fill(strip: &mut Strip, values: &[u16]) {
    strip.values[..values.len()].copy_from_slice(values);
    for (&value, byte, bit) in itertools::izip!(values, &mut strip.bytes, &mut strip.bits) {
        (*byte, *bit) = ((value >> 3) as u8, (value & 7 | value >> 11 << 3) as u8);
    }
}

pub(super) fn sift(pairs: Pairs, found: &[u64], horizon: usize, new: &mut Strip) -> usize {
    let found = &found[..horizon / 64];
    let is_new = |&xor: &u16| {
        found.get(usize::from(xor) / 64).is_some_and(|word| word >> (xor % 64) & 1 == 0)
    };
    let mask = |(a, b): (&[u16; 64], &[u16; 64])| {
        (0..64).fold(0, |mask, i| mask | u64::from(is_new(&(a[i] ^ b[i]))) << i)
    };
    pairs.list(pairs.values[0].iter().zip(pairs.values[1]).map(mask), new)
}

#[inline]
pub(super) fn find_xor(a: &[u16], b: &[u16], target: u16) -> Option<usize> {
    let is_target = |xor| xor == target;
    assert_eq!(a.len(), b.len());
    let ((_, a_blocks), (_, b_blocks)) = (a.as_rchunks::<64>(), b.as_rchunks::<64>());
    // A fold does not stop early, and so it is vectorised.
    let has_match = |(a, b): &(&[u16; 64], &[u16; 64])| {
        a.iter().zip(*b).fold(false, |found, (a, b)| found | is_target(a ^ b))
    };
    let clear = a_blocks.iter().zip(b_blocks).rev().take_while(|pair| !has_match(pair)).count();
    a[..a.len() - 64 * clear].iter().zip(b).rposition(|(a, b)| is_target(a ^ b))
}

#[inline(always)]
pub(super) fn count_xor(a: &[u16], b: &[u16], target: u16, step: i16, counts: &mut [i16]) {
    for ((count, a), b) in counts.iter_mut().zip(a).zip(b) {
        *count = count.wrapping_add(if a ^ b == target { step } else { 0 });
    }
}

pub(super) fn cover(bitmap: &[u8], offsets: &[Vec<u32>; 8]) -> [u64; COVER_WORDS] {
    let mut unions = [[0u64; COVER_WORDS + 1]; 8];
    for (union, offsets) in unions.iter_mut().zip(offsets) {
        // Half a stretch at a time fits eight 128-bit registers.
        for (half, words) in union.as_chunks_mut::<16>().0.iter_mut().enumerate() {
            let mut bytes = [0u8; 128];
            for &offset in offsets {
                let stretch = &bitmap[offset as usize + 128 * half..][..128];
                bytes.iter_mut().zip(stretch).for_each(|(byte, more)| *byte |= more);
            }
            *words = std::array::from_fn(|i| u64::from_le_bytes(bytes.as_chunks().0[i]));
        }
    }
    shift_together(&unions)
}

/// Moves union `s` up by `s` bits, and joins them. The first word only supplies the carries.
#[inline(always)]
pub(super) fn shift_together(unions: &[[u64; COVER_WORDS + 1]; 8]) -> [u64; COVER_WORDS] {
    let mut joined: [u64; COVER_WORDS] = std::array::from_fn(|i| unions[0][i + 1]);
    for (shift, union) in unions.iter().enumerate().skip(1) {
        for (i, word) in joined.iter_mut().enumerate() {
            *word |= union[i + 1] << shift | union[i] >> (64 - shift);
        }
    }
    joined
}
