//! The flag that signals and the time limit raise, and that every search polls.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use signal_hook::consts::{SIGINT, SIGTERM};

use crate::error::{Error, Result};

#[derive(Default)]
pub(super) struct Stop {
    flag: Arc<AtomicBool>,
    timed_out: Arc<AtomicBool>,
}

impl Stop {
    pub(super) fn arm(time_limit: Option<Duration>) -> Result<Self> {
        let stop = Self::default();
        for signal in [SIGINT, SIGTERM] {
            signal_hook::flag::register(signal, stop.flag.clone())
                .map_err(|cause| Error::Invalid(format!("cannot catch signals: {cause}")))?;
        }
        if let Some(limit) = time_limit {
            let (flag, timed_out) = (stop.flag.clone(), stop.timed_out.clone());
            std::thread::spawn(move || {
                std::thread::sleep(limit);
                timed_out.store(true, Relaxed);
                flag.store(true, Relaxed);
            });
        }
        Ok(stop)
    }

    pub(super) fn flag(&self) -> &AtomicBool {
        &self.flag
    }

    pub(super) fn is_raised(&self) -> bool {
        self.flag.load(Relaxed)
    }

    pub(super) fn raise(&self) {
        self.flag.store(true, Relaxed);
    }

    pub(super) fn interruption(&self) -> Error {
        let cause = if self.timed_out.load(Relaxed) { "the time limit" } else { "a signal" };
        Error::Stopped(format!("stopped by {cause}"))
    }
}
