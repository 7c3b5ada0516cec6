//! Tables with a byte for each value. Setting a byte is cheaper than setting a bit, as it needs no load.

use std::cell::Cell;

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

    /// Marks the xors of two lists.
    #[inline(never)]
    pub(super) fn mark_splits(&mut self, table: usize, larger: &[u16], smaller: &[u16]) {
        let (stamp, table) = (self.stamp, &mut self.bytes[table * self.bound..][..LENGTH]);
        let ((larger_blocks, larger_rest), (smaller_blocks, smaller_rest)) =
            (larger.as_chunks::<16>(), smaller.as_chunks::<16>());
        for (a, b) in larger_blocks.iter().zip(smaller_blocks) {
            for (&a, &b) in a.as_chunks().0.iter().zip(b.as_chunks().0) {
                xor_four(a, b).into_iter().for_each(|value| table[usize::from(value)] = stamp);
            }
        }
        for (a, b) in larger_rest.iter().zip(smaller_rest) {
            table[usize::from(a ^ b)] = stamp;
        }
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
                for (table, value) in tables.iter().zip(xor_four(others, [value; 4])) {
                    table[usize::from(value)].set(stamp);
                }
            }
        }
    }
}

/// Loads are scarcer than shifts, so four values are read as one word.
#[inline(always)]
fn xor_four(a: [u16; 4], b: [u16; 4]) -> [u16; 4] {
    bytemuck::cast(bytemuck::cast::<_, u64>(a) ^ bytemuck::cast::<_, u64>(b))
}
