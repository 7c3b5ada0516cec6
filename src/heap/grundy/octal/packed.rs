//! Long runs of values in a checkpoint: Base64 of 16-bit little-endian numbers.

use std::fmt;
use std::ops::Deref;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::{Deserialize, Serialize, Serializer};

#[derive(Clone, Deserialize)]
#[serde(try_from = "String")]
pub(crate) struct Packed(pub(super) Vec<u16>);

impl Serialize for Packed {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// In pieces, to spare a copy of the whole. A multiple of three bytes needs no padding.
impl fmt::Display for Packed {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.chunks(3 << 10).try_for_each(|piece| {
            let little: Vec<_> = piece.iter().map(|value| value.to_le_bytes()).collect();
            f.write_str(&BASE64_STANDARD.encode(little.as_flattened()))
        })
    }
}

impl TryFrom<String> for Packed {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        match BASE64_STANDARD.decode(text).as_deref().map(<[u8]>::as_chunks) {
            Ok((pairs, [])) => Ok(Self(pairs.iter().copied().map(u16::from_le_bytes).collect())),
            _ => Err("the values are not Base64 of 16-bit numbers"),
        }
    }
}

impl From<&[u16]> for Packed {
    fn from(values: &[u16]) -> Self {
        Self(values.to_vec())
    }
}

impl Deref for Packed {
    type Target = [u16];

    fn deref(&self) -> &[u16] {
        &self.0
    }
}
