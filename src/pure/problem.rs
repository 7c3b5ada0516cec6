//! What is asked: a length, and perhaps a limit on the values.

/// The greatest length that can be searched.
pub const MAX_LENGTH: usize = 64;

/// Why a problem is refused.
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
pub struct Problem {
    length: usize,
    value_limit: Option<u64>,
}

impl Problem {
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
}
