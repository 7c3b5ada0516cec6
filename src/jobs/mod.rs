//! The searches as jobs for the batch runner: what a unit is called, and what it leaves behind.

pub(crate) mod census;
pub(crate) mod pace;
pub(crate) mod pure;
pub(crate) mod rows;
pub(crate) mod tally;
