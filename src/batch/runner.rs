//! Deals units to a pool of threads, and delivers their outcomes in order.

use std::collections::VecDeque;
use std::io::{IsTerminal, stdout};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc;
use std::time::{Duration, Instant};

use super::checkpoint::Checkpoint;
use super::progress::{Meter, Progress};
use super::stop::Stop;
use super::{Context, Job, Settings};
use crate::error::{Error, Result};

const TICK: Duration = Duration::from_millis(100);

pub(crate) struct Batch {
    pub(super) settings: Settings,
    pub(super) stop: Stop,
    pub(super) checkpoint: Option<Checkpoint>,
    pool: rayon::ThreadPool,
}

impl Batch {
    /// Starts the clock and takes the checkpoint, if any.
    ///
    /// `question` holds every argument that changes what a unit's label means, and leaves out the
    /// bounds that may be raised, such as the lengths or the largest heap.
    pub(crate) fn open(settings: Settings, question: &str) -> Result<Self> {
        let stop = Stop::arm(settings.time_limit)?;
        let question = match settings.shard {
            Some(shard) => format!("{question} --shard {shard}"),
            None => question.to_owned(),
        };
        let folder = settings.checkpoint.as_deref();
        let checkpoint = folder.map(|folder| Checkpoint::open(folder, &question)).transpose()?;
        let pool = rayon::ThreadPoolBuilder::new().num_threads(settings.threads).build();
        let pool =
            pool.map_err(|cause| Error::Invalid(format!("cannot start threads: {cause}")))?;
        Ok(Self { settings, stop, checkpoint, pool })
    }

    pub(crate) fn shards(&self) -> usize {
        self.settings.shard.map_or(1, |shard| shard.count)
    }

    /// Runs this shard's units of `job`, and hands each outcome to `deliver`, in the job's order.
    pub(crate) fn run<J: Job>(
        &self,
        title: &str,
        job: &J,
        deliver: impl FnMut(J::Unit, J::Outcome) -> Result<()>,
    ) -> Result<()> {
        let meter = Meter::default();
        let result = self.pool.in_place_scope_fifo(|scope| {
            // The scope waits for the workers, which save their snapshots as they stop.
            self.deal(title, job, &meter, scope, deliver).inspect_err(|_| self.stop.raise())
        });
        let saved = self.checkpoint.as_ref().map_or(Ok(()), |store| store.journal().sync());
        match result {
            Err(Error::Stopped(cause)) => saved.and(Err(self.advise(&cause))),
            result => result.and(saved),
        }
    }

    fn deal<'a, J: Job>(
        &'a self,
        title: &str,
        job: &'a J,
        meter: &'a Meter,
        scope: &rayon::ScopeFifo<'a>,
        mut deliver: impl FnMut(J::Unit, J::Outcome) -> Result<()>,
    ) -> Result<()> {
        let (index, shards) = (self.settings.shard.map_or(0, |shard| shard.index), self.shards());
        let mut units =
            job.units().skip(index).step_by(shards).filter(|unit| job.is_needed(unit)).fuse();
        let mut progress = Progress::new(title, job.total_weight() / shards as f64);
        let rows_share_the_screen = stdout().is_terminal();
        let (sender, receiver) = mpsc::channel();
        // One slot for each unit that is dealt and not yet delivered.
        let mut slots = VecDeque::new();
        let mut delivered = 0;
        let (mut last_tick, mut last_sync) = (Instant::now(), Instant::now());
        let mut failure = None;
        let mut running = 0usize;
        loop {
            while slots.len() < J::WINDOW.max(2 * self.settings.threads) && !self.stop.is_raised() {
                let Some(unit) = units.next() else { break };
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
            if self.stop.is_raised() && running == 0 {
                return Err(failure.unwrap_or_else(|| self.stop.interruption()));
            }
            match slots.front_mut().map(Option::take) {
                None if running == 0 => return Ok(()),
                Some(Some((unit, outcome))) if !self.stop.is_raised() => {
                    slots.pop_front();
                    delivered += 1;
                    if rows_share_the_screen && slots.is_empty() {
                        progress.hide();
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
                if !self.settings.quiet {
                    progress.show(meter);
                }
            }
        }
    }

    fn restore<J: Job>(&self, job: &J, unit: &J::Unit, label: &str) -> Result<Option<J::Outcome>> {
        let Some(store) = &self.checkpoint else { return Ok(None) };
        Ok(store.outcome(label)?.and_then(|saved| job.reuse(unit, saved)))
    }

    fn work<J: Job>(
        &self,
        job: &J,
        unit: &J::Unit,
        label: &str,
        meter: &Meter,
    ) -> Result<J::Outcome> {
        if self.stop.is_raised() {
            return Err(self.stop.interruption());
        }
        let context = Context::new(self, meter, label, job.weight(unit));
        // A bug in one unit must not leave the dealer waiting for it all night.
        let outcome = catch_unwind(AssertUnwindSafe(|| job.run(unit, &context)))
            .unwrap_or_else(|_| Err(Error::Invalid(format!("internal error in `{label}`"))))?;
        context.reached(1.0);
        if let Some(store) = &self.checkpoint {
            store.record(label, &outcome)?;
        }
        Ok(outcome)
    }

    /// Keeps the first cause, unless a later one means that work was not saved after all.
    fn note_failure(&self, failure: &mut Option<Error>, error: Error) {
        self.stop.raise();
        if let (None, _) | (Some(Error::Stopped(_)), Error::Invalid(_)) = (&*failure, &error) {
            *failure = Some(error);
        }
    }

    fn save_journal(&self, last_sync: &mut Instant) -> Result<()> {
        let Some(store) = &self.checkpoint else { return Ok(()) };
        if last_sync.elapsed() < self.settings.checkpoint_every {
            return store.journal().flush();
        }
        *last_sync = Instant::now();
        store.journal().sync()
    }

    fn advise(&self, cause: &str) -> Error {
        Error::Stopped(match &self.checkpoint {
            Some(store) => format!(
                "{cause}; the work is saved in {}: run the same command again to continue",
                store.folder().display()
            ),
            None => format!("{cause}; nothing was saved: --checkpoint DIR lets a run continue"),
        })
    }
}
