//! A census as a map: the first digits choose the row, and the last two the column.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::figure::{Axis, BLUE, Figure, GREY, YELLOW};
use crate::error::{Error, Result};
use crate::kinds::Census;
use crate::table::Rows;

/// Codes that agree in this many digits share a square.
const MOST_DIGITS: usize = 4;

pub(super) fn map(rows: Rows<Census>) -> Result<Figure> {
    if !rows.has(Census::status) {
        rows.require(Census::period)?;
    }
    let codes = rows.iter().filter_map(|row| {
        let (lead, digits) = row.text(Census::code)?.split_once('.')?;
        Some((lead, digits, Census::is_periodic(row)))
    });
    let codes = codes.collect_vec();
    let Some(longest) = codes.iter().map(|(_, digits, _)| digits.len()).max() else {
        return Err(Error::Invalid(format!("{} has no octal codes to draw", rows.table().name())));
    };
    let digits = longest.clamp(2, MOST_DIGITS);
    let across = if digits == 2 { 1 } else { 2 };
    let (width, height) = (1 << (3 * across), 1 << (3 * (digits - across)));
    let leads = codes.iter().map(|&(lead, ..)| lead).sorted().dedup().collect_vec();

    // Whether each square has an open code, and whether it has a periodic one.
    let mut squares = BTreeMap::<_, [bool; 2]>::new();
    for &(lead, code, is_periodic) in &codes {
        let padded = code
            .bytes()
            .map(|digit| usize::from(digit - b'0'))
            .chain([0; MOST_DIGITS])
            .take(digits);
        let number = padded.fold(usize::from(lead != leads[0]), |number, digit| 8 * number + digit);
        squares.entry((number / width, number % width)).or_default()[usize::from(is_periodic)] =
            true;
    }

    let down = digits - across;
    let axis = |label: String, cells: usize, step: usize, name: &dyn Fn(usize) -> String| Axis {
        label,
        span: 0.0..cells as f64,
        ticks: (0..cells).step_by(step).map(|cell| (cell as f64 + 0.5, name(cell))).collect(),
    };
    let places = (down + 1..=digits).join(" and ");
    let x = axis(
        format!("digit{} {places}", if across > 1 { "s" } else { "" }),
        width,
        width / 8,
        &|cell| format!("{cell:0across$o}"),
    );
    let row_name = |cell: usize| format!("{}.{:0down$o}", leads[cell / height], cell % height);
    let y = axis("start of the code".to_owned(), leads.len() * height, height / 8, &row_name);
    let solved = codes.iter().filter(|&&(.., is_periodic)| is_periodic).count();
    let bound = match rows.iter().map(|row| row.get(Census::max_heap)).all_equal_value() {
        Ok(Some(max_heap)) => format!(" by heap {max_heap}"),
        _ => String::new(),
    };
    let mut figure = Figure::new(
        format!("Octal games: {solved} of {} proved periodic{bound}", codes.len()),
        x,
        y,
    );
    for (&(row, column), has) in &squares {
        let colour = match has {
            [true, true] => GREY,
            [true, false] => YELLOW,
            _ => BLUE,
        };
        figure.fill(column as f64..column as f64 + 1.0, row as f64..row as f64 + 1.0, colour);
    }
    figure.legend = vec![("periodic".to_owned(), BLUE), ("open".to_owned(), YELLOW)];
    figure.legend.extend((longest > digits).then(|| ("both, among longer codes".to_owned(), GREY)));
    Ok(figure)
}
