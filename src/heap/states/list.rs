//! What the file of one game's states holds. `docs/long-runs.md` specifies the format.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::rules::Game;

pub(super) const FORMAT: u32 = 1;
pub(super) const ENDING: &str = "states";
/// A state has this many values more than the last rare heap.
pub(super) const MARGIN: u64 = 512;
pub(super) const MOST_STATES: u64 = 1 << 20;

/// The first line of a file. There is a state at each of the first `count` multiples of `every`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct StateList {
    pub(super) format: u32,
    pub(super) game: Game,
    pub(crate) mask: u16,
    pub(crate) parity: bool,
    pub(crate) last_rare_heap: u64,
    pub(super) every: u64,
    pub(super) count: u64,
}

impl StateList {
    /// The number of values in a state.
    pub(super) fn width(&self) -> u64 {
        self.last_rare_heap.saturating_add(MARGIN)
    }
}

pub(super) fn path_in(folder: &Path, code: &str) -> PathBuf {
    let name = code.replace(|it: char| !it.is_ascii_alphanumeric() && it != '.', "-");
    folder.join(format!("{name}.{ENDING}"))
}
