//! Whether scattered stretches pay. They halve the scans of some games and lengthen those of others, so now and then
//! a batch is sieved in the other way, as a *trial*.

const TRIAL_EVERY: usize = 16;
/// The weight of a trial in its running mean. Both means then span the same heaps.
const TRIAL_WEIGHT: f32 = 1.0 / 32.0;

#[derive(Clone, Default)]
pub(super) struct Scattering {
    batches: usize,
    /// Whether the batch at hand may scatter.
    pub(super) is_allowed: bool,
    /// Running means of the cycles that a heap's scans take, without scattering and with it.
    cycles: [f32; 2],
}

impl Scattering {
    /// Ends a batch in which a heap's scans took so many cycles.
    pub(super) fn end_batch(&mut self, cycles: f32) {
        let weight = TRIAL_WEIGHT / if self.is_trial() { 1.0 } else { TRIAL_EVERY as f32 };
        let mean = &mut self.cycles[usize::from(self.is_allowed)];
        *mean += weight * (cycles - *mean);
        self.batches += 1;
        let [in_order, scattered] = self.cycles;
        self.is_allowed = (scattered <= in_order) != self.is_trial();
    }

    fn is_trial(&self) -> bool {
        self.batches.is_multiple_of(TRIAL_EVERY)
    }
}
