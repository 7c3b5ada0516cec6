//! One distinct game of a hunt, and what a stored table says about it.

use itertools::Itertools;

use super::given::GivenRows;
use super::progress::GameProgress;
use crate::heap::claims::{Claim, Given};
use crate::heap::entry::{Entry, HuntRow};
use crate::heap::groups::{Group, Member};
use crate::heap::grundy::{self, Finding, ShiftRow, Summary};
use crate::rules::{Game, Pattern};

pub(super) struct DistinctGame {
    /// The code that is computed.
    pub(super) game: Game,
    /// The code that names the game in a report.
    name: Game,
    /// Its least code in the hunt.
    pub(super) first: Member,
    /// Codes with one shift have the same values, so one speaks for them all: the one whose proofs need the
    /// most heaps. They are in ascending order of shift.
    pub(super) codes: Vec<Game>,
    pub(super) stored: Stored,
}

/// The most that a stored table knows about any code of a game.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Stored {
    /// Whether it has a period that was confirmed.
    pub(super) is_periodic: bool,
    pub(super) max_heap: u64,
    pub(super) rare_heaps: Option<u64>,
}

impl DistinctGame {
    /// With the progress that a confirmed period gives, so that it is not proved again.
    pub(super) fn new(group: &Group, given: &GivenRows) -> (Self, Option<GameProgress>) {
        let longest_with = |shift| {
            let alike =
                group.members().filter(|member| member.shift == shift).map(|member| &member.game);
            alike.max_by_key(|code| code.proof_heap(Pattern::ordinary(1, 1))).cloned()
        };
        let shifts = 0..=group.members().map(|member| member.shift).max().unwrap_or(0);
        let rows = group.members().filter_map(|member| given.trusted(&member.game)).collect_vec();
        let stored = |row: &HuntRow| Stored {
            is_periodic: row.entry.period.is_some(),
            max_heap: row.entry.max_heap,
            rare_heaps: row.rarity.map(|rarity| rarity.rare_heaps),
        };
        let name = Game::least_reduction(group.members().map(|member| &member.game));
        let game = Self {
            game: group.game.clone(),
            name: name.unwrap_or_else(|| group.game.clone()),
            first: group.classes[0].members[0].clone(),
            codes: shifts.filter_map(longest_with).collect(),
            stored: rows.iter().map(stored).max().unwrap_or_default(),
        };
        let progress =
            rows.iter().find_map(|row| GameProgress::from_stored(&row.entry, &game.codes));
        (game, progress)
    }

    /// Its name in a checkpoint.
    pub(super) fn label(&self) -> String {
        grundy::snapshot_label(&self.game)
    }

    /// Whether the progress in a checkpoint speaks for all the codes.
    pub(super) fn fits(&self, progress: &GameProgress) -> bool {
        let suits = |(row, code): (&ShiftRow, &Game)| {
            let period = row.finding.period.filter(|pattern| pattern.saltus == 0);
            row.shift == code.shift() && period.is_none_or(|it| code.proof_heap(it) == row.max_heap)
        };
        progress.rows.len() == self.codes.len() && progress.rows.iter().zip(&self.codes).all(suits)
    }

    /// Compares the given rows of its codes with its progress.
    pub(super) fn compare(
        &self,
        progress: &Option<GameProgress>,
        given: &Given,
        source: &'static str,
    ) {
        for code in self.codes.iter().filter(|_| progress.is_some() && !given.claims().is_empty()) {
            given.compare_with_row(&Claim::of_row(&self.row(code.clone(), progress), source));
        }
    }

    /// The row of one of its codes.
    pub(super) fn row(&self, code: Game, progress: &Option<GameProgress>) -> HuntRow {
        let shift = code.shift();
        let known =
            progress.iter().flat_map(|progress| &progress.rows).find(|row| row.shift == shift);
        let heap_zero =
            || (0, Finding { summary: Summary::of_zeros(1), ..Finding::default() }, None);
        let (max_heap, finding, rarity) =
            known.map_or_else(heap_zero, |row| (row.max_heap, row.finding, row.rarity));
        HuntRow { entry: Entry::new(code, finding, max_heap), game: self.name.clone(), rarity }
    }
}
