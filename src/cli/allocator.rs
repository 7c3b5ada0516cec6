//! Makes the GNU allocator frugal when memory is scarce.
//!
//! By default it takes 64 MB of address space for each thread, which `ulimit -v` counts, and it keeps
//! freed blocks of up to 32 MB for later. Safe Rust can change that only through variables that are read
//! when a process starts, so the process starts again with them.

use std::env;
use std::os::unix::process::CommandExt;
use std::process::Command;

use crate::base::memory::{self, MOST_ARENAS};

/// With less memory than this, freed blocks of `RETURNED_BYTES` or more go back to the system.
const SCARCE_BYTES: u64 = 2 << 30;
const RETURNED_BYTES: u64 = 1 << 18;
/// An arena for each so many bytes of address space takes an eighth of it.
const BYTES_PER_ARENA: u64 = 512 << 20;

/// Call it before anything is read or written. If it returns, the process goes on as it is.
pub(super) fn restart_if_memory_is_scarce() {
    let arenas = memory::address_space_limit().map(|limit| (limit / BYTES_PER_ARENA).max(1));
    let threshold = (memory::available() < SCARCE_BYTES).then_some(RETURNED_BYTES);
    let settings = [(MOST_ARENAS, arenas), ("MALLOC_MMAP_THRESHOLD_", threshold)];
    let unset = settings.into_iter().filter(|(name, _)| env::var_os(name).is_none());
    let settings: Vec<_> =
        unset.filter_map(|(name, value)| Some((name, value?.to_string()))).collect();
    let mut arguments = env::args_os();
    if let (false, Ok(program), Some(name)) =
        (settings.is_empty(), env::current_exe(), arguments.next())
    {
        let _ = Command::new(program).arg0(name).args(arguments).envs(settings).exec();
    }
}
