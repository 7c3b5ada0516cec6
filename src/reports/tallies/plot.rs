//! How often each value occurs, from a report or as the values are computed.

use std::ops::RangeInclusive;

use itertools::Itertools;

use super::Histogram;
use crate::figure::{Axis, BLUE, Figure, bar, count_axis};
use crate::heap::{self, Game};
use crate::table::{Row, Rows};
use crate::{Control, Result};

/// How often each value of an octal game occurs, as SVG. It keeps a checkpoint.
pub fn plot_histogram(
    game: &Game,
    heaps: RangeInclusive<u64>,
    control: &Control,
) -> Result<String> {
    let counts = heap::histogram(game, heaps.clone(), control)?
        .into_iter()
        .map(|(value, at)| (value, at.count));
    histogram(game, &heaps, &counts.collect_vec()).svg()
}

pub(super) fn draw(rows: Rows<Histogram>) -> Result<Figure> {
    let game = rows.require(Histogram::code)?.sole(Histogram::code)?.required(Histogram::code)?;
    let [first, last] =
        [Histogram::min_heap, Histogram::max_heap].map(|bound| rows.sole(bound)?.required(bound));
    let count = |row: Row<Histogram>| {
        Ok((row.required(Histogram::value)?, row.required(Histogram::count)?))
    };
    Ok(histogram(&game, &(first?..=last?), &rows.iter().map(count).collect::<Result<Vec<_>>>()?))
}

/// From each value and its count.
pub(crate) fn histogram(game: &Game, heaps: &RangeInclusive<u64>, counts: &[(u64, u64)]) -> Figure {
    let title =
        format!("{}: values of heaps {} to {}", game.short_name(), heaps.start(), heaps.end());
    let largest = counts.iter().map(|&(value, _)| value).max().unwrap_or(0);
    let y = count_axis("heaps", counts.iter().map(|&(_, count)| count));
    let mut figure = Figure::new(title, Axis::whole("nim-value", 0, largest), y);
    // Narrow bars have no pixel to spare for a gap, and must not shrink to nothing.
    let half = if largest < 100 { 0.4 } else { (largest as f64 / 1500.0).max(0.5) };
    for &(value, count) in counts {
        figure.fill(value as f64 - half..value as f64 + half, bar(count), BLUE);
    }
    figure
}
