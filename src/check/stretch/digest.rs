//! Digests that stand for runs of values: the first 128 bits of SHA-256 (FIPS 180-4).
//!
//! Runs with different digests differ. Runs with equal digests are taken to be equal.

use super::meter::{Halt, Meter};
use std::{array, fmt, num, str};

/// Values are digested in pieces of this many, so that the work can be stopped.
const PIECE: usize = 1 << 16;
const STEPS_PER_VALUE: u64 = 8;

const INITIAL_STATE: [u32; 8] = roots_of_primes(2);
const ROUND_CONSTANTS: [u32; 64] = roots_of_primes(3);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Digest(u128);

impl Digest {
    /// The digest of the digests of the pieces.
    pub(super) fn of_values(values: &[u16], meter: &mut Meter) -> Result<Self, Halt> {
        let mut digests = Vec::new();
        for piece in values.chunks(PIECE) {
            digests.extend(Self::of_bytes(little_endian(piece)).0.to_be_bytes());
            meter.charge(STEPS_PER_VALUE * piece.len() as u64)?;
        }
        Ok(Self::of_bytes(digests))
    }

    pub(super) fn of_bytes(mut bytes: Vec<u8>) -> Self {
        let bits = 8 * bytes.len() as u64;
        bytes.push(0x80);
        bytes.resize((bytes.len() + 8).next_multiple_of(64) - 8, 0);
        bytes.extend(bits.to_be_bytes());
        let state = bytes.as_chunks().0.iter().fold(INITIAL_STATE, compress);
        Self(state[..4].iter().fold(0, |digest, &word| (digest << 32) | u128::from(word)))
    }
}

pub(super) fn little_endian(values: &[u16]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_le_bytes()).collect()
}

fn compress(state: [u32; 8], block: &[u8; 64]) -> [u32; 8] {
    let sum = |terms: &[u32]| terms.iter().copied().fold(0, u32::wrapping_add);
    let small_sigma =
        |x: u32, [a, b, c]: [u32; 3]| x.rotate_right(a) ^ x.rotate_right(b) ^ (x >> c);
    let big_sigma = |x: u32, turns: [u32; 3]| turns.iter().fold(0, |y, &n| y ^ x.rotate_right(n));
    let mut w = [0; 64];
    for (word, &bytes) in w.iter_mut().zip(block.as_chunks().0) {
        *word = u32::from_be_bytes(bytes);
    }
    for i in 16..64 {
        let (far, near) = (small_sigma(w[i - 15], [7, 18, 3]), small_sigma(w[i - 2], [17, 19, 10]));
        w[i] = sum(&[w[i - 16], far, w[i - 7], near]);
    }
    let mixed = (0..64).fold(state, |[a, b, c, d, e, f, g, h], i| {
        let t1 = sum(&[h, big_sigma(e, [6, 11, 25]), (e & f) ^ (!e & g), ROUND_CONSTANTS[i], w[i]]);
        let t2 = sum(&[big_sigma(a, [2, 13, 22]), (a & b) ^ (a & c) ^ (b & c)]);
        [sum(&[t1, t2]), a, b, c, sum(&[d, t1]), e, f, g]
    });
    array::from_fn(|i| state[i].wrapping_add(mixed[i]))
}

/// The first 32 bits after the point of the square or cube roots of the first primes.
const fn roots_of_primes<const COUNT: usize>(degree: u32) -> [u32; COUNT] {
    let (mut roots, mut count, mut number) = ([0; COUNT], 0, 2_u128);
    while count < COUNT {
        let mut divisor = 2;
        while !number.is_multiple_of(divisor) {
            divisor += 1;
        }
        if divisor == number {
            let (mut root, mut bit) = (0_u128, 1 << 36);
            while bit > 0 {
                if (root + bit).pow(degree) <= number << (32 * degree) {
                    root += bit;
                }
                bit /= 2;
            }
            roots[count] = root as u32;
            count += 1;
        }
        number += 1;
    }
    roots
}

impl fmt::Display for Digest {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{:032x}", self.0)
    }
}

impl str::FromStr for Digest {
    type Err = num::ParseIntError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        u128::from_str_radix(text, 16).map(Self)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_examples_of_the_standard_have_their_digests() {
        let digest = |text: &str| Digest::of_bytes(text.into()).to_string();
        let two_blocks = "abcdbcdecdefdefgefghfghighijhijkijkljklmklmnlmnomnopnopq";
        assert_eq!(digest("abc"), "ba7816bf8f01cfea414140de5dae2223");
        assert_eq!(digest(two_blocks), "248d6a61d20638b8e5c026930c3e6039");
        assert_eq!(digest(&"a".repeat(1_000_000)), "cdc76e5c9914fb9281a1c7e284d73e67");
    }
}
