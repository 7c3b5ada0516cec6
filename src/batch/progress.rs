//! How far a job is and how long it has left: a bar on a terminal, otherwise a line a minute.

use std::io::{IsTerminal, stderr};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use indicatif::{HumanDuration, ProgressBar, ProgressStyle};

use crate::error::tell;

const BAR_DELAY: Duration = Duration::from_millis(700);
const BAR_STEPS: u64 = 1000;
const LOG_EVERY: Duration = Duration::from_secs(60);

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
    fn weights(&self) -> std::sync::MutexGuard<'_, Weights> {
        self.weights.lock().unwrap_or_else(PoisonError::into_inner)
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

pub(super) struct Progress {
    title: String,
    total: f64,
    start: Instant,
    next_line: Duration,
    on_terminal: bool,
    bar: Option<ProgressBar>,
}

impl Progress {
    pub(super) fn new(title: &str, total: f64) -> Self {
        Self {
            title: title.to_owned(),
            total,
            start: Instant::now(),
            next_line: LOG_EVERY,
            on_terminal: stderr().is_terminal(),
            bar: None,
        }
    }

    pub(super) fn show(&mut self, meter: &Meter) {
        let elapsed = self.start.elapsed();
        let (fraction, status) = status(*meter.weights(), self.total, elapsed);
        if self.on_terminal && elapsed >= BAR_DELAY {
            let bar = self.bar.get_or_insert_with(|| {
                let style = ProgressStyle::with_template("{prefix} {bar:24} {wide_msg}");
                ProgressBar::new(BAR_STEPS)
                    .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
                    .with_prefix(self.title.clone())
            });
            bar.set_position((fraction * BAR_STEPS as f64) as u64);
            bar.set_message(status);
        } else if elapsed >= self.next_line {
            self.next_line = elapsed + LOG_EVERY;
            tell(format_args!("{}: {status}", self.title));
        }
    }

    /// Takes the bar off the screen, which rows may be about to use.
    pub(super) fn hide(&mut self) {
        if let Some(bar) = self.bar.take() {
            bar.finish_and_clear();
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.hide();
    }
}

fn status(Weights { worked, skipped }: Weights, total: f64, elapsed: Duration) -> (f64, String) {
    let fraction = ((worked + skipped) / total.max(f64::MIN_POSITIVE)).clamp(0.0, 1.0);
    let seconds_left = elapsed.as_secs_f64() * (total - worked - skipped).max(0.0) / worked;
    let left = match Duration::try_from_secs_f64(seconds_left) {
        Ok(left) if seconds_left < 1e15 => format!("about {} left", HumanDuration(left)),
        _ => "time left unknown".to_owned(),
    };
    (fraction, format!("{:.1}% after {}, {left}", 100.0 * fraction, HumanDuration(elapsed)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn restored_work_counts_as_done_but_not_as_speed() {
        let ten_minutes = Duration::from_secs(600);
        let (_, line) = status(Weights { worked: 10.0, skipped: 70.0 }, 100.0, ten_minutes);
        assert_eq!(line, "80.0% after 10 minutes, about 20 minutes left");
        let (_, line) = status(Weights::default(), 100.0, ten_minutes);
        assert_eq!(line, "0.0% after 10 minutes, time left unknown");
    }
}
