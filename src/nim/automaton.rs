//! Small Nim and Last Nim for any alliance, as an automaton whose states are rows.
//!
//! In both games the piles form a stack, of which only the top is played. So the row of a position
//! depends only on its top pile and on the row of the rest.

use hashbrown::HashMap;

use super::algebra::{Algebra, RowId};
use super::evaluator::Evaluator;
use super::row::Row;
use super::{Error, Game, memory};

/// What a new row or a visit is charged, in values.
const OVERHEAD: u64 = 16;
/// The bytes of the smallest vector of rows.
const ADDITIONS_BYTES: usize = 32;

pub(super) struct Automaton {
    algebra: Algebra,
    additions: HashMap<RowId, Additions>,
}

/// The rows made by putting a pile of 1, 2, 3, … on one rest.
struct Additions {
    rows: Vec<RowId>,
    /// The best offer among the rest and these rows, which is all that the next row depends on.
    /// It is dropped once a pile leaves it unchanged, since all larger piles then have the same row.
    best: Option<RowId>,
}

/// A way to reach a row.
pub(super) struct Visit {
    pub(super) row: RowId,
    /// The largest pile that may go on top. In Small Nim, that is the size of the top pile.
    pub(super) room: u64,
    /// The size of the top pile.
    pub(super) top: u64,
    /// The visit of the position without its top pile.
    pub(super) rest: Option<usize>,
}

impl Automaton {
    pub(super) fn new(algebra: Algebra) -> Self {
        Self { algebra, additions: HashMap::new() }
    }

    pub(super) fn row(&self, id: RowId) -> &Row {
        self.algebra.row(id)
    }

    /// The rows for a pile of 1, 2, … on `rest`, as far as they have been needed.
    pub(super) fn rows_on(&self, rest: RowId) -> &[RowId] {
        self.additions.get(&rest).map_or(&[], |added| &added.rows)
    }

    /// The same, at least as far as `pile` or as they differ.
    fn extend(&mut self, rest: RowId, pile: u64) -> Result<&[RowId], Error> {
        let algebra = &mut self.algebra;
        let best = Some(algebra.offer(rest)?);
        memory::require(1, ADDITIONS_BYTES)?;
        memory::reserve_entry(&mut self.additions)?;
        let added = self.additions.entry(rest).or_insert(Additions { rows: Vec::new(), best });
        while let Some(best) = added.best.filter(|_| (added.rows.len() as u64) < pile) {
            algebra.spend(OVERHEAD)?;
            let row = algebra.with_passes(best)?;
            let offer = algebra.offer(row)?;
            added.best = Some(algebra.better(best, offer)?).filter(|&next| next != best);
            memory::push(&mut added.rows, row)?;
        }
        Ok(&added.rows)
    }

    /// Prepares for one stack of piles, listed from the bottom, and for all that play can leave.
    pub(super) fn follow(&mut self, stack: &[u64]) -> Result<(), Error> {
        let mut state = RowId::END;
        for &pile in stack {
            self.extend(state, pile)?;
            state = self.add(state, pile);
        }
        Ok(())
    }

    /// Prepares for every position within the bounds, breadth first.
    ///
    /// A row is visited again only with more room. When no visit is left to extend, the rows are
    /// closed under adding piles, so this ends even if the bounds are `u64::MAX`.
    pub(super) fn explore(
        &mut self,
        game: Game,
        max_piles: u64,
        max_pile: u64,
    ) -> Result<Vec<Visit>, Error> {
        let mut visits = vec![Visit { row: RowId::END, room: max_pile, top: 0, rest: None }];
        let mut most_room = HashMap::<_, _>::from([(RowId::END, max_pile)]);
        let mut extended = 0;
        for _ in 0..max_piles {
            let level = extended..visits.len();
            if level.is_empty() {
                break;
            }
            extended = level.end;
            self.algebra.spend(OVERHEAD * level.len() as u64)?;
            for rest in level {
                let Visit { row, room, .. } = visits[rest];
                for (row, top) in successors(self.extend(row, room)?, room) {
                    let room = if game.is_ordered() { max_pile } else { top };
                    if most_room.get(&row).is_none_or(|&most| most < room) {
                        memory::reserve_entry(&mut most_room)?;
                        most_room.insert(row, room);
                        memory::push(&mut visits, Visit { row, room, top, rest: Some(rest) })?;
                    }
                }
            }
        }
        Ok(visits)
    }
}

/// Each row that a pile of at most `room` leads to, with the largest such pile, from the top down.
pub(super) fn successors<T: Copy>(rows: &[T], room: u64) -> impl Iterator<Item = (T, u64)> {
    let highest = room.min(rows.len() as u64);
    let row = move |pile| (rows[pile as usize - 1], if pile == highest { room } else { pile });
    (1..=highest).rev().map(row)
}

impl Evaluator for Automaton {
    type State = RowId;

    fn empty(&self) -> RowId {
        RowId::END
    }

    fn add(&self, rest: RowId, pile: u64) -> RowId {
        let added = &self.additions[&rest];
        let known = added.rows.len() as u64;
        assert!(pile <= known || added.best.is_none(), "no row was prepared for this pile");
        added.rows[pile.min(known) as usize - 1]
    }

    fn alike_from(&self, rest: RowId) -> u64 {
        self.additions[&rest].rows.len() as u64
    }

    fn value(&self, state: RowId, passes: u64, mover: u64) -> u64 {
        self.row(state).value(passes, mover)
    }
}
