//! A checkpoint folder: the question, the finished units, and the state of unfinished ones.
//!
//! `docs/long-runs.md` specifies the format.

use std::fs::{self, File, TryLockError};
use std::io::ErrorKind;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use hashbrown::HashMap;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::journal::{Journal, damaged, seal, unseal};
use crate::error::{Error, Result};
use crate::report::replace_file;

const FORMAT: u32 = 1;

#[derive(Serialize, Deserialize)]
struct Header {
    format: u32,
    #[serde(default)]
    question: String,
}

#[derive(Serialize, Deserialize)]
struct Entry<T> {
    unit: String,
    result: T,
}

/// The part of a unit's state that only grows. It is written once, and snapshots refer to it.
pub(super) struct Pages {
    label: String,
    journal: Journal,
    count: usize,
}

impl Pages {
    /// Puts on the disk those of the first `count` pages that it lacks.
    pub(super) fn extend<T: Serialize>(
        &mut self,
        count: usize,
        page: impl Fn(usize) -> T,
    ) -> Result<()> {
        while self.count < count {
            let label = page_label(&self.label, self.count);
            self.journal.append(encode(&label, &page(self.count))?)?;
            self.count += 1;
        }
        self.journal.sync()
    }
}

fn page_label(label: &str, number: usize) -> String {
    format!("{label}, page {number}")
}

pub(super) struct Checkpoint {
    folder: PathBuf,
    journal: Mutex<Journal>,
    /// Where the latest line of each unit is. Outcomes can be large, so they stay on disk.
    finished: HashMap<String, Range<u64>>,
    _lock: File,
}

impl Checkpoint {
    pub(super) fn open(folder: &Path, question: &str) -> Result<Self> {
        fs::create_dir_all(folder).map_err(Error::file("create the checkpoint folder", folder))?;
        let lock = lock(folder)?;
        confirm_question(folder, question)?;
        let mut finished = HashMap::new();
        let journal = Journal::open(folder.join("units"), |text, place| {
            let entry: Entry<serde::de::IgnoredAny> = serde_json::from_str(text).ok()?;
            finished.insert(entry.unit, place);
            Some(())
        })?;
        Ok(Self { folder: folder.to_owned(), journal: Mutex::new(journal), finished, _lock: lock })
    }

    pub(super) fn folder(&self) -> &Path {
        &self.folder
    }

    pub(super) fn journal(&self) -> MutexGuard<'_, Journal> {
        self.journal.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn outcome<T: DeserializeOwned>(&self, label: &str) -> Result<Option<T>> {
        let Some(place) = self.finished.get(label) else { return Ok(None) };
        let mut journal = self.journal();
        let text = journal.read(place.clone())?;
        decode(&text, label, journal.path()).map(Some)
    }

    pub(super) fn record(&self, label: &str, outcome: &impl Serialize) -> Result<()> {
        let line = encode(label, outcome)?;
        self.journal().append(line)
    }

    pub(super) fn snapshot<T: DeserializeOwned>(&self, label: &str) -> Result<Option<T>> {
        let path = self.path(label, "snapshot");
        read_sealed(&path)?.map(|text| decode(&text, label, &path)).transpose()
    }

    pub(super) fn save_snapshot(&self, label: &str, state: &impl Serialize) -> Result<()> {
        replace_file(&self.path(label, "snapshot"), seal(encode(label, state)?).as_bytes())
    }

    /// Shows `visit` the first `needed` pages. A crash may have left more, which are as good.
    pub(super) fn open_pages<T: DeserializeOwned>(
        &self,
        label: &str,
        needed: usize,
        mut visit: impl FnMut(T),
    ) -> Result<Pages> {
        let (path, mut count) = (self.path(label, "pages"), 0);
        let journal = Journal::open(path.clone(), |text, _| {
            let page = decode(text, &page_label(label, count), &path).ok()?;
            if count < needed {
                visit(page);
            }
            count += 1;
            Some(())
        })?;
        if count < needed {
            let detail =
                format!("it needs {needed} lines of {}, which has {count}", path.display());
            return Err(damaged(&self.path(label, "snapshot"), &detail));
        }
        Ok(Pages { label: label.to_owned(), journal, count })
    }

    /// The label made safe for any file system. The hash keeps long labels apart.
    fn path(&self, label: &str, ending: &str) -> PathBuf {
        let safe = |c: char| if c.is_ascii_alphanumeric() || c == '.' { c } else { '-' };
        let stem: String = label.chars().map(safe).take(60).collect();
        self.folder.join(format!("{stem}-{:08x}.{ending}", crc32fast::hash(label.as_bytes())))
    }
}

fn lock(folder: &Path) -> Result<File> {
    let path = folder.join("lock");
    let file = File::options().create(true).append(true).open(&path);
    let file = file.map_err(Error::file("open", &path))?;
    match file.try_lock() {
        Ok(()) => Ok(file),
        Err(TryLockError::Error(cause)) => Err(Error::file("lock", &path)(cause)),
        Err(TryLockError::WouldBlock) => Err(Error::Invalid(format!(
            "another process is using the checkpoint {}",
            folder.display()
        ))),
    }
}

fn confirm_question(folder: &Path, question: &str) -> Result<()> {
    let path = folder.join("question");
    let Some(text) = read_sealed(&path)? else {
        if holds_work(folder)? {
            return Err(Error::Invalid(format!(
                "the checkpoint {} has lost its file `question`, so its work cannot be trusted",
                folder.display()
            )));
        }
        let header = Header { format: FORMAT, question: question.to_owned() };
        let text = serde_json::to_string(&header).map_err(Error::invalid)?;
        return replace_file(&path, seal(text).as_bytes());
    };
    let header: Header =
        serde_json::from_str(&text).map_err(|cause| damaged(&path, &cause.to_string()))?;
    let problem = if header.format != FORMAT {
        format!("has format {}, and this mexhunt reads format {FORMAT}", header.format)
    } else if header.question != question {
        format!("answers a different question: `{}`, not `{question}`", header.question)
    } else {
        return Ok(());
    };
    Err(Error::Invalid(format!("the checkpoint {} {problem}", folder.display())))
}

fn holds_work(folder: &Path) -> Result<bool> {
    let entries = fs::read_dir(folder).map_err(Error::file("read", folder))?;
    let mut names = entries.flatten().map(|entry| entry.file_name());
    Ok(names.any(|name| name == "units" || name.to_string_lossy().ends_with(".snapshot")))
}

/// The text of a one-line file. These are replaced atomically, so even a short one is damaged.
fn read_sealed(path: &Path) -> Result<Option<String>> {
    match fs::read(path) {
        Ok(bytes) => match unseal(&bytes) {
            Some(text) => Ok(Some(text.to_owned())),
            None => Err(damaged(path, "it fails its checksum")),
        },
        Err(cause) if cause.kind() == ErrorKind::NotFound => Ok(None),
        Err(cause) => Err(Error::file("read", path)(cause)),
    }
}

fn encode(label: &str, result: &impl Serialize) -> Result<String> {
    serde_json::to_string(&Entry { unit: label.to_owned(), result }).map_err(Error::invalid)
}

fn decode<T: DeserializeOwned>(text: &str, label: &str, path: &Path) -> Result<T> {
    match serde_json::from_str::<Entry<T>>(text) {
        Ok(entry) if entry.unit == label => Ok(entry.result),
        Ok(entry) => Err(damaged(path, &format!("it holds `{}`, not `{label}`", entry.unit))),
        Err(cause) => Err(damaged(path, &format!("`{label}` cannot be read ({cause})"))),
    }
}
