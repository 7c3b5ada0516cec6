//! The lines of a checkpoint's files, each of which starts with its own checksum.
//!
//! A crash can leave a last line without its line feed. A power cut can leave a block of zeros, and
//! two writers can leave parts of lines. Only a line that passes its checksum is ever read.

use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, Seek, Write};
use std::ops::Range;
use std::path::Path;

use serde::Serialize;

use crate::base::atomic_file::AtomicFile;
use crate::{Error, Result};

/// Eight hexadecimal digits and a space.
const CHECKSUM_WIDTH: usize = 9;
pub(super) const BUFFER_BYTES: usize = 1 << 18;

/// Puts a line of text behind its checksum.
pub(super) fn with_checksum(mut text: String) -> String {
    text.insert_str(0, &checksum(&text));
    text + "\n"
}

fn checksum(text: &str) -> String {
    to_text(crc32fast::hash(text.as_bytes()))
}

fn to_text(checksum: u32) -> String {
    format!("{checksum:08x} ")
}

/// Fills a draft with one line of JSON, and gives the start of the line, which is its checksum.
/// The line can be hundreds of megabytes, so it is never held in memory.
pub(super) fn write_with_checksum(
    draft: &mut AtomicFile,
    value: &impl Serialize,
) -> io::Result<String> {
    let file = draft.file();
    file.write_all(&[b' '; CHECKSUM_WIDTH])?;
    let summed = Summed(&mut *file, crc32fast::Hasher::new());
    let mut text = BufWriter::with_capacity(BUFFER_BYTES, summed);
    serde_json::to_writer(&mut text, value)?;
    let Summed(_, sum) = text.into_inner()?;
    let checksum = to_text(sum.finalize());
    file.write_all(b"\n")?;
    file.rewind()?;
    file.write_all(checksum.as_bytes()).map(|()| checksum)
}

/// Whether a file's first line has this checksum, as [`write_with_checksum`] gives it.
pub(super) fn has_checksum(path: &Path, checksum: &str) -> bool {
    let mut start = [0; CHECKSUM_WIDTH];
    let read = File::open(path).and_then(|mut file| io::Read::read_exact(&mut file, &mut start));
    read.is_ok() && start == checksum.as_bytes()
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

/// The text of a line, if it is intact.
pub(super) fn checked(line: &[u8]) -> Option<&str> {
    let text = str::from_utf8(line.strip_suffix(b"\n")?.get(CHECKSUM_WIDTH..)?).ok()?;
    line.starts_with(checksum(text).as_bytes()).then_some(text)
}

/// Where an intact line starts, and its text. Damage to the line feed before it leaves it at the end
/// of a longer line.
fn find_intact(line: &[u8]) -> Option<(usize, &str)> {
    checked(line).map(|text| (0, text)).or_else(|| {
        let brace = line.windows(3).rposition(|bytes| bytes == b" {\"")? + 1;
        let start = brace.checked_sub(CHECKSUM_WIDTH)?;
        Some((start, checked(&line[start..])?))
    })
}

/// What a file has lost to damage.
#[derive(Default)]
pub(super) struct Loss {
    damaged_lines: u64,
    zeros: u64,
    intact_lines: u64,
    intact_bytes: u64,
}

impl Loss {
    /// For a file of finished units, if it has lost any.
    pub(super) fn warning(&self, path: &Path) -> Option<String> {
        // Zeros hide the ends of lines, which are taken to be as long as the others.
        let hidden = self.zeros.checked_div(self.intact_bytes / self.intact_lines.max(1));
        let lost = self.damaged_lines + hidden.unwrap_or(0);
        let about = if self.zeros > 0 { "about " } else { "" };
        (lost > 0).then(|| {
            format!(
                "{} has lost {about}{lost} line(s) to damage, and their work must be done again; \
                 the other {} are kept",
                path.display(),
                self.intact_lines
            )
        })
    }
}

/// Shows `visit` the text and the place of each intact line.
pub(super) fn scan(
    file: &File,
    path: &Path,
    visit: &mut dyn FnMut(&str, Range<u64>) -> Result<()>,
) -> Result<Loss> {
    let (mut reader, mut line, mut end) = (BufReader::new(file), Vec::new(), 0);
    let mut loss = Loss::default();
    loop {
        line.clear();
        end += reader.read_until(b'\n', &mut line).map_err(Error::file("read", path))? as u64;
        let intact = find_intact(&line);
        let (damaged, rest) = line.split_at(intact.map_or(line.len(), |(start, _)| start));
        let zeros = damaged.iter().filter(|&&byte| byte == 0).count() as u64;
        let is_last = !line.ends_with(b"\n");
        // A last line that is only cut short was never saved, or is being written.
        loss.damaged_lines += u64::from(zeros > 0 || !damaged.is_empty() && !is_last);
        loss.zeros += zeros;
        if let Some((_, text)) = intact {
            loss.intact_lines += 1;
            loss.intact_bytes += rest.len() as u64;
            visit(text, end - rest.len() as u64..end)?;
        } else if is_last {
            return Ok(loss);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_streamed_line_is_sealed_like_any_other() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("snapshot");
        for count in [BUFFER_BYTES, 3, 0] {
            let (value, mut draft) = (Vec::from_iter(0..count), AtomicFile::open(&path).unwrap());
            let checksum = write_with_checksum(&mut draft, &value).unwrap();
            assert!(!has_checksum(&path, &checksum));
            draft.commit().unwrap();
            assert!(has_checksum(&path, &checksum));
            let whole = with_checksum(serde_json::to_string(&value).unwrap());
            assert!(std::fs::read_to_string(&path).unwrap() == whole, "{count} numbers");
        }
    }
}
