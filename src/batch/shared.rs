//! What all the running units of a batch share.

use std::sync::atomic::AtomicU64;

use super::checkpoint::Checkpoint;
use super::stop::Stop;
use crate::Control;

pub(super) struct Shared<'a> {
    pub(super) control: &'a Control,
    pub(super) stop: Stop,
    pub(super) checkpoint: Option<Checkpoint>,
    pub(super) threads: usize,
    /// The bytes for the values of the job that is running.
    pub(super) memory: AtomicU64,
}
