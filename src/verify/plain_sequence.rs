//! A nim-sequence from the definition, as far as the budget allows.

use super::audit::Audit;
use crate::octal::{Game, Period, definition};

pub(super) struct PlainSequence {
    pub(super) values: Vec<u32>,
    pub(super) period: Option<Period>,
}

impl PlainSequence {
    /// Computes up to `last_heap` or a proof. If that is out of reach, it spends only its share
    /// of the budget, as one of `games_left`.
    pub(super) fn new(game: &Game, last_heap: u64, games_left: usize, audit: &mut Audit) -> Self {
        let cost = |heap: u64| definition::option_count(game, heap);
        let whole_cost = (cost(last_heap) / 2).saturating_mul(last_heap);
        let left = audit.steps_left();
        let floor =
            if whole_cost <= left - left / 10 { 0 } else { left - left / games_left as u64 };
        let mut plain = Self { values: Vec::new(), period: None };
        for heap in 0..=last_heap {
            if audit.steps_left() < floor.saturating_add(cost(heap)) || !audit.spend(cost(heap)) {
                break;
            }
            plain.values.push(definition::next_value(game, &plain.values));
            if heap.is_power_of_two() && proved_period(game, &plain.values).is_some() {
                break;
            }
        }
        plain.period = proved_period(game, &plain.values);
        plain
    }

    pub(super) fn value(&self, heap: u64) -> Option<u32> {
        let heap = match self.period {
            Some(Period { period, preperiod }) if heap > preperiod => {
                preperiod + (heap - preperiod) % period
            }
            _ => heap,
        };
        self.values.get(usize::try_from(heap).ok()?).copied()
    }
}

fn proved_period(game: &Game, g: &[u32]) -> Option<Period> {
    let with_least_preperiod = |p: usize| {
        let last_exception = (0..g.len() - p).rfind(|&n| g[n] != g[n + p]);
        Period { period: p as u64, preperiod: last_exception.map_or(0, |n| n as u64 + 1) }
    };
    (1..g.len()).map(with_least_preperiod).find(|&period| game.proof_heap(period) < g.len() as u64)
}
