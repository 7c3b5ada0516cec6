//! The signals that ask a run to save its work and stop.

use std::ffi::c_int;
use std::io::Write;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Arc, LazyLock};

use signal_hook::consts::*;

use crate::{Error, Result};

/// Whether Ctrl-C has been caught.
static IS_INTERRUPTED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

/// A flag that the signals raise from now on, where they would have ended the process.
pub(super) fn catch() -> Result<Arc<AtomicBool>> {
    let flag = Arc::<AtomicBool>::default();
    let stops = [SIGINT, SIGTERM].into_iter().chain(warnings()).map(|signal| (signal, &flag));
    for (signal, flag) in [(SIGINT, &*IS_INTERRUPTED)].into_iter().chain(stops) {
        signal_hook::flag::register(signal, flag.clone())
            .map_err(|cause| Error::Invalid(format!("cannot catch signals: {cause}")))?;
    }
    Ok(flag)
}

/// Ends the process by SIGINT, if that was caught. A shell goes on with its loop or its script after a
/// command that exits with any status, and stops only if the signal itself ended the command.
pub(super) fn end_if_interrupted() {
    // The first process of a container cannot be ended by a signal of its own.
    if cfg!(unix) && IS_INTERRUPTED.load(SeqCst) && std::process::id() != 1 {
        let _ = std::io::stdout().flush();
        let _ = signal_hook::low_level::emulate_default_handler(SIGINT);
    }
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
