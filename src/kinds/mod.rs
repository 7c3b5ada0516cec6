//! Every kind of report, as one type that owns its columns, and how its rows compare and merge.
//!
//! To add one, declare it with `kind!` and implement `Kind`. The compiler then asks for its place in
//! the list in `reports`, and for how it is checked (`Verify`) and drawn (`Draw`).

// Without the command, rows of some kinds are only ever read.
#![cfg_attr(not(feature = "cli"), allow(dead_code))]

mod census;
mod code;
mod heap;
mod hunt;
mod nim;
mod octal;
mod pure;

pub(crate) use census::Census;
pub(crate) use code::{Class, Games, Mask};
pub(crate) use heap::HeapCensus;
pub(crate) use hunt::Hunt;
pub(crate) use nim::{
    NimGrid, NimLine, NimSolve, NimSubtraction, NimTable, NimValue, VariantGrid, VariantSolve,
};
pub(crate) use octal::{Histogram, Left, OctalPeriod, OctalValues, Play, Stats};
pub(crate) use pure::{PureCheck, PureCount, PureFamily, PureList};

use crate::table::{Kind, Word, kind};

kind! {
    /// A published statement beside the computed one.
    Claims "claims" {
        key claim: Word,
        fact published: String,
        fact computed: String,
        fact verdict: Word,
        fact note: String,
    }
}

impl Kind for Claims {}
