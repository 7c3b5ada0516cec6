//! A checkpoint that is only read, perhaps while its run is going.
//!
//! That needs no lock: lines are appended whole or ignored, and the other files are replaced whole.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;

use super::checkpoint::{Header, Saved, Snapshot, file_of, parse, read_header, read_snapshot};
use super::line::scan;
use crate::control::Shard;
use crate::error::{Error, Result};

#[derive(Clone)]
pub(crate) struct Archive {
    folder: PathBuf,
    /// Without its shard.
    pub(crate) question: String,
    pub(crate) shard: Option<Shard>,
    pub(crate) was_begun_by_first_release: bool,
    /// About the damage that has been met in reading.
    pub(crate) warnings: RefCell<BTreeSet<String>>,
}

impl Archive {
    pub(crate) fn open(folder: &Path) -> Result<Self> {
        fs::read_dir(folder).map_err(Error::file("read the checkpoint", folder))?;
        let Header { question: whole, writer, .. } = read_header(folder)?.ok_or_else(|| {
            let folder = folder.display();
            Error::Invalid(format!("{folder} is not a checkpoint: it has no file `question`"))
        })?;
        let (question, shard) = match whole.rsplit_once(" --shard ") {
            Some((question, shard)) => (question.to_owned(), Some(shard.parse()?)),
            None => (whole, None),
        };
        Ok(Self {
            folder: folder.to_owned(),
            question,
            shard,
            was_begun_by_first_release: writer.is_none(),
            warnings: RefCell::default(),
        })
    }

    /// The word that follows a flag in the question.
    pub(crate) fn flag(&self, name: &str) -> Option<&str> {
        self.question.split(' ').skip_while(|&word| word != name).nth(1)
    }

    /// The error for a question or a label that no version has written.
    pub(crate) fn unknown(&self, text: &str) -> Error {
        let folder = self.folder.display();
        Error::Invalid(format!("the checkpoint {folder} holds `{text}`, which is not known here"))
    }

    /// Shows `visit` every finished unit that is intact, in the order in which they were saved.
    pub(crate) fn for_each_outcome<T: DeserializeOwned>(
        &self,
        visit: &mut dyn FnMut(Saved<T>) -> Result<()>,
    ) -> Result<()> {
        let path = self.folder.join("units");
        match File::open(&path) {
            Err(cause) if cause.kind() == ErrorKind::NotFound => Ok(()),
            file => {
                let file = file.map_err(Error::file("read", &path))?;
                let loss = scan(&file, &path, &mut |text, _| visit(parse(text, "a unit", &path)?))?;
                self.warnings.borrow_mut().extend(loss.warning(&path));
                Ok(())
            }
        }
    }

    pub(crate) fn snapshot<T: DeserializeOwned>(&self, label: &str) -> Result<Option<T>> {
        Ok(self.read(&file_of(&self.folder, label, "snapshot"))?.map(|saved| saved.result))
    }

    /// The states of all the units that can go further.
    pub(crate) fn snapshots<T: DeserializeOwned>(&self) -> Result<Vec<Saved<T>>> {
        let entries = fs::read_dir(&self.folder).map_err(Error::file("read", &self.folder))?;
        let paths = entries.flatten().map(|entry| entry.path());
        let paths = paths.filter(|path| path.extension().is_some_and(|it| it == "snapshot"));
        paths.filter_map(|path| self.read(&path).transpose()).collect()
    }

    fn read<T: DeserializeOwned>(&self, path: &Path) -> Result<Option<Saved<T>>> {
        match read_snapshot(path)? {
            Snapshot::Absent => Ok(None),
            Snapshot::Sound(text) => parse(&text, "its unit", path).map(Some),
            Snapshot::Lost { warning } => {
                self.warnings.borrow_mut().insert(warning);
                Ok(None)
            }
        }
    }
}
