//! The part of a unit's state that only grows. It is written once, and snapshots refer to it.

use std::fs::File;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::de::{DeserializeOwned, IgnoredAny};
use serde::{Deserialize, Serialize};

use super::checkpoint::{Saved, encode, parse};
use super::journal::Journal;
use super::line::scan;
use super::lock::Lock;
use crate::error::{Error, Result};

pub(super) struct Pages {
    label: String,
    journal: Journal,
    count: usize,
}

impl Pages {
    /// Shows `visit` the first `needed` pages. A crash may have left more, which are as good,
    /// unless 0.1.0 wrote them: its faults are looked for only in the pages that a snapshot uses.
    ///
    /// A page that is repeated is removed. So are those after a lost one, since the unit must compute
    /// them again in any case.
    pub(super) fn open<T: DeserializeOwned>(
        path: PathBuf,
        lock: Arc<Lock>,
        label: &str,
        needed: usize,
        mut visit: impl FnMut(T),
    ) -> Result<Self> {
        let mut count = 0;
        let (journal, _) = Journal::open(path.clone(), lock, |text, _| {
            let page: Saved<T> = parse(text, label, &path)?;
            let is_next = page.unit == page_label(label, count);
            let is_kept = is_next && (count < needed || page.writer.is_some());
            if is_kept && count < needed {
                visit(page.result);
            }
            count += usize::from(is_kept);
            Ok(is_kept)
        })?;
        if count < needed {
            return Err(Error::Invalid(format!("{} changed during the run", path.display())));
        }
        Ok(Self { label: label.to_owned(), journal, count })
    }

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

/// Where a snapshot says how many pages it uses: beside its values, which may be its `sequence`.
#[derive(Deserialize)]
struct Usage {
    #[serde(default)]
    pages: usize,
    sequence: Option<Box<Usage>>,
}

/// The first page that the snapshot with this text uses, and that the file at `path` has lost.
pub(super) fn first_lost(snapshot: &str, path: &Path) -> Result<Option<usize>> {
    let Ok(Saved::<Usage> { unit, result, .. }) = serde_json::from_str(snapshot) else {
        return Ok(None);
    };
    let (needed, mut count) = (result.sequence.map_or(result.pages, |it| it.pages), 0);
    if needed == 0 {
        return Ok(None);
    }
    let file = match File::open(path) {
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
