//! All the periods of one length, found on the calling thread.

use std::sync::atomic::AtomicBool;

use super::{Error, Problem, Searcher};

impl Problem {
    /// All the periods, in ascending order, found on the calling thread.
    pub fn periods(self, search: Searcher) -> Vec<Vec<u64>> {
        let never = AtomicBool::new(false);
        let mut periods = Vec::new();
        for unit in self.units().iter() {
            let outcome = search.run(&unit, &never, |orbit| periods.extend_from_slice(orbit));
            outcome.expect("nothing raises the flag");
        }
        periods.sort_unstable();
        periods
    }
}

/// All the pure periods of a length, in ascending order.
///
/// # Errors
///
/// If the length is 0, or above [`MAX_LENGTH`](super::MAX_LENGTH).
pub fn periods(length: usize) -> Result<Vec<Vec<u64>>, Error> {
    Ok(Problem::new(length, None)?.periods(Searcher::default()))
}
