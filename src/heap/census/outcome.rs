//! What a checkpoint keeps of one class.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::heap::groups::Class;
use crate::heap::grundy::{Finding, Limit};
use crate::rules::Game;

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Outcome {
    pub(super) max_heap: u64,
    /// By code.
    pub(super) games: BTreeMap<String, Finding>,
    /// The bound of the findings, if the game has too many rare heaps.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) left_at: Option<u64>,
    /// Why some codes are missing, in terms of the standard form. Such an outcome is not saved.
    #[serde(skip)]
    pub(super) limit: Option<Limit>,
}

impl Outcome {
    /// The outcome at a bound, if some saved ones give it for every member.
    pub(super) fn from_saved(class: &Class, saved: &[Self], max_heap: u64) -> Option<Self> {
        saved.first()?;
        let mut outcome = Self { max_heap, ..Self::default() };
        for member in &class.members {
            let code = member.game.to_string();
            let source = saved.iter().find(|it| it.serves(&member.game, &code, max_heap))?;
            outcome.left_at = source.left_at;
            let finding = source.games[&code];
            outcome.games.insert(code, finding);
        }
        Some(outcome)
    }

    /// With no saltus, nothing but the bound changes after a proof.
    fn serves(&self, game: &Game, code: &str, max_heap: u64) -> bool {
        match self.games.get(code).map(|finding| finding.period) {
            None => false,
            Some(_) if self.left_at.is_some() => self.max_heap <= max_heap,
            Some(Some(pattern)) if pattern.saltus == 0 => game.proof_heap(pattern) <= max_heap,
            Some(_) => self.max_heap == max_heap,
        }
    }
}
