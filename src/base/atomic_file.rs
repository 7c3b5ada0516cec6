//! Files that are replaced whole or not at all.
//!
//! The bytes go into a temporary file, which takes the file's name once it is on the disk. On Linux it
//! usually has no name until then. Elsewhere it is a hidden file `.NAME.XXXXXX`, which a killed
//! process leaves behind, and so each temporary file is locked while its writer lives.

use std::fs::{self, File, TryLockError};
use std::io::{self, Seek, Write};
use std::path::Path;

use atomic_write_file::AtomicWriteFile;

use crate::{Error, Result};

/// The number of random letters and digits that end the name of a temporary file.
const RANDOM_ENDING: usize = 6;

/// Dropping it without [`AtomicFile::commit`] leaves the old file as it was.
pub(crate) struct AtomicFile(AtomicWriteFile);

impl AtomicFile {
    pub(crate) fn open(path: &Path) -> io::Result<Self> {
        let file = AtomicWriteFile::open(path)?;
        // Where files cannot be locked, `remove_abandoned` is told so as well.
        let _ = file.try_lock();
        Ok(Self(file))
    }

    pub(crate) fn file(&mut self) -> &mut (impl Write + Seek) {
        &mut self.0
    }

    pub(crate) fn commit(self) -> io::Result<()> {
        // The slow part comes first, while the file may still have no name.
        self.0.sync_all()?;
        self.0.commit()
    }
}

pub(crate) fn replace_file(path: &Path, bytes: &[u8]) -> Result<()> {
    let write =
        |mut atomic: AtomicFile| atomic.file().write_all(bytes).and_then(|()| atomic.commit());
    AtomicFile::open(path).and_then(write).map_err(Error::file("write", path))
}

/// A file that is named like a temporary file, and that no running process has locked.
pub(crate) struct Abandoned<'a> {
    /// The name that it would have taken.
    pub(crate) name: &'a str,
    #[cfg_attr(not(feature = "reports"), expect(dead_code))]
    pub(crate) ending: &'a str,
    /// False where files cannot be locked, so that its writer may be alive after all.
    #[cfg_attr(not(feature = "reports"), expect(dead_code))]
    pub(crate) is_certain: bool,
}

/// Removes those abandoned files of a folder that the caller knows to be its own. It is only
/// tidying, so what cannot be removed stays.
pub(crate) fn remove_abandoned(folder: &Path, is_ours: impl Fn(Abandoned, &File) -> bool) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let hidden = entry.file_name();
        let parts = hidden.to_str().and_then(|name| name.strip_prefix('.')?.rsplit_once('.'));
        let Some((name, ending)) = parts else { continue };
        if ending.len() == RANDOM_ENDING
            && ending.bytes().all(|byte| byte.is_ascii_alphanumeric())
            && entry.file_type().is_ok_and(|kind| kind.is_file())
            && let Ok(file) = File::options().write(true).open(entry.path())
            && let lock @ (Ok(()) | Err(TryLockError::Error(_))) = file.try_lock()
            && is_ours(Abandoned { name, ending, is_certain: lock.is_ok() }, &file)
        {
            let _ = fs::remove_file(entry.path());
        }
    }
}
