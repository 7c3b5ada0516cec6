//! A nim-sequence from the definition, as far as the budget allows.

use itertools::Itertools;

use super::Auditor;
use crate::error::Result;
use crate::octal::{Game, Period, definition};
use crate::table::{Field, Kind, Row, Rows};

/// A game that can be finished may use the whole budget but for this fraction.
const RESERVE: u64 = 10;

/// Shows `visit` the rows of each game, with its sequence up to the last heap that any of them
/// depends on, if the budget allows.
pub(super) fn for_each_game<'a, K: Kind>(
    rows: Rows<'a, K>,
    code: Field<K, Game>,
    auditor: &mut Auditor,
    last_heap: impl Fn(&Game, Row<'a, K>) -> Result<u64>,
    mut visit: impl FnMut(&Game, &PlainSequence, &[Row<'a, K>], &mut Auditor),
) -> Result<()> {
    rows.table().require(K::SCHEMA.keys())?;
    let mut games = Vec::new();
    for (_, rows) in rows
        .iter()
        .into_group_map_by(|row| row.text(code))
        .into_iter()
        .sorted_by_key(|(_, rows)| rows[0].line())
    {
        let game = rows[0].required(code)?;
        let needed = rows.iter().map(|&row| last_heap(&game, row)).fold_ok(0, u64::max)?;
        games.push((needed, game, rows));
    }
    // The cheap games first, so that the budget confirms as many rows as it can.
    games.sort_by_key(|&(needed, ..)| needed);
    let mut short = Vec::new();
    for (done, (needed, game, rows)) in games.iter().enumerate() {
        let plain = PlainSequence::new(game, *needed, games.len() - done, auditor);
        short.extend(plain.value(*needed).is_none().then_some(plain.values.len()));
        visit(game, &plain, rows, auditor);
    }
    auditor.checked("values from the rules, and periods by the Guy-Smith test on those values");
    if let Some((least, most)) = short.iter().minmax().into_option() {
        let reach = [least, most].into_iter().dedup().join(" to ");
        let count = short.len();
        auditor.did_not_check(format_args!(
            "{count} game(s) past their first {reach} heaps, for want of budget"
        ));
    }
    auditor.did_not_check("that no row is missing");
    Ok(())
}

pub(super) struct PlainSequence {
    pub(super) values: Vec<u32>,
    pub(super) period: Option<Period>,
}

impl PlainSequence {
    /// Computes up to `last_heap` or a proof. If that is out of reach, it spends only its share
    /// of the budget, as one of `games_left`.
    fn new(game: &Game, last_heap: u64, games_left: usize, auditor: &mut Auditor) -> Self {
        let cost = |heap: u64| definition::option_count(game, heap);
        let whole_cost = (cost(last_heap) / 2).saturating_mul(last_heap);
        let left = auditor.steps_left();
        let floor =
            if whole_cost <= left - left / RESERVE { 0 } else { left - left / games_left as u64 };
        let mut plain = Self { values: Vec::new(), period: None };
        for heap in 0..=last_heap {
            if auditor.steps_left() < floor.saturating_add(cost(heap)) || !auditor.spend(cost(heap))
            {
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
        let heap = self.period.map_or(heap, |period| period.fold(heap));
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
