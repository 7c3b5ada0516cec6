//! How a caller controls long work: progress, cancellation, threads, memory and checkpoints.

use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::base::simd::Backend;
use crate::{Error, Result};

const MOST_SHARDS: usize = 1_000_000;

type Observer = Arc<dyn Fn(&Progress) + Send + Sync>;
type Listener = Arc<dyn Fn(&str) + Send + Sync>;

/// How long work is run. Apart from [`shard`](Self::shard), none of it changes an answer.
///
/// The default uses all cores and the memory that the process may have, has no time limit, saves
/// nothing and prints nothing. The library installs no signal handler, and never touches the terminal.
///
/// ```
/// use std::sync::Arc;
/// use std::sync::atomic::{AtomicBool, Ordering};
/// use mexhunt::{Control, Error, octal::Solution};
///
/// // Give up on an endless game as soon as it reports any progress.
/// let cancel = Arc::new(AtomicBool::new(false));
/// let control = Control::default()
///     .threads(2)
///     .cancel_on(cancel.clone())
///     .on_progress(move |_| cancel.store(true, Ordering::Relaxed));
/// let outcome = Solution::compute(&"0.007".parse()?, u64::MAX, &control);
/// assert_eq!(outcome.err(), Some(Error::Cancelled));
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone)]
#[must_use]
pub struct Control {
    pub(crate) threads: usize,
    pub(crate) memory: u64,
    pub(crate) time_limit: Option<Duration>,
    pub(crate) cancel: Arc<AtomicBool>,
    pub(crate) checkpoint: Option<PathBuf>,
    pub(crate) checkpoint_every: Duration,
    pub(crate) snapshots: Option<PathBuf>,
    pub(crate) states: Option<PathBuf>,
    /// Set when work that the checkpoint did not hold is saved in it.
    pub(crate) has_saved: Arc<AtomicBool>,
    pub(crate) shard: Option<Shard>,
    /// The instructions that octal games are computed with.
    pub(crate) backend: Backend,
    pub(crate) observer: Option<Observer>,
    listener: Option<Listener>,
}

/// How far a piece of work has come.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Progress {
    /// What is being done, such as `length 20`. One call may go through several tasks.
    pub task: String,
    /// The estimated part of the task that is done, from 0 to 1.
    pub fraction: f64,
    /// The time since the task began.
    pub elapsed: Duration,
    /// An estimate of the time left, once there is one.
    pub remaining: Option<Duration>,
    /// Whether this is the last report on the task, which has finished or stopped.
    pub is_over: bool,
}

impl Default for Control {
    fn default() -> Self {
        Self {
            threads: std::thread::available_parallelism().map_or(1, usize::from),
            memory: u64::MAX,
            time_limit: None,
            cancel: Arc::default(),
            checkpoint: None,
            checkpoint_every: Duration::from_secs(60),
            snapshots: None,
            states: None,
            has_saved: Arc::default(),
            shard: None,
            backend: Backend::fastest(),
            observer: None,
            listener: None,
        }
    }
}

impl Control {
    /// Computes on this many threads, and on at least one.
    pub fn threads(self, threads: usize) -> Self {
        Self { threads: threads.max(1), ..self }
    }

    /// Keeps at most this many bytes of nim-values, for all the games that run at once. The limits of
    /// the process hold in any case.
    pub fn memory(self, bytes: u64) -> Self {
        Self { memory: bytes, ..self }
    }

    /// Ends each call with [`Error::TimeLimit`] once it has taken this long.
    pub fn time_limit(self, limit: Duration) -> Self {
        Self { time_limit: Some(limit), ..self }
    }

    /// Ends the work with [`Error::Cancelled`] soon after any thread raises this flag.
    pub fn cancel_on(self, flag: Arc<AtomicBool>) -> Self {
        Self { cancel: flag, ..self }
    }

    /// Calls `observer` about ten times a second, and when a task ends, on the caller's thread.
    pub fn on_progress(self, observer: impl Fn(&Progress) + Send + Sync + 'static) -> Self {
        Self { observer: Some(Arc::new(observer)), ..self }
    }

    /// Calls `listener`, on any thread, about what is amiss but does not stop the work.
    pub fn on_warning(self, listener: impl Fn(&str) + Send + Sync + 'static) -> Self {
        Self { listener: Some(Arc::new(listener)), ..self }
    }

    /// Saves the work in this folder when it stops and at the given interval, and continues from
    /// what the folder holds. The command can continue it too.
    ///
    /// Only the calls that say so keep a checkpoint. A folder serves one question, or any work on heap games.
    pub fn checkpoint(self, folder: impl Into<PathBuf>, every: Duration) -> Self {
        Self { checkpoint: Some(folder.into()), checkpoint_every: every, ..self }
    }

    /// Starts each octal game from its snapshot in this folder, such as `results/octal/snapshots`, if that saves
    /// time. The folder is only read.
    pub fn snapshots(self, folder: impl Into<PathBuf>) -> Self {
        Self { snapshots: Some(folder.into()), ..self }
    }

    /// Has a verification check long octal games in stretches, from the states in this folder. The folder is only read.
    pub fn states(self, folder: impl Into<PathBuf>) -> Self {
        Self { states: Some(folder.into()), ..self }
    }

    /// Does only part `index` of `count`, counted from 0, in the calls that say they take shards.
    ///
    /// # Errors
    ///
    /// Unless `index` is below `count`, which is at most a million.
    pub fn shard(self, index: usize, count: usize) -> Result<Self> {
        Ok(Self { shard: Some(Shard { index, count }.checked()?), ..self })
    }

    pub(crate) fn warn(&self, warning: impl fmt::Display) {
        self.listener.iter().for_each(|listener| listener(&warning.to_string()));
    }
}

impl fmt::Debug for Control {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Control")
            .field("threads", &self.threads)
            .field("memory", &self.memory)
            .field("time_limit", &self.time_limit)
            .field("checkpoint", &self.checkpoint)
            .field("snapshots", &self.snapshots)
            .field("states", &self.states)
            .field("shard", &self.shard)
            .finish_non_exhaustive()
    }
}

/// Units `index`, `index + count`, `index + 2 count`, … of a job.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Shard {
    pub(crate) index: usize,
    pub(crate) count: usize,
}

impl Shard {
    pub(crate) const WHOLE: Self = Self { index: 0, count: 1 };

    pub(crate) fn checked(self) -> Result<Self> {
        (self.index < self.count && self.count <= MOST_SHARDS).then_some(self).ok_or_else(no_shard)
    }
}

fn no_shard() -> Error {
    Error::Invalid(format!("a shard is I/N, with 0 <= I < N <= {MOST_SHARDS}"))
}

impl std::str::FromStr for Shard {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        text.split_once('/')
            .and_then(|(i, n)| Some(Self { index: i.parse().ok()?, count: n.parse().ok()? }))
            .ok_or_else(no_shard)?
            .checked()
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.count)
    }
}
