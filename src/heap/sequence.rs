//! A game's values in memory, up to a bound or to the proof of a pattern.

use serde::{Deserialize, Serialize};

use super::automaton::{Decision, decide};
use super::engine::Engine;
use super::finding::{Outlook, Summary};
use super::game::Rule;
use super::{Game, Pattern};
use crate::batch::Context;
use crate::{Result, octal};

/// Patterns are looked for at the bound, and at the powers of two from this one. A true pattern that is
/// proved at one bound is proved at all larger ones, so this affects only the time.
const FIRST_LOOK: usize = 256;

pub(super) struct Sequence {
    /// From heap 0 to the bound, or to the end of the first cycle of a proved pattern.
    pub(super) values: Vec<u64>,
    pub(super) outlook: Outlook,
}

#[derive(Serialize, Deserialize)]
struct Snapshot<V> {
    values: V,
}

impl Sequence {
    /// For any game without a window. It keeps snapshots, if the context has a checkpoint.
    pub(super) fn compute(game: &Game, max_heap: u64, context: &Context) -> Result<Self> {
        let mut given = context
            .snapshot::<Snapshot<Vec<u64>>>()?
            .map_or_else(|| game.prescribed(), |saved| saved.result.values);
        let restored = given.len();
        given.truncate(usize::try_from(max_heap).unwrap_or(usize::MAX).saturating_add(1));
        let mut engine = Engine::new(game, given);
        let order = engine.order();
        let fraction = |heap: usize| (heap as f64 / max_heap.max(1) as f64).powf(order);
        let save = |values: &[u64]| match values.len() > restored {
            true => context.save_snapshot(|| Snapshot { values }),
            false => Ok(()),
        };
        context.resumed_at(fraction(restored));

        let mut prover = Prover { game, decided: None };
        let mut run = || loop {
            context.poll()?;
            let heap = engine.advance();
            let is_last = heap as u64 == max_heap;
            if is_last || heap >= FIRST_LOOK && heap.is_power_of_two() {
                let outlook = prover.examine(&engine.values[..=heap], context)?;
                if is_last || outlook.proved().is_some() {
                    return Ok(outlook);
                }
            }
            if engine.bytes() as u64 > context.memory() {
                return Err(game.out_of_memory(heap as u64));
            } else if context.snapshot_is_due() {
                save(&engine.values)?;
            }
            context.reached(fraction(heap.max(restored)));
        };
        let outlook: Result<Outlook> = run();
        if outlook.is_err() || context.is_worth_a_snapshot() {
            save(&engine.values)?;
        }
        let (outlook, mut values) = (outlook?, engine.values);
        values.truncate(outlook.proved().map_or(usize::MAX, |it| it.cycle_end() as usize));
        Ok(Self { values, outlook })
    }

    /// `None` if the heap is beyond the bound and no pattern is proved, or if its value does not fit.
    pub(super) fn value(&self, heap: u64) -> Option<u64> {
        let (heap, growth) = self.outlook.proved().map_or(Some((heap, 0)), |it| it.fold(heap))?;
        self.values.get(usize::try_from(heap).ok()?)?.checked_add(growth)
    }

    /// `None` if the largest value does not fit.
    pub(super) fn summary(&self, max_heap: u64) -> Option<Summary> {
        let mut summary = Summary::default().then(&self.values);
        for back in 0..self.outlook.proved().map_or(0, |pattern| pattern.period) {
            summary.max_value = summary.max_value.max(self.value(max_heap - back)?);
        }
        Some(summary)
    }
}

/// Puts each apparent pattern to the theorem that suits it.
struct Prover<'a> {
    game: &'a Game,
    /// The automaton's last question and answer, since a pattern is often apparent at many bounds.
    decided: Option<(Pattern, Decision)>,
}

impl Prover<'_> {
    fn examine(&mut self, values: &[u64], context: &Context) -> Result<Outlook> {
        let pattern = Pattern::apparent_in(values).filter(|_| self.game.0 != Rule::Squares);
        let Some(pattern) = pattern else { return Ok(Outlook::Open) };
        let Pattern { period, saltus, preperiod } = pattern;
        let held_to =
            |heap| if heap < values.len() as u64 { Decision::Holds } else { Decision::Unknown };
        let decision = match (&self.game.0, self.decided) {
            (Rule::Octal(game), _) if saltus == 0 => {
                held_to(game.proof_heap(octal::Period { period, preperiod }))
            }
            (Rule::Code { .. }, _) if saltus == 0 => held_to(pattern.proof_heap(self.game)),
            (Rule::Code { .. }, Some((asked, decision))) if asked == pattern => decision,
            (Rule::Code { .. }, _) => {
                let poll = |bytes: usize| match 2 * bytes as u64 > context.memory() {
                    true => Err(self.game.out_of_memory(values.len() as u64 - 1)),
                    false => context.poll(),
                };
                let decision = decide(self.game, pattern, values, &poll)?;
                self.decided.insert((pattern, decision)).1
            }
            _ => Decision::Unknown,
        };
        Ok(match decision {
            Decision::Holds => Outlook::Proved(pattern),
            Decision::FailsBy(heap) => Outlook::Apparent(pattern, Some(heap)),
            Decision::Unknown => Outlook::Apparent(pattern, None),
        })
    }
}
