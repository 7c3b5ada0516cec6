//! Checks one long sparse game in *stretches* of heaps, which can run on different machines.
//!
//! An engine supplies a sparse space, the last rare heap, and *states*: the values just below some
//! heaps. None of that is trusted. A stretch starts from a state, and shows that if the values
//! before it are true then so are its own. Stretch 0 starts from heap 0. So all values are true if
//! the stretches *chain*: each starts with the values that the one before it ends with.
//!
//! Read in this order:
//!
//! | File | Its job |
//! | --- | --- |
//! | `plan` | Which heaps each stretch verifies, and what it must note for the claim |
//! | `start` | The first values and the rare heaps, by the plain method |
//! | `guess` | The value that a heap has if it is common |
//! | `witness` | The proof that it is common |
//! | `run`, `occurrences` | One stretch |
//! | `conclude` | The chain, and the verdict |
//!
//! `digest`, `evidence`, `latest` and `meter` hold no mathematics.

mod conclude;
mod digest;
mod evidence;
mod guess;
mod latest;
mod meter;
mod occurrences;
mod plan;
mod run;
mod start;
mod witness;

pub(crate) use self::conclude::Conclusion;
pub(crate) use self::evidence::Evidence;
pub(crate) use self::plan::{Hints, Plan, State};
pub(crate) use self::start::Start;

#[cfg(test)]
mod test_claims;
#[cfg(test)]
mod test_hints;
#[cfg(test)]
mod test_values;
