//! What is asked: a length, and perhaps a limit on the values.

use std::sync::atomic::AtomicBool;

use super::{Search, Units};

/// The greatest length that can be searched.
pub const MAX_LENGTH: usize = 64;

/// Why a question cannot be asked.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The length is 0, or above [`MAX_LENGTH`].
    #[error("the length of a period must be from 1 to {MAX_LENGTH}, not {0}")]
    Length(usize),
}

impl From<Error> for crate::Error {
    fn from(error: Error) -> Self {
        Self::invalid(error)
    }
}

/// The pure periods of one length, with no value above a limit if one is given.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Question {
    length: usize,
    value_limit: Option<u64>,
}

impl Question {
    /// # Errors
    ///
    /// If the length is 0, or above [`MAX_LENGTH`].
    pub fn new(length: usize, value_limit: Option<u64>) -> Result<Self, Error> {
        if !(1..=MAX_LENGTH).contains(&length) {
            return Err(Error::Length(length));
        }
        Ok(Self { length, value_limit })
    }

    /// The length of the periods.
    pub fn length(self) -> usize {
        self.length
    }

    /// The largest value allowed, if there is one.
    pub fn value_limit(self) -> Option<u64> {
        self.value_limit
    }

    /// The question cut into independent pieces, which share out its orbits.
    pub fn units(self) -> Units {
        Units::new(self, true)
    }

    /// All the periods, in ascending order, found on the calling thread.
    pub fn periods(self, search: Search) -> Vec<Vec<u64>> {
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
/// If the length is 0, or above [`MAX_LENGTH`].
pub fn periods(length: usize) -> Result<Vec<Vec<u64>>, Error> {
    Ok(Question::new(length, None)?.periods(Search::default()))
}
