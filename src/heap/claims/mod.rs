//! Rows that a run is given. Each is a claim, and nothing is derived from one until it is confirmed.
//!
//! The rows of one distinct game must agree with each other. Those that are cheap are computed again
//! before any work, and the others are compared with whatever the work comes to know.

// Rows are given only by way of reports.
#![cfg_attr(not(feature = "cli"), allow(dead_code))]

mod claim;
mod given;
mod recheck;
#[cfg(test)]
mod tests;

pub(crate) use claim::Claim;
#[cfg(feature = "reports")]
pub(crate) use claim::{Cells, Column, Source};
pub(crate) use given::Given;
pub(crate) use recheck::LAST_CHEAP_HEAP;
