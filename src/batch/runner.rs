//! Deals units to a pool of threads, and delivers their outcomes in order.

use std::collections::VecDeque;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::mpsc;
use std::time::{Duration, Instant};

use itertools::Itertools;
use serde::Serialize;
use serde::de::{DeserializeOwned, IgnoredAny};

use super::checkpoint::Checkpoint;
use super::header::Header;
use super::progress::{Meter, Reporter};
use super::shared::Shared;
use super::{Context, Job, Question, Stop};
use crate::base::control::{Control, Shard};
use crate::base::memory;
use crate::{Error, Result};

/// How often progress is reported, and the clock and the caller's flag are looked at.
const TICK: Duration = Duration::from_millis(100);

/// One call's work under a [`Control`], which may be several jobs in a row.
pub(crate) struct Batch<'a> {
    shared: Shared<'a>,
    shard: Shard,
    pool: rayon::ThreadPool,
    /// The bytes that the work will need besides its units' values, and has not yet taken.
    set_aside: u64,
}

impl<'c> Batch<'c> {
    /// Starts the clock, for work that keeps no checkpoint and is never split.
    pub(crate) fn plain(control: &'c Control) -> Result<Self> {
        let threads = memory::most_threads(control.threads);
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
        let pool =
            pool.map_err(|cause| Error::Invalid(format!("cannot start threads: {cause}")))?;
        // Once the threads have started, what they take is no longer counted as available.
        pool.broadcast(|_| ());
        let (stop, memory) = (Stop::new(control), AtomicU64::default());
        let shared =
            Shared { control, stop, checkpoint: None, threads: pool.current_num_threads(), memory };
        Ok(Self { shared, shard: Shard::WHOLE, pool, set_aside: 0 })
    }

    /// For work that takes the control's checkpoint, if it has one. All the units of its jobs are run, so
    /// it must pick out those of the `shard` itself.
    pub(crate) fn saving(
        control: &'c Control,
        question: Question,
        shard: Option<Shard>,
    ) -> Result<Self> {
        let header = Header::new(question, shard);
        let open = |folder| Checkpoint::open(folder, &header, control);
        let checkpoint = control.checkpoint.as_deref().map(open).transpose()?;
        let mut batch = Self::plain(control)?;
        batch.shared.checkpoint = checkpoint;
        Ok(batch)
    }

    /// For work of which only the units of the control's shard are run.
    pub(crate) fn sharded(control: &'c Control, question: Question) -> Result<Self> {
        let shard = control.shard.unwrap_or(Shard::WHOLE);
        Ok(Self { shard, ..Self::saving(control, question, control.shard)? })
    }

    /// Keeps some memory from the units, for results that pile up as they run.
    pub(crate) fn set_aside(&mut self, bytes: u64, what: impl std::fmt::Display) -> Result<()> {
        self.set_aside += bytes;
        memory::require(self.set_aside, what)
    }

    /// Fewer than were asked for, if the memory would not hold them.
    pub(crate) fn threads(&self) -> usize {
        self.shared.threads
    }

    /// The bytes of nim-values that the units of a job may keep, if it starts now.
    pub(crate) fn memory_for_values(&self) -> u64 {
        memory::for_values(self.threads(), self.set_aside).min(self.shared.control.memory)
    }

    pub(crate) fn shards(&self) -> usize {
        self.shard.count
    }

    /// The last outcome that earlier runs saved under a label, for a job that deals its own units.
    pub(crate) fn latest_outcome<T: DeserializeOwned>(&self, label: &str) -> Result<Option<T>> {
        let latest = self.shared.checkpoint.as_ref().and_then(|store| store.outcomes(label).next());
        latest.transpose()
    }

    pub(crate) fn has_outcome(&self, label: &str) -> bool {
        self.latest_outcome::<IgnoredAny>(label).is_ok_and(|outcome| outcome.is_some())
    }

    /// Saves something that belongs to no unit.
    pub(crate) fn save_snapshot(&self, label: &str, state: &impl Serialize) -> Result<()> {
        self.shared.checkpoint.iter().try_for_each(|store| store.save_snapshot(label, state))
    }

    /// An error if the work must stop.
    pub(crate) fn poll(&self) -> Result<()> {
        self.shared.stop.poll()
    }

    /// Runs a preparation for a job, with the batch's threads as the current rayon pool.
    pub(crate) fn prepare<T: Send>(&self, work: impl FnOnce() -> T + Send) -> T {
        self.pool.install(work)
    }

    /// Runs this shard's units of `job`, and hands each outcome to `deliver`, in the job's order.
    pub(crate) fn run<J: Job>(
        &self,
        title: &str,
        job: &J,
        deliver: impl FnMut(J::Unit, J::Outcome) -> Result<()>,
    ) -> Result<()> {
        let (meter, memory) = (Meter::default(), self.memory_for_values());
        self.shared.memory.store(memory - job.shared_memory(memory), Relaxed);
        let total = job.total_weight() / self.shards() as f64;
        let mut reporter = Reporter::new(self.shared.control, &meter, title, total);
        // The scope waits for the workers, which save their snapshots as they stop.
        let result = self.pool.in_place_scope_fifo(|scope| {
            let deal = || self.deal(job, &meter, &mut reporter, scope, deliver);
            let result = catch_unwind(AssertUnwindSafe(deal));
            if !matches!(result, Ok(Ok(()))) {
                self.shared.stop.raise();
            }
            result.unwrap_or_else(|panic| resume_unwind(panic))
        });
        reporter.report(true);
        let saved = self.shared.checkpoint.as_ref().map_or(Ok(()), |store| store.journal().sync());
        match result {
            Err(error) if error.is_interruption() => saved.and(Err(error)),
            result => result.and(saved),
        }
    }

    fn deal<'a, J: Job>(
        &'a self,
        job: &'a J,
        meter: &'a Meter,
        reporter: &mut Reporter,
        scope: &rayon::ScopeFifo<'a>,
        mut deliver: impl FnMut(J::Unit, J::Outcome) -> Result<()>,
    ) -> Result<()> {
        let mut units = job.units().skip(self.shard.index).step_by(self.shard.count).fuse();
        let (sender, receiver) = mpsc::channel();
        // One slot for each unit that is dealt and not yet delivered.
        let mut slots = VecDeque::new();
        let mut delivered = 0;
        let (mut last_tick, mut last_sync) = (Instant::now(), Instant::now());
        let mut failure = None;
        let mut running = 0usize;
        loop {
            while slots.len() < J::WINDOW.max(2 * self.threads()) && !self.shared.stop.is_raised() {
                let Some(unit) = units.next() else { break };
                if !job.is_needed(&unit) {
                    continue;
                }
                let label = job.label(&unit);
                if let Some(outcome) = self.restore(job, &unit, &label)? {
                    meter.skip(job.weight(&unit));
                    slots.push_back(Some((unit, outcome)));
                    continue;
                }
                let (place, sender) = (delivered + slots.len(), sender.clone());
                slots.push_back(None);
                running += 1;
                meter.unfinished.fetch_add(1, Relaxed);
                scope.spawn_fifo(move |_| {
                    let outcome = self.work(job, &unit, &label, meter);
                    meter.unfinished.fetch_sub(1, Relaxed);
                    // Nobody listens once delivery has failed.
                    let _ = sender.send((place, unit, outcome));
                });
            }
            if self.shared.stop.is_raised() && running == 0 {
                return Err(failure.unwrap_or_else(|| self.shared.stop.interruption()));
            }
            match slots.front_mut().map(Option::take) {
                None if running == 0 => return Ok(()),
                Some(Some((unit, outcome))) if !self.shared.stop.is_raised() => {
                    slots.pop_front();
                    delivered += 1;
                    // Early, so that a bar can leave the screen before the last rows need it.
                    if slots.is_empty() {
                        reporter.report(true);
                    }
                    deliver(unit, outcome)?;
                }
                _ => {
                    if let Ok((place, unit, outcome)) = receiver.recv_timeout(TICK) {
                        running -= 1;
                        match outcome {
                            Ok(outcome) => slots[place - delivered] = Some((unit, outcome)),
                            Err(error) => self.note_failure(&mut failure, error),
                        }
                    }
                }
            }
            if last_tick.elapsed() >= TICK {
                last_tick = Instant::now();
                self.save_journal(&mut last_sync)?;
                reporter.report(false);
            }
        }
    }

    fn restore<J: Job>(&self, job: &J, unit: &J::Unit, label: &str) -> Result<Option<J::Outcome>> {
        let Some(store) = &self.shared.checkpoint else { return Ok(None) };
        store
            .outcomes(label)
            .process_results(|mut all| all.find_map(|saved| job.reuse(unit, saved)))
    }

    fn work<J: Job>(
        &self,
        job: &J,
        unit: &J::Unit,
        label: &str,
        meter: &Meter,
    ) -> Result<J::Outcome> {
        self.poll()?;
        let context = Context::new(&self.shared, meter, label, job.weight(unit));
        // A bug in one unit must not leave the dealer waiting for it all night.
        let outcome = catch_unwind(AssertUnwindSafe(|| job.run(unit, &context)))
            .unwrap_or_else(|_| Err(Error::Internal(label.to_owned())))?;
        context.reached(1.0);
        if let Some(store) = self.shared.checkpoint.as_ref().filter(|_| job.is_final(&outcome)) {
            store.record(label, &outcome)?;
            context.obsolete().iter().try_for_each(|label| store.discard(label, &["snapshot"]))?;
        }
        Ok(outcome)
    }

    /// Keeps the first cause, unless a later one means that work was not saved after all.
    fn note_failure(&self, failure: &mut Option<Error>, error: Error) {
        self.shared.stop.raise();
        if failure.as_ref().is_none_or(|first| first.is_interruption() && !error.is_interruption())
        {
            *failure = Some(error);
        }
    }

    fn save_journal(&self, last_sync: &mut Instant) -> Result<()> {
        let Some(store) = &self.shared.checkpoint else { return Ok(()) };
        if last_sync.elapsed() < self.shared.control.checkpoint_every {
            return store.journal().flush();
        }
        *last_sync = Instant::now();
        store.journal().sync()
    }
}
