//! Rechecks the table of `nim solve`.
//!
//! Each state stands for the true row of its example. If state 0 has the row of the empty position, and
//! each pile that can be added leads where `next` says, then by induction on the piles the table gives
//! every position its own row.

use hashbrown::HashMap;
use itertools::Itertools;

use super::closure::{ANY_PILE, Closure, EMPTY};
use super::first_player;
use crate::Result;
use crate::nim::Rules;
use crate::reports::nim::NimSolve;
use crate::table::Row;
use crate::verify::{RowCheck, TaskContext};

/// For each state, the row and the room of its example, if those are known.
type Examples = HashMap<u64, Option<(usize, u64)>>;

pub(super) fn check(rules: &Rules, rows: &[Row<NimSolve>], task: &mut TaskContext) -> Result<()> {
    let mut tables = std::collections::BTreeMap::<_, Vec<_>>::new();
    for &row in rows {
        let mover = first_player(rules, row, NimSolve::first_player)?;
        tables.entry(mover).or_default().push((row.required(NimSolve::state)?, row));
    }
    let Some(closure) = &mut Closure::new(rules, task) else { return Ok(()) };
    for (mover, states) in tables {
        let mut example = |row: Row<NimSolve>| {
            closure.of_position(&row.get(NimSolve::example)?.unwrap_or_default(), task)
        };
        let examples = states.iter().map(|&(state, row)| (state, example(row))).collect_vec();
        let rooms = rooms(closure, &examples, task);
        let by_state = Examples::from_iter(examples.iter().copied());
        for ((state, row), (_, example)) in states.into_iter().zip(examples) {
            let Some((number, own_room)) = example else { continue };
            let truth = closure.row(number).for_mover(mover);
            let start = match (state, number) {
                (0, EMPTY) => Ok(()),
                (0, _) => Err("its example is not in the state of the empty position".to_owned()),
                (_, EMPTY) => Err("its example is in state 0".to_owned()),
                _ => Ok(()),
            };
            let check = RowCheck::of(row)
                .test(start)
                .expect(NimSolve::values, truth.values.iter().map(|&it| it.into()).collect())
                .expect(NimSolve::preperiod, truth.preperiod as u64)
                .expect(NimSolve::period, truth.period() as u64);
            let room = rooms.as_ref().map(|rooms| rooms[&number]);
            let successors = room.and_then(|room| closure.successors(number, room, task));
            task.record(match successors.zip(row.get(NimSolve::next)) {
                Some((rows, next)) => check_next(check, &next, own_room, &rows, &by_state),
                None => check.partial_if(true),
            });
        }
    }
    Ok(())
}

/// For the row of each example, the largest pile that can be added to any position with that row. It is
/// known only if all the examples are.
fn rooms(
    closure: &mut Closure,
    examples: &[(u64, Option<(usize, u64)>)],
    task: &mut TaskContext,
) -> Option<HashMap<usize, u64>> {
    let mut waiting: Vec<_> =
        examples.iter().map(|&(_, example)| example).collect::<Option<_>>()?;
    waiting.push((EMPTY, ANY_PILE));
    let mut rooms: HashMap<_, _> = waiting.iter().map(|&(row, _)| (row, 0)).collect();
    while let Some((row, room)) = waiting.pop() {
        if let Some(most) = rooms.get_mut(&row).filter(|most| **most < room) {
            *most = room;
            waiting.extend(closure.successors(row, room, task)?);
        }
    }
    Some(rooms)
}

/// Compares `next` with the true `successors`. The last entry of each serves all larger piles. The
/// state's example has this `room`, and must be able to take each pile that `next` lists.
fn check_next<'t>(
    check: RowCheck<'t, NimSolve>,
    next: &[u64],
    room: u64,
    successors: &[(usize, u64)],
    examples: &Examples,
) -> RowCheck<'t, NimSolve> {
    if next.is_empty() || next.len() as u64 > room {
        return check.test(Err(format!(
            "`next` lists {} piles, and its example takes piles up to {room}",
            next.len()
        )));
    }
    (1..=next.len().max(successors.len())).fold(check, |check, pile| {
        let state = next[pile.min(next.len()) - 1];
        let (truth, _) = successors[pile.min(successors.len()) - 1];
        check.test(match examples.get(&state) {
            None => Err(format!("there is no state {state}")),
            Some(Some((row, _))) if *row == truth => Ok(()),
            Some(_) => Err(format!(
                "a pile of {pile} does not lead to the values of the example of state {state}"
            )),
        })
    })
}
