//! The signals that ask a run to save its work and stop.

use std::ffi::c_int;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use signal_hook::consts::*;

use crate::{Error, Result};

/// A flag that the signals raise from now on, where they would have ended the process.
pub(super) fn catch() -> Result<Arc<AtomicBool>> {
    let flag = Arc::<AtomicBool>::default();
    for signal in [SIGINT, SIGTERM].into_iter().chain(warnings()) {
        signal_hook::flag::register(signal, flag.clone())
            .map_err(|cause| Error::Invalid(format!("cannot catch signals: {cause}")))?;
    }
    Ok(flag)
}

/// What a closed terminal sends, and what schedulers send before they kill a job. Under `nohup` the
/// first is ignored, and must stay so.
#[cfg(unix)]
fn warnings() -> impl Iterator<Item = c_int> {
    [SIGXCPU, SIGUSR1, SIGUSR2].into_iter().chain((!ignores_hangups()).then_some(SIGHUP))
}

#[cfg(not(unix))]
fn warnings() -> impl Iterator<Item = c_int> {
    std::iter::empty()
}

/// Safe Rust cannot ask how a signal is handled, but Linux tells.
#[cfg(target_os = "linux")]
fn ignores_hangups() -> bool {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let ignored = status.lines().find_map(|line| line.strip_prefix("SigIgn:"));
    let ignored = ignored.and_then(|bits| u128::from_str_radix(bits.trim(), 16).ok());
    ignored.is_none_or(|bits| bits >> (SIGHUP - 1) & 1 == 1)
}

/// A child inherits the signals that are ignored, and survives this one only if it is.
#[cfg(all(unix, not(target_os = "linux")))]
fn ignores_hangups() -> bool {
    let child = std::process::Command::new("/bin/sh").args(["-c", "kill -HUP $$"]).status();
    child.map_or(true, |status| status.success())
}
