//! Rechecks the reports on the values of one game.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::plain_sequence::{PlainSequence, for_each_game};
use super::trial::Trial;
use super::{Auditor, Verify};
use crate::error::Result;
use crate::kinds::{Histogram, Mask, OctalPeriod, OctalValues, Play, Stats};
use crate::octal::{Game, Move, definition};
use crate::table::{Field, Kind, Row, Rows};

impl Verify for OctalValues {
    fn verify(rows: Rows<Self>, auditor: &mut Auditor) -> Result<()> {
        values(rows.widen(), auditor, |heap| heap)
    }
}

impl Verify for OctalPeriod {
    fn verify(rows: Rows<Self>, auditor: &mut Auditor) -> Result<()> {
        // A role needs the proof, which comes within three times a whole solution and a code's length.
        const LONGEST_CODE: u64 = 300;
        values(rows, auditor, |heap| heap.saturating_mul(3).saturating_add(LONGEST_CODE))
    }
}

fn values(
    rows: Rows<OctalPeriod>,
    auditor: &mut Auditor,
    reach: impl Fn(u64) -> u64,
) -> Result<()> {
    let last_heap = |_: &Game, row: Row<OctalPeriod>| Ok(reach(row.required(OctalPeriod::heap)?));
    for_each_game(rows, OctalPeriod::code, auditor, last_heap, |_, plain, rows, auditor| {
        for &row in rows {
            let Some((heap, value)) =
                row.get(OctalPeriod::heap).and_then(|heap| Some((heap, plain.value(heap)?)))
            else {
                continue;
            };
            let trial = Trial::of(row).expect(OctalPeriod::value, value.into());
            auditor.record(match plain.period {
                Some(proved) => {
                    trial.expect(OctalPeriod::role, OctalPeriod::role_of(heap, proved.preperiod))
                }
                None => trial.partial_if(row.text(OctalPeriod::role).is_some()),
            });
        }
    })
}

/// The count, the first heap and the last heap of each value, at even and at odd heaps.
struct Seen(BTreeMap<(u32, u64), (u64, u64, u64)>);

impl Seen {
    /// The count, the first and the last of the heaps whose value and parity are wanted.
    fn gather(&self, is_wanted: impl Fn(u32, u64) -> bool) -> (u64, Option<u64>, Option<u64>) {
        let wanted = self.0.iter().filter(|&(&(value, parity), _)| is_wanted(value, parity));
        let wanted = wanted.map(|(_, heaps)| heaps).collect_vec();
        let (first, last) =
            (wanted.iter().map(|heaps| heaps.1).min(), wanted.iter().map(|heaps| heaps.2).max());
        (wanted.iter().map(|heaps| heaps.0).sum(), first, last)
    }
}

/// Tries each row against what is seen in its range of heaps, which `bounds` give.
fn ranges<'a, K: Kind>(
    rows: Rows<'a, K>,
    (code, bounds): (Field<K, Game>, [Field<K, u64>; 2]),
    auditor: &mut Auditor,
    try_row: impl Fn(&Game, &Seen, Row<'a, K>) -> Trial<'a, K>,
) -> Result<()> {
    let last_heap = |_: &Game, row: Row<K>| row.required(bounds[0]).and(row.required(bounds[1]));
    for_each_game(rows, code, auditor, last_heap, |game, plain, rows, auditor| {
        let by_range =
            rows.iter().into_group_map_by(|row| bounds.map(|bound| row.get(bound).unwrap_or(0)));
        for ([first, last], rows) in by_range.into_iter().sorted_by_key(|group| group.0) {
            if plain.value(last).is_none() || !auditor.spend(last.saturating_sub(first)) {
                continue;
            }
            let mut seen = Seen(BTreeMap::new());
            for (heap, value) in (first..=last).filter_map(|heap| Some((heap, plain.value(heap)?)))
            {
                let (count, _, latest) = seen.0.entry((value, heap % 2)).or_insert((0, heap, heap));
                (*count, *latest) = (*count + 1, heap);
            }
            rows.into_iter().for_each(|&row| auditor.record(try_row(game, &seen, row)));
        }
    })
}

impl Verify for Histogram {
    fn verify(rows: Rows<Self>, auditor: &mut Auditor) -> Result<()> {
        ranges(rows, (Self::code, [Self::min_heap, Self::max_heap]), auditor, |_, seen, row| {
            let wanted = row.get(Self::value);
            let (count, first, last) = seen.gather(|value, _| Some(value.into()) == wanted);
            Trial::of(row)
                .expect(Self::count, count)
                .expect(Self::first_heap, first)
                .expect(Self::last_heap, last)
        })
    }
}

impl Verify for Stats {
    fn verify(rows: Rows<Self>, auditor: &mut Auditor) -> Result<()> {
        ranges(rows, (Self::code, [Self::min_heap, Self::max_heap]), auditor, try_stats)?;
        auditor.did_not_check("that the mask is the best one, as --mask may have chosen it");
        Ok(())
    }
}

fn try_stats<'a>(game: &Game, seen: &Seen, row: Row<'a, Stats>) -> Trial<'a, Stats> {
    let Some(largest) = seen.0.keys().map(|&(value, _)| value).max() else {
        return Trial::of(row).test(Err("min_heap is above max_heap".to_owned()));
    };
    let (zeros, _, last_zero) = seen.gather(|value, _| value == 0);
    let trial = Trial::of(row)
        .expect(Stats::max_value, largest.into())
        .expect(Stats::max_value_heap, seen.gather(|value, _| value == largest).1.unwrap_or(0))
        .expect(Stats::zeros, zeros)
        .expect(Stats::last_zero, last_zero);
    let Some(Mask(mask)) = row.get(Stats::mask) else {
        return trial
            .partial_if(row.text(Stats::rare_heaps).or(row.text(Stats::last_rare_heap)).is_some());
    };
    let phase = match (row.get(Stats::parity), game.phase()) {
        (Some(true), None) => {
            return trial.test(Err("the heap's parity cannot count in this game".to_owned()));
        }
        (Some(true), phase) => phase,
        _ => None,
    };
    let ones = |value: u32, parity| {
        u64::from((value & u32::from(mask)).count_ones())
            + phase.map_or(0, |phase| parity + u64::from(phase))
    };
    let (rare, _, last_rare) = seen.gather(|value, parity| ones(value, parity) % 2 == 0);
    trial.expect(Stats::rare_heaps, rare).expect(Stats::last_rare_heap, last_rare)
}

impl Verify for Play {
    fn verify(rows: Rows<Self>, auditor: &mut Auditor) -> Result<()> {
        let largest = |_: &Game, row: Row<Self>| {
            Ok(row.required(Self::position)?.into_iter().max().unwrap_or(0))
        };
        for_each_game(rows, Self::code, auditor, largest, |game, plain, rows, auditor| {
            rows.iter()
                .filter_map(|&row| try_move(game, plain, row))
                .for_each(|trial| auditor.record(trial));
        })
    }
}

fn try_move<'a>(game: &Game, plain: &PlainSequence, row: Row<'a, Play>) -> Option<Trial<'a, Play>> {
    let sum = |heaps: &[u64]| heaps.iter().try_fold(0, |sum, &heap| Some(sum ^ plain.value(heap)?));
    let position = row.get(Play::position)?;
    let value = sum(&position)?;
    let wins = |Move { heap, leaves }| {
        let is_legal = position.contains(&heap) && definition::is_move(game, heap, &leaves);
        Some(is_legal && value ^ sum(&[heap])? == sum(&leaves)?)
    };
    let trial = Trial::of(row)
        .expect(Play::value, value.into())
        .expect(Play::winner, Play::winner_of(value));
    Some(match row.text(Play::r#move) {
        None => trial,
        Some("") if value == 0 => trial.test(Ok(())),
        Some(text) if Play::parse_move(text).and_then(wins) == Some(true) => trial.test(Ok(())),
        Some(text) => trial.test(Err(format!("`{text}` is not a winning move"))),
    })
}
