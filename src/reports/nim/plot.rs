//! A grid of Nim for one number of passes: how much the sizes of the piles matter.

use itertools::Itertools;

use super::NimGrid;
use crate::figure::{Axis, Figure, SHADES};
use crate::table::{Row, Rows};
use crate::{Error, Result};

/// The least number of values that each shade stands for.
const CLASSES: [(u64, &str); 5] =
    [(1, "1 value"), (2, "2"), (3, "3 or 4"), (5, "5 to 8"), (9, "9 or more")];

pub(super) fn draw(rows: Rows<NimGrid>, passes: Option<u64>) -> Result<Figure> {
    rows.require(NimGrid::values)?.sole(NimGrid::first_player)?;
    let [game, alliance] =
        [NimGrid::game, NimGrid::alliance].map(|it| rows.sole(it).map(|row| row.text(it)));
    let game = if game? == Some("last") { "Last Nim" } else { "Small Nim" };
    let game = match alliance? {
        None | Some("standard") => game.to_owned(),
        Some(alliance) => format!("{game} (alliance {alliance})"),
    };
    let passes =
        passes.or(rows.iter().filter_map(|row| row.get(NimGrid::passes)).min()).unwrap_or(0);
    let square = |row: Row<NimGrid>| {
        let values = row.get(NimGrid::values).map_or(0, |values| values.len() as u64);
        Ok([row.required(NimGrid::piles)?, row.required(NimGrid::players)?, values])
    };
    let slice = rows.iter().filter(|row| row.get(NimGrid::passes) == Some(passes));
    match slice.map(square).collect::<Result<Vec<_>>>()?.as_slice() {
        [] => {
            Err(Error::Invalid(format!("{} has no rows with {passes} passes", rows.table().name())))
        }
        squares => Ok(nim_grid(&game, passes, squares)),
    }
}

/// From the piles, the players, and the number of values that occur.
pub(crate) fn nim_grid(game: &str, passes: u64, squares: &[[u64; 3]]) -> Figure {
    let axis = |label, i: usize| {
        let (least, most) =
            squares.iter().map(|square| square[i]).minmax().into_option().unwrap_or_default();
        Axis::whole(label, least, most)
    };
    let title = format!("{game} with s = {passes}: how many different values the positions have");
    let mut figure = Figure::new(title, axis("piles N", 0), axis("players n", 1));
    for &[piles, players, values] in squares {
        let [x, y] = [piles, players].map(|centre| centre as f64 - 0.47..centre as f64 + 0.47);
        figure.fill(
            x,
            y,
            SHADES[CLASSES.iter().rposition(|&(least, _)| least <= values).unwrap_or(0)],
        );
    }
    figure.legend =
        CLASSES.iter().zip(SHADES).map(|(&(_, text), shade)| (text.to_owned(), shade)).collect();
    figure
}
