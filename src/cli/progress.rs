//! Shows progress on stderr: a bar on a terminal, and otherwise a line a minute.

use parking_lot::{Mutex, MutexGuard};
use std::io::{IsTerminal, stderr};
use std::time::{Duration, Instant};

use indicatif::{HumanDuration, ProgressBar, ProgressStyle};

use super::tell;
use crate::Progress;

/// Work that is over sooner than this shows no bar.
const BAR_DELAY: Duration = Duration::from_millis(700);
const BAR_STEPS: u64 = 1000;
const LOG_EVERY: Duration = Duration::from_secs(60);

/// What is on the screen for the current task.
struct Screen {
    bar: Option<ProgressBar>,
    /// When the last line was written, or else the first task began. A run may have many short tasks.
    last_line: Option<Instant>,
    /// How far the latest task got.
    reached: Option<String>,
}

fn screen() -> MutexGuard<'static, Screen> {
    static SCREEN: Mutex<Screen> = Mutex::new(Screen { bar: None, last_line: None, reached: None });
    SCREEN.lock()
}

pub(super) fn show(progress: &Progress) {
    let mut screen = screen();
    let silence = screen.last_line.get_or_insert_with(Instant::now).elapsed();
    if progress.is_over {
        screen.bar.take().inspect(ProgressBar::finish_and_clear);
        screen.reached = Some(format!("{}: {:.1}%", progress.task, 100.0 * progress.fraction));
    } else if progress.elapsed >= BAR_DELAY && stderr().is_terminal() {
        let bar = screen.bar.get_or_insert_with(|| {
            let style = ProgressStyle::with_template("{prefix} {bar:24} {wide_msg}");
            ProgressBar::new(BAR_STEPS)
                .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
                .with_prefix(progress.task.clone())
        });
        bar.set_position((progress.fraction * BAR_STEPS as f64) as u64);
        bar.set_message(status(progress));
    } else if silence >= LOG_EVERY && !stderr().is_terminal() {
        screen.last_line = Some(Instant::now());
        drop(screen);
        tell(format_args!("{}: {}", progress.task, status(progress)));
    }
}

/// Takes any bar off the screen while something is printed.
pub(super) fn aside<T>(print: impl FnOnce() -> T) -> T {
    match &screen().bar {
        Some(bar) => bar.suspend(print),
        None => print(),
    }
}

/// The latest task that has ended, and the part of it that was done.
pub(super) fn reached() -> Option<String> {
    screen().reached.clone()
}

fn status(Progress { fraction, elapsed, remaining, .. }: &Progress) -> String {
    let left = remaining.map_or("time left unknown".to_owned(), |left| {
        format!("about {} left", HumanDuration(left))
    });
    format!("{:.1}% after {}, {left}", 100.0 * fraction, HumanDuration(*elapsed))
}
