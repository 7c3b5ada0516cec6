//! How far a job is, and how long it has left.

use parking_lot::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

use crate::base::control::{Control, Progress};

/// An estimate of more seconds than this says only that too little has been done to judge.
const LONGEST_ESTIMATE: f64 = 1e15;

/// The counters that the workers share.
#[derive(Default)]
pub(super) struct Meter {
    weights: Mutex<Weights>,
    pub(super) unfinished: AtomicUsize,
}

#[derive(Clone, Copy, Default)]
struct Weights {
    worked: f64,
    skipped: f64,
}

impl Meter {
    fn weights(&self) -> parking_lot::MutexGuard<'_, Weights> {
        self.weights.lock()
    }

    pub(super) fn work(&self, weight: f64) {
        self.weights().worked += weight;
    }

    /// Counts work that an earlier run did.
    pub(super) fn skip(&self, weight: f64) {
        self.weights().skipped += weight;
    }

    pub(super) fn unfinished(&self) -> usize {
        self.unfinished.load(Relaxed)
    }
}

/// Tells the caller's observer about one job.
pub(super) struct Reporter<'a> {
    control: &'a Control,
    meter: &'a Meter,
    title: &'a str,
    total: f64,
    start: Instant,
    is_over: bool,
}

impl<'a> Reporter<'a> {
    pub(super) fn new(control: &'a Control, meter: &'a Meter, title: &'a str, total: f64) -> Self {
        Self { control, meter, title, total, start: Instant::now(), is_over: false }
    }

    /// Nothing is reported after the news that the job is over.
    pub(super) fn report(&mut self, is_over: bool) {
        if let Some(observer) = self.control.observer.as_ref().filter(|_| !self.is_over) {
            let (task, elapsed) = (self.title.to_owned(), self.start.elapsed());
            let (fraction, remaining) = estimate(*self.meter.weights(), self.total, elapsed);
            observer(&Progress { task, fraction, elapsed, remaining, is_over });
        }
        self.is_over |= is_over;
    }
}

fn estimate(weights: Weights, total: f64, elapsed: Duration) -> (f64, Option<Duration>) {
    let Weights { worked, skipped } = weights;
    let fraction = ((worked + skipped) / total.max(f64::MIN_POSITIVE)).clamp(0.0, 1.0);
    let seconds = elapsed.as_secs_f64() * (total - worked - skipped).max(0.0) / worked;
    (fraction, Duration::try_from_secs_f64(seconds).ok().filter(|_| seconds < LONGEST_ESTIMATE))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn restored_work_counts_as_done_but_not_as_speed() {
        let minute = Duration::from_secs(60);
        let weights = Weights { worked: 10.0, skipped: 70.0 };
        assert_eq!(estimate(weights, 100.0, 10 * minute), (0.8, Some(20 * minute)));
        assert_eq!(estimate(Weights::default(), 100.0, 10 * minute), (0.0, None));
    }
}
