//! A hunt can stop at any heap, so its rows are compared with the definitions at each.

use itertools::Itertools;

use super::stint::look_at;
use super::*;
use crate::octal::sequence::Sequence;
use crate::octal::summary::Summary;
use crate::octal::tuning::Tuning;
use crate::octal::{Period, Stats, definition};

/// The sequence of a quarry, when it first knows `end` values or a period.
fn sequence_to(quarry: &Quarry, end: u64, tuning: Tuning) -> Sequence {
    let mut sequence = Sequence::new(&quarry.reduced, tuning);
    while sequence.known() < end && sequence.period().is_none() {
        sequence.step(end, 1, |_, _| ()).unwrap();
    }
    sequence
}

/// The period that the values prove, by trying them all, and the digest.
fn defined(game: &Game, max_heap: u64) -> (Option<Period>, u32) {
    let g =
        definition::values(game, max_heap as usize).into_iter().map(|it| it as u16).collect_vec();
    let periods = (1..g.len()).map(|p| Period {
        period: p as u64,
        preperiod: (0..g.len() - p).rfind(|&n| g[n] != g[n + p]).map_or(0, |n| n as u64 + 1),
    });
    let period = periods.into_iter().find(|&period| game.proof_heap(period) <= max_heap);
    (period, Summary::of(&g[..period.map_or(g.len(), |it| it.cycle_end() as usize)]).crc32)
}

#[test]
fn every_row_is_exact_wherever_its_stint_ends() {
    let mut haul = Hunt::of_codes(3, &[0, 4]).unwrap().nothing_yet(None, &|| Ok(())).unwrap();
    for end in 1..40 {
        let look =
            |quarry| look_at(quarry, &mut sequence_to(quarry, end, Tuning::default()), 0.0, None);
        haul.looks = haul.quarries.iter().map(look).collect();
        for HuntRow { entry, .. } in haul.entries() {
            assert!(entry.period.is_some() || entry.max_heap == end - 1 + entry.shift);
            assert_eq!(
                (entry.period, entry.digest),
                defined(&entry.game, entry.max_heap),
                "{entry:?}"
            );
        }
    }
}

#[test]
fn rare_heaps_are_those_of_the_statistics_also_in_bounded_memory() {
    // These have shifts, parity, an open end, and a proof that comes after values were forgotten.
    let games = ["0.104", "0.064", "0.454", "0.56", "0.644"].map(|code| code.parse().unwrap());
    let mut haul = Hunt::of_games(games).unwrap().nothing_yet(None, &|| Ok(())).unwrap();
    for kept in [u64::MAX, 1 << 15] {
        let tuning = Tuning { kept, ..Tuning::default() };
        let look = |quarry: &Quarry| {
            let end = if quarry.first.game.to_string() == "0.064" { 5000 } else { 700_000 };
            look_at(quarry, &mut sequence_to(quarry, end, tuning), 0.0, None)
        };
        haul.looks = haul.quarries.iter().map(look).collect();
        for HuntRow { entry, rarity, .. } in haul.entries() {
            let stats = Stats::new([entry.game], 0..=entry.max_heap).unwrap();
            let found = stats.run(&Control::default()).unwrap().remove(0).unwrap();
            let (mask, parity, rare) = (found.mask, found.parity, found.rare);
            let expected =
                Rarity { mask, parity, rare_heaps: rare.count, last_rare_heap: rare.last() };
            assert_eq!(rarity, Some(expected), "{}", found.game);
        }
    }
}

#[test]
fn a_stored_period_gives_the_rows_of_all_the_codes_of_its_game() {
    let mut haul = Hunt::of_codes(3, &[0, 4]).unwrap().nothing_yet(None, &|| Ok(())).unwrap();
    let look =
        |quarry| look_at(quarry, &mut sequence_to(quarry, 600, Tuning::default()), 0.0, None);
    haul.looks = haul.quarries.iter().map(look).collect();
    let mut shifted = 0;
    for (number, HuntRow { entry, .. }) in haul.entries().enumerate() {
        let place = haul.places[number].unwrap() as usize;
        let Some(derived) = Look::from_stored(&entry, &haul.quarries[place].members) else {
            continue;
        };
        let rows =
            |look: &Look| look.sights.iter().map(|it| (it.max_heap, it.finding)).collect_vec();
        assert_eq!(Some(rows(&derived)), haul.looks[place].as_ref().map(rows));
        shifted += usize::from(derived.sights.len() > 1);
    }
    assert!(shifted > 100);
}
