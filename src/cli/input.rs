//! The flags and warnings of the commands that read reports.

use clap::Args;

use super::tell;
use crate::heap::Game;
use crate::number;
use crate::reports::{Hints, Report};

/// Flags of the commands that read reports.
#[derive(Args)]
#[command(next_help_heading = "Pasted values")]
pub(super) struct HintFlags {
    /// The game of a file that does not name it, such as a b-file
    #[arg(long, value_name = "GAME")]
    game: Option<Game>,

    /// The heap of the first value in a bare list [default: 0, with a warning]
    #[arg(long, value_name = "N", value_parser = number::count)]
    first_heap: Option<u64>,
}

impl HintFlags {
    pub(super) fn hints(&self) -> Hints {
        let hints = self.game.clone().into_iter().fold(Hints::default(), Hints::game);
        self.first_heap.into_iter().fold(hints, Hints::first_heap)
    }
}

/// Passes on a report that was read, after printing its warnings.
pub(super) fn warned(report: Report) -> Report {
    report.warnings().for_each(|warning| tell(format_args!("warning: {warning}")));
    report
}
