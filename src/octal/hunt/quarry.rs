//! One distinct game of a hunt, and what a stored table says about it.

use itertools::Itertools;

use super::Sighting;
use super::given::GivenRows;
use super::look::{Look, Sight};
use crate::claims::{Claim, Given};
use crate::octal::census::{Entry, Family, Finding, Member};
use crate::octal::{Game, Period, summary::Summary};

pub(super) struct Quarry {
    /// The code that is computed.
    pub(super) reduced: Game,
    /// The code that names the game in a report.
    name: Game,
    /// Its least code in the roster.
    pub(super) first: Member,
    /// Codes with one shift have the same values, so one speaks for them all: the one whose proofs
    /// need the most heaps. They are in ascending order of shift.
    pub(super) members: Vec<Member>,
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

impl Quarry {
    /// With the look that a confirmed period gives, so that it is not proved again.
    pub(super) fn new(family: &Family, given: &GivenRows) -> (Self, Option<Look>) {
        const ANY: Period = Period { period: 1, preperiod: 1 };
        let shifts = 0..=family.members().map(|member| member.shift).max().unwrap_or(0);
        let longest_with = |shift| {
            let alike = family.members().filter(|member| member.shift == shift);
            alike.max_by_key(|member| member.game.proof_heap(ANY)).cloned()
        };
        let rows = family.members().filter_map(|member| given.trusted(&member.game)).collect_vec();
        let knowledge = |row: &Sighting| Stored {
            is_periodic: row.entry.period.is_some(),
            max_heap: row.entry.max_heap,
            rare_heaps: row.rarity.map(|rarity| rarity.rare_heaps),
        };
        let codes = family.members().map(|member| &member.game);
        let quarry = Self {
            reduced: family.reduced.clone(),
            name: Game::least_reduction(codes).unwrap_or_else(|| family.reduced.clone()),
            first: family.classes[0].members[0].clone(),
            members: shifts.filter_map(longest_with).collect(),
            stored: rows.iter().map(knowledge).max().unwrap_or_default(),
        };
        let look = rows.iter().find_map(|row| Look::from_stored(&row.entry, &quarry.members));
        (quarry, look)
    }

    /// Its name in a checkpoint.
    pub(super) fn label(&self) -> String {
        format!("game {}", self.reduced)
    }

    pub(super) fn largest_shift(&self) -> u64 {
        self.members.last().map_or(0, |member| member.shift as u64)
    }

    /// Whether a look from a checkpoint speaks for all the codes.
    pub(super) fn fits(&self, look: &Look) -> bool {
        let suits = |(sight, member): (&Sight, &Member)| {
            let proof_heap = sight.finding.period.map(|period| member.game.proof_heap(period));
            sight.shift == member.shift && proof_heap.is_none_or(|heap| heap == sight.max_heap)
        };
        look.sights.len() == self.members.len() && look.sights.iter().zip(&self.members).all(suits)
    }

    /// Compares the given rows of its codes with a look.
    pub(super) fn compare(&self, look: &Option<Look>, given: &Given, source: &'static str) {
        for member in self.members.iter().filter(|_| look.is_some() && !given.claims().is_empty()) {
            given.compare_with_row(&Claim::of_sighting(
                &self.row(member.game.clone(), look),
                source,
            ));
        }
    }

    /// The row of one of its codes.
    pub(super) fn row(&self, code: Game, look: &Option<Look>) -> Sighting {
        let shift = code.standard_form().1;
        let sight = look.iter().flat_map(|look| &look.sights).find(|sight| sight.shift == shift);
        let heap_zero = Finding { period: None, summary: Summary::of(&[0]) };
        let unseen = Sight { shift, max_heap: 0, finding: heap_zero, rarity: None };
        let Sight { max_heap, finding, rarity, .. } = *sight.unwrap_or(&unseen);
        Sighting { entry: Entry::new(code, finding, max_heap), game: self.name.clone(), rarity }
    }
}
