//! The values that are in memory: all of them while they fit, and then the first and the latest.

use super::saved::{Reader, Writer};

/// No heap from here on is computed, which would take weeks. Sums of heaps thus cannot overflow.
pub(super) const HORIZON: u64 = 1 << 44;

#[derive(Clone)]
pub(super) struct ValueBuffer {
    /// A third of the room, in values. When the room is full, the middle third is forgotten.
    third: usize,
    /// The sequence, less a gap of `forgotten` values that starts at heap `third`.
    values: Vec<u16>,
    forgotten: u64,
}

impl ValueBuffer {
    /// Room for `bytes` bytes, or enough to hold the latest `at_least` values, if that is more.
    pub(super) fn new(bytes: usize, at_least: usize) -> Self {
        Self { third: (bytes / 6).max(at_least), values: Vec::new(), forgotten: 0 }
    }

    /// The number of heaps so far, which is also the next heap.
    pub(super) fn heaps(&self) -> u64 {
        self.values.len() as u64 + self.forgotten
    }

    /// Whether the value `distance` before the latest is always held during the first `heaps`.
    pub(super) fn reaches_back(&self, distance: u64, heaps: u64) -> bool {
        distance <= self.third as u64 || heaps <= 3 * self.third as u64
    }

    pub(super) fn all(&self) -> Option<&[u16]> {
        (self.forgotten == 0).then_some(&self.values)
    }

    pub(super) fn get(&self, heap: u64) -> Option<u16> {
        let third = self.third as u64;
        let after_gap = || heap.checked_sub(self.forgotten).filter(|&index| index >= third);
        let index = if heap < third { heap } else { after_gap()? };
        self.values.get(usize::try_from(index).ok()?).copied()
    }

    /// Two gapless runs of values: one from heap 0, and one that ends just below the recent heap
    /// `total`. So the split of `total` with a part `a` is `first[a]` and `last[last.len() - a]`,
    /// and it is held exactly if both indices exist.
    pub(super) fn ends(&self, total: u64) -> (&[u16], &[u16]) {
        let below = &self.values[..(total - self.forgotten) as usize];
        if self.forgotten == 0 { (below, below) } else { below.split_at(self.third) }
    }

    pub(super) fn push(&mut self, value: u16) -> Result<(), &'static str> {
        let (length, room) = (self.values.len(), 3 * self.third);
        if self.heaps() >= HORIZON {
            return Err("is beyond the checker's range");
        } else if length == room {
            self.values.drain(self.third..2 * self.third);
            self.forgotten += self.third as u64;
        } else if length == self.values.capacity() {
            let more = length.max(1024).min(room - length);
            self.values.try_reserve_exact(more).map_err(|_| "needs memory that was refused")?;
        }
        self.values.push(value);
        Ok(())
    }

    pub(super) fn store(&self, out: &mut Writer) {
        out.numbers(&[self.third as u64, self.forgotten]);
        out.values(&self.values);
    }

    /// Reads what `store` wrote with the same room. Every value must be below `width`.
    pub(super) fn load(&mut self, data: &mut Reader, width: usize) -> Option<()> {
        data.number().filter(|&third: &usize| third == self.third)?;
        (self.forgotten, self.values) = (data.number()?, data.values(width)?);
        let least = if self.forgotten == 0 { 0 } else { 2 * self.third };
        let valid =
            self.forgotten <= HORIZON && (least..=3 * self.third).contains(&self.values.len());
        valid.then_some(())
    }
}
