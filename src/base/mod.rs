//! What every other module may use. Nothing here knows a game.

pub(crate) mod atomic_file;
pub(crate) mod control;
pub(crate) mod cycle;
pub(crate) mod error;
pub(crate) mod memory;
pub(crate) mod simd;
