//! A file as text, with a limit on the size of a line.

use std::fmt::Display;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use encoding_rs::{CoderResult, UTF_8};

use crate::base::memory;
use crate::table::rows::{error_at, too_large};
use crate::{Error, Result};

/// The most bytes in a line of a report. A `split:` game with a million values fits twice over.
pub(crate) const LONGEST_LINE: usize = 32 << 20;
/// The most bytes in a line that lists piles or moves, and so in any line.
pub(crate) const LONGEST_LIST: usize = 1 << 30;

/// Reading a line may take so many times its bytes: for its record, its cells and their parsed forms.
const LINE_COPIES: u64 = 8;

/// The decoder stops if it has less room than the longest character needs.
const LONGEST_CHARACTER: usize = 4;

pub(crate) struct Text {
    /// What messages call the file.
    pub(crate) name: String,
    /// Every line ends in a bare line feed.
    pub(crate) text: String,
}

impl Text {
    /// Reads a file, or stdin for `-`.
    pub(crate) fn read(path: &Path) -> Result<Self> {
        let (name, bytes) = match path == Path::new("-") {
            true => ("stdin".to_owned(), read_bytes(io::stdin())),
            false => (path.display().to_string(), File::open(path).and_then(read_bytes)),
        };
        match bytes {
            Err(cause) if cause.kind() == io::ErrorKind::OutOfMemory => Err(too_large(&name)),
            bytes => Self::decode(name, &bytes.map_err(Error::file("read", path))?),
        }
    }

    /// Bytes are UTF-8 unless a byte-order mark says otherwise, and any others become U+FFFD.
    pub(crate) fn decode(name: String, mut bytes: &[u8]) -> Result<Self> {
        let (mut decoder, mut text) = (UTF_8.new_decoder(), String::new());
        loop {
            text.try_reserve_exact(bytes.len() + LONGEST_CHARACTER)
                .map_err(|_| too_large(&name))?;
            match decoder.decode_to_string(bytes, &mut text, true) {
                (CoderResult::InputEmpty, ..) => break,
                (CoderResult::OutputFull, read, _) => bytes = &bytes[read..],
            }
        }
        if text.contains("\0\0") {
            return Err(Error::Invalid(format!("{name} is not a text file: save it as CSV")));
        }
        if ['\0', '\u{1a}', '\r'].into_iter().any(|control| text.contains(control)) {
            text = String::from_utf8(with_line_feeds(text.into_bytes())).map_err(Error::invalid)?;
        }
        let text = Self { name, text };
        text.check_lines(LONGEST_LIST)?;
        let longest = text.text.lines().map(str::len).max().unwrap_or(0) as u64;
        memory::require(LINE_COPIES * longest, format_args!("a line of {}", text.name))?;
        Ok(text)
    }

    /// Each line with its number.
    pub(super) fn lines(&self) -> impl Iterator<Item = (usize, &str)> + Clone {
        (1..).zip(self.text.lines())
    }

    pub(super) fn check_lines(&self, limit: usize) -> Result<()> {
        match (self.text.len() > limit).then(|| self.lines().find(|(_, line)| line.len() > limit)) {
            Some(Some((number, _))) => Err(self.error(
                number,
                format_args!("the line is longer than the limit of {} MiB", limit >> 20),
            )),
            _ => Ok(()),
        }
    }

    pub(super) fn error(&self, line: usize, cause: impl Display) -> Error {
        error_at(&self.name, line, cause)
    }
}

/// Ends each line in a bare line feed, in place. It drops NUL, and the Ctrl-Z with which DOS ends a file.
fn with_line_feeds(mut bytes: Vec<u8>) -> Vec<u8> {
    bytes.retain(|byte| !matches!(byte, 0 | 0x1a));
    let (mut read, mut written) = (0, 0);
    while read < bytes.len() {
        let (byte, length) = match bytes[read..] {
            [b'\r', b'\r', b'\n', ..] => (b'\n', 3),
            [b'\r', b'\n', ..] => (b'\n', 2),
            [b'\r', ..] => (b'\n', 1),
            _ => (bytes[read], 1),
        };
        bytes[written] = byte;
        (read, written) = (read + length, written + 1);
    }
    bytes.truncate(written);
    bytes
}

/// All the bytes, or just enough of an endless line to refuse it.
fn read_bytes(mut source: impl Read) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    loop {
        let start = bytes.iter().rposition(|byte| b"\n\r".contains(byte)).map_or(0, |end| end + 1);
        let room = (start + LONGEST_LIST + 1).saturating_sub(bytes.len());
        if source.by_ref().take(room as u64).read_to_end(&mut bytes)? < room.max(1) {
            return Ok(bytes);
        }
    }
}
