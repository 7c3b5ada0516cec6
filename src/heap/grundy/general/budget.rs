//! The steps and the memory that the automaton may take.

use crate::heap::grundy::limit::Halt;

/// The work after which the question is left open. A step takes some nanoseconds. It is no setting,
/// since the same question must always give the same row.
const STEPS: usize = 1 << 28;
const BYTES: usize = 1 << 28;
const STEPS_PER_POLL: usize = 1 << 20;
const BYTES_PER_POLL: usize = 1 << 18;

pub(super) enum Stop {
    GaveUp,
    Interrupted(Halt),
}

pub(super) struct Budget<'a> {
    steps: usize,
    held: usize,
    /// Is told the bytes that are held, and may end the work.
    poll: &'a dyn Fn(usize) -> Result<(), Halt>,
}

impl<'a> Budget<'a> {
    pub(super) fn new(poll: &'a dyn Fn(usize) -> Result<(), Halt>) -> Self {
        Self { steps: STEPS, held: 0, poll }
    }

    #[inline]
    pub(super) fn spend(&mut self, steps: usize) -> Result<(), Stop> {
        let polls = self.steps / STEPS_PER_POLL;
        self.steps = self.steps.checked_sub(steps).ok_or(Stop::GaveUp)?;
        match self.steps / STEPS_PER_POLL == polls {
            true => Ok(()),
            false => (self.poll)(self.held).map_err(Stop::Interrupted),
        }
    }

    #[inline]
    pub(super) fn hold(&mut self, bytes: usize) -> Result<(), Stop> {
        let polls = self.held / BYTES_PER_POLL;
        self.held =
            self.held.checked_add(bytes).filter(|&held| held <= BYTES).ok_or(Stop::GaveUp)?;
        match self.held / BYTES_PER_POLL == polls {
            true => Ok(()),
            false => (self.poll)(self.held).map_err(Stop::Interrupted),
        }
    }
}
