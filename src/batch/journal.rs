//! A file of lines with checksums, to which a run only appends. Opening it removes any damage.

use std::fs::{File, OpenOptions};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::line::{BUFFER_BYTES, Loss, checked, scan, with_checksum};
use super::lock::Lock;
use crate::base::atomic_file::AtomicFile;
use crate::{Error, Result};

pub(super) struct Journal {
    path: PathBuf,
    file: File,
    lock: Arc<Lock>,
    unwritten: Vec<u8>,
    unsynced: bool,
    /// After a failed write the file may end inside a line, so nothing more may follow.
    failed: bool,
}

impl Journal {
    /// Opens or creates the file, and leaves in it only the intact lines that `keeps` accepts. That is
    /// shown the text of each, and the place that it will then have.
    pub(super) fn open(
        path: PathBuf,
        lock: Arc<Lock>,
        mut keeps: impl FnMut(&str, Range<u64>) -> Result<bool>,
    ) -> Result<(Self, Loss)> {
        lock.check()?;
        let file = open_to_append(&path)?;
        let (mut kept, mut length) = (Vec::<Range<u64>>::new(), 0);
        let loss = scan(&file, &path, &mut |text, place| {
            let end = length + (place.end - place.start);
            if keeps(text, length..end)? {
                length = end;
                match kept.last_mut() {
                    Some(last) if last.end == place.start => last.end = place.end,
                    _ => kept.push(place),
                }
            }
            Ok(())
        })?;
        let is_whole = file.metadata().map_err(Error::file("read", &path))?.len() == length;
        if !is_whole {
            keep_only(&kept, &file, &path, &lock)?;
        }
        let file = if is_whole { file } else { open_to_append(&path)? };
        Ok((Self { path, file, lock, unwritten: Vec::new(), unsynced: false, failed: false }, loss))
    }

    pub(super) fn path(&self) -> &Path {
        &self.path
    }

    /// Reads again a line that `open` showed. Its checksum shows whether a line is still there.
    pub(super) fn read(&mut self, place: Range<u64>) -> Result<String> {
        let mut line = vec![0; (place.end - place.start) as usize];
        let text = self
            .file
            .seek(SeekFrom::Start(place.start))
            .and_then(|_| self.file.read_exact(&mut line))
            .and_then(|()| checked(&line).ok_or(io::Error::other("it changed during the run")));
        match text {
            Ok(text) => Ok(text.to_owned()),
            Err(cause) => self.lock.check().and(Err(Error::file("read", &self.path)(cause))),
        }
    }

    pub(super) fn append(&mut self, text: String) -> Result<()> {
        self.unwritten.extend(with_checksum(text).as_bytes());
        if self.unwritten.len() >= BUFFER_BYTES { self.flush() } else { Ok(()) }
    }

    /// Hands the lines to the operating system, where they outlive the process.
    pub(super) fn flush(&mut self) -> Result<()> {
        if !self.unwritten.is_empty() {
            self.lock.check()?;
        }
        let result = match self.failed {
            true => Err(io::Error::other("an earlier write failed")),
            false => self.file.write_all(&self.unwritten),
        };
        self.unsynced |= !self.unwritten.is_empty();
        self.unwritten.clear();
        self.failed = result.is_err();
        result.map_err(Error::file("write", &self.path))
    }

    /// Puts the lines on the disk, where they outlive a power cut. Even with none, it fails if another
    /// process has taken the checkpoint.
    pub(super) fn sync(&mut self) -> Result<()> {
        self.flush()?;
        if std::mem::take(&mut self.unsynced) {
            self.file.sync_data().map_err(Error::file("write", &self.path))?;
        }
        self.lock.check()
    }
}

fn open_to_append(path: &Path) -> Result<File> {
    let file = OpenOptions::new().read(true).append(true).create(true).open(path);
    file.map_err(Error::file("open", path))
}

/// Cuts a file down to these parts, which ascend and do not touch.
fn keep_only(parts: &[Range<u64>], mut file: &File, path: &Path, lock: &Lock) -> Result<()> {
    let failure = Error::file("repair", path);
    if parts.iter().all(|part| part.start == 0) {
        let length = parts.first().map_or(0, |part| part.end);
        lock.check()?;
        // Windows cannot shorten a file that is opened for appending.
        let file = OpenOptions::new().write(true).open(path);
        return file.and_then(|file| file.set_len(length)).map_err(failure);
    }
    let mut draft = AtomicFile::open(path).map_err(&failure)?;
    for part in parts {
        file.seek(SeekFrom::Start(part.start)).map_err(&failure)?;
        io::copy(&mut file.take(part.end - part.start), draft.file()).map_err(&failure)?;
    }
    lock.check()?;
    draft.commit().map_err(failure)
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;

    use super::*;

    const TEXTS: [&str; 4] = [r#"{"a":1}"#, r#"{"b":22}"#, r#"{"c":333}"#, r#"{"d":4}"#];

    fn whole() -> Vec<u8> {
        TEXTS.map(String::from).map(with_checksum).concat().into_bytes()
    }

    /// The lines that are kept of a file with these bytes, and the warning. They must be where the
    /// journal says, and a line that is appended must follow them.
    fn kept_of(bytes: &[u8]) -> (Vec<String>, Option<String>) {
        let folder = tempfile::tempdir().unwrap();
        let (path, lock) = (folder.path().join("journal"), Lock::new(folder.path(), |_| Ok(())));
        let (lock, mut places) = (lock.unwrap(), Vec::new());
        lock.leave_token().unwrap();
        std::fs::write(&path, bytes).unwrap();
        let (mut journal, loss) = Journal::open(path.clone(), lock.into(), |_, place| {
            places.push(place);
            Ok(true)
        })
        .unwrap();
        journal.append("next".into()).unwrap();
        journal.flush().unwrap();
        let texts = places.into_iter().map(|place| journal.read(place).unwrap()).collect_vec();
        let expected: String =
            texts.iter().cloned().chain(["next".into()]).map(with_checksum).collect();
        assert_eq!(std::fs::read_to_string(&path).unwrap(), expected);
        (texts, loss.warning(&path))
    }

    /// The lines of which no byte differs from the whole file's.
    fn untouched(bytes: &[u8]) -> Vec<&'static str> {
        let mut rest = bytes;
        let is_untouched = |text: &&str| {
            let line = with_checksum(text.to_string());
            rest.split_off(..line.len().min(rest.len())) == Some(line.as_bytes())
        };
        TEXTS.into_iter().filter(is_untouched).collect()
    }

    #[test]
    fn every_truncation_keeps_the_whole_lines_before_it() {
        for length in 0..=whole().len() {
            let (kept, warning) = kept_of(&whole()[..length]);
            assert!(kept == untouched(&whole()[..length]) && warning.is_none(), "{length}");
        }
    }

    #[test]
    fn a_flipped_bit_costs_its_own_line_and_no_other() {
        for place in 0..whole().len() - 1 {
            let mut bytes = whole();
            bytes[place] ^= 1 << (place % 8);
            let (kept, warning) = kept_of(&bytes);
            assert_eq!(kept, untouched(&bytes));
            assert!(warning.unwrap().contains("1 line(s)"), "byte {place}");
        }
    }

    #[test]
    fn a_block_of_zeros_costs_the_lines_that_it_touches() {
        for start in 0..=whole().len() - 20 {
            let mut bytes = whole();
            bytes[start..start + 20].fill(0);
            let (kept, warning) = kept_of(&bytes);
            assert!(kept == untouched(&bytes) && warning.is_some(), "{start}");
        }
    }

    #[test]
    fn a_line_inside_another_is_kept_alone() {
        let [outer, inner] = [TEXTS[0], TEXTS[1]].map(String::from).map(with_checksum);
        for cut in 1..outer.len() - 1 {
            let mixed = [&outer[..cut], &inner, &outer[cut..]].concat();
            assert_eq!(kept_of(mixed.as_bytes()).0, [TEXTS[1]]);
        }
    }
}
