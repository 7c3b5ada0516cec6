//! Refuses rows that could not be written within the memory.

use crate::Result;
use crate::nim::memory;
use crate::table::{Format, Style};

/// The copies of a long cell that a format may hold as it writes a row, room to spare included.
const COPIES: usize = 8;
/// An aligned table holds so many rows until it has measured them, and a two-way grid so many squares.
const MEASURED_ROWS: u128 = 2000;
const SQUARES: u128 = 1_000_000;
/// The bytes that such a row takes besides its text.
const ROW_BYTES: usize = 512;

/// The bytes of a cell with these items.
pub(super) fn length(items: impl IntoIterator<Item: ToString>) -> usize {
    items.into_iter().map(|item| item.to_string().len() + 1).sum()
}

/// For a report of so many rows, whose long cells have at most `length` bytes in each.
pub(super) fn require(style: &Style, rows: u128, length: usize) -> Result<()> {
    let (held, copies) = match style.format {
        _ if style.view.across.is_some() => (SQUARES, 1),
        Format::Table | Format::Markdown | Format::Latex => (MEASURED_ROWS, COPIES),
        _ => (0, 0),
    };
    let held = (rows.min(held) as usize).saturating_mul(ROW_BYTES + copies * length);
    Ok(memory::require(1, held.max(COPIES * length))?)
}
