//! Bar charts of counts, which span many orders of magnitude.

use std::ops::{Range, RangeInclusive};

use itertools::Itertools;

use super::figure::{Axis, BLUE, Figure, VERMILION};
use crate::octal::Game;

/// Bars start below a count of one, so that it can be seen.
const FLOOR: f64 = -0.3;

fn bar(count: u64) -> Range<f64> {
    FLOOR..(count as f64).log10().max(FLOOR)
}

fn count_axis(label: &str, counts: impl Iterator<Item = u64>) -> Axis {
    Axis::logarithmic(label, FLOOR..bar(counts.max().unwrap_or(0)).end.max(1.0) + 0.1)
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

/// From each length, its periods and its counterexamples.
pub(crate) fn pure_counts(value_limit: Option<u64>, counts: &[[u64; 3]]) -> Figure {
    let limit =
        value_limit.map_or_else(String::new, |limit| format!(", with values up to {limit}"));
    let (least, most) =
        counts.iter().map(|count| count[0]).minmax().into_option().unwrap_or_default();
    let y = count_axis("count", counts.iter().map(|count| count[1]));
    let mut figure = Figure::new(
        format!("Pure periods by length{limit}"),
        Axis::whole("length", least, most),
        y,
    );
    for &[length, periods, counterexamples] in counts {
        let x = length as f64;
        figure.fill(x - 0.4..x + 0.4, bar(periods), BLUE);
        if counterexamples > 0 {
            figure.fill(x - 0.25..x + 0.25, bar(counterexamples), VERMILION);
        }
    }
    figure.legend =
        vec![("periods".to_owned(), BLUE), ("counterexamples among them".to_owned(), VERMILION)];
    figure
}
