//! Rechecks the reports of values and of winning moves, for games of `octal` and of `heap`.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::errand::Errand;
use super::evidence::account_for_values;
use super::facts::{Facts, account_for_patterns};
use super::trial::Trial;
use super::{Auditor, Verify};
use crate::check::game;
use crate::check::heap::Pattern;
use crate::error::Result;
use crate::kinds::{Games, Left, OctalPeriod, OctalValues, Play};
use crate::table::{Kind, Row, Rows};

/// By the code of each game in a row.
type Known<'a> = BTreeMap<&'a str, Facts>;

/// Has the games that the first column names examined up to the last heap that any of their rows needs. A
/// row that the facts do not reach has no trial.
fn judge<'a, K: Kind>(
    rows: Rows<'a, K>,
    auditor: &mut Auditor,
    need: impl Fn(Row<K>) -> Result<u64>,
    try_row: impl Fn(&Known, Row<'a, K>) -> Option<Trial<'a, K>> + Copy + Sync + 'a,
) -> Result<()> {
    rows.table().require(K::SCHEMA.keys())?;
    let (mut errands, mut are_octal) = (Vec::new(), Vec::new());
    for (codes, rows) in rows.iter().into_group_map_by(|row| row.known(0)) {
        let codes = codes.ok_or_else(|| rows[0].error("`code` is missing"))?;
        let max_heap = rows.iter().map(|&row| need(row)).fold_ok(0, u64::max)?;
        let games = codes.split(Games::PLUS).unique().collect_vec();
        are_octal.extend(games.iter().map(|code| game::Game::parse(code).is_some()));
        errands.push(Errand {
            label: format!("{codes} to heap {max_heap}"),
            weight: max_heap as f64,
            rows: rows.len(),
            work: Box::new(move |desk| {
                let mut known = Known::new();
                for code in &games {
                    known.insert(code, Facts::gather(code, max_heap, desk)?);
                }
                let trials = rows.iter().filter_map(|&row| try_row(&known, row));
                trials.for_each(|trial| desk.record(trial));
                Ok(())
            }),
        });
    }
    auditor.run_games(errands)?;
    if are_octal.contains(&false) {
        account_for_patterns(auditor)
    } else {
        account_for_values(auditor)
    }
    Ok(())
}

impl Verify for OctalValues {
    fn verify(rows: Rows<Self>, auditor: &mut Auditor) -> Result<()> {
        judge(
            rows.widen(),
            auditor,
            |row| row.required(OctalPeriod::heap),
            |known, row| try_value(known, row, true),
        )
    }
}

impl Verify for OctalPeriod {
    fn verify(rows: Rows<Self>, auditor: &mut Auditor) -> Result<()> {
        // A role needs the proof, which comes within some times a whole solution, and a code or a window.
        const LONGEST_CODE: u64 = 300;
        let need = |row: Row<Self>| {
            let (game, heap) = (row.required(Self::code)?, row.required(Self::heap)?);
            let times = if game.as_octal().is_some() { 3 } else { 16 };
            let reach = game.window().map_or(LONGEST_CODE, |window| 4 * window as u64);
            Ok(heap.saturating_mul(times).saturating_add(reach))
        };
        let has_regular = OctalPeriod::tells_regular_heaps(rows);
        judge(rows, auditor, need, move |known, row| try_value(known, row, has_regular))
    }
}

fn try_value<'a>(
    known: &Known,
    row: Row<'a, OctalPeriod>,
    has_regular: bool,
) -> Option<Trial<'a, OctalPeriod>> {
    let (facts, heap) = (known.values().next()?, row.get(OctalPeriod::heap)?);
    let value = facts.value(heap)?;
    let trial = Trial::of(row).expect(OctalPeriod::value, value);
    let Some(Pattern { period, saltus, preperiod }) = facts.proved() else {
        return Some(trial.partial_if(row.text(OctalPeriod::role).is_some()));
    };
    // The heap of the first cycle that lies a whole number of periods above this one.
    let cycles = preperiod.saturating_sub(heap).div_ceil(period);
    let rise = u128::from(cycles) * u128::from(saltus);
    let follows = u128::from(facts.value(heap + cycles * period)?) == u128::from(value) + rise;
    Some(
        trial.expect(
            OctalPeriod::role,
            OctalPeriod::role_of(heap < preperiod, follows && has_regular),
        ),
    )
}

impl Verify for Play {
    fn verify(rows: Rows<Self>, auditor: &mut Auditor) -> Result<()> {
        let need = |row: Row<Self>| {
            let (games, heaps) = (row.required(Self::code)?.0, row.required(Self::position)?);
            for (game, &heap) in games.iter().cycle().zip(&heaps) {
                let is_playable = game.as_octal().map_or(Ok(()), |game| game.check_playable(heap));
                is_playable.map_err(|cause| row.error(cause))?;
            }
            match games.len() == 1 || games.len() == heaps.len() {
                true => Ok(heaps.into_iter().max().unwrap_or(0)),
                false => Err(row.error("`code` must name one game, or one for each heap")),
            }
        };
        judge(rows, auditor, need, try_move)
    }
}

fn try_move<'a>(known: &Known, row: Row<'a, Play>) -> Option<Trial<'a, Play>> {
    let sum = |heaps: &[(&str, u64)]| {
        heaps.iter().try_fold(0, |sum, (code, heap)| Some(sum ^ known[code].value(*heap)?))
    };
    let codes = row.text(Play::code)?;
    let position = codes.split(Games::PLUS).cycle().zip(row.get(Play::position)?).collect_vec();
    let value = sum(&position)?;
    let trial =
        Trial::of(row).expect(Play::value, value).expect(Play::winner, Play::winner_of(value));
    let Some(text) = row.text(Play::r#move) else { return Some(trial) };
    let played = Play::parse_move(text).and_then(|(code, heap, left)| {
        let code = code.unwrap_or(codes);
        match left {
            Left::Heaps(leaves) => Some((code, heap, leaves)),
            Left::Cell(cell) => Some((code, heap, game::after_cell(code, heap, cell)?)),
        }
    });
    let wins = match played {
        Some((code, heap, leaves))
            if position.contains(&(code, heap)) && known[code].is_move(heap, &leaves) =>
        {
            let leaves = leaves.into_iter().map(|part| (code, part)).collect_vec();
            value ^ sum(&[(code, heap)])? == sum(&leaves)?
        }
        _ => text.is_empty() && value == 0,
    };
    Some(trial.test(wins.then_some(()).ok_or_else(|| format!("`{text}` is not a winning move"))))
}
