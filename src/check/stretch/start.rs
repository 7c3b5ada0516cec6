//! What all stretches share: the first values and the rare heaps, as `Values` computes them.

use super::super::values::Values;
use super::digest::Digest;
use super::meter::{Halt, Meter};
use super::plan::Plan;

/// A game with more rare heaps than this is not sparse, which bounds their list.
const MOST_RARE: usize = 1 << 18;

pub(crate) struct Start {
    /// The `id` of the plan that made this.
    pub(super) plan: Digest,
    /// The values from heap 0 on, as many as the plan holds.
    pub(super) first: Vec<u16>,
    pub(super) digest: Digest,
    /// Every rare heap among them from 1 on, with its value. The last is the plan's last rare heap.
    pub(super) rare: Vec<(usize, u16)>,
}

impl Plan {
    /// The start, or why the hints do not fit the first values. None if `spend` says stop.
    pub(crate) fn start(
        &self,
        spend: &mut dyn FnMut(u64) -> bool,
    ) -> Option<Result<Start, String>> {
        Meter::run(spend, |meter| Start::new(self, meter))
    }
}

impl Start {
    fn new(plan: &Plan, meter: &mut Meter) -> Result<Self, Halt> {
        // That is room for all the first values, so none is forgotten.
        let mut values = Values::new(&plan.game, 2 * plan.held() + 6);
        let (mut first, mut rare, last_rare) = (Vec::new(), Vec::new(), plan.last_rare);
        for heap in 0..plan.held() as u64 {
            let mut steps = 0;
            let value = values.next(&mut steps).map_err(Halt::Failed)?;
            meter.charge(steps)?;
            first.push(value);
            let fail = |what| Err(Halt::Failed(format!("heap {heap} {what}")));
            match plan.space.is_common(value, heap) {
                _ if heap == 0 => {}
                true if heap == last_rare => return fail("is not rare under the given mask"),
                true => {}
                false if heap > last_rare => return fail("is rare under the given mask"),
                false if rare.len() == MOST_RARE => return fail("is one rare heap too many"),
                false => rare.push((heap as usize, value)),
            }
        }
        Ok(Self { plan: plan.id, digest: Digest::of_values(&first, meter)?, first, rare })
    }
}
