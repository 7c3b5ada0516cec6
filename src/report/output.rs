//! Where bytes go: stdout, or a file that is replaced whole or not at all.

use std::fs::{self, File};
use std::io::{self, BufWriter, IsTerminal, Stdout, Write};
use std::path::{Path, PathBuf};

use atomic_write_file::AtomicWriteFile;

use crate::error::{Error, Result};

const BUFFER_BYTES: usize = 1 << 16;

/// Dropping it without [`Output::commit`] leaves an old file as it was.
pub(crate) struct Output {
    name: PathBuf,
    writer: BufWriter<Target>,
}

enum Target {
    Stdout(Stdout),
    Atomic(AtomicWriteFile),
    /// A device or a named pipe, which must be written to and not replaced.
    Special(File),
}

impl Output {
    /// Opens the file at once, so that a bad path is found before any long work.
    pub(crate) fn open(path: Option<&Path>) -> Result<Self> {
        let (name, target) = match path.filter(|path| *path != Path::new("-")) {
            None => (Path::new("the output"), Target::Stdout(io::stdout())),
            Some(path) => (path, open_file(path).map_err(Error::file("write", path))?),
        };
        Ok(Self { name: name.to_owned(), writer: BufWriter::with_capacity(BUFFER_BYTES, target) })
    }

    pub(crate) fn is_terminal(&self) -> bool {
        matches!(self.writer.get_ref(), Target::Stdout(stdout) if stdout.is_terminal())
    }

    /// The path, if this is an ordinary file.
    pub(crate) fn file(&self) -> Option<&Path> {
        matches!(self.writer.get_ref(), Target::Atomic(_)).then_some(&self.name)
    }

    /// Names this output in the error of a failed write.
    pub(crate) fn failure(&self, cause: io::Error) -> Error {
        Error::file("write", &self.name)(cause)
    }

    pub(crate) fn put(&mut self, bytes: impl AsRef<[u8]>) -> Result<()> {
        self.writer.write_all(bytes.as_ref()).map_err(|cause| self.failure(cause))
    }

    pub(crate) fn commit(mut self) -> Result<()> {
        self.writer.flush().map_err(|cause| self.failure(cause))?;
        match self.writer.into_parts().0 {
            Target::Atomic(file) => file.commit().map_err(Error::file("write", &self.name)),
            Target::Stdout(_) | Target::Special(_) => Ok(()),
        }
    }
}

fn open_file(path: &Path) -> io::Result<Target> {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty());
    if let Some(folder) = folder.filter(|folder| !folder.is_dir()) {
        return Err(io::Error::other(format!("there is no folder {}", folder.display())));
    }
    match fs::metadata(path) {
        Ok(found) if !found.is_file() => {
            File::options().write(true).open(path).map(Target::Special)
        }
        // Through a symbolic link, it is the file that is replaced.
        Ok(_) => AtomicWriteFile::open(fs::canonicalize(path)?).map(Target::Atomic),
        Err(_) if path.to_string_lossy().ends_with(std::path::is_separator) => {
            Err(io::Error::other("it names a folder, not a file"))
        }
        Err(cause) if cause.kind() != io::ErrorKind::NotFound => Err(cause),
        Err(_) => AtomicWriteFile::open(path).map(Target::Atomic),
    }
}

pub(crate) fn replace_file(path: &Path, bytes: &[u8]) -> Result<()> {
    let mut output = Output::open(Some(path))?;
    output.put(bytes)?;
    output.commit()
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writer.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer.flush()
    }
}

impl Target {
    fn writer(&mut self) -> &mut dyn Write {
        match self {
            Self::Stdout(stdout) => stdout,
            Self::Atomic(file) => file,
            Self::Special(file) => file,
        }
    }
}

impl Write for Target {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writer().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer().flush()
    }
}
