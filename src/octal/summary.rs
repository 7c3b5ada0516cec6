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

    /// The summary of `zeros` zeros followed by the `count` values that this one covers.
    pub(super) fn after_zeros(self, zeros: usize, count: u64) -> Self {
        let mut hasher = Hasher::new();
        hasher.update(&vec![0; 2 * zeros]);
        hasher.combine(&Hasher::new_with_initial_len(self.crc32, 2 * count));
        Self { crc32: hasher.finalize(), ..self }
    }
}
