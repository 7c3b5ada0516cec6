//! What a batch needs to know about the work that it runs.

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::context::Context;
use crate::Result;

/// A long computation, cut into units that may run in any order and on any machine.
pub(crate) trait Job: Sync {
    type Unit: Send;
    /// What a finished unit leaves in a checkpoint. Its JSON form is a promise to later versions.
    type Outcome: Serialize + DeserializeOwned + Send;

    /// How many outcomes may wait for an earlier one. Jobs with large outcomes lower it.
    const WINDOW: usize = 4096;

    /// All the units, in the order in which their outcomes are delivered.
    fn units(&self) -> impl Iterator<Item = Self::Unit>;

    /// What the unit covers, in mathematical terms: its name in a checkpoint.
    fn label(&self, unit: &Self::Unit) -> String;

    /// Computes a unit. It ends with the error of [`Context::poll`] soon after the stop flag rises.
    fn run(&self, unit: &Self::Unit, context: &Context) -> Result<Self::Outcome>;

    /// Adapts a saved outcome to today's bounds, or declines it so that the unit runs again.
    /// Every outcome that was ever saved for the unit is offered, the latest first.
    fn reuse(&self, _unit: &Self::Unit, saved: Self::Outcome) -> Option<Self::Outcome> {
        Some(saved)
    }

    /// False for an outcome that is not to be saved, because another run might better it, or because
    /// the unit has saved it in parts.
    fn is_final(&self, _outcome: &Self::Outcome) -> bool {
        true
    }

    /// False for a unit that an earlier pass has settled. It keeps its place among the shards.
    fn is_needed(&self, _unit: &Self::Unit) -> bool {
        true
    }

    /// How many of the bytes for nim-values the job keeps outside its running units.
    fn shared_memory(&self, _bytes: u64) -> u64 {
        0
    }

    /// The unit's rough cost, for the estimate of the time left.
    fn weight(&self, _unit: &Self::Unit) -> f64 {
        1.0
    }

    /// The sum of all weights. Jobs with too many units to walk twice override it.
    fn total_weight(&self) -> f64 {
        self.units().map(|unit| self.weight(&unit)).sum()
    }
}
