//! Pictures of reports, as SVG.

mod census;
mod counts;
mod figure;
mod grid;
mod scatter;

use itertools::Itertools;

use crate::error::{Error, Result};
use crate::octal::Game;
use crate::report::{Row, Table, kind};
pub(crate) use counts::{histogram, pure_counts};
use figure::Figure;
pub(crate) use grid::nim_grid;
pub(crate) use scatter::Scatter;

/// The picture that suits the report. `passes` picks a slice of a Nim grid.
pub(crate) fn report(table: &Table, passes: Option<u64>) -> Result<Figure> {
    table.require_whole()?;
    table.require_unique_keys()?;
    let kind = table.kind();
    if table.rows().len() == 0 {
        return Err(Error::Invalid(format!("{} has no rows to draw", table.name())));
    }
    if *kind == kind::OCTAL_VALUES || *kind == kind::OCTAL_PERIOD {
        values(table)
    } else if *kind == kind::OCTAL_HISTOGRAM {
        let first = sole(table, &["code", "min_heap", "max_heap"])?;
        let counts =
            numbers(table.rows(), ["value", "count"])?.into_iter().map(Into::into).collect_vec();
        Ok(histogram(
            &game(first)?,
            &(first.required("min_heap")?..=first.required("max_heap")?),
            &counts,
        ))
    } else if *kind == kind::OCTAL_CENSUS {
        census::map(table)
    } else if *kind == kind::PURE_COUNT {
        let limit = sole(table, &["value_limit"])?.number("value_limit");
        let bar = |row: Row| {
            Ok([
                row.required("length")?,
                row.required("periods")?,
                row.number("counterexamples").unwrap_or(0),
            ])
        };
        Ok(pure_counts(limit, &table.rows().map(bar).collect::<Result<Vec<_>>>()?))
    } else if *kind == kind::NIM_GRID {
        nim_slice(table, passes)
    } else {
        Err(Error::Invalid(format!(
            "{} is a report of `{}`, and plot draws those of octal values, period, histogram and \
             census, pure count and nim grid",
            table.name(),
            kind.name
        )))
    }
}

/// The first row, if all the others agree with it in these columns.
fn sole<'a>(table: &'a Table, columns: &[&str]) -> Result<Row<'a>> {
    let first = table.row(0);
    match itertools::iproduct!(table.rows(), columns)
        .find(|(row, column)| row.text(column) != first.text(column))
    {
        Some((row, column)) => {
            Err(row.error(format_args!("one picture shows one `{column}`, and this is a second")))
        }
        None => Ok(first),
    }
}

fn game(row: Row) -> Result<Game> {
    match row.get("code") {
        Some(code) => code.parse().map_err(|cause| row.error(cause)),
        None => Err(row.error("a picture needs the column `code`")),
    }
}

fn numbers<'a, const N: usize>(
    rows: impl Iterator<Item = Row<'a>>,
    columns: [&str; N],
) -> Result<Vec<[u64; N]>> {
    let read = |row: Row| {
        let mut numbers = [0; N];
        for (number, column) in numbers.iter_mut().zip(columns) {
            *number = row.required(column)?;
        }
        Ok(numbers)
    };
    rows.map(read).collect()
}

fn values(table: &Table) -> Result<Figure> {
    let game = game(sole(table, &["code"])?)?;
    let points = numbers(table.rows(), ["heap", "value"])?;
    let (first, last) =
        points.iter().map(|&[heap, _]| heap).minmax().into_option().unwrap_or_default();
    let mut scatter = Scatter::new(first..=last);
    for (row, [heap, value]) in table.rows().zip(points) {
        scatter.add(
            heap,
            &[value.try_into().map_err(|_| row.error("the value is too large to draw"))?],
        );
    }
    Ok(scatter.figure(&game))
}

fn nim_slice(table: &Table, passes: Option<u64>) -> Result<Figure> {
    table.require(&["values"])?;
    let passes = passes.or(table.rows().filter_map(|row| row.number("passes")).min()).unwrap_or(0);
    let rows = table.rows().filter(|row| row.number("passes") == Some(passes));
    let shapes = numbers(rows.clone(), ["piles", "players"])?;
    let squares = shapes
        .iter()
        .zip(rows)
        .map(|(&[piles, players], row)| [piles, players, row.list("values").len() as u64]);
    match squares.collect_vec().as_slice() {
        [] => Err(Error::Invalid(format!("{} has no rows with {passes} passes", table.name()))),
        squares => Ok(nim_grid(passes, squares)),
    }
}
