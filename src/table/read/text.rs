//! A file as text, with a limit on the size of a line.

use std::fmt::Display;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use crate::error::{Error, Result};
use crate::table::rows::error_at;

/// The most bytes in a line of a report. A `split:` game with a million values fits twice over.
pub(crate) const LONGEST_LINE: usize = 32 << 20;
/// The most bytes in a line that lists piles or moves, and so in any line.
pub(crate) const LONGEST_LIST: usize = 1 << 30;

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
        Self::decode(name, &bytes.map_err(Error::file("read", path))?)
    }

    /// Bytes are UTF-8 unless a byte-order mark says otherwise, and any others become U+FFFD.
    pub(crate) fn decode(name: String, bytes: &[u8]) -> Result<Self> {
        let (mut text, ..) = encoding_rs::UTF_8.decode(bytes);
        if text.contains("\0\0") {
            return Err(Error::Invalid(format!("{name} is not a text file: save it as CSV")));
        }
        // Control characters that mean nothing, or the end of a line. DOS ends a file with Ctrl-Z.
        for (old, new) in
            [("\0", ""), ("\u{1a}", ""), ("\r\r\n", "\n"), ("\r\n", "\n"), ("\r", "\n")]
        {
            if text.contains(old) {
                text = text.replace(old, new).into();
            }
        }
        let text = Self { name, text: text.into_owned() };
        text.check_lines(LONGEST_LIST).map(|()| text)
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
