//! How much more memory the process may take.
//!
//! Rust ends a process whose allocation fails, and a control group kills one that grows too large. So
//! work that may need much asks here first.

use std::fmt::Display;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use sysinfo::{MemoryRefreshKind, ProcessRefreshKind, ProcessesToUpdate, System};

use crate::{Error, Result};

/// What one thread needs besides nim-values: its stack, and the tables of an engine.
const THREAD_BYTES: u64 = 8 << 20;
/// The address space that the GNU allocator asks for when it gives a thread an arena of its own.
const ARENA_BYTES: u64 = 128 << 20;
/// The variable with which that allocator is told to share its arenas.
pub(crate) const MOST_ARENAS: &str = "MALLOC_ARENA_MAX";
/// A limit that the program itself fills still leaves this much for work, so that small questions
/// are answered.
const LEAST_BYTES: u64 = 4 << 20;

/// No process keeps within less. A smaller `--memory` bounds only the nim-values that are computed.
const SMALLEST_PROCESS: u64 = 16 << 20;

/// The command's `--memory`, which covers the whole process.
static PROCESS_LIMIT: AtomicU64 = AtomicU64::new(u64::MAX);

#[cfg(feature = "cli")]
pub(crate) fn limit_process(bytes: u64) {
    PROCESS_LIMIT.store(bytes, Relaxed);
}

/// The bytes that the process may still take: the least that its resource limits, its control
/// group, Slurm, `--memory` and the machine leave.
pub(crate) fn available() -> u64 {
    free().max(least())
}

/// Refuses work that needs more than is available.
pub(crate) fn require(bytes: u64, what: impl Display) -> Result<()> {
    let limit = Some(PROCESS_LIMIT.load(Relaxed)).filter(|&limit| limit >= SMALLEST_PROCESS);
    if bytes <= LEAST_BYTES || bytes <= free_within(limit.unwrap_or(u64::MAX)) {
        return Ok(());
    }
    Err(Error::OutOfMemory(format!("{what} would take about {} MB", bytes.div_ceil(1_000_000))))
}

/// How many of the `wanted` threads can run, with half of the memory left for their work.
pub(crate) fn most_threads(wanted: usize) -> usize {
    let has_own_arena = address_space_limit().is_some() && std::env::var_os(MOST_ARENAS).is_none();
    let each = THREAD_BYTES + if has_own_arena { ARENA_BYTES } else { 0 };
    let affordable = if wanted > 1 { free() / 2 / each } else { 1 };
    affordable.clamp(1, wanted as u64) as usize
}

/// The bytes of nim-values that so many threads may keep, once `set_aside` more are taken for other
/// things. A third is left for vectors that have spare room, and for the allocator's gaps.
pub(crate) fn for_values(threads: usize, set_aside: u64) -> u64 {
    let rest = free().saturating_sub(set_aside).saturating_sub(THREAD_BYTES * threads as u64);
    (rest / 3 * 2).max(least())
}

fn least() -> u64 {
    LEAST_BYTES.min(PROCESS_LIMIT.load(Relaxed))
}

fn free() -> u64 {
    free_within(PROCESS_LIMIT.load(Relaxed))
}

fn free_within(process_limit: u64) -> u64 {
    let (Ok(mut system), Ok(id)) = (System::new(), sysinfo::get_current_pid()) else {
        return process_limit;
    };
    system.refresh_memory_specifics(MemoryRefreshKind::nothing().with_ram());
    let wanted = ProcessRefreshKind::nothing().without_tasks().with_memory();
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&[id]), false, wanted);
    let process = system.process(id);
    let (resident, mapped) = process.map_or((0, 0), |it| (it.memory(), it.virtual_memory()));
    // A group's files in the cache count as used, but they are given up when memory is needed.
    let group = process.and_then(|it| it.cgroup_limits());
    let limits = [
        Some(system.available_memory()).filter(|&bytes| bytes > 0),
        group.map(|group| group.total_memory.saturating_sub(group.rss)),
        address_space_limit().map(|limit| limit.saturating_sub(mapped)),
        data_limit().map(|limit| limit.saturating_sub(resident)),
        slurm_limit(|name| std::env::var(name).ok()).map(|limit| limit.saturating_sub(resident)),
    ];
    limits.into_iter().flatten().fold(process_limit.saturating_sub(resident), u64::min)
}

/// What `ulimit -v` sets.
pub(crate) fn address_space_limit() -> Option<u64> {
    cfg_select! {
        unix => rustix::process::getrlimit(rustix::process::Resource::As).current,
        _ => None,
    }
}

/// What `ulimit -d` sets.
fn data_limit() -> Option<u64> {
    cfg_select! {
        unix => rustix::process::getrlimit(rustix::process::Resource::Data).current,
        _ => None,
    }
}

/// Some clusters enforce a job's memory by watching it, and set no other limit. Slurm gives it in
/// MiB, and 0 means the whole node.
fn slurm_limit(variable: impl Fn(&str) -> Option<String>) -> Option<u64> {
    let number = |name| variable(name)?.parse::<u64>().ok().filter(|&number| number > 0);
    let by_cpu = || number("SLURM_MEM_PER_CPU")?.checked_mul(number("SLURM_CPUS_ON_NODE")?);
    number("SLURM_MEM_PER_NODE").or_else(by_cpu)?.checked_mul(1 << 20)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn slurm_gives_memory_by_the_node_or_by_the_processor() {
        let limit = |variables: &[(&str, &str)]| {
            slurm_limit(|name| Some(variables.iter().find(|it| it.0 == name)?.1.to_owned()))
        };
        assert_eq!(limit(&[("SLURM_MEM_PER_NODE", "300")]), Some(300 << 20));
        let by_cpu = [("SLURM_MEM_PER_CPU", "100"), ("SLURM_CPUS_ON_NODE", "4")];
        assert_eq!(limit(&by_cpu), Some(400 << 20));
        assert_eq!(limit(&[("SLURM_MEM_PER_NODE", "0")]), None);
    }
}
