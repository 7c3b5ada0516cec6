//! The solver for finite and cofinite subtraction sets, in which a window of values decides the next. It
//! needs only as much memory as a few windows, however long the period is.

mod cursor;
mod recurrence;
mod search;
mod set;

pub(super) use cursor::Marks;
pub(super) use search::Search;
