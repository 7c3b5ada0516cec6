//! Runs any job made of ordered, independent work units: threads, resume, shards and progress.

mod checkpoint;
mod context;
mod files;
mod header;
mod job;
mod journal;
mod line;
mod lock;
pub(crate) mod migrate;
mod pages;
mod progress;
mod question;
#[cfg(feature = "reports")]
mod reader;
mod runner;
mod shared;
mod stop;
mod tasks;

pub(crate) use context::Context;
#[cfg(feature = "cli")]
pub(crate) use files::{UNFINISHED, is_checkpoint_file};
pub(crate) use job::Job;
pub(crate) use question::{Games, Question};
pub(crate) use runner::Batch;
pub(crate) use stop::Stop;
#[cfg(feature = "reports")]
pub(crate) use {files::Saved, header::FORMAT, reader::CheckpointReader};
