//! Reads the states of a game.

use std::fs::{self, File};
use std::io::{BufRead, BufReader, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use super::list::{ENDING, FORMAT, MOST_STATES, StateList};
use crate::{Error, Result};

/// A header is far shorter than this.
const LONGEST_HEADER: u64 = 1 << 12;

impl StateList {
    pub(crate) fn heaps(&self) -> impl Iterator<Item = u64> {
        (1..=self.count.min(MOST_STATES)).map(|number| number.saturating_mul(self.every))
    }

    /// Those of a state and its checksum.
    fn bytes_each(&self) -> u64 {
        self.width().saturating_add(2).saturating_mul(2)
    }

    pub(crate) fn checksum(&self) -> u32 {
        crc32fast::hash(&serde_json::to_vec(self).unwrap_or_default())
    }
}

pub(crate) struct StateFile {
    pub(crate) list: StateList,
    path: PathBuf,
    /// Where the first state starts.
    offset: u64,
}

impl StateFile {
    /// Those in a folder, in the order of their names. It refuses any that is cut short, or has no header.
    pub(crate) fn all_in(folder: &Path) -> Result<Vec<Self>> {
        let entries = fs::read_dir(folder).map_err(Error::file("read the states in", folder))?;
        let mut paths: Vec<_> = entries.flatten().map(|entry| entry.path()).collect();
        paths.retain(|path| path.extension().is_some_and(|ending| ending == ENDING));
        paths.sort();
        if paths.is_empty() {
            let name = folder.display();
            return Err(Error::Invalid(format!(
                "{name} has no states: `octal states` writes them"
            )));
        }
        paths.into_iter().map(Self::open).collect()
    }

    fn open(path: PathBuf) -> Result<Self> {
        let refuse = |cause: &str| {
            Error::Invalid(format!(
                "{} {cause}: write it again with `octal states`",
                path.display()
            ))
        };
        let (file, mut line) = (File::open(&path).map_err(Error::file("read", &path))?, Vec::new());
        let length = file.metadata().map_err(Error::file("read", &path))?.len();
        let read = BufReader::new(file).take(LONGEST_HEADER).read_until(b'\n', &mut line);
        let offset = read.map_err(Error::file("read", &path))? as u64;
        match serde_json::from_slice::<StateList>(&line) {
            Ok(list) if list.format != FORMAT => Err(refuse("is of another format")),
            Ok(list) if list.count.checked_mul(list.bytes_each()) == length.checked_sub(offset) => {
                Ok(Self { list, path, offset })
            }
            _ => Err(refuse("is damaged")),
        }
    }

    pub(crate) fn is_of(&self, code: &str) -> bool {
        self.list.game.to_string() == code
    }

    /// The values of the heaps just below this one, if it has those and they pass their checksum.
    pub(crate) fn below(&self, heap: u64) -> Option<Vec<u16>> {
        let number = self.list.heaps().position(|own| own == heap)? as u64;
        let mut bytes = vec![0; self.list.bytes_each().try_into().ok()?];
        let mut file = File::open(&self.path).ok()?;
        file.seek(SeekFrom::Start(self.offset + number * self.list.bytes_each())).ok()?;
        file.read_exact(&mut bytes).ok()?;
        let (values, checksum) = bytes.split_last_chunk()?;
        (crc32fast::hash(values) == u32::from_le_bytes(*checksum))
            .then(|| values.as_chunks().0.iter().map(|&pair| u16::from_le_bytes(pair)).collect())
    }
}
