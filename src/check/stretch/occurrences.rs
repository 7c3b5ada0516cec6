//! Finds the first two occurrences of a window in a stretch, by the search of Karp and Rabin.
//!
//! Equal runs have equal hashes, and a run with the right hash is compared in full, so the hash
//! affects only the speed.

use super::latest::Latest;

const BASE: u64 = 0x9e37_79b9_7f4a_7c15;

pub(super) struct Occurrences {
    sought: Vec<u16>,
    sought_hash: u64,
    /// BASE to the power of the window's length less 1.
    first_weight: u64,
    /// The hash of the latest values, one fewer than a window has, once there are that many.
    partial_hash: Option<u64>,
    /// The first heap of each occurrence.
    pub(super) found: Vec<u64>,
}

impl Occurrences {
    pub(super) fn new(sought: Vec<u16>) -> Self {
        let first_weight = sought[1..].iter().fold(1, |weight, _| append(weight, 0));
        let sought_hash = hash(&sought);
        Self { sought, sought_hash, first_weight, partial_hash: None, found: Vec::new() }
    }

    /// Looks at the windows that end with the last `count` of `latest`, which follow those of the
    /// call before.
    pub(super) fn look(&mut self, latest: &Latest, count: usize) {
        let length = self.sought.len();
        let values = latest.last(latest.values.len().min(length - 1 + count));
        if values.len() < length || self.found.len() == 2 {
            return;
        }
        let mut partial = self.partial_hash.unwrap_or_else(|| hash(&values[..length - 1]));
        for (heap, window) in
            (latest.next_heap() - values.len() as u64..).zip(values.windows(length))
        {
            let whole = append(partial, window[length - 1]);
            if whole == self.sought_hash && self.found.len() < 2 && window == self.sought {
                self.found.push(heap);
            }
            partial = whole.wrapping_sub(self.first_weight.wrapping_mul(window[0].into()));
        }
        self.partial_hash = Some(partial);
    }
}

/// The number that has these values as its digits to the base BASE, modulo 2^64.
fn hash(values: &[u16]) -> u64 {
    values.iter().copied().fold(0, append)
}

fn append(hash: u64, value: u16) -> u64 {
    hash.wrapping_mul(BASE).wrapping_add(value.into())
}
