//! One distinct game of a hunt, and what a stored table says about it.

use std::cmp::Reverse;

use itertools::Itertools;

use super::given::GivenRows;
use super::progress::GameProgress;
use crate::heap::claims::{Claim, Given, LAST_CHEAP_HEAP};
use crate::heap::entry::{Entry, HuntRow};
use crate::heap::groups::{Group, Member};
use crate::heap::grundy::{self, Finding};
use crate::heap::known;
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
    /// The deepest given row of any of its codes.
    pub(super) given: Option<Box<HuntRow>>,
    /// A row from a checkpoint whose progress was not taken up.
    earlier: Option<Box<HuntRow>>,
    /// Whether all its codes have given rows.
    is_listed: bool,
    /// The heaps in its deepest snapshot, and the seconds that they took.
    pub(super) saved: Option<(u64, f64)>,
    /// The heap to which others have taken it, unless it is to be hunted in any case.
    pub(super) published: Option<u64>,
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
        let given_rows = group.members().filter_map(|member| given.row(&member.game)).collect_vec();
        let name = Game::least_reduction(group.members().map(|member| &member.game));
        let game = Self {
            game: group.game.clone(),
            name: name.unwrap_or_else(|| group.game.clone()),
            first: group.classes[0].members[0].clone(),
            codes: shifts.filter_map(longest_with).collect(),
            is_listed: given_rows.len() == group.members().count(),
            given: given_rows
                .into_iter()
                .min_by_key(|row| Reverse(row.entry.game_reach()))
                .map(Box::new),
            earlier: None,
            saved: None,
            published: known::published_bound(&group.game),
        };
        let progress =
            rows.iter().find_map(|row| GameProgress::from_stored(&row.entry, &game.codes));
        (game, progress)
    }

    /// Its progress from that in a checkpoint, unless its rows must be computed again. Even then they count as known.
    pub(super) fn take_up(&mut self, saved: GameProgress) -> Option<GameProgress> {
        let has_rarity = |it: &GameProgress| it.rows.iter().all(|row| row.rarity.is_some());
        let known = match saved.for_codes(&self.codes) {
            // A cheap period is proved again, if that is the only way to the rare heaps of some code.
            Some(it) if has_rarity(&it) || !has_rarity(&saved) || it.depth > LAST_CHEAP_HEAP => {
                return Some(it);
            }
            fitted => fitted.unwrap_or(saved),
        };
        let has_row = |code: &&Game| known.rows.iter().any(|row| row.shift == code.shift());
        let code = self.codes.iter().find(has_row)?.clone();
        self.earlier = Some(self.row(code, &Some(known)).into());
        None
    }

    /// Whether the checkpoint had its period, which is only proved again.
    pub(super) fn was_solved(&self) -> bool {
        self.earlier.as_ref().is_some_and(|row| row.entry.period.is_some())
    }

    /// Its given row, if that is open.
    pub(super) fn open_row(&self) -> Option<&HuntRow> {
        self.given.as_deref().filter(|row| row.entry.period.is_none())
    }

    /// Whether it needs a short first round: to give some code a row, or to measure its cost.
    pub(super) fn is_unseen(&self, progress: &Option<GameProgress>) -> bool {
        progress.is_none()
            && !(self.is_listed && self.open_row().is_some_and(|row| row.cost().is_some()))
    }

    /// The last heap of its deepest open row.
    pub(super) fn depth(&self, progress: &Option<GameProgress>) -> u64 {
        let depths =
            [progress.as_ref().map(|it| it.depth), self.open_row().map(|row| row.entry.depth())];
        depths.into_iter().flatten().max().unwrap_or(0)
    }

    /// The row of its least code from its own `progress`, and the rows known before, as far as it has those.
    pub(super) fn best_rows(
        &self,
        progress: &Option<GameProgress>,
    ) -> impl Iterator<Item = HuntRow> + use<> {
        let own = progress.is_some().then(|| self.row(self.first.game.clone(), progress));
        let known = [&self.given, &self.earlier].map(|row| row.as_deref().cloned());
        own.into_iter().chain(known.into_iter().flatten())
    }

    /// Its name in a checkpoint.
    pub(super) fn label(&self) -> String {
        grundy::snapshot_label(&self.game)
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
        let heap_zero = || (0, Finding::of_no_heaps(&code), None);
        let (max_heap, finding, rarity) =
            known.map_or_else(heap_zero, |row| (row.max_heap, row.finding, row.rarity));
        HuntRow { entry: Entry::new(code, finding, max_heap), game: self.name.clone(), rarity }
    }
}
