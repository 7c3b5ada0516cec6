//! Rechecks the Nim reports by searching the game tree.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;

use super::audit::{Audit, Check, expect};
use crate::error::Result;
use crate::nim::definition::Search;
use crate::nim::{Alliance, Game, Move, Position, Rules};
use crate::report::{Row, Table, spaced};

/// The size from which piles act alike in Small Nim with the standard matrix.
const LARGE: u64 = 3;

/// The game tree of one set of rules, and the steps that may still be spent on it.
struct Referee<'a> {
    rules: &'a Rules,
    search: Search<'a>,
    budget: u64,
}

/// A row's verdict, or `None` if the budget ran out first.
type Outcome = Result<Option<Check>>;

pub(super) fn verify(table: &Table, audit: &mut Audit) -> Result<()> {
    match table.kind().name {
        "nim grid" => grid(table, audit),
        "nim solve" => solution(table, audit),
        _ => positions(table, audit),
    }
}

/// `nim table` and `nim value`.
fn positions(table: &Table, audit: &mut Audit) -> Result<()> {
    table.require(&["players", "passes", "position"])?;
    audit.checked("each position, by searching its game tree");
    audit.did_not_check("that no position is missing");
    judge(table, audit, Audit::record, |referee, row| {
        let (passes, mover) = (row.required("passes")?, row.number("first_player").unwrap_or(0));
        let position = referee.rules.position(row.list("position"), passes, mover);
        Ok(referee.position(row, position.map_err(|cause| row.error(cause))?))
    })
}

fn grid(table: &Table, audit: &mut Audit) -> Result<()> {
    table.require(&["piles", "players", "passes"])?;
    audit.checked("each cell, by searching the game trees of all its positions with piles up to 3");
    audit.did_not_check("larger piles, which the manual proves to act as piles of 3 do");
    judge(table, audit, Audit::record, |referee, row| {
        Ok(referee.cell(row, row.required("piles")?, row.required("passes")?))
    })
}

fn solution(table: &Table, audit: &mut Audit) -> Result<()> {
    table.require(&["players", "state", "values", "period", "next", "example"])?;
    audit.checked("two periods of values, for each example and with each pile of `next` added");
    audit.did_not_check("the closure: that the same holds for all positions and all passes");
    let states: BTreeMap<_, _> =
        table.rows().map(|row| ((row.number("players"), row.number("state")), row)).collect();
    judge(table, audit, Audit::record_partly, |referee, row| {
        let find = |state| states.get(&(row.number("players"), Some(state))).copied();
        Ok(referee.state(row, find))
    })
}

/// Shows `check` each row. Rows with the same rules share what is known of the game tree.
fn judge<'t>(
    table: &'t Table,
    audit: &mut Audit,
    record: fn(&mut Audit, Row, Check),
    check: impl Fn(&mut Referee, Row<'t>) -> Outcome,
) -> Result<()> {
    let name = |row: &Row<'t>| (row.number("players"), row.text("game"), row.text("alliance"));
    let mut too_large = 0;
    for (_, rows) in
        table.rows().into_group_map_by(name).into_iter().sorted_by_key(|(name, _)| *name)
    {
        let rules = rules(rows[0])?;
        let mut referee =
            Referee { rules: &rules, search: Search::new(&rules), budget: audit.steps_left() };
        for row in rows {
            match check(&mut referee, row)? {
                Some(verdict) => record(audit, row, verdict),
                None => too_large += 1,
            }
        }
        audit.spend(audit.steps_left() - referee.budget);
    }
    if too_large > 0 {
        audit.did_not_check(format_args!(
            "rows that are past the budget, or need over 2^28 steps for one position: {too_large}"
        ));
    }
    Ok(())
}

/// A table without the columns `game` and `alliance` is about Small Nim with the standard matrix.
fn rules(row: Row) -> Result<Rules> {
    let game = row.get("game").map_or(Ok(Game::Small), str::parse).map_err(|why| row.error(why))?;
    let (name, players) = (row.get("alliance").unwrap_or("standard"), row.required("players")?);
    let alliance = match Alliance::preset(name) {
        Some(preset) => preset(players),
        None => {
            let entries = |row: &str| row.split_whitespace().map(str::parse).try_collect();
            let rows: Option<Vec<_>> = name.split('/').map(|row| entries(row).ok()).collect();
            let rows = rows.filter(|rows| rows.len() as u64 == players).ok_or_else(|| {
                row.error(format_args!("`{name}` is not an alliance of {players} players"))
            })?;
            Alliance::from_rows(rows)
        }
    };
    Ok(Rules::new(game, alliance.map_err(|cause| row.error(cause))?))
}

impl Referee<'_> {
    fn position(&mut self, row: Row, position: Position) -> Option<Check> {
        let value = self.search.value(&position, &mut self.budget)?;
        let players = self.rules.players();
        let stuck = position.mover + value;
        let winner =
            if self.rules.alliance.last_mover_wins() { stuck + players - 1 } else { stuck };
        let mut check = expect(row, "piles", position.piles.len())
            .and(expect(row, "value", value))
            .and(expect(row, "winner", winner % players));
        if row.get("best_moves").is_some() {
            let best = self.search.best_options(&position, &mut self.budget)?;
            let runs = Move::runs(best.into_iter().map(|(best, _)| best));
            check = check.and(expect(row, "best_moves", spaced(runs)));
        }
        if let Some(line) = row.get("line") {
            check = check.and(self.line(line, position)?);
        }
        Some(check)
    }

    fn line(&mut self, line: &str, mut position: Position) -> Option<Check> {
        for (number, played) in (1..).zip(line.split_whitespace()) {
            let best = self.search.best_options(&position, &mut self.budget)?;
            match best.into_iter().find(|(best, _)| best.to_string() == played) {
                Some((_, next)) => position = next,
                None => return Some(Err(format!("move {number}, {played}, is not a best move"))),
            }
        }
        Some(position.piles.is_empty().then_some(()).ok_or("the line stops early".to_owned()))
    }

    fn cell(&mut self, row: Row, piles: u64, passes: u64) -> Option<Check> {
        // Even a position that is already known must be built and looked up.
        let positions = piles.checked_add(2)?.checked_pow(2)? / 2;
        self.budget = self.budget.checked_sub(positions.checked_mul(piles + 64)?)?;
        let players = self.rules.players();
        let (mut values, mut periodic) = (BTreeSet::new(), true);
        for position in (1..=LARGE).combinations_with_replacement(piles as usize) {
            let value = self.value(&position, passes)?;
            values.insert(value);
            periodic &= players != piles + 1 || value == self.value(&position, passes % players)?;
        }
        let theorem = match players.checked_sub(piles + 1) {
            None => "none",
            Some(0) if periodic => "6",
            Some(0) => "contradicts 6",
            Some(_) if values.iter().eq([&piles]) => "4",
            Some(_) => "contradicts 4",
        };
        Some(expect(row, "values", spaced(values)).and(expect(row, "theorem", theorem)))
    }

    fn state<'t>(&mut self, row: Row, find: impl Fn(u64) -> Option<Row<'t>>) -> Option<Check> {
        let (example, next) = (row.list("example"), row.list("next"));
        let Some(&last) = next.last() else { return Some(Err("next is blank".to_owned())) };
        let mut check = self.has_values(&example, row)?;
        // One pile more than `next` lists, since its last entry speaks for larger piles too.
        let smallest = example.iter().copied().min().unwrap_or(u64::MAX);
        for (pile, state) in (1..=smallest).zip(next.into_iter().chain([last])) {
            check = check.and(match find(state) {
                Some(target) => self.has_values(&[&[pile], &example[..]].concat(), target)?,
                None => Err(format!("there is no state {state}")),
            });
        }
        Some(check)
    }

    /// Compares a position with a state, for the preperiod and two periods.
    fn has_values(&mut self, piles: &[u64], state: Row) -> Option<Check> {
        let (name, claimed) = (state.text("state"), state.list("values"));
        let period = state.number("period").filter(|&period| period > 0);
        let Some(preperiod) = period.and_then(|period| (claimed.len() as u64).checked_sub(period))
        else {
            return Some(Err(format!("the values of state {name} do not fill a period")));
        };
        for (passes, &claim) in (0..).zip(claimed.iter().chain(&claimed[preperiod as usize..])) {
            let value = self.value(piles, passes)?;
            if value != claim {
                let piles = spaced(piles);
                return Some(Err(format!(
                    "[{piles}; {passes}] has value {value}, but state {name} gives {claim}"
                )));
            }
        }
        Some(expect(state, "preperiod", preperiod))
    }

    fn value(&mut self, piles: &[u64], passes: u64) -> Option<u64> {
        let position = self.rules.position(piles.iter().copied(), passes, 0).ok()?;
        self.search.value(&position, &mut self.budget)
    }
}
