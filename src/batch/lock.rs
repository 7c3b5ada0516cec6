//! Keeps a checkpoint to one writer.
//!
//! The system's lock turns a second process away. Some network file systems have no locks, or give
//! the same lock to each machine. So a writer also leaves a random *token* in the folder, and reads it
//! back before each write. The later process then has the checkpoint, and the earlier one stops.

use std::fs::{self, File, TryLockError};
use std::hash::{BuildHasher, RandomState};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use crate::{Error, Result};

pub(super) const LOCK_FILE: &str = "lock";
pub(super) const TOKEN_FILE: &str = "lock-token";

/// How the system is asked for its lock.
pub(super) type TryLock = fn(&File) -> std::result::Result<(), TryLockError>;

pub(super) struct Lock {
    folder: PathBuf,
    file: File,
    token: String,
}

impl Lock {
    /// Takes the system's lock, where there is one. Nothing may be written until [`Lock::leave_token`].
    pub(super) fn new(folder: &Path, try_lock: TryLock) -> Result<Self> {
        let file = open(&folder.join(LOCK_FILE))?;
        if let Err(TryLockError::WouldBlock) = try_lock(&file) {
            let folder = folder.display();
            return Err(Error::Invalid(format!(
                "another process is using the checkpoint {folder}"
            )));
        }
        // A forked process has the random keys of its parent, but not its number.
        let token = RandomState::new().hash_one((std::process::id(), SystemTime::now()));
        Ok(Self { folder: folder.to_owned(), file, token: format!("{token:016x}\n") })
    }

    /// Takes the checkpoint from any writer that the system's lock did not show.
    pub(super) fn leave_token(&self) -> Result<()> {
        // It is written in place, since a client of NFS may go on seeing a file that was replaced.
        let path = self.folder.join(TOKEN_FILE);
        let mut file = open(&path)?;
        file.write_all(self.token.as_bytes())
            .and_then(|()| file.set_len(self.token.len() as u64))
            .and_then(|()| file.sync_data())
            .map_err(Error::file("write", &path))
    }

    /// An error if another process has taken the checkpoint.
    pub(super) fn check(&self) -> Result<()> {
        let path = self.folder.join(TOKEN_FILE);
        match fs::read(&path).map_err(Error::file("read", &path))? == self.token.as_bytes() {
            true => Ok(()),
            false => Err(Error::Invalid(format!(
                "another process has taken over the checkpoint {}, so this one stops and saves no more",
                self.folder.display()
            ))),
        }
    }
}

/// Closing the file would not be enough: a process that was forked meanwhile keeps it open.
impl Drop for Lock {
    fn drop(&mut self) {
        let _ = self.file.unlock();
    }
}

fn open(path: &Path) -> Result<File> {
    // Windows cannot lock a file that is opened only for appending.
    let file = File::options().create(true).truncate(false).write(true).open(path);
    file.map_err(Error::file("open", path))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_lock_ends_though_a_copy_of_its_file_stays_open() {
        let folder = tempfile::tempdir().unwrap();
        let lock = || Lock::new(folder.path(), File::try_lock);
        let first = lock().unwrap();
        let _as_after_a_fork = first.file.try_clone().unwrap();
        assert!(lock().is_err());
        drop(first);
        assert!(lock().is_ok());
    }
}
