//! The one flag that every unit polls: cancellation, the time limit and a failure all raise it.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Instant;

use crate::Error;
use crate::base::control::Control;

pub(crate) struct Stop {
    flag: AtomicBool,
    /// The caller's flag, which is only read, so that a failure here cancels no other work.
    cancel: Arc<AtomicBool>,
    deadline: Option<Instant>,
}

impl Stop {
    /// Starts the clock.
    pub(crate) fn new(control: &Control) -> Self {
        let deadline = control.time_limit.and_then(|limit| Instant::now().checked_add(limit));
        Self { flag: AtomicBool::new(false), cancel: control.cancel.clone(), deadline }
    }

    /// For a loop too tight to read the clock. It lags until someone calls [`Stop::is_raised`].
    pub(super) fn flag(&self) -> &AtomicBool {
        &self.flag
    }

    pub(crate) fn is_raised(&self) -> bool {
        if self.cancel.load(Relaxed) || self.is_late() {
            self.raise();
        }
        self.flag.load(Relaxed)
    }

    /// An error if the work must stop.
    pub(crate) fn poll(&self) -> crate::Result<()> {
        if self.is_raised() { Err(self.interruption()) } else { Ok(()) }
    }

    pub(super) fn raise(&self) {
        self.flag.store(true, Relaxed);
    }

    pub(super) fn interruption(&self) -> Error {
        if self.is_late() { Error::TimeLimit } else { Error::Cancelled }
    }

    fn is_late(&self) -> bool {
        self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
    }
}
