//! Looking up a term of a sequence that ends in a cycle.

/// The least index at which the sequence has the same term as at `index`, for the reason that it
/// has this period from `start` on.
#[inline]
pub(crate) fn fold(index: u64, start: u64, period: u64) -> u64 {
    index.checked_sub(start).map_or(index, |beyond| start + beyond % period)
}
