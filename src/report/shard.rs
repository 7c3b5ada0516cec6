//! One part of a job that is split over machines, and the manifest beside its report.

use std::fmt;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::kind::{Column, Type, fact};
use super::{replace_file, text};
use crate::error::{Error, Result};

const FORMAT: u32 = 1;
const MOST_SHARDS: usize = 1_000_000;

/// The extra column that keeps a lone shard from passing for a whole result.
pub(super) static COLUMN: Column = fact("shard", Type::Text);

/// Units `index`, `index + count`, `index + 2 count`, … of a job.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Shard {
    pub(crate) index: usize,
    pub(crate) count: usize,
}

impl Shard {
    fn is_valid(self) -> bool {
        self.index < self.count && self.count <= MOST_SHARDS
    }
}

impl FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> std::result::Result<Self, String> {
        text.split_once('/')
            .and_then(|(i, n)| Some(Self { index: i.parse().ok()?, count: n.parse().ok()? }))
            .filter(|shard| shard.is_valid())
            .ok_or_else(|| format!("a shard is I/N, with 0 <= I < N <= {MOST_SHARDS}"))
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.count)
    }
}

/// A checksum of cells rather than bytes, so that it survives a change of line ends or encoding.
#[derive(Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Contents {
    rows: u64,
    checksum: u32,
}

impl Contents {
    pub(super) fn add<'a>(&mut self, cells: impl Iterator<Item = &'a str>) {
        let mut hasher = crc32fast::Hasher::new_with_initial(self.checksum);
        for cell in cells {
            hasher.update(cell.as_bytes());
            hasher.update(b"\n");
        }
        self.rows += 1;
        self.checksum = hasher.finalize();
    }
}

#[derive(Serialize, Deserialize)]
pub(super) struct Manifest {
    format: u32,
    pub(super) question: String,
    pub(super) shard: Shard,
    pub(super) contents: Contents,
    /// Each row's place in the whole report. Empty when the whole is sorted by key.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) places: Vec<usize>,
}

impl Manifest {
    pub(super) fn new(shard: Shard, question: &str) -> Self {
        let question = question.to_owned();
        Self { format: FORMAT, question, shard, contents: Contents::default(), places: Vec::new() }
    }

    fn path_beside(report: &Path) -> PathBuf {
        let mut path = report.as_os_str().to_owned();
        path.push(".shard");
        path.into()
    }

    pub(super) fn save_beside(&self, report: &Path) -> Result<()> {
        let text = serde_json::to_string(self).map_err(Error::invalid)? + "\n";
        replace_file(&Self::path_beside(report), text.as_bytes())
    }

    pub(super) fn load_beside(report: &Path) -> Result<Self> {
        let path = Self::path_beside(report);
        let refuse = |cause: &str| Error::Invalid(format!("{}: {cause}", path.display()));
        std::fs::metadata(report).map_err(Error::file("read", report))?;
        if !path.exists() {
            return Err(refuse("no such file; `--shard I/N --out FILE` writes it beside FILE"));
        }
        let manifest: Self = serde_json::from_str(&text::read(&path)?)
            .map_err(|cause| refuse(&format!("not a shard's manifest ({cause})")))?;
        match manifest.format {
            FORMAT if manifest.shard.is_valid() => Ok(manifest),
            FORMAT => Err(refuse(&format!("there is no shard {}", manifest.shard))),
            other => Err(refuse(&format!("format {other}, and this mexhunt reads {FORMAT}"))),
        }
    }
}
