//! Turns a file into text, however an editor or a spreadsheet saved it.

use std::io::Read;
use std::path::Path;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

use crate::error::{Error, Result};

/// The text of a file, or of stdin for `-`, with every line ending in a bare line feed.
pub(crate) fn read(path: &Path) -> Result<String> {
    let bytes = if path == Path::new("-") {
        let mut bytes = Vec::new();
        std::io::stdin().read_to_end(&mut bytes).map(|_| bytes)
    } else {
        std::fs::read(path)
    };
    decode(&bytes.map_err(Error::file("read", path))?).ok_or_else(|| {
        Error::Invalid(format!("{} is not a text file: save it as CSV", path.display()))
    })
}

fn decode(bytes: &[u8]) -> Option<String> {
    let (encoding, mark) = Encoding::for_bom(bytes).unwrap_or_else(|| (guess(bytes), 0));
    let text = encoding.decode_without_bom_handling_and_without_replacement(&bytes[mark..])?;
    if text.contains('\0') {
        return None;
    }
    // DOS programs end a file with Ctrl-Z.
    let text = text.trim_end_matches('\u{1a}');
    if !text.contains('\r') {
        return Some(text.to_owned());
    }
    Some(text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace('\r', "\n"))
}

/// Reports start with an ASCII character, whose zero byte gives UTF-16 away.
fn guess(bytes: &[u8]) -> &'static Encoding {
    match bytes {
        [1..=255, 0, ..] => UTF_16LE,
        [0, 1..=255, ..] => UTF_16BE,
        _ if str::from_utf8(bytes).is_ok() => UTF_8,
        _ => WINDOWS_1252,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_encoding_gives_the_same_text() {
        let text = "code\r\n0·07\r\n";
        let marked = format!("\u{feff}{text}");
        let little = |text: &str| text.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let big = |text: &str| text.encode_utf16().flat_map(u16::to_be_bytes).collect();
        let latin = b"code\r0\xb707\r".to_vec();
        let wide = [little(text), little(&marked), big(text), big(&marked)];
        for bytes in wide.into_iter().chain([text.into(), marked.clone().into(), latin]) {
            assert_eq!(decode(&bytes).as_deref(), Some("code\n0·07\n"));
        }
        assert_eq!(decode(b"PK\x03\x04\0\0"), None);
    }
}
