//! The theorems of Liu and Zhou, over piles of every size and all numbers of passes.

use itertools::iproduct;

use super::{PaperClaim, Topic, TopicResults, table};
use crate::Result;
use crate::batch::Context;
use crate::nim::{Alliance, Game, Grid, MAX_PILES, Rules, SolutionState};
use crate::reports::Report;
use crate::reports::nim::NimGrid;
use crate::reports::nim::plot;

pub(super) static THEOREMS: Topic = Topic {
    cost: 0.5,
    claims: &["nim-theorem-4", "nim-theorem-6", "nim-theorem-5", "nim-section-5"],
    tables: &["nim-one-more-player", "nim-few-players"],
    figures: &["nim-grid"],
    compute,
};

const MOST_PLAYERS: u64 = 64;

fn grid(piles: u64, players: u64) -> Result<Grid> {
    let mut grid = Grid::of(&Rules::new(Game::Small, Alliance::standard(players)?), 0, MAX_PILES)?;
    grid.set_piles(piles)?;
    Ok(grid)
}

/// The cells with these piles and players, for one whole period of passes.
fn cells(shapes: impl Iterator<Item = (u64, u64)>) -> Result<Report> {
    let mut rows = Vec::new();
    for (piles, players) in shapes {
        let grid = grid(piles, players)?;
        rows.extend(
            (0..players)
                .map(|passes| NimGrid::new(&grid.solution, piles, passes, grid.cell(passes))),
        );
    }
    Ok(table(rows))
}

fn compute(_: &Context) -> Result<TopicResults> {
    let mut exceptions = [None, None];
    for players in 3..=MOST_PLAYERS {
        let mut grid = grid(1, players)?;
        for piles in 1..players {
            grid.set_piles(piles)?;
            let is_constant = |state: &SolutionState| {
                (0..state.preperiod() + state.period()).all(|s| state.value(s) == piles)
            };
            let repeats =
                |state: &SolutionState| state.preperiod() == 0 && players % state.period() == 0;
            let (theorem, holds) = match players > piles + 1 {
                true => (0, grid.states().all(is_constant)),
                false => (1, grid.states().all(repeats)),
            };
            if !holds {
                exceptions[theorem].get_or_insert(format!("fails for N = {piles}, n = {players}"));
            }
        }
    }
    let theorem = |statement: &str, exception: &Option<String>| {
        PaperClaim::compare(statement, exception.as_deref().unwrap_or(statement))
            .note(format_args!("for n = 3 to {MOST_PLAYERS}, piles of every size, and every s"))
    };
    let unavailable = |subject, table| {
        PaperClaim::not_checked(subject, "")
            .note(format_args!("the text was not available; {table}.csv has the computed values"))
    };
    let mut squares = Vec::new();
    for (piles, players) in iproduct!(1..=24, 3..=16) {
        squares.push([piles, players, grid(piles, players)?.cell(1).values.len() as u64]);
    }
    Ok(TopicResults {
        claims: vec![
            theorem("g = N when n > N + 1", &exceptions[0]),
            theorem("g has period n in s when n = N + 1", &exceptions[1]),
            unavailable("the values for n = N + 1", "nim-one-more-player"),
            unavailable("some values for 3 <= n <= N", "nim-few-players"),
        ],
        tables: vec![
            cells((2..=7).map(|piles| (piles, piles + 1)))?,
            cells(iproduct!(3..=6, 3..=6).filter(|(piles, players)| players <= piles))?,
        ],
        figures: vec![plot::nim_grid("Small Nim", 1, &squares).svg()?],
    })
}
