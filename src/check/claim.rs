//! What one row of a census of octal games claims, and the verdict on it.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum PeriodClaim {
    /// These are the least period and the least preperiod.
    Periodic { period: u64, preperiod: u64 },
    /// No period has a proof heap of at most `max_heap`.
    Open { max_heap: u64 },
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Verdict {
    /// The largest value and the digest cover heaps 0 to preperiod + period - 1, or to `max_heap`.
    True {
        max_value: u16,
        digest: u32,
    },
    False(String),
    /// The claim is false, because the values prove this period and preperiod.
    Proves {
        period: u64,
        preperiod: u64,
    },
    /// The checker ran into one of its limits. This says nothing about the claim.
    Unsettled(String),
}
