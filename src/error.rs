//! Why a command ends early, and the exit status that each reason gives.

use std::fmt::Display;
use std::io;
use std::path::Path;

pub(crate) type Result<T> = std::result::Result<T, Error>;

#[derive(Debug, thiserror::Error)]
pub(crate) enum Error {
    /// Bad arguments, bad input, or a file that cannot be read or written.
    #[error("{0}")]
    Invalid(String),
    /// A signal or a limit ended the work before it was done.
    #[error("{0}")]
    Stopped(String),
    /// Whoever read the output has seen enough, as `head` does.
    #[error("the output was closed")]
    ClosedPipe,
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

    pub(crate) fn exit_status(&self) -> u8 {
        match self {
            Self::ClosedPipe => 0,
            Self::Invalid(_) => 2,
            Self::Stopped(_) => 3,
        }
    }
}

/// Prints a line on stderr. Unlike `eprintln!`, it survives a closed or full stderr.
pub(crate) fn tell(line: impl Display) {
    use io::Write;
    let _ = writeln!(io::stderr(), "{line}");
}
