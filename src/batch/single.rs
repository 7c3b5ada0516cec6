//! One piece of work that wants the batch's threads, progress and signals, and no checkpoint.

use std::sync::{Mutex, PoisonError};

use super::{Batch, Context, Job};
use crate::error::Result;

struct Single<F>(Mutex<Option<F>>);

impl<F: FnOnce(&Context) -> Result<()> + Send> Job for Single<F> {
    type Unit = ();
    type Outcome = ();

    fn units(&self) -> impl Iterator<Item = ()> {
        std::iter::once(())
    }

    fn label(&self, (): &()) -> String {
        "the whole job".to_owned()
    }

    fn run(&self, (): &(), context: &Context) -> Result<()> {
        let work = self.0.lock().unwrap_or_else(PoisonError::into_inner).take();
        work.map_or(Ok(()), |work| work(context))
    }
}

impl Batch {
    pub(crate) fn run_single(
        &self,
        title: &str,
        work: impl FnOnce(&Context) -> Result<()> + Send,
    ) -> Result<()> {
        self.run(title, &Single(Mutex::new(Some(work))), |(), ()| Ok(()))
    }
}
