//! Rechecks the cells of a grid, from the rows that positions with so many piles have.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;

use super::closure::{ANY_PILE, Closure, EMPTY};
use super::{first_player, within_memory};
use crate::Result;
use crate::nim::{MAX_PILES, Rules, memory};
use crate::reports::nim::NimGrid;
use crate::table::{Row, Word};
use crate::verify::{RowCheck, TaskContext};

/// The rows of all the positions with some number of piles, each with the most room that it has.
type Reached = BTreeMap<usize, u64>;
/// The bytes that one of them takes, at most.
const REACHED_BYTES: usize = 48;

pub(super) fn check(rules: &Rules, rows: &[Row<NimGrid>], task: &mut TaskContext) -> Result<()> {
    let mut cells = Vec::new();
    for &row in rows {
        let (piles, passes) = (row.required(NimGrid::piles)?, row.required(NimGrid::passes)?);
        cells.push((piles, passes, first_player(rules, row, NimGrid::first_player)?, row));
    }
    cells.retain(|&(piles, ..)| piles <= MAX_PILES);
    cells.sort_by_key(|&(piles, ..)| piles);
    let Some(mut closure) = Closure::new(rules, task) else { return Ok(()) };
    let (mut reached, mut piles_so_far) = (Reached::from([(EMPTY, ANY_PILE)]), 0);
    for (piles, passes, mover, row) in cells {
        while piles_so_far < piles {
            let Some(next) = add_a_pile(&mut closure, &reached, task) else { return Ok(()) };
            (reached, piles_so_far) = (next, piles_so_far + 1);
        }
        if !task.spend(reached.len() as u64) {
            break;
        }
        let values = |passes| {
            reached.keys().map(|&row| closure.row(row)).map(move |row| row.value(passes, mover))
        };
        let (occurring, players) = (BTreeSet::from_iter(values(passes)), rules.players());
        let theorem = match players.checked_sub(piles + 1).filter(|_| rules.is_liu_and_zhou()) {
            None => "none",
            Some(0) if values(passes).eq(values(passes % players)) => "6",
            Some(0) => "contradicts 6",
            Some(_) if occurring.iter().eq([&piles]) => "4",
            Some(_) => "contradicts 4",
        };
        let check = RowCheck::of(row).expect(NimGrid::values, occurring.into_iter().collect_vec());
        task.record(check.expect(NimGrid::theorem, Word::of(theorem)));
    }
    Ok(())
}

fn add_a_pile(closure: &mut Closure, reached: &Reached, task: &mut TaskContext) -> Option<Reached> {
    let mut next = Reached::new();
    for (&rest, &room) in reached {
        for (row, room) in closure.successors(rest, room, task)? {
            within_memory(memory::require(1, REACHED_BYTES), task)?;
            next.entry(row).and_modify(|most| *most = room.max(*most)).or_insert(room);
        }
    }
    Some(next)
}
