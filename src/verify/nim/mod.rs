//! Rechecks the Nim reports: a position by searching its game tree, and a table or a grid by a plain closure.

mod closure;
mod grid;
mod referee;
mod states;

use std::collections::BTreeMap;

use itertools::Itertools;

use super::errand::{Desk, Errand};
use super::trial::Trial;
use super::{Auditor, Verify};
use crate::error::{Error, Result};
use crate::kinds::{
    NimGrid, NimLine, NimSolve, NimSubtraction, NimTable, NimValue, VariantGrid, VariantSolve,
};
use crate::nim::{self, Alliance, Game, Play, Rules, definition, memory};
use crate::table::{Field, Kind, Row, Rows, Word};
use referee::{Answers, Referee, try_each};

/// The bytes for a value of a subtraction game as it is spelt and compared, at most.
const SPELT_BYTES: usize = 40;

impl Verify for NimTable {
    fn verify(rows: Rows<Self>, auditor: &mut Auditor) -> Result<()> {
        NimValue::verify(rows.widen(), auditor)
    }
}

impl Verify for NimValue {
    fn verify(rows: Rows<Self>, auditor: &mut Auditor) -> Result<()> {
        let (value, winner, best_moves) = (Self::value, Self::winner, Self::best_moves);
        positions(
            rows,
            Answers { value, winner, best_moves, line: None, play: Self::play },
            auditor,
        )
    }
}

impl Verify for NimLine {
    fn verify(rows: Rows<Self>, auditor: &mut Auditor) -> Result<()> {
        let (value, winner, best_moves) = (Self::value, Self::winner, Self::best_moves);
        let (line, play) = (Some(Self::line), Self::play);
        positions(rows, Answers { value, winner, best_moves, line, play }, auditor)
    }
}

/// For a kind that starts with the columns of a table.
fn positions<K: Kind>(rows: Rows<K>, answers: Answers<K>, auditor: &mut Auditor) -> Result<()> {
    let questions = rows.narrow::<NimTable>();
    questions.require(NimTable::players)?.require(NimTable::passes)?.require(NimTable::position)?;
    auditor.checked("each position, by searching its game tree");
    auditor.did_not_check("that no position is missing");
    let names = |row: Row<'_, K>| {
        let names = Names::of(row.narrow(), NimTable::players, NimTable::alliance)?;
        let game = row.narrow().get(NimTable::game).map(|it| it.0);
        Ok(Names { game, play: row.get(answers.play), ..names })
    };
    judge(rows, names, "", auditor, |rules, rows, desk| {
        let mut referee = Referee::new(rules);
        try_each(rows, desk, |row, budget| {
            let question = row.narrow::<NimTable>();
            let (piles, passes) =
                (question.required(NimTable::position)?, question.required(NimTable::passes)?);
            let mover = first_player(rules, question, NimTable::first_player)?;
            Ok(referee.position(row, &answers, rules.position(piles, passes, mover)?, budget))
        })
    })
}

impl Verify for NimGrid {
    fn verify(rows: Rows<Self>, auditor: &mut Auditor) -> Result<()> {
        VariantGrid::verify(rows.widen(), auditor)
    }
}

impl Verify for VariantGrid {
    fn verify(rows: Rows<Self>, auditor: &mut Auditor) -> Result<()> {
        rows.table().require(NimGrid::SCHEMA.keys())?;
        refuse_play(rows, Self::alliance)?;
        auditor.checked("each cell, for piles of all sizes, by a closure from the definition");
        let names = |row| Names::of(row, Self::players, Self::alliance)?.of_table(row, Self::game);
        judge(rows, names, BY_CLOSURE, auditor, grid::check)
    }
}

impl Verify for NimSolve {
    fn verify(rows: Rows<Self>, auditor: &mut Auditor) -> Result<()> {
        VariantSolve::verify(rows.widen(), auditor)
    }
}

impl Verify for VariantSolve {
    fn verify(rows: Rows<Self>, auditor: &mut Auditor) -> Result<()> {
        rows.table().require(NimSolve::SCHEMA.keys())?;
        rows.require(Self::values)?
            .require(Self::period)?
            .require(Self::next)?
            .require(Self::example)?;
        refuse_play(rows, Self::alliance)?;
        auditor.checked("each state, for all piles and passes, by a closure from the definition");
        let names = |row| Names::of(row, Self::players, Self::alliance)?.of_table(row, Self::game);
        judge(rows, names, BY_CLOSURE, auditor, states::check)
    }
}

impl Verify for NimSubtraction {
    fn verify(rows: Rows<Self>, auditor: &mut Auditor) -> Result<()> {
        rows.require(Self::set)?.require(Self::players)?;
        refuse_play(rows, Self::alliance)?;
        auditor.checked("each sequence, by computing heaps from the definition until they recur");
        let names = |row| Names::of(row, Self::players, Self::alliance);
        judge(rows, names, "", auditor, |rules, rows, desk| {
            try_each(rows, desk, |row, budget| {
                let mover = first_player(rules, row, Self::first_player)?;
                let set = row.required(Self::set)?;
                if set.is_empty() || set.contains(&0) {
                    return Err(row.error("a set has members, and they are at least 1"));
                }
                let passes = row.get(Self::passes).unwrap_or(0);
                let truth = definition::subtraction(&set, &rules.alliance, passes, mover, budget);
                Ok(truth.and_then(|(values, period)| {
                    memory::require(values.len(), SPELT_BYTES)?;
                    Ok(Trial::of(row)
                        .expect(Self::period, period)
                        .expect(Self::preperiod, values.len() as u64 - period)
                        .expect(Self::values, values))
                }))
            })
        })
    }
}

/// It ends the label of a unit. Under the bare label, a checkpoint may hold verdicts of the game tree
/// that settle less.
const BY_CLOSURE: &str = ", by closure";

/// What a row says of its rules.
#[derive(PartialEq, Eq, Hash)]
struct Names {
    players: u64,
    game: Option<String>,
    alliance: Option<String>,
    play: Option<Play>,
}

impl Names {
    fn of<K: Kind>(row: Row<K>, players: Field<K, u64>, alliance: Field<K, Word>) -> Result<Self> {
        let alliance = row.get(alliance).map(|it| it.0);
        Ok(Self { players: row.required(players)?, game: None, alliance, play: None })
    }

    /// With a game that has a finite table.
    fn of_table<K: Kind>(self, row: Row<K>, game: Field<K, Word>) -> Result<Self> {
        match row.text(game) {
            Some(game) if game.parse() == Ok(Game::Nim) => Err(row.error(nim::Error::NoTable)),
            game => Ok(Self { game: game.map(String::from), ..self }),
        }
    }

    /// Unless the row says otherwise, it is about Small Nim in misère play, with the standard matrix.
    fn rules(&self) -> std::result::Result<Rules, String> {
        let alliance = match &self.alliance {
            Some(name) => Alliance::printed_as(name, self.players)?,
            None => {
                let play = self.play.unwrap_or(Play::Misere);
                play.alliance(self.players).map_err(|cause| cause.to_string())?
            }
        };
        Ok(Rules::new(self.game.as_deref().map_or(Ok(Game::Small), str::parse)?, alliance))
    }
}

/// For a kind with no column `play`, whose rows would otherwise be taken for misère play.
fn refuse_play<K: Kind>(rows: Rows<K>, alliance: Field<K, Word>) -> Result<()> {
    let has_play = rows.table().other_headers().iter().any(|it| it.eq_ignore_ascii_case("play"));
    match has_play && rows.iter().any(|row| row.text(alliance).is_none()) {
        true => Err(Error::Invalid(format!(
            "{}: `{}` has no column `play`: give each row an `alliance`, which is `li` for normal \
             play and `standard` for misere",
            rows.table().name(),
            rows.table().schema().name
        ))),
        false => Ok(()),
    }
}

fn first_player<K: Kind>(rules: &Rules, row: Row<K>, field: Field<K, u64>) -> Result<u64> {
    rules.alliance.check_mover(row.get(field).unwrap_or(0)).map_err(|cause| row.error(cause))
}

/// Notes any lack of memory, so that the errand is not saved as finished.
fn within_memory<T>(result: std::result::Result<T, nim::Error>, desk: &mut Desk) -> Option<T> {
    if result.is_err() {
        desk.outcome.gap = Some("rows that need a larger --memory, or a larger machine".to_owned());
    }
    result.ok()
}

/// Has `check` judge the rows of each set of rules, in an errand whose label ends in `method`.
fn judge<'t, K: Kind>(
    rows: Rows<'t, K>,
    names: impl Fn(Row<'t, K>) -> Result<Names>,
    method: &str,
    auditor: &mut Auditor,
    check: impl Fn(&Rules, &[Row<'t, K>], &mut Desk) -> Result<()> + Sync,
) -> Result<()> {
    let named = rows.iter().map(|row| names(row).map(|names| (names, row)));
    let named = named.process_results(|named| named.into_group_map())?;
    // The same rules may be named in several ways.
    let mut groups = BTreeMap::new();
    for (names, rows) in named.into_iter().sorted_unstable_by_key(|(_, rows)| rows[0].index) {
        let rules = names.rules().map_err(|why| rows[0].error(why))?;
        let key = (names.players, rules.game.to_string(), rules.alliance.to_string());
        groups.entry(key).or_insert((rules, Vec::new())).1.extend(rows);
    }
    let (check, mut errands) = (&check, Vec::new());
    for ((players, game, alliance), (rules, rows)) in groups {
        let label = format!("{game}, {players} players, alliance {alliance}{method}");
        let size = rows.len();
        let work = Box::new(move |desk: &mut Desk| check(&rules, &rows, desk));
        errands.push(Errand { label, weight: size as f64, rows: size, work });
    }
    auditor.run(errands)?;
    if let unchecked @ 1.. = auditor.audit.unchecked {
        auditor.did_not_check(format_args!("rows that are past a limit: {unchecked}"));
    }
    Ok(())
}
