//! What a sift reads and writes: stretches of values, in the form that table look-ups need.

use std::ops::Range;

use super::CHUNK;

/// Consecutive values, each also cut into the two bytes that a sift looks up. The cut
/// commutes with xor.
#[derive(Clone)]
#[repr(C, align(64))]
pub struct Strip {
    pub(super) values: [u16; Self::LENGTH],
    /// Bits 3 to 10: which byte of a set has the value, within two bands.
    pub(super) bytes: [u8; Self::LENGTH],
    /// Bits 0 to 2, and then those from 11 up: which bit of that byte, and which two bands.
    pub(super) bits: [u8; Self::LENGTH],
}

impl Strip {
    /// Room for a chunk, a tile, and a vector that is read past their end.
    const LENGTH: usize = CHUNK + 128;
    /// A strip of zeros.
    pub const EMPTY: Self =
        Self { values: [0; Self::LENGTH], bytes: [0; Self::LENGTH], bits: [0; Self::LENGTH] };

    /// Its values, of which only the first may be in use.
    pub fn values(&self) -> &[u16] {
        &self.values
    }
}

/// The two parts of some splits, lined up in whole blocks of 64.
#[derive(Clone, Copy)]
pub struct Pairs<'a> {
    pub(super) values: [&'a [[u16; 64]]; 2],
    #[cfg_attr(not(any(target_arch = "x86_64", target_arch = "aarch64")), allow(dead_code))]
    pub(super) bytes: [&'a [[u8; 64]]; 2],
    #[cfg_attr(not(any(target_arch = "x86_64", target_arch = "aarch64")), allow(dead_code))]
    pub(super) bits: [&'a [[u8; 64]]; 2],
    /// The splits of the last block that are wanted, a bit each.
    pub(super) tail: u64,
}

impl<'a> Pairs<'a> {
    /// Item `shift` + i of `larger` with item i of `smaller`, for each i in a range within a chunk.
    #[inline(always)]
    pub fn new(larger: &'a Strip, shift: usize, smaller: &'a Strip, range: Range<usize>) -> Self {
        let (length, start) = (range.len().next_multiple_of(64), range.start.min(range.end));
        let sides = [(larger, shift + start), (smaller, start)];
        Self {
            values: sides.map(|(strip, at)| strip.values[at..][..length].as_chunks().0),
            bytes: sides.map(|(strip, at)| strip.bytes[at..][..length].as_chunks().0),
            bits: sides.map(|(strip, at)| strip.bits[at..][..length].as_chunks().0),
            tail: u64::MAX >> (length - range.len()),
        }
    }

    /// Lists in `new` the xors that `masks` pick out, a word for each block, and counts them.
    #[inline(always)]
    pub(super) fn list(self, masks: impl Iterator<Item = u64>, new: &mut Strip) -> usize {
        /// So many are copied whether or not they exist, since a branch for each would be mispredicted.
        const AT_ONCE: usize = 4;
        let ([a, b], mut count) = (self.values, 0);
        for (block, (mask, a, b)) in itertools::izip!(masks, a, b).enumerate() {
            let mut left = if block + 1 == self.values[0].len() { mask & self.tail } else { mask };
            let (mut place, hits) = (count, left.count_ones() as usize);
            count += hits;
            loop {
                for slot in &mut new.values[place..][..AT_ONCE] {
                    let split = left.trailing_zeros() as usize % 64;
                    *slot = a[split] ^ b[split];
                    left &= left.wrapping_sub(1);
                }
                place += AT_ONCE;
                if left == 0 {
                    break;
                }
            }
        }
        count
    }
}
