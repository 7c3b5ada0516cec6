//! A checkpoint folder: the question, the finished units, and the state of unfinished ones.
//!
//! `docs/long-runs.md` specifies the format.

use std::fs::{self, File, TryLockError};
use std::io::ErrorKind;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use serde::de::{DeserializeOwned, IgnoredAny};
use serde::{Deserialize, Serialize};

use super::journal::{Journal, damaged, unseal, write_sealed};
use crate::control::Control;
use crate::draft::remove_abandoned;
use crate::error::{Error, Result};

const FORMAT: u32 = 1;
const VERSION: &str = env!("CARGO_PKG_VERSION");
/// The characters of a label that go into the name of a file.
const LONGEST_STEM: usize = 60;

#[derive(Serialize, Deserialize)]
pub(super) struct Header {
    format: u32,
    #[serde(default)]
    pub(super) question: String,
    pub(super) writer: Option<String>,
}

/// An outcome, a snapshot or a page, as one line of a checkpoint holds it.
#[derive(Serialize, Deserialize)]
pub(crate) struct Saved<T> {
    pub(crate) unit: String,
    /// The version of mexhunt that wrote the line. 0.1.0 did not say.
    pub(crate) writer: Option<String>,
    pub(crate) result: T,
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
    /// The checksum of each line's label, and the line's place, sorted. Outcomes can be large, so
    /// they stay on disk.
    finished: Vec<(u32, Range<u64>)>,
    /// The version that made the folder, unless that was 0.1.0.
    pub(super) first_writer: Option<String>,
    _lock: File,
}

impl Checkpoint {
    pub(super) fn open(folder: &Path, question: &str, control: &Control) -> Result<Self> {
        fs::create_dir_all(folder).map_err(Error::file("create the checkpoint folder", folder))?;
        let lock = lock(folder, control, File::try_lock)?;
        let first_writer = confirm_question(folder, question)?;
        remove_abandoned(folder, |draft, _| is_checkpoint_file(draft.name));
        let mut finished = Vec::new();
        let journal = Journal::open(folder.join("units"), |text, place| {
            let entry: Saved<IgnoredAny> = serde_json::from_str(text).ok()?;
            finished.push((crc32fast::hash(entry.unit.as_bytes()), place));
            Some(())
        })?;
        finished.sort_unstable_by_key(|(checksum, place)| (*checksum, place.start));
        Ok(Self {
            folder: folder.to_owned(),
            journal: Mutex::new(journal),
            finished,
            first_writer,
            _lock: lock,
        })
    }

    pub(super) fn journal(&self) -> MutexGuard<'_, Journal> {
        self.journal.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Every outcome that earlier runs saved under this label, the latest first.
    pub(super) fn outcomes<T: DeserializeOwned>(
        &self,
        label: &str,
    ) -> impl Iterator<Item = Result<Saved<T>>> {
        let checksum = crc32fast::hash(label.as_bytes());
        let end = self.finished.partition_point(|line| line.0 <= checksum);
        let lines = self.finished[..end].iter().rev().take_while(move |line| line.0 == checksum);
        lines.filter_map(move |(_, place)| {
            let mut journal = self.journal();
            let text = journal.read(place.clone());
            let saved = text.and_then(|text| parse::<T>(&text, label, journal.path()));
            // Another label may have the same checksum.
            saved.map(|saved| (saved.unit == label).then_some(saved)).transpose()
        })
    }

    pub(super) fn record(&self, label: &str, outcome: &impl Serialize) -> Result<()> {
        let line = encode(label, outcome)?;
        self.journal().append(line)
    }

    pub(super) fn snapshot<T: DeserializeOwned>(&self, label: &str) -> Result<Option<Saved<T>>> {
        let path = self.path(label, "snapshot");
        read_sealed(&path)?.map(|text| decode(&text, label, &path)).transpose()
    }

    pub(super) fn save_snapshot(&self, label: &str, state: &impl Serialize) -> Result<()> {
        write_sealed(&self.path(label, "snapshot"), &stamped(label, state))
    }

    /// Shows `visit` the first `needed` pages. A crash may have left more, which are as good,
    /// unless 0.1.0 wrote them: its faults are looked for only in the pages that a snapshot uses.
    pub(super) fn open_pages<T: DeserializeOwned>(
        &self,
        label: &str,
        needed: usize,
        mut visit: impl FnMut(T),
    ) -> Result<Pages> {
        let (path, mut count, mut first_doubtful) = (self.path(label, "pages"), 0, None);
        let journal = Journal::open(path.clone(), |text, place| {
            let page = decode(text, &page_label(label, count), &path).ok()?;
            if count < needed {
                visit(page.result);
            } else if page.writer.is_none() {
                first_doubtful.get_or_insert((count, place.start));
            }
            count += 1;
            Some(())
        })?;
        if let Some((number, start)) = first_doubtful {
            journal.truncate(start)?;
            count = number;
        }
        if count < needed {
            let detail =
                format!("it needs {needed} lines of {}, which has {count}", path.display());
            return Err(damaged(&self.path(label, "snapshot"), &detail));
        }
        Ok(Pages { label: label.to_owned(), journal, count })
    }

    /// The snapshot goes first, so that a crash leaves none that lacks its pages. Any outcome that
    /// replaces it is on the disk before that.
    pub(super) fn discard(&self, label: &str) -> Result<()> {
        let paths = ["snapshot", "pages"].map(|ending| self.path(label, ending));
        let remove = |path: &PathBuf| {
            self.journal().sync()?;
            fs::remove_file(path).map_err(Error::file("remove", path))
        };
        paths.iter().filter(|path| path.exists()).try_for_each(remove)
    }

    fn path(&self, label: &str, ending: &str) -> PathBuf {
        file_of(&self.folder, label, ending)
    }
}

/// The label made safe for any file system. The hash keeps long labels apart.
pub(super) fn file_of(folder: &Path, label: &str, ending: &str) -> PathBuf {
    let safe = |c: char| if c.is_ascii_alphanumeric() || c == '.' { c } else { '-' };
    let stem: String = label.chars().map(safe).take(LONGEST_STEM).collect();
    folder.join(format!("{stem}-{:08x}.{ending}", crc32fast::hash(label.as_bytes())))
}

/// Whether a checkpoint keeps a file of this name, or may come to.
pub(crate) fn is_checkpoint_file(name: &str) -> bool {
    // Some file systems ignore case.
    let name = name.to_lowercase();
    ["question", "units", "lock"].contains(&name.as_str())
        || [".snapshot", ".pages"].iter().any(|ending| name.ends_with(ending))
}

fn lock(
    folder: &Path,
    control: &Control,
    try_lock: impl Fn(&File) -> std::result::Result<(), TryLockError>,
) -> Result<File> {
    let path = folder.join("lock");
    // Windows cannot lock a file that is opened only for appending.
    let file = File::options().create(true).truncate(false).write(true).open(&path);
    let file = file.map_err(Error::file("open", &path))?;
    match try_lock(&file) {
        Ok(()) => {}
        // Some network file systems have no locks.
        Err(TryLockError::Error(cause)) => control.warn(format_args!(
            "cannot lock {} ({cause}): see that no other process uses this checkpoint",
            path.display()
        )),
        Err(TryLockError::WouldBlock) => {
            let folder = folder.display();
            return Err(Error::Invalid(format!(
                "another process is using the checkpoint {folder}"
            )));
        }
    }
    Ok(file)
}

/// Gives the version that first asked it.
fn confirm_question(folder: &Path, question: &str) -> Result<Option<String>> {
    let Some(header) = read_header(folder)? else {
        if holds_work(folder)? {
            return Err(Error::Invalid(format!(
                "the checkpoint {} has lost its file `question`, so its work cannot be trusted",
                folder.display()
            )));
        }
        return write_header(folder, question, Some(VERSION.to_owned()));
    };
    match header.question == question {
        true => Ok(header.writer),
        false if without_games(&header.question) == without_games(question) => {
            write_header(folder, question, header.writer)
        }
        false => Err(Error::Invalid(format!(
            "the checkpoint {} answers a different question: `{}`, not `{question}`",
            folder.display(),
            header.question
        ))),
    }
}

/// The units of these questions are games, and mean the same whichever others are listed.
fn without_games(question: &str) -> String {
    let question = question.replace(" --keep-dense", "");
    let listing = ["octal solve ", "octal stats ", "octal hunt ", "heap solve "];
    match listing.into_iter().find(|verb| question.starts_with(verb)) {
        Some(verb) if !question.contains("--digits") => {
            verb.to_owned() + question.find(" --").map_or("", |flags| &question[flags..])
        }
        _ => question,
    }
}

fn write_header(folder: &Path, question: &str, writer: Option<String>) -> Result<Option<String>> {
    let header = Header { format: FORMAT, question: question.to_owned(), writer };
    write_sealed(&folder.join("question"), &header).map(|()| header.writer)
}

pub(super) fn read_header(folder: &Path) -> Result<Option<Header>> {
    let path = folder.join("question");
    let Some(text) = read_sealed(&path)? else { return Ok(None) };
    match serde_json::from_str(&text).map_err(|cause| damaged(&path, &cause.to_string()))? {
        header @ Header { format: FORMAT, .. } => Ok(Some(header)),
        Header { format, .. } => Err(Error::Invalid(format!(
            "the checkpoint {} has format {format}, and this mexhunt reads format {FORMAT}",
            folder.display()
        ))),
    }
}

fn holds_work(folder: &Path) -> Result<bool> {
    let entries = fs::read_dir(folder).map_err(Error::file("read", folder))?;
    let mut names = entries.flatten().map(|entry| entry.file_name());
    Ok(names.any(|name| name == "units" || name.to_string_lossy().ends_with(".snapshot")))
}

/// The text of a one-line file. These are replaced atomically, so even a short one is damaged.
pub(super) fn read_sealed(path: &Path) -> Result<Option<String>> {
    match fs::read(path) {
        Ok(bytes) => match unseal(&bytes) {
            Some(text) => Ok(Some(text.to_owned())),
            None => Err(damaged(path, "it fails its checksum")),
        },
        Err(cause) if cause.kind() == ErrorKind::NotFound => Ok(None),
        Err(cause) => Err(Error::file("read", path)(cause)),
    }
}

fn stamped<T>(label: &str, result: T) -> Saved<T> {
    Saved { unit: label.to_owned(), writer: Some(VERSION.to_owned()), result }
}

fn encode(label: &str, result: &impl Serialize) -> Result<String> {
    serde_json::to_string(&stamped(label, result)).map_err(Error::invalid)
}

pub(super) fn parse<T: DeserializeOwned>(text: &str, label: &str, path: &Path) -> Result<Saved<T>> {
    serde_json::from_str(text)
        .map_err(|cause| damaged(path, &format!("`{label}` cannot be read ({cause})")))
}

fn decode<T: DeserializeOwned>(text: &str, label: &str, path: &Path) -> Result<Saved<T>> {
    match parse(text, label, path)? {
        saved if saved.unit == label => Ok(saved),
        saved => Err(damaged(path, &format!("it holds `{}`, not `{label}`", saved.unit))),
    }
}

#[cfg(test)]
mod tests {
    use std::sync::mpsc;

    use itertools::Itertools;

    use super::*;

    #[test]
    fn a_file_system_without_locks_gets_a_warning() {
        let (folder, (sender, warnings)) = (tempfile::tempdir().unwrap(), mpsc::channel());
        let control =
            Control::default().on_warning(move |text| sender.send(text.to_owned()).unwrap());
        lock(folder.path(), &control, |_| Err(TryLockError::Error(ErrorKind::Unsupported.into())))
            .unwrap();
        assert!(warnings.try_recv().unwrap().starts_with("cannot lock"));
    }

    #[test]
    fn labels_with_one_checksum_keep_their_own_outcomes() {
        let (folder, labels) = (tempfile::tempdir().unwrap(), ["plumless", "buckeroo"]);
        assert!(labels.iter().map(|label| crc32fast::hash(label.as_bytes())).all_equal());
        let open = || Checkpoint::open(folder.path(), "", &Control::default()).unwrap();
        let store = open();
        (0..4).for_each(|outcome| store.record(labels[outcome % 2], &outcome).unwrap());
        store.journal().sync().unwrap();
        drop(store);
        let store = open();
        let outcomes =
            |label| store.outcomes::<usize>(label).map(|saved| saved.unwrap().result).collect_vec();
        assert_eq!(labels.map(outcomes), [[2, 0], [3, 1]]);
    }
}
