//! What a running unit may ask of the batch around it.

use std::cell::{Cell, RefCell};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

use serde::Serialize;
use serde::de::{DeserializeOwned, IgnoredAny};

use super::pages::Pages;
use super::progress::Meter;
use super::shared::Shared;
use crate::Result;
use crate::base::control::Control;

pub(crate) struct Context<'a> {
    batch: &'a Shared<'a>,
    meter: &'a Meter,
    /// The name of the unit's snapshots.
    label: RefCell<String>,
    /// Opened when first needed, since most units have none.
    pages: RefCell<Option<Pages>>,
    weight: f64,
    /// The part of the weight that the meter has been told about.
    counted: Cell<f64>,
    last_saved: Cell<Instant>,
    /// The labels of the snapshots that go once the unit's outcome is saved.
    obsolete: RefCell<Vec<String>>,
}

impl<'a> Context<'a> {
    pub(super) fn new(batch: &'a Shared<'a>, meter: &'a Meter, label: &str, weight: f64) -> Self {
        let (counted, last_saved) = (Cell::new(0.0), Cell::new(Instant::now()));
        let (label, pages) = (RefCell::new(label.to_owned()), RefCell::default());
        Self {
            batch,
            meter,
            label,
            pages,
            weight,
            counted,
            last_saved,
            obsolete: RefCell::default(),
        }
    }

    /// Rises when the unit must end.
    pub(crate) fn stop_flag(&self) -> &'a AtomicBool {
        self.batch.stop.flag()
    }

    /// An error if the unit must end.
    pub(crate) fn poll(&self) -> Result<()> {
        self.batch.stop.poll()
    }

    pub(crate) fn control(&self) -> &'a Control {
        self.batch.control
    }

    /// The error with which a unit answers the stop flag.
    #[cfg(feature = "reports")]
    pub(crate) fn interruption(&self) -> crate::Error {
        self.batch.stop.interruption()
    }

    /// The threads that this unit may use now: more than one when others have run out of work.
    pub(crate) fn threads(&self) -> usize {
        (self.batch.threads / self.meter.unfinished().max(1)).max(1)
    }

    /// The bytes that this unit may use now: its share, among those that are running.
    pub(crate) fn memory(&self) -> u64 {
        let running = self.meter.unfinished().clamp(1, self.batch.threads);
        self.batch.memory.load(Relaxed) / running as u64
    }

    /// The share that it has however many are running.
    #[cfg(feature = "reports")]
    pub(crate) fn least_memory(&self) -> u64 {
        self.batch.memory.load(Relaxed) / self.batch.threads as u64
    }

    /// Reports that the unit is this far along, from 0 to 1.
    pub(crate) fn reached(&self, fraction: f64) {
        self.meter.work(self.uncounted(fraction));
    }

    /// Reports how far a snapshot has brought the unit, which says nothing about speed.
    pub(crate) fn resumed_at(&self, fraction: f64) {
        self.meter.skip(self.uncounted(fraction));
    }

    fn uncounted(&self, fraction: f64) -> f64 {
        let done = fraction.clamp(0.0, 1.0) * self.weight;
        done - self.counted.replace(done)
    }

    /// The state that an earlier run of this unit saved.
    pub(crate) fn snapshot<T: DeserializeOwned>(&self) -> Result<Option<T>> {
        self.snapshot_of(&self.label.borrow())
    }

    /// The same under any label.
    pub(crate) fn snapshot_of<T: DeserializeOwned>(&self, label: &str) -> Result<Option<T>> {
        self.batch.checkpoint.as_ref().map_or(Ok(None), |store| store.snapshot(label))
    }

    /// Has the unit's snapshot removed, but only when the outcome that replaces it is on the disk.
    pub(crate) fn discard_snapshot_when_done(&self) {
        self.obsolete.borrow_mut().push(self.label.borrow().clone());
    }

    pub(super) fn obsolete(&self) -> Vec<String> {
        self.obsolete.take()
    }

    /// Removes the unit's pages, once its snapshot refers to none.
    pub(crate) fn discard_pages(&self) -> Result<()> {
        self.pages.take();
        self.batch
            .checkpoint
            .iter()
            .try_for_each(|store| store.discard(&self.label.borrow(), &["pages"]))
    }

    /// The outcomes that earlier runs saved under a label, the latest first.
    pub(crate) fn outcomes<T: DeserializeOwned>(&self, label: &str) -> Result<Vec<T>> {
        self.batch.checkpoint.iter().flat_map(|store| store.outcomes(label)).collect()
    }

    /// Saves an outcome under a label, for a unit that has several.
    pub(crate) fn record(&self, label: &str, outcome: &impl Serialize) -> Result<()> {
        self.batch.checkpoint.iter().try_for_each(|store| store.record(label, outcome))
    }

    /// Reads and writes snapshots under this label from now on.
    pub(crate) fn relabel(&self, label: &str) {
        self.label.replace(label.to_owned());
        self.pages.take();
    }

    /// Shows `visit` the `count` pages that a snapshot refers to.
    pub(crate) fn read_pages<T: DeserializeOwned>(
        &self,
        count: usize,
        visit: impl FnMut(T),
    ) -> Result<()> {
        if let Some(store) = self.batch.checkpoint.as_ref().filter(|_| count > 0) {
            self.pages.replace(Some(store.open_pages(&self.label.borrow(), count, visit)?));
        }
        Ok(())
    }

    /// Saves `count` pages, for the next snapshot to refer to. A page must never change.
    pub(crate) fn save_pages<T: Serialize>(
        &self,
        count: usize,
        page: impl Fn(usize) -> T,
    ) -> Result<()> {
        let Some(store) = self.batch.checkpoint.as_ref().filter(|_| count > 0) else {
            return Ok(());
        };
        let pages = match self.pages.take() {
            Some(pages) => pages,
            None => store.open_pages(&self.label.borrow(), 0, |_: IgnoredAny| ())?,
        };
        self.pages.borrow_mut().insert(pages).extend(count, page)
    }

    /// The work that a crash would now lose, if there is a checkpoint to save it in.
    pub(crate) fn unsaved(&self) -> Option<Duration> {
        self.batch.checkpoint.as_ref().map(|_| self.last_saved.get().elapsed())
    }

    pub(crate) fn snapshot_is_due(&self) -> bool {
        self.unsaved().is_some_and(|unsaved| unsaved >= self.batch.control.checkpoint_every)
    }

    /// Whether a unit that ends open should leave one, for a later run with a larger bound.
    pub(crate) fn is_worth_a_snapshot(&self) -> bool {
        self.unsaved().is_some_and(|unsaved| unsaved >= Duration::from_millis(300))
    }

    pub(crate) fn save_snapshot<T: Serialize>(&self, state: impl FnOnce() -> T) -> Result<()> {
        self.save_snapshot_as(&self.label.borrow(), state)
    }

    /// The same under any label.
    pub(crate) fn save_snapshot_as<T: Serialize>(
        &self,
        label: &str,
        state: impl FnOnce() -> T,
    ) -> Result<()> {
        if let Some(store) = &self.batch.checkpoint {
            store.save_snapshot(label, &state())?;
            self.last_saved.set(Instant::now());
        }
        Ok(())
    }
}
