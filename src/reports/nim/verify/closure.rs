//! The *rows* of positions in Small Nim and Last Nim: their values for all numbers of passes. It is
//! written from the definitions in `docs/nim.md`, and shares nothing with the solvers.
//!
//! In both games only one pile can be played until it is gone. So the options of a position are its
//! *rest*, the rest with a smaller pile, and a pass, and its row follows from that of the rest.

use hashbrown::HashMap;
use itertools::Itertools;

use super::within_memory;
use crate::nim::{Alliance, Game, Rules, memory};
use crate::verify::TaskContext;

/// The most bytes that one set of rules may ask for, in all. Some closures have no end.
const MAX_BYTES: usize = 1 << 31;
/// The bytes that an entry takes besides its values, at most.
const ENTRY_BYTES: usize = 128;

/// The number of the row of the position with no piles.
pub(super) const EMPTY: usize = 0;
/// The room on a position to which a pile of any size can be added.
pub(super) const ANY_PILE: u64 = u64::MAX;

/// A column for each number of passes, with a value for each mover. The columns from `preperiod` on
/// repeat for ever.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Columns {
    movers: usize,
    pub(super) values: Vec<u32>,
    pub(super) preperiod: usize,
}

impl Columns {
    /// With the least period and preperiod, so that equal sequences compare equal.
    fn new(movers: usize, mut values: Vec<u32>, mut preperiod: usize) -> Self {
        let cycle = &values[preperiod * movers..];
        let is_period =
            |&size: &usize| cycle.len().is_multiple_of(size) && cycle.chunks(size).all_equal();
        let size = (movers..cycle.len()).step_by(movers).find(is_period).unwrap_or(cycle.len());
        values.truncate(preperiod * movers + size);
        while preperiod > 0 && values.ends_with(&values[(preperiod - 1) * movers..][..movers]) {
            values.truncate(values.len() - movers);
            preperiod -= 1;
        }
        values.shrink_to_fit();
        Self { movers, values, preperiod }
    }

    pub(super) fn period(&self) -> usize {
        self.values.len() / self.movers - self.preperiod
    }

    /// Which of the stored columns serves this number of passes.
    fn place(&self, passes: u64) -> usize {
        match passes.checked_sub(self.preperiod as u64) {
            None => passes as usize,
            Some(beyond) => self.preperiod + (beyond % self.period() as u64) as usize,
        }
    }

    fn column(&self, passes: u64) -> &[u32] {
        &self.values[self.place(passes) * self.movers..][..self.movers]
    }

    pub(super) fn value(&self, passes: u64, mover: u64) -> u64 {
        self.column(passes)[mover as usize % self.movers].into()
    }

    pub(super) fn for_mover(&self, mover: u64) -> Self {
        let values = self.values.iter().skip(mover as usize % self.movers).step_by(self.movers);
        Self::new(1, values.copied().collect(), self.preperiod)
    }
}

/// The rows that a pile of 1, 2, 3, … makes on one rest.
struct Additions {
    rows: Vec<usize>,
    /// The best offer among the rest and those rows, which are the moves from the next larger pile.
    /// It is dropped once a pile leaves it unchanged, since all larger piles then have the same row.
    best: Option<Columns>,
}

/// The rows that have been needed so far, each with its number. A method gives `None` at a limit.
pub(super) struct Closure {
    is_ordered: bool,
    /// For each mover, the place of each value among the preferences. A preset needs only one mover.
    places: Vec<Vec<u32>>,
    rows: Vec<Columns>,
    numbers: HashMap<Columns, usize>,
    additions: Vec<Additions>,
    bytes: usize,
}

impl Closure {
    pub(super) fn new(Rules { game, alliance }: &Rules, task: &mut TaskContext) -> Option<Self> {
        let players = alliance.players() as usize;
        let movers = if Alliance::preset(&alliance.to_string()).is_some() { 1 } else { players };
        let (places, rows, numbers, additions) = Default::default();
        let is_ordered = *game == Game::Last;
        let mut closure = Self { is_ordered, places, rows, numbers, additions, bytes: 0 };
        closure.pay(movers * players, task)?;
        for mover in 0..movers {
            let mut places = vec![0; players];
            (0..).zip(alliance.preferences(mover as u64)).for_each(|(place, value)| {
                places[value as usize] = place;
            });
            closure.places.push(places);
        }
        closure.number(Columns::new(movers, vec![0; movers], 0), task)?;
        Some(closure)
    }

    pub(super) fn row(&self, number: usize) -> &Columns {
        &self.rows[number]
    }

    /// The row of the position with these piles, and its *room*: the largest pile that can be added.
    pub(super) fn of_position(
        &mut self,
        piles: &[u64],
        task: &mut TaskContext,
    ) -> Option<(usize, u64)> {
        let mut piles = piles.iter().copied().filter(|&pile| pile > 0).collect_vec();
        if !self.is_ordered {
            piles.sort_unstable_by(|a, b| b.cmp(a));
        }
        piles
            .into_iter()
            .try_fold((EMPTY, ANY_PILE), |(rest, _), pile| self.successors(rest, pile, task)?.pop())
    }

    /// The rows that a pile of 1, 2, … makes on `rest`, with the most room that each then has. The last
    /// serves all larger piles too, up to `room`.
    pub(super) fn successors(
        &mut self,
        rest: usize,
        room: u64,
        task: &mut TaskContext,
    ) -> Option<Vec<(usize, u64)>> {
        while (self.additions[rest].rows.len() as u64) < room
            && let Some(best) = self.additions[rest].best.clone()
        {
            let (row, better) = self.next_pile(&best, task)?;
            let number = self.number(row, task)?;
            self.additions[rest].rows.push(number);
            self.additions[rest].best = (better != best).then_some(better);
        }
        let rows = &self.additions[rest].rows;
        let count = room.min(rows.len() as u64);
        task.spend(count).then_some(())?;
        let room_after = |pile| match self.is_ordered {
            true => ANY_PILE,
            false if pile == count => room,
            false => pile,
        };
        Some((1..=count).zip(rows).map(|(pile, &row)| (row, room_after(pile))).collect())
    }

    /// The row of a position whose best offer, a pass apart, is `best`, and the best offer once that
    /// position is among the options too.
    fn next_pile(&mut self, best: &Columns, task: &mut TaskContext) -> Option<(Columns, Columns)> {
        let movers = best.movers;
        let (mut row, mut better, mut cycle_starts) = (Vec::new(), Vec::new(), HashMap::new());
        let (mut passes, mut column) = (0, Vec::new());
        let preperiod = loop {
            // All that follows depends only on the place in `best` and on the column before.
            if passes > 0 && best.place(passes) == best.preperiod {
                self.pay(movers + ENTRY_BYTES / size_of::<u32>(), task)?;
                within_memory(memory::reserve_entry(&mut cycle_starts), task)?;
                if let Some(earlier) = cycle_starts.insert(column.clone(), passes) {
                    break earlier as usize;
                }
            }
            let moves = best.column(passes);
            column = if passes == 0 { moves.to_vec() } else { self.choose(moves, &column) };
            self.pay(2 * movers, task)?;
            for (values, new) in [(&mut row, &column), (&mut better, &self.choose(moves, &column))]
            {
                within_memory(memory::reserve(values, movers), task)?;
                values.extend(new);
            }
            passes += 1;
        };
        Some((Columns::new(movers, row, preperiod), Columns::new(movers, better, preperiod)))
    }

    /// What an option with these values offers to `mover`, after whom the next player is to move.
    fn offer(&self, option: &[u32], mover: usize) -> u32 {
        (option[(mover + 1) % option.len()] + 1) % self.places[mover].len() as u32
    }

    /// Each mover's choice between the offer in hand and that of one more option.
    fn choose(&self, offers: &[u32], option: &[u32]) -> Vec<u32> {
        let choice = |(mover, &held): (usize, &u32)| {
            let (other, places) = (self.offer(option, mover), &self.places[mover]);
            if places[other as usize] < places[held as usize] { other } else { held }
        };
        offers.iter().enumerate().map(choice).collect()
    }

    fn number(&mut self, row: Columns, task: &mut TaskContext) -> Option<usize> {
        if let Some(&number) = self.numbers.get(&row) {
            return Some(number);
        }
        self.pay(3 * row.values.len() + ENTRY_BYTES / size_of::<u32>(), task)?;
        let room = memory::reserve(&mut self.rows, 1)
            .and(memory::reserve(&mut self.additions, 1))
            .and(memory::reserve_entry(&mut self.numbers));
        within_memory(room, task)?;
        // The only move from a pile of 1 leaves the rest.
        let offers = row.values.chunks(row.movers).cartesian_product(0..row.movers);
        let offers = offers.map(|(column, mover)| self.offer(column, mover)).collect();
        let best = Some(Columns::new(row.movers, offers, row.preperiod));
        self.additions.push(Additions { rows: Vec::new(), best });
        self.numbers.insert(row.clone(), self.rows.len());
        self.rows.push(row);
        Some(self.rows.len() - 1)
    }

    /// Takes a step, and the memory, for each of so many values.
    fn pay(&mut self, values: usize, task: &mut TaskContext) -> Option<()> {
        self.bytes = self.bytes.saturating_add(values.saturating_mul(size_of::<u32>()));
        (self.bytes <= MAX_BYTES && task.spend(values as u64)).then_some(())?;
        within_memory(memory::require(values, size_of::<u32>()), task)
    }
}
