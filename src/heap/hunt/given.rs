//! The rows that a hunt starts from, by code.

use std::sync::Arc;

use hashbrown::HashMap;

use crate::heap::claims::Given;
use crate::heap::entry::HuntRow;
use crate::rules::Game;

pub(super) struct GivenRows {
    pub(super) given: Arc<Given>,
    /// The number of the deepest claim about each code that is a whole row.
    deepest: HashMap<Game, usize>,
}

impl GivenRows {
    pub(super) fn new(given: Arc<Given>) -> Self {
        let mut deepest = HashMap::new();
        for (number, claim) in given.claims().iter().enumerate() {
            if let Some(row) = claim.row() {
                let best = deepest.entry(row.entry.game).or_insert(number);
                if claim.cells.depth() > given.claims()[*best].cells.depth() {
                    *best = number;
                }
            }
        }
        Self { given, deepest }
    }

    /// A code's row, unless it was found false.
    pub(super) fn row(&self, code: &Game) -> Option<HuntRow> {
        let number = *self.deepest.get(code).filter(|&&it| self.given.fault(it).is_none())?;
        self.given.claims()[number].row()
    }

    /// The same, unless it has a period that is not confirmed. An open row affects only the schedule.
    pub(super) fn trusted(&self, code: &Game) -> Option<HuntRow> {
        self.row(code)
            .filter(|it| it.entry.period.is_none() || self.given.is_confirmed(self.deepest[code]))
    }
}
