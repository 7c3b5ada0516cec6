//! What a census row says about a run of values: the largest, and a digest of them all.

use crc32fast::Hasher;
use itertools::Itertools;
use serde::{Deserialize, Serialize};

const HASHED_AT_ONCE: usize = 1 << 12;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Summary {
    pub(crate) max_value: u16,
    /// The CRC-32 of the values as 16-bit little-endian numbers. One wrong value always changes it.
    pub(crate) crc32: u32,
}

impl Summary {
    pub(crate) fn of(values: &[u16]) -> Self {
        let mut summary = Self::default();
        summary.extend(values);
        summary
    }

    pub(super) fn extend(&mut self, values: &[u16]) {
        let mut hasher = Hasher::new_with_initial(self.crc32);
        if cfg!(target_endian = "little") {
            hasher.update(bytemuck::cast_slice(values));
        } else {
            values.iter().for_each(|value| hasher.update(&value.to_le_bytes()));
        }
        self.crc32 = hasher.finalize();
        self.max_value = values.iter().copied().fold(self.max_value, u16::max);
    }

    pub(super) fn extend_from(&mut self, values: impl Iterator<Item = u16>) {
        for chunk in &values.chunks(HASHED_AT_ONCE) {
            self.extend(&chunk.collect_vec());
        }
    }

    /// The summary of these values followed by the `count` that `later` covers.
    pub(super) fn then(self, later: Self, count: u64) -> Self {
        let mut hasher = Hasher::new_with_initial(self.crc32);
        hasher.combine(&Hasher::new_with_initial_len(later.crc32, 2 * count));
        Self { crc32: hasher.finalize(), max_value: self.max_value.max(later.max_value) }
    }

    /// The same, with the later values repeated so many `times`.
    pub(super) fn then_repeat(self, later: Self, count: u64, times: u64) -> Self {
        match times {
            0 => self,
            1 => self.then(later, count),
            _ => self.then_repeat(later, count, times % 2).then_repeat(
                later.then(later, count),
                2 * count,
                times / 2,
            ),
        }
    }

    /// The summary of the last `count` values alone, given that of those `before`. A checksum is
    /// linear, so their share comes out by xor. The largest value may still be an earlier one.
    pub(super) fn after(self, before: Self, count: u64) -> Self {
        Self { crc32: self.crc32 ^ before.then(Self::default(), count).crc32, ..self }
    }
}
