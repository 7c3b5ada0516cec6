//! The latest values of a stretch.

/// At most this many old values gather before they are dropped.
pub(super) const MOST_SURPLUS: usize = 1 << 22;

pub(super) struct Latest {
    /// The heap of `values[0]`.
    first_heap: u64,
    pub(super) values: Vec<u16>,
}

impl Latest {
    /// Starts with the values of the heaps just below `heap`.
    pub(super) fn new(heap: u64, values: Vec<u16>) -> Self {
        Self { first_heap: heap - values.len() as u64, values }
    }

    pub(super) fn next_heap(&self) -> u64 {
        self.first_heap + self.values.len() as u64
    }

    /// The values of the `count` heaps below `heap`, which must be held.
    pub(super) fn below(&self, heap: u64, count: usize) -> &[u16] {
        let end = (heap - self.first_heap) as usize;
        &self.values[end - count..end]
    }

    pub(super) fn last(&self, count: usize) -> &[u16] {
        self.below(self.next_heap(), count)
    }

    /// Allows all but the last `count` values to be dropped.
    pub(super) fn keep(&mut self, count: usize) {
        let surplus = self.values.len().saturating_sub(count);
        if surplus >= count.min(MOST_SURPLUS) {
            self.values.drain(..surplus);
            self.first_heap += surplus as u64;
        }
    }
}
