//! Reports: rows with keys, written in several formats, read back, compared and merged.

mod cell;
pub(crate) mod diff;
mod format;
mod index;
pub(crate) mod kind;
mod merge;
mod output;
mod shard;
mod sheet;
mod table;
pub(crate) mod text;
mod writer;

pub(crate) use cell::{stands_for_blank, whole_number};
pub(crate) use format::{Format, printable};
pub(crate) use merge::merge;
pub(crate) use output::{Output, replace_file};
pub(crate) use shard::Shard;
pub(crate) use table::{Row, Table};
pub(crate) use writer::{Report, cells, or_blank, spaced};
