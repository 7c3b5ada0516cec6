//! The CRC-32 of zip and PNG.
//!
//! A `u32` here is a polynomial over the bits, modulo that of the CRC. Its top bit is the constant
//! term.

const ONE: u32 = 1 << 31;

const fn times_x(rest: u32) -> u32 {
    (rest >> 1) ^ ((rest & 1) * 0xedb8_8320)
}

/// `TABLES[k][byte]` is the remainder that a byte leaves if k zero bytes follow it.
static TABLES: [[u32; 256]; 8] = {
    let mut tables = [[0; 256]; 8];
    let mut byte = 0;
    while byte < 256 {
        let (mut rest, mut step) = (byte as u32, 0);
        while step < 64 {
            rest = times_x(rest);
            tables[step / 8][byte] = rest;
            step += 1;
        }
        byte += 1;
    }
    tables
};

/// The CRC of some data followed by `bytes`, given the `crc` of that data. No data has the CRC 0.
pub(super) fn extend(crc: u32, bytes: &[u8]) -> u32 {
    let (eights, tail) = bytes.as_chunks();
    let rest = eights.iter().fold(!crc, |rest, &eight| {
        let bytes = (u64::from_le_bytes(eight) ^ u64::from(rest)).to_be_bytes();
        bytes.iter().zip(&TABLES).fold(0, |sum, (&byte, table)| sum ^ table[usize::from(byte)])
    });
    !tail.iter().fold(rest, |rest, &byte| (rest >> 8) ^ TABLES[0][usize::from(rest as u8 ^ byte)])
}

/// The CRC of two pieces of data in a row, given that of each, and the bytes in the second. Each
/// of those multiplies the share of the first piece by x^8.
pub(super) fn join(first: u32, second: u32, bytes: u64) -> u32 {
    let (mut share, mut power) = (first, ONE >> 8);
    for bit in 0..u64::BITS - bytes.leading_zeros() {
        if (bytes >> bit) & 1 == 1 {
            share = product(share, power);
        }
        power = product(power, power);
    }
    share ^ second
}

fn product(a: u32, b: u32) -> u32 {
    (0..32).fold(0, |sum, bit| times_x(sum) ^ (((a >> bit) & 1) * b))
}
