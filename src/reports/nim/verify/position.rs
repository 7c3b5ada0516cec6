//! Checks one row about Nim by searching the game tree.

use super::within_memory;
use crate::Result;
use crate::nim::definition::GameTree;
use crate::nim::{Error, Move, Position, Rules};
use crate::reports::nim::NimPosition;
use crate::table::{Kind, Row, spaced};
use crate::verify::{NO_BUDGET, RowCheck, TaskContext, TestResult};

/// Shows `try_row` each row, with the steps that are left. It takes those that it spends, and fails if
/// it reaches a limit.
pub(super) fn try_each<'t, K: Kind>(
    rows: &[Row<'t, K>],
    task: &mut TaskContext,
    mut try_row: impl FnMut(Row<'t, K>, &mut u64) -> Result<Attempt<RowCheck<'t, K>>>,
) -> Result<()> {
    for &row in rows {
        let allowed = task.steps_left();
        let mut left = allowed;
        match try_row(row, &mut left)? {
            Ok(check) => task.record(check),
            lack @ Err(Error::OutOfMemory) => drop(within_memory(lack, task)),
            Err(_) if task.allowance != NO_BUDGET || allowed == 0 => task.give_up(),
            Err(_) => {}
        }
        task.outcome.steps += allowed - left;
    }
    Ok(())
}

/// What the game tree gives, unless the steps or the memory run out.
type Attempt<T> = std::result::Result<T, Error>;

pub(super) fn try_position<'t>(
    tree: &mut GameTree,
    rules: &Rules,
    row: Row<'t, NimPosition>,
    position: Position,
    budget: &mut u64,
) -> Attempt<RowCheck<'t, NimPosition>> {
    let (value, players) = (tree.value(&position, budget)?, rules.players());
    let stuck = position.mover + value;
    let winner = if rules.alliance.last_mover_wins() { stuck + players - 1 } else { stuck };
    // The number of piles and the play are part of the question, so that they are right confirms nothing.
    let question = RowCheck::of(row).expect(NimPosition::piles, position.piles.len() as u64);
    let mut check = RowCheck::of(row)
        .refute(question.expect(NimPosition::play, rules.alliance.play()).result)
        .expect(NimPosition::value, value)
        .expect(NimPosition::winner, winner % players);
    if row.text(NimPosition::best_moves).is_some() {
        let best = tree.best_options(&position, budget)?.into_iter();
        check =
            check.expect(NimPosition::best_moves, spaced(Move::runs(best.map(|(best, _)| best))));
    }
    if let Some(line) = row.text(NimPosition::line) {
        check = check.test(try_line(tree, line, position, budget)?);
    }
    Ok(check)
}

fn try_line(
    tree: &mut GameTree,
    line: &str,
    mut position: Position,
    budget: &mut u64,
) -> Attempt<TestResult> {
    for (number, played) in (1..).zip(line.split_whitespace()) {
        let best = tree.best_options(&position, budget)?;
        match best.into_iter().find(|(best, _)| best.to_string() == played) {
            Some((_, next)) => position = next,
            None => return Ok(Err(format!("move {number}, {played}, is not a best move"))),
        }
    }
    Ok(position.piles.is_empty().then_some(()).ok_or("the line stops early".to_owned()))
}
