//! The part of a unit's state that only grows. It is written once, and snapshots refer to it.

use std::path::PathBuf;
use std::sync::Arc;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::files::{Saved, page_label, parse};
use super::journal::Journal;
use super::lock::Lock;
use crate::{Error, Result};

pub(super) struct Pages {
    label: String,
    journal: Journal,
    count: usize,
}

impl Pages {
    /// Shows `visit` the first `needed` pages. A crash may have left more, which are as good.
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
            let is_kept = page.unit == page_label(label, count);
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
            self.journal.append(Saved::new(&label, page(self.count)).encode()?)?;
            self.count += 1;
        }
        self.journal.sync()
    }
}
