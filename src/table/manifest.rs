//! The manifest beside the report of a shard, which tells `merge` what the report is part of.

use std::path::{Path, PathBuf};

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::read::Text;
use super::{Column, Table};
use crate::base::control::Shard;
use crate::batch::{FORMAT, Question, migrate};
use crate::{Error, Result};

/// The extra column that keeps a lone shard from passing for a whole result.
pub(super) static SHARD_COLUMN: Column = Column::fact::<String>("shard", &[]);

/// A checksum of cells rather than bytes, so that it survives a change of line ends or encoding.
#[derive(Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Contents {
    rows: u64,
    pub(super) checksum: u32,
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

    /// It comes after the rows.
    pub(super) fn add_evidence(&mut self, evidence: &serde_json::Value) {
        if !evidence.is_null() {
            let mut hasher = crc32fast::Hasher::new_with_initial(self.checksum);
            hasher.update(evidence.to_string().as_bytes());
            self.checksum = hasher.finalize();
        }
    }
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Manifest {
    format: u32,
    question: Question,
    /// The rest of the command in its canonical form, such as ` --max-heap 100`.
    arguments: String,
    pub(super) scheme: String,
    pub(super) shard: Shard,
    pub(super) contents: Contents,
    /// Each row's place in the whole report. Empty when the whole is sorted by key.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) places: Vec<usize>,
    /// Why rows of this shard are missing.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) omissions: Vec<String>,
    /// What `merge` needs besides the rows. The checksum of the contents covers it.
    #[serde(default, skip_serializing_if = "serde_json::Value::is_null")]
    pub(crate) evidence: serde_json::Value,
}

impl Manifest {
    #[cfg(feature = "cli")]
    pub(crate) fn new(shard: Shard, question: Question, arguments: String) -> Self {
        let (scheme, (contents, places, omissions, evidence)) =
            (question.scheme().to_owned(), Default::default());
        Self {
            format: FORMAT,
            question,
            arguments,
            scheme,
            shard,
            contents,
            places,
            omissions,
            evidence,
        }
    }

    pub(super) fn command(&self) -> String {
        format!("{}{}", self.question, self.arguments)
    }

    pub(crate) fn path_beside(report: &Path) -> PathBuf {
        let mut path = report.as_os_str().to_owned();
        path.push(".shard");
        path.into()
    }

    #[cfg(feature = "cli")]
    pub(super) fn save_beside(&self, report: &Path) -> Result<()> {
        let text = serde_json::to_string(self).map_err(Error::invalid)? + "\n";
        crate::base::atomic_file::replace_file(&Self::path_beside(report), text.as_bytes())
    }

    pub(super) fn load_beside(report: &Path) -> Result<Self> {
        let path = Self::path_beside(report);
        let refuse = |cause: &str| Error::Invalid(format!("{}: {cause}", path.display()));
        std::fs::metadata(report).map_err(Error::file("read", report))?;
        if !path.exists() {
            return Err(refuse("no such file; `--shard I/N --out FILE` writes it beside FILE"));
        }
        let unreadable =
            |cause: serde_json::Error| refuse(&format!("not a shard's manifest ({cause})"));
        let value: serde_json::Value =
            serde_json::from_str(&Text::read(&path)?.text).map_err(unreadable)?;
        let value = match value["format"].as_u64() {
            Some(1) => {
                migrate::manifest(value).ok_or_else(|| refuse("its question is not known here"))?
            }
            Some(other) if other != u64::from(FORMAT) => {
                return Err(refuse(&format!("format {other}, and this mexhunt reads {FORMAT}")));
            }
            _ => value,
        };
        let manifest: Self = serde_json::from_value(value).map_err(unreadable)?;
        match manifest.shard.checked() {
            Ok(_) => Ok(manifest),
            Err(_) => Err(refuse(&format!("there is no shard {}", manifest.shard))),
        }
    }
}

impl Table {
    /// The checksum of its cells and of which columns it has, by which a checkpoint of `verify` knows
    /// its report. An absent column `play` is not counted, since stored checksums leave it out.
    pub(crate) fn checksum(&self) -> u32 {
        let is_counted =
            |&column: &usize| self.has(column) || self.schema.columns[column].name != "play";
        let columns = self.schema.select(0..self.present.len()).filter(is_counted).collect_vec();
        let mut contents = Contents::default();
        contents.add(columns.iter().map(|&column| if self.has(column) { "+" } else { "" }));
        self.untyped()
            .iter()
            .for_each(|row| contents.add(columns.iter().map(|&column| row.cell(column))));
        contents.checksum
    }

    /// Refuses one shard of a job, which says nothing about the whole.
    pub(crate) fn require_whole(&self) -> Result<()> {
        match self.other_headers.iter().any(|header| header.eq_ignore_ascii_case(SHARD_COLUMN.name))
        {
            true => Err(Error::Invalid(format!(
                "{} is one shard of a job, not a whole result: join the shards with `merge`",
                self.name
            ))),
            false => Ok(()),
        }
    }
}
