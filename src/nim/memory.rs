//! Refuses a question about Nim before an allocation for it can fail.
//!
//! Work announces what it is about to allocate, and may overstate it. Asking the system takes a
//! millisecond, so that is done only after every few megabytes. Freed memory needs no announcement.

use std::hash::Hash;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use hashbrown::HashMap;

use super::Error;

/// The bytes that may be announced before the system is asked again.
const BETWEEN_CHECKS: u64 = 4 << 20;
/// The bytes that are left for buffers and other small things, which nobody announces.
const MARGIN: u64 = 4 << 20;

/// What is left of `BETWEEN_CHECKS`. All threads and all questions draw on the same memory.
static UNCHECKED: AtomicU64 = AtomicU64::new(BETWEEN_CHECKS);

/// An error unless the process can take so many items of this size.
pub(crate) fn require(count: usize, bytes_each: usize) -> Result<(), Error> {
    let bytes = (count as u64).saturating_mul(bytes_each as u64);
    if UNCHECKED.fetch_update(Relaxed, Relaxed, |left| left.checked_sub(bytes)).is_err() {
        if crate::base::memory::available() < bytes.saturating_add(BETWEEN_CHECKS + MARGIN) {
            return Err(Error::OutOfMemory);
        }
        UNCHECKED.store(BETWEEN_CHECKS, Relaxed);
    }
    Ok(())
}

/// Makes room for `more` items.
pub(crate) fn reserve<T>(items: &mut Vec<T>, more: usize) -> Result<(), Error> {
    if more > items.capacity() - items.len() {
        require(more.max(items.capacity()), size_of::<T>())?;
        items.try_reserve(more).map_err(|_| Error::OutOfMemory)?;
    }
    Ok(())
}

pub(crate) fn push<T>(items: &mut Vec<T>, item: T) -> Result<(), Error> {
    reserve(items, 1).map(|()| items.push(item))
}

/// Makes room for one more entry.
pub(crate) fn reserve_entry<K: Eq + Hash, V>(map: &mut HashMap<K, V>) -> Result<(), Error> {
    if map.len() == map.capacity() {
        require(2, map.allocation_size())?;
        map.try_reserve(1).map_err(|_| Error::OutOfMemory)?;
    }
    Ok(())
}
