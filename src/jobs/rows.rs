//! The rows that both a command and `reproduce` write.

use crate::error::{Error, Result};
use crate::nim::Cell;
use crate::octal::census::Finding;
use crate::octal::{Game, Tally};
use crate::pure::{self, Counts, Question};
use crate::report::{cells, or_blank, spaced};

pub(crate) fn pure_count(question: Question, counts: &Counts) -> [String; 7] {
    cells![
        question.length(),
        or_blank(question.value_limit()),
        counts.periods,
        counts.primitive,
        counts.orbits,
        counts.counterexamples,
        or_blank(counts.max_value),
    ]
}

pub(crate) fn pure_period(period: &[u64]) -> [String; 5] {
    cells![
        period.len(),
        spaced(period),
        or_blank(period.iter().max()),
        pure::is_primitive(period),
        if pure::conjecture_holds(period) { "holds" } else { "fails" },
    ]
}

pub(crate) fn census(
    game: &Game,
    Finding { period, summary }: Finding,
    max_heap: u64,
) -> Result<[String; 9]> {
    let (class, shift) = game.standard_form().map_err(Error::invalid)?;
    Ok(cells![
        game,
        class,
        shift,
        if period.is_some() { "periodic" } else { "open" },
        or_blank(period.map(|proved| proved.period)),
        or_blank(period.map(|proved| proved.preperiod)),
        summary.max_value,
        max_heap,
        summary.digest(),
    ])
}

pub(crate) fn histogram(
    game: &Game,
    heaps: &std::ops::RangeInclusive<u64>,
    tally: &Tally,
) -> impl Iterator<Item = [String; 7]> {
    tally.histogram().map(move |(value, at)| {
        cells![game, heaps.start(), heaps.end(), value, at.count, at.first_heap, at.last_heap]
    })
}

pub(crate) fn nim_cell(piles: u64, players: u64, passes: u64, cell: Cell) -> [String; 5] {
    let theorem = match cell.theorem {
        None => "none".to_owned(),
        Some(theorem) if cell.holds => theorem.to_string(),
        Some(theorem) => format!("contradicts {theorem}"),
    };
    cells![piles, players, passes, spaced(cell.values), theorem]
}
