//! Tables with a byte for each value. Setting a byte is cheaper than setting a bit, as it needs no load.

use std::cell::Cell;
use std::iter::zip;

use crate::octal::kernel::Backend;

/// The neighbouring totals that are marked together, in a table each.
pub(super) const TABLES: usize = 8;
/// Any `u16` is an index of a table. Only its first `bound` bytes are used, so the tables overlap.
const LENGTH: usize = 1 << 16;

#[derive(Clone, Default)]
pub(super) struct Marks {
    /// A value is marked when its byte is `stamp`, so that a new stamp empties the tables.
    bytes: Vec<u8>,
    stamp: u8,
    bound: usize,
}

impl Marks {
    /// Empties the tables, and makes room for the values below `bound`, which never falls.
    pub(super) fn clear(&mut self, bound: usize) {
        self.bound = bound.max(64);
        self.bytes.resize((TABLES - 1) * self.bound + LENGTH, 0);
        self.stamp = self.stamp.wrapping_add(1);
        if self.stamp == 0 {
            self.bytes[..TABLES * self.bound].fill(0);
            self.stamp = 1;
        }
    }

    /// Adds the values in a table to a set.
    pub(super) fn collect(&self, backend: Backend, table: usize, found: &mut [u64]) {
        backend.collect(&self.bytes[table * self.bound..][..self.bound], self.stamp, found);
    }

    pub(super) fn unmark(&mut self, table: usize, value: u16) {
        self.bytes[table * self.bound + usize::from(value)] = 0;
    }

    #[inline(never)]
    pub(super) fn mark_values(&mut self, table: usize, values: &[u16]) {
        let (stamp, table) = (self.stamp, &mut self.bytes[table * self.bound..][..LENGTH]);
        let (blocks, rest) = values.as_chunks::<8>();
        blocks.as_flattened().iter().for_each(|&value| table[usize::from(value)] = stamp);
        rest.iter().for_each(|&value| table[usize::from(value)] = stamp);
    }

    /// Marks the xors of two lists of one length.
    ///
    /// Each block is marked only after the next has been read. Some CPUs hold a load back until the
    /// addresses of all earlier stores are known, and here those addresses come from the loads.
    #[inline(never)]
    pub(super) fn mark_splits(&mut self, table: usize, larger: &[u16], smaller: &[u16]) {
        let (stamp, table) = (self.stamp, &mut self.bytes[table * self.bound..][..LENGTH]);
        let (Some(a), Some(b)) = (larger.last_chunk(), smaller.last_chunk()) else {
            return zip(larger, smaller).for_each(|(a, b)| table[usize::from(a ^ b)] = stamp);
        };
        // The last block may overlap another, since marking a value twice does no harm.
        let mut block = xor_block(a, b);
        for (a, b) in zip(larger.as_chunks().0, smaller.as_chunks().0) {
            mark_block(table, stamp, std::mem::replace(&mut block, xor_block(a, b)));
        }
        mark_block(table, stamp, block);
    }

    /// Marks in table i the splits of the total at `place` + i in `values` that have one of these
    /// parts. The other parts lie far apart, and so one visit to each serves all the tables.
    #[inline(never)]
    pub(super) fn mark_parts(&mut self, values: &[u16], place: usize, parts: &[(u32, u16)]) {
        let bytes = Cell::from_mut(&mut self.bytes[..]).as_slice_of_cells();
        let tables: [_; TABLES] = std::array::from_fn(|i| &bytes[i * self.bound..][..LENGTH]);
        let stamp = self.stamp;
        for &(part, value) in parts {
            let others = values[place - part as usize..][..TABLES].as_chunks().0;
            for (&others, tables) in others.iter().zip(tables.as_chunks::<4>().0) {
                for (table, value) in tables.iter().zip(values_in(xor_four(others, [value; 4]))) {
                    table[usize::from(value)].set(stamp);
                }
            }
        }
    }
}

/// Loads are scarcer than shifts, so four values are read as one word.
#[inline(always)]
fn xor_four(a: [u16; 4], b: [u16; 4]) -> u64 {
    bytemuck::cast::<_, u64>(a) ^ bytemuck::cast::<_, u64>(b)
}

#[inline(always)]
fn values_in(word: u64) -> [u16; 4] {
    bytemuck::cast(word)
}

#[inline(always)]
fn xor_block(a: &[u16; 16], b: &[u16; 16]) -> [u64; 4] {
    std::array::from_fn(|i| xor_four(a.as_chunks().0[i], b.as_chunks().0[i]))
}

#[inline(always)]
fn mark_block(table: &mut [u8], stamp: u8, block: [u64; 4]) {
    for word in block {
        values_in(word).into_iter().for_each(|value| table[usize::from(value)] = stamp);
    }
}
