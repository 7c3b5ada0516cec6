//! The names of a checkpoint's files, and how they are read. `docs/long-runs.md` specifies the format.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use serde::de::{DeserializeOwned, IgnoredAny};
use serde::{Deserialize, Serialize};

use super::line::{checked, scan};
use super::lock::{LOCK_FILE, TOKEN_FILE};
use crate::base::memory;
use crate::{Error, Result};

/// The characters of a label that go into the name of a file.
const LONGEST_STEM: usize = 60;
/// An empty file, which the command leaves when it should be run again. The next run removes it.
pub(crate) const UNFINISHED: &str = "unfinished";

/// An outcome, a snapshot or a page, as one line of a checkpoint holds it.
#[derive(Serialize, Deserialize)]
pub(crate) struct Saved<T> {
    pub(crate) unit: String,
    /// The version of mexhunt that wrote the line, in case a fault is found in that one.
    #[serde(skip_deserializing)]
    writer: &'static str,
    pub(crate) result: T,
}

impl<T: Serialize> Saved<T> {
    pub(super) fn new(label: &str, result: T) -> Self {
        Self { unit: label.to_owned(), writer: env!("CARGO_PKG_VERSION"), result }
    }

    pub(super) fn encode(&self) -> Result<String> {
        serde_json::to_string(self).map_err(Error::invalid)
    }
}

pub(super) fn parse<T: DeserializeOwned>(text: &str, label: &str, path: &Path) -> Result<Saved<T>> {
    serde_json::from_str(text)
        .map_err(|cause| damaged(path, &format!("`{label}` cannot be read ({cause})")))
}

pub(super) fn damaged(path: &Path, detail: &str) -> Error {
    Error::Invalid(format!(
        "the checkpoint file {} is damaged: {detail}; restore it, or delete it to redo its work",
        path.display()
    ))
}

/// The label made safe for any file system. The hash keeps long labels apart.
pub(super) fn file_of(folder: &Path, label: &str, ending: &str) -> PathBuf {
    let safe = |c: char| if c.is_ascii_alphanumeric() || c == '.' { c } else { '-' };
    let stem: String = label.chars().map(safe).take(LONGEST_STEM).collect();
    folder.join(format!("{stem}-{:08x}.{ending}", crc32fast::hash(label.as_bytes())))
}

pub(super) fn with_ending(folder: &Path, ending: &str) -> Result<Vec<PathBuf>> {
    let entries = fs::read_dir(folder).map_err(Error::file("read", folder))?;
    let paths = entries.flatten().map(|entry| entry.path());
    Ok(paths.filter(|path| path.extension().is_some_and(|it| it == ending)).collect())
}

/// Whether a checkpoint keeps a file of this name, or may come to.
pub(crate) fn is_checkpoint_file(name: &str) -> bool {
    // Some file systems ignore case.
    let name = name.to_lowercase();
    ["question", "units", LOCK_FILE, TOKEN_FILE, UNFINISHED].contains(&name.as_str())
        || [".snapshot", ".pages"].iter().any(|ending| name.ends_with(ending))
}

pub(super) fn read_if_present(path: &Path) -> Result<Option<Vec<u8>>> {
    match fs::read(path) {
        Err(cause) if cause.kind() == ErrorKind::NotFound => Ok(None),
        bytes => bytes.map(Some).map_err(Error::file("read", path)),
    }
}

/// What the file of a snapshot holds.
pub(super) enum Snapshot {
    Absent,
    /// Its text. The pages that it uses are intact too.
    Sound(String),
    Lost {
        warning: String,
    },
}

pub(super) fn read_snapshot(path: &Path) -> Result<Snapshot> {
    // Its bytes, its text and its values are held together.
    let size = path.metadata().map_or(0, |file| file.len());
    memory::require(3 * size, format_args!("reading {}", path.display()))?;
    let Some(bytes) = read_if_present(path)? else { return Ok(Snapshot::Absent) };
    let cause = match checked(&bytes) {
        None => "is damaged".to_owned(),
        Some(text) => match first_lost_page(text, &path.with_extension("pages"))? {
            None => return Ok(Snapshot::Sound(text.to_owned())),
            // The run that is being watched has finished the unit, and removed both files.
            Some(_) if !path.exists() => return Ok(Snapshot::Absent),
            Some(page) => format!("needs page {page} of its values, which is lost"),
        },
    };
    let warning = format!("{} {cause}, so its unit must start again", path.display());
    Ok(Snapshot::Lost { warning })
}

pub(super) fn page_label(label: &str, number: usize) -> String {
    format!("{label}, page {number}")
}

/// Where a snapshot says how many pages it uses: beside its values, which may be its `sequence`.
#[derive(Deserialize)]
struct Usage {
    #[serde(default)]
    pages: usize,
    sequence: Option<Box<Usage>>,
}

/// The first page that the snapshot with this text uses, and that the file at `path` has lost.
fn first_lost_page(snapshot: &str, path: &Path) -> Result<Option<usize>> {
    let Ok(Saved::<Usage> { unit, result, .. }) = serde_json::from_str(snapshot) else {
        return Ok(None);
    };
    let (needed, mut count) = (result.sequence.map_or(result.pages, |it| it.pages), 0);
    if needed == 0 {
        return Ok(None);
    }
    let file = match fs::File::open(path) {
        Err(cause) if cause.kind() == ErrorKind::NotFound => return Ok(Some(0)),
        file => file.map_err(Error::file("read", path))?,
    };
    scan(&file, path, &mut |text, _| {
        let page: Saved<IgnoredAny> = parse(text, &unit, path)?;
        count += usize::from(page.unit == page_label(&unit, count));
        Ok(())
    })?;
    Ok((count < needed).then_some(count))
}
