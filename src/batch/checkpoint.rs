//! A checkpoint folder: the question, the finished units, and the state of unfinished ones.
//!
//! `docs/long-runs.md` specifies the format.

use std::fs::{self, File};
use std::io::ErrorKind;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use serde::de::{DeserializeOwned, IgnoredAny};
use serde::{Deserialize, Serialize};

use super::journal::Journal;
use super::line::{has_checksum, seal, unseal, write_sealed};
use super::lock::{LOCK_FILE, Lock, TOKEN_FILE, TryLock};
use super::pages::{self, Pages};
use crate::control::Control;
use crate::draft::{Draft, remove_abandoned, replace_file};
use crate::error::{Error, Result};

const FORMAT: u32 = 1;
const VERSION: &str = env!("CARGO_PKG_VERSION");
/// The characters of a label that go into the name of a file.
const LONGEST_STEM: usize = 60;
/// An empty file, which the command leaves when it should be run again. The next run removes it.
pub(crate) const UNFINISHED: &str = "unfinished";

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

pub(super) struct Checkpoint {
    folder: PathBuf,
    journal: Mutex<Journal>,
    /// The checksum of each line's label, and the line's place, sorted. Outcomes can be large, so
    /// they stay on disk.
    finished: Vec<(u32, Range<u64>)>,
    /// The version that made the folder, unless that was 0.1.0.
    pub(super) first_writer: Option<String>,
    lock: Arc<Lock>,
    control: Control,
}

impl Checkpoint {
    pub(super) fn open(folder: &Path, question: &str, control: &Control) -> Result<Self> {
        Self::open_with(File::try_lock, folder, question, control)
    }

    fn open_with(
        try_lock: TryLock,
        folder: &Path,
        question: &str,
        control: &Control,
    ) -> Result<Self> {
        fs::create_dir_all(folder).map_err(Error::file("create the checkpoint folder", folder))?;
        let lock = Arc::new(Lock::new(folder, try_lock)?);
        // A process with another question must not stop the writer. But without the system's lock, it
        // may have written that question at the same moment, and so the question is confirmed twice.
        confirm_question(folder, question)?;
        lock.leave_token()?;
        let first_writer = confirm_question(folder, question)?;
        remove_abandoned(folder, |draft, _| is_checkpoint_file(draft.name));
        let unfinished = folder.join(UNFINISHED);
        if unfinished.metadata().is_ok_and(|file| file.is_file() && file.len() == 0) {
            fs::remove_file(&unfinished).map_err(Error::file("remove", &unfinished))?;
        }
        let (path, mut finished) = (folder.join("units"), Vec::new());
        let (journal, loss) = Journal::open(path.clone(), lock.clone(), |text, place| {
            let entry: Saved<IgnoredAny> = parse(text, "a unit", &path)?;
            finished.push((crc32fast::hash(entry.unit.as_bytes()), place));
            Ok(true)
        })?;
        loss.warning(&path).inspect(|warning| control.warn(warning));
        finished.sort_unstable_by_key(|(checksum, place)| (*checksum, place.start));
        Ok(Self {
            folder: folder.to_owned(),
            journal: Mutex::new(journal),
            finished,
            first_writer,
            lock,
            control: control.clone(),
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
        self.control.has_saved.store(true, Relaxed);
        self.journal().append(line)
    }

    /// A snapshot that is damaged, or that needs a lost page, is removed with a warning.
    pub(super) fn snapshot<T: DeserializeOwned>(&self, label: &str) -> Result<Option<Saved<T>>> {
        let path = self.path(label, "snapshot");
        match read_snapshot(&path)? {
            Snapshot::Absent => Ok(None),
            Snapshot::Sound(text) => decode(&text, label, &path).map(Some),
            Snapshot::Lost { warning } => {
                self.lock.check()?;
                self.control.warn(warning);
                fs::remove_file(&path).map(|()| None).map_err(Error::file("remove", &path))
            }
        }
    }

    pub(super) fn save_snapshot(&self, label: &str, state: &impl Serialize) -> Result<()> {
        let path = self.path(label, "snapshot");
        let failure = Error::file("write", &path);
        self.lock.check()?;
        let mut draft = Draft::open(&path).map_err(&failure)?;
        let checksum = write_sealed(&mut draft, &stamped(label, state)).map_err(&failure)?;
        // A unit that is stopped before its first step saves the state that it was given.
        self.control.has_saved.fetch_or(!has_checksum(&path, &checksum), Relaxed);
        self.lock.check()?;
        draft.commit().map_err(failure)
    }

    /// Shows `visit` the first `needed` pages.
    pub(super) fn open_pages<T: DeserializeOwned>(
        &self,
        label: &str,
        needed: usize,
        visit: impl FnMut(T),
    ) -> Result<Pages> {
        Pages::open(self.path(label, "pages"), self.lock.clone(), label, needed, visit)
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
    ["question", "units", LOCK_FILE, TOKEN_FILE, UNFINISHED].contains(&name.as_str())
        || [".snapshot", ".pages"].iter().any(|ending| name.ends_with(ending))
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
    let text = serde_json::to_string(&header).map_err(Error::invalid)?;
    replace_file(&folder.join("question"), seal(text).as_bytes()).map(|()| header.writer)
}

pub(super) fn read_header(folder: &Path) -> Result<Option<Header>> {
    let path = folder.join("question");
    let Some(bytes) = read_if_present(&path)? else { return Ok(None) };
    let text = unseal(&bytes).ok_or_else(|| damaged(&path, "it fails its checksum"))?;
    match serde_json::from_str(text).map_err(|cause| damaged(&path, &cause.to_string()))? {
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

fn read_if_present(path: &Path) -> Result<Option<Vec<u8>>> {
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
    crate::memory::require(3 * size, format_args!("reading {}", path.display()))?;
    let Some(bytes) = read_if_present(path)? else { return Ok(Snapshot::Absent) };
    let cause = match unseal(&bytes) {
        None => "is damaged".to_owned(),
        Some(text) => match pages::first_lost(text, &path.with_extension("pages"))? {
            None => return Ok(Snapshot::Sound(text.to_owned())),
            // The run that is being watched has finished the unit, and removed both files.
            Some(_) if !path.exists() => return Ok(Snapshot::Absent),
            Some(page) => format!("needs page {page} of its values, which is lost"),
        },
    };
    let warning = format!("{} {cause}, so its unit must start again", path.display());
    Ok(Snapshot::Lost { warning })
}

fn damaged(path: &Path, detail: &str) -> Error {
    Error::Invalid(format!(
        "the checkpoint file {} is damaged: {detail}; restore it, or delete it to redo its work",
        path.display()
    ))
}

fn stamped<T>(label: &str, result: T) -> Saved<T> {
    Saved { unit: label.to_owned(), writer: Some(VERSION.to_owned()), result }
}

pub(super) fn encode(label: &str, result: &impl Serialize) -> Result<String> {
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
    use std::fs::TryLockError;

    use itertools::Itertools;

    use super::*;

    fn contents(folder: &Path) -> Vec<(PathBuf, Vec<u8>)> {
        let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).sorted();
        paths.map(|path| (path.clone(), fs::read(path).unwrap())).collect()
    }

    #[test]
    fn without_a_lock_that_excludes_the_earlier_writer_stops_and_writes_nothing() {
        let given_to_all: TryLock = |_| Ok(());
        let given_to_none: TryLock = |_| Err(TryLockError::Error(ErrorKind::Unsupported.into()));
        for try_lock in [given_to_all, given_to_none] {
            let folder = tempfile::tempdir().unwrap();
            let open = |question| {
                Checkpoint::open_with(try_lock, folder.path(), question, &Control::default())
            };
            let first = open("ours").unwrap();
            assert!(open("another").is_err());
            first.record("early", &1).and_then(|()| first.journal().sync()).unwrap();
            first.save_snapshot("long", &2).unwrap();
            let mut pages = first.open_pages("long", 0, |_: IgnoredAny| ()).unwrap();

            let second = open("ours").unwrap();
            let before = contents(folder.path());
            for refused in [
                first.discard("long"),
                first.save_snapshot("long", &3),
                pages.extend(1, |_| 4),
                first.open_pages("other", 0, |_: IgnoredAny| ()).map(drop),
                first.record("late", &5).and_then(|()| first.journal().flush()),
            ] {
                assert!(refused.unwrap_err().to_string().contains("has taken over"));
            }
            drop((first, pages));
            assert_eq!(contents(folder.path()), before);
            assert_eq!(second.outcomes::<u8>("early").next().unwrap().unwrap().result, 1);
            second.save_snapshot("long", &6).unwrap();
        }
    }

    #[test]
    fn a_snapshot_that_is_saved_again_is_no_new_work() {
        let folder = tempfile::tempdir().unwrap();
        let is_new = |state: u8| {
            let control = Control::default();
            let store = Checkpoint::open(folder.path(), "", &control).unwrap();
            store.save_snapshot("unit", &state).unwrap();
            control.has_saved.load(Relaxed)
        };
        assert_eq!([1, 1, 2].map(is_new), [true, false, true]);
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
