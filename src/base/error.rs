//! Why work ends without an answer.

use std::fmt::Display;
use std::io;
use std::path::Path;

/// The result of anything that runs under a [`Control`](crate::Control), or uses a file.
pub type Result<T> = std::result::Result<T, Error>;

/// Why work ended without an answer. The errors of each subject convert to it.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A bad question, bad input, or a file that cannot be read or written.
    #[error("{0}")]
    Invalid(String),
    /// The flag of [`Control::cancel_on`](crate::Control::cancel_on) was raised.
    #[error("the work was cancelled")]
    Cancelled,
    /// The time of [`Control::time_limit`](crate::Control::time_limit) ran out.
    #[error("stopped by the time limit")]
    TimeLimit,
    /// A game needs more than [`Control::memory`](crate::Control::memory), or than the system gives.
    #[error("{0}")]
    OutOfMemory(String),
    /// Whoever read the output has seen enough, as `head` does.
    #[error("the output was closed")]
    ClosedPipe,
    /// A worker panicked, which is a fault of mexhunt or of a closure that it was given.
    #[error("internal error in `{0}`")]
    Internal(String),
}

impl Error {
    pub(crate) fn invalid(cause: impl Display) -> Self {
        Self::Invalid(cause.to_string())
    }

    /// For `map_err`: says what could not be done to which file.
    pub(crate) fn file<'a>(verb: &'a str, path: &'a Path) -> impl Fn(io::Error) -> Self + 'a {
        move |cause| match cause.kind() {
            io::ErrorKind::BrokenPipe => Self::ClosedPipe,
            _ => Self::Invalid(format!("cannot {verb} {}: {cause}", path.display())),
        }
    }

    /// Whether the work was told to stop, and did not fail.
    pub(crate) fn is_interruption(&self) -> bool {
        matches!(self, Self::Cancelled | Self::TimeLimit)
    }
}
