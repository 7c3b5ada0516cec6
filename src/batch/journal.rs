//! An append-only file of lines, each behind its own checksum.
//!
//! A crash can only leave a last line without its line feed, which is dropped. Any other line
//! that fails its checksum is damage, and is never read.

use std::fs::{File, OpenOptions};
use std::io::{self, BufRead, BufReader, BufWriter, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};

use serde::Serialize;

use crate::draft::Draft;
use crate::error::{Error, Result};

/// Eight hexadecimal digits and a space.
const CHECKSUM_WIDTH: usize = 9;
const BUFFER_BYTES: usize = 1 << 18;

pub(super) struct Journal {
    path: PathBuf,
    file: File,
    unwritten: Vec<u8>,
    unsynced: bool,
    /// After a failed write the file may end inside a line, so nothing more may follow.
    failed: bool,
}

/// Puts a line of text behind its checksum.
pub(super) fn seal(mut text: String) -> String {
    text.insert_str(0, &checksum(&text));
    text + "\n"
}

fn checksum(text: &str) -> String {
    spell(crc32fast::hash(text.as_bytes()))
}

fn spell(checksum: u32) -> String {
    format!("{checksum:08x} ")
}

/// Replaces a file with one sealed line of JSON. That can be hundreds of megabytes, so it is never
/// held in memory, and its checksum is filled in last.
pub(super) fn write_sealed(path: &Path, value: &impl Serialize) -> Result<()> {
    let write = |mut draft: Draft| {
        let file = draft.file();
        file.write_all(&[b' '; CHECKSUM_WIDTH])?;
        let summed = Summed(&mut *file, crc32fast::Hasher::new());
        let mut text = BufWriter::with_capacity(BUFFER_BYTES, summed);
        serde_json::to_writer(&mut text, value)?;
        let Summed(_, sum) = text.into_inner()?;
        file.write_all(b"\n")?;
        file.rewind()?;
        file.write_all(spell(sum.finalize()).as_bytes())?;
        draft.commit()
    };
    Draft::open(path).and_then(write).map_err(Error::file("write", path))
}

/// A writer with the checksum of what has gone through it.
struct Summed<W>(W, crc32fast::Hasher);

impl<W: Write> Write for Summed<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write(bytes).inspect(|&count| self.1.update(&bytes[..count]))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

/// The text of a sealed line, if it is intact.
pub(super) fn unseal(line: &[u8]) -> Option<&str> {
    let text = str::from_utf8(line.strip_suffix(b"\n")?.get(CHECKSUM_WIDTH..)?).ok()?;
    line.starts_with(checksum(text).as_bytes()).then_some(text)
}

pub(super) fn damaged(path: &Path, detail: &str) -> Error {
    Error::Invalid(format!(
        "the checkpoint file {} is damaged: {detail}; restore it, or delete it to redo its work",
        path.display()
    ))
}

/// Takes the text of a line and its place. A line that it answers with `None` is damage.
type Visitor<'a> = dyn FnMut(&str, Range<u64>) -> Result<Option<()>> + 'a;

/// Shows `visit` each whole line, and gives the start of a last one that is cut short.
pub(super) fn scan(file: &File, path: &Path, visit: &mut Visitor) -> Result<Option<u64>> {
    let (mut reader, mut line, mut start) = (BufReader::new(file), Vec::new(), 0);
    for number in 1u64.. {
        line.clear();
        reader.read_until(b'\n', &mut line).map_err(Error::file("read", path))?;
        if !line.ends_with(b"\n") {
            break;
        }
        let end = start + line.len() as u64;
        unseal(&line)
            .map_or(Ok(None), |text| visit(text, start..end))?
            .ok_or_else(|| damaged(path, &format!("line {number} fails its check")))?;
        start = end;
    }
    Ok((!line.is_empty()).then_some(start))
}

impl Journal {
    /// Opens or creates the file, and shows `visit` each line, as [`scan`] does.
    pub(super) fn open(
        path: PathBuf,
        mut visit: impl FnMut(&str, Range<u64>) -> Option<()>,
    ) -> Result<Self> {
        let file = OpenOptions::new().read(true).append(true).create(true).open(&path);
        let file = file.map_err(Error::file("open", &path))?;
        let cut = scan(&file, &path, &mut |text, place| Ok(visit(text, place)))?;
        let journal = Self { path, file, unwritten: Vec::new(), unsynced: false, failed: false };
        cut.map_or(Ok(()), |start| journal.truncate(start))?;
        Ok(journal)
    }

    /// Drops all from this place on. Windows cannot do that through a file opened for appending.
    pub(super) fn truncate(&self, length: u64) -> Result<()> {
        let file = OpenOptions::new().write(true).open(&self.path);
        file.and_then(|file| file.set_len(length)).map_err(Error::file("repair", &self.path))
    }

    pub(super) fn path(&self) -> &Path {
        &self.path
    }

    /// Reads again a line that `open` showed.
    pub(super) fn read(&mut self, place: Range<u64>) -> Result<String> {
        let mut line = vec![0; (place.end - place.start) as usize];
        self.file
            .seek(SeekFrom::Start(place.start))
            .and_then(|_| self.file.read_exact(&mut line))
            .map_err(Error::file("read", &self.path))?;
        let text = unseal(&line).ok_or_else(|| damaged(&self.path, "it changed during the run"))?;
        Ok(text.to_owned())
    }

    pub(super) fn append(&mut self, text: String) -> Result<()> {
        self.unwritten.extend(seal(text).as_bytes());
        if self.unwritten.len() >= BUFFER_BYTES { self.flush() } else { Ok(()) }
    }

    /// Hands the lines to the operating system, where they outlive the process.
    pub(super) fn flush(&mut self) -> Result<()> {
        let result = match self.failed {
            true => Err(io::Error::other("an earlier write failed")),
            false => self.file.write_all(&self.unwritten),
        };
        self.unsynced |= !self.unwritten.is_empty();
        self.unwritten.clear();
        self.failed = result.is_err();
        result.map_err(Error::file("write", &self.path))
    }

    /// Puts the lines on the disk, where they outlive a power cut.
    pub(super) fn sync(&mut self) -> Result<()> {
        self.flush()?;
        if std::mem::take(&mut self.unsynced) {
            self.file.sync_data().map_err(Error::file("write", &self.path))?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lines_in(path: &Path) -> Result<Vec<String>> {
        let mut lines = Vec::new();
        Journal::open(path.to_owned(), |text, _| {
            lines.push(text.to_owned());
            Some(())
        })?;
        Ok(lines)
    }

    #[test]
    fn a_streamed_line_is_sealed_like_any_other() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("snapshot");
        for count in [BUFFER_BYTES, 3, 0] {
            let value = Vec::from_iter(0..count);
            write_sealed(&path, &value).unwrap();
            let whole = seal(serde_json::to_string(&value).unwrap());
            assert!(std::fs::read_to_string(&path).unwrap() == whole, "{count} numbers");
        }
    }

    #[test]
    fn every_truncation_keeps_the_whole_lines_before_it() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("journal");
        let texts = ["first", "second", "third"];
        let whole = texts.map(String::from).map(seal).concat();
        for length in 0..=whole.len() {
            std::fs::write(&path, &whole[..length]).unwrap();
            let kept = whole[..length].matches('\n').count();
            let mut journal = Journal::open(path.clone(), |_, _| Some(())).unwrap();
            journal.append("next".into()).unwrap();
            journal.sync().unwrap();
            assert_eq!(lines_in(&path).unwrap(), [&texts[..kept], &["next"]].concat());
        }
    }

    #[test]
    fn every_flipped_bit_before_the_last_line_feed_is_damage() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("journal");
        let whole = ["first", "second"].map(String::from).map(seal).concat().into_bytes();
        for bit in 0..8 * (whole.len() - 1) {
            let mut bytes = whole.clone();
            bytes[bit / 8] ^= 1 << (bit % 8);
            std::fs::write(&path, bytes).unwrap();
            assert!(lines_in(&path).is_err(), "bit {bit}");
        }
    }
}
