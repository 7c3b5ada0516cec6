//! Shows progress on stderr: a bar on a terminal, and otherwise a line a minute.

use std::io::{IsTerminal, stderr};
use std::time::Duration;

use indicatif::{HumanDuration, ProgressBar, ProgressStyle};

use super::tell;
use crate::Progress;

/// Work that is over sooner than this shows no bar.
const BAR_DELAY: Duration = Duration::from_millis(700);
const BAR_STEPS: u64 = 1000;
const LOG_EVERY: Duration = Duration::from_secs(60);

/// What is on the screen for the current task.
#[derive(Default)]
pub(super) struct Screen {
    bar: Option<ProgressBar>,
    last_line: Duration,
}

impl Screen {
    pub(super) fn show(&mut self, progress: &Progress) {
        if progress.is_over {
            std::mem::take(self).bar.inspect(ProgressBar::finish_and_clear);
        } else if progress.elapsed >= BAR_DELAY && stderr().is_terminal() {
            let bar = self.bar.get_or_insert_with(|| {
                let style = ProgressStyle::with_template("{prefix} {bar:24} {wide_msg}");
                ProgressBar::new(BAR_STEPS)
                    .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
                    .with_prefix(progress.task.clone())
            });
            bar.set_position((progress.fraction * BAR_STEPS as f64) as u64);
            bar.set_message(status(progress));
        } else if progress.elapsed >= self.last_line + LOG_EVERY {
            self.last_line = progress.elapsed;
            tell(format_args!("{}: {}", progress.task, status(progress)));
        }
    }
}

fn status(Progress { fraction, elapsed, remaining, .. }: &Progress) -> String {
    let left = remaining.map_or("time left unknown".to_owned(), |left| {
        format!("about {} left", HumanDuration(left))
    });
    format!("{:.1}% after {}, {left}", 100.0 * fraction, HumanDuration(*elapsed))
}
